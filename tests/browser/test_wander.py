"""A seeded walk over every page. After each move, only what it was meant to change has changed.

WANDER_SEEDS=1,2,3 takes other walks. A failure lists its moves.
"""

import os
import random

import pytest
from playwright.sync_api import expect

from ensdiv_core.runs.kinds import is_automatic

pytestmark = pytest.mark.slow

PAGES = ["Data", "Diversity", "Team", "Search", "Compare", "Match records", "Runs", "Learn"]
SEEDS = [int(seed) for seed in os.environ.get("WANDER_SEEDS", "0").split(",")]
MAIN, PANEL = "[data-testid=stMain]", "[data-testid=stPopoverBody]"

# A widget stores one choice, under its own name, except for these.
STORED_AS = {
    "suggestion": ("team-rule", "table-team", "table-strong-"),
    "members": ("table-team", "table-strong-team", "table-teams-tried", "seen-"),
    "table-set-aside": ("table-set-aside", "table-team", "table-strong-team", "seen-"),
    "lesson": (),
}
# The walk needs its table to stay readable, and its run to stay in view.
LEFT_ALONE = ("table-predictions", "table-read-header_row", "match-input-complete", "table-block")
NAME_OF = """element => element.closest('[class*=st-key-]')
    .className.match(/st-key-(\\S+)/)[1].split('--')[0]"""
NUMBERS = f"""() => [...document.querySelectorAll('[data-testid=stNumberInputField]')]
    .filter(field => field.offsetWidth).map(field => [({NAME_OF})(field), field.value])"""


class Walk:
    def __init__(self, visitor, store, seed, wait_for):
        self.visitor, self.page, self.store = visitor, visitor.page, store
        self.random, self.wait_for, self.moves = random.Random(seed), wait_for, []
        self.before = self.state()

    def state(self):
        chosen = [run for run in self.store.runs() if not is_automatic(run.kind)]
        runs = {f"run {run.id}": (run.name, run.request) for run in chosen}
        return self.visitor.stored(self.store) | runs

    def changed(self):
        now = self.state()
        return {name for name in now | self.before if now.get(name) != self.before.get(name)}

    def check(self, move, allowed=(), must_change=False):
        """A name in `allowed` that ends in a dash or a space stands for all that start with it."""
        self.moves.append(move)
        print(move)  # Shown if the test fails.
        self.visitor.settle()
        self.visitor.wait_for_training()
        if must_change:
            self.wait_for(self.changed)
        starts = tuple(name for name in allowed if name[-1] in "- ")
        changed, self.before = self.changed(), self.state()
        stray = {n: self.before.get(n) for n in changed - set(allowed) if not n.startswith(starts)}
        assert not stray, f"Nobody chose {stray}. The moves: {self.moves}"
        self.wait_for(lambda: all(map(self.is_as_stored, self.page.evaluate(NUMBERS))))
        assert not self.page.get_by_text("a fault of its own").count(), self.moves

    def is_as_stored(self, field):
        name, shown = field
        stored = self.before.get(name)
        return stored is None or (shown and float(shown) == pytest.approx(stored, rel=1e-4))

    def any_of(self, selector, within=MAIN):
        """One of the controls in view, and its name."""
        found = self.page.locator(within).locator(f"{selector} >> visible=true")
        names = found.evaluate_all(f"all => all.map({NAME_OF})")
        # Picking MCSBFS as a classifier starts a search, which the walk does by itself.
        texts = found.all_inner_texts()
        usable = [
            at for at, name in enumerate(names) if name not in LEFT_ALONE and texts[at] != "MCSBFS"
        ]
        if not usable:
            return None, None
        at = self.random.choice(usable)
        return found.nth(at), names[at]

    def use(self, selector, within=MAIN):
        control, name = self.any_of(selector, within)
        if control:
            control.click()
            allowed = STORED_AS.get(name, (name,))
            self.check(f"click {name}", allowed, must_change=name not in STORED_AS)

    def click_an_option(self):
        self.use("[data-testid=stButtonGroup] button[aria-checked=false]")

    def click_a_pill(self):
        self.use("[data-testid=stButtonGroup] button[aria-pressed=false]")

    def flip_a_switch(self):
        self.use("[data-testid=stCheckbox] label:has(input)")

    def step_a_number(self, within=MAIN):
        self.use("[data-testid=stNumberInputStepUp]:enabled", within)

    def pick_and_undo(self):
        field, name = self.any_of("[data-testid=stSelectbox] input")
        if not field:
            return
        first = field.input_value()
        field.click()
        options = self.page.get_by_role("option")
        options.first.wait_for()
        others = [title for title in options.all_inner_texts() if title != first]
        if not others:
            return self.page.keyboard.press("Escape")
        self.page.get_by_role("option", name=self.random.choice(others), exact=True).click()
        self.check(f"pick in {name}", [name], must_change=True)
        self.visitor.part(name).locator("input").fill(first)
        self.page.get_by_role("option", name=first, exact=True).click()
        self.check(f"undo {name}", [name], must_change=True)

    def open_a_panel(self):
        button, name = self.any_of(
            "[data-testid=stPopoverButton]:not([class*='st-key-downloads-'] *)"
        )
        if not button:
            return
        button.click()
        self.page.locator(PANEL).wait_for()
        self.check(f"open {name}")
        self.step_a_number(PANEL)
        self.visitor.escape()
        self.check(f"close {name}")

    def reset_a_panel(self):
        button, name = self.any_of("[class*='-settings-reset'] button")
        if button:
            button.click()
            self.check(
                name,
                ["classifiers-", "training-", "tutorial-", "search-", "compare-", "team-"],
                must_change=True,
            )

    def open_a_tab(self):
        tab, name = self.any_of("[role=tab][aria-selected=false]")
        if tab:
            self.visitor.double_click(tab, pause=100)
            self.check(f"double-click a tab of {name}")

    def click_a_cell(self):
        if self.visitor.part("heatmap-q").count():
            self.visitor.click_point("heatmap-q", *self.random.sample(range(3), 2))
            self.check("click a cell", ["table-pair"])

    def download(self):
        menu, name = self.any_of("[class*='st-key-downloads-'] button")
        if menu:
            menu.click()
            with self.page.expect_download() as download:
                self.page.locator(PANEL).get_by_text("CSV").click()
            self.visitor.escape()
            assert download.value.path().read_bytes().strip(b"\xef\xbb\xbf\n"), self.moves
            self.check(f"download {name}")

    def reload(self):
        self.page.reload()
        self.page.get_by_test_id("stHeading").first.wait_for()
        self.check("reload")

    def start(self, kind):
        self.visitor.double_click(self.visitor.part("start").locator("button"))
        self.wait_for(lambda: f"{kind}-run" in self.changed())
        started = [name for name in self.changed() if name.startswith("run ")]
        assert len(started) == 1, "A double click starts one run."
        self.check(f"start a {kind}", [f"{kind}-run", "run "])

    def visit(self, title, count):
        """Some moves in any order. A panel is opened only after others, when it is drawn late."""
        self.visitor.go(title)
        expect(self.page.get_by_test_id("stSpinner")).to_have_count(0)
        self.check(f"go to {title}")
        moves = [
            self.click_an_option,
            self.click_a_pill,
            self.flip_a_switch,
            self.step_a_number,
            self.pick_and_undo,
            self.reset_a_panel,
            self.open_a_tab,
            self.click_a_cell,
            self.reload,
        ]
        self.random.shuffle(moves)
        until = len(self.moves) + count
        while moves and len(self.moves) < until:
            moves.pop()()
        self.download()
        self.open_a_panel()
        self.open_a_tab()


@pytest.fixture(params=SEEDS)
def walk(request, visitor, served_store, wait_for):
    visitor.press("sample-wine")
    visitor.chart("heatmap-df")
    return Walk(visitor, served_store, request.param, wait_for)


def test_a_walk_over_every_page_changes_only_what_it_means_to(walk):
    walk.visitor.go("Match records")
    walk.visitor.press("sample-products")
    walk.check("open the sample of records", ["match-files"])
    walk.start("matching")
    for title in walk.random.sample(PAGES, len(PAGES)):
        walk.visit(title, 3)


def test_so_does_a_walk_on_a_slow_machine_while_a_run_is_live(walk):
    walk.visitor.ask_for_a_long_search()
    walk.check("ask for a long search", ["search-members", "search-expert-recommended-n_ants"])
    walk.start("search")
    walk.visitor.slow_down(3)
    for title in ["Search", *walk.random.sample(["Diversity", "Compare"], 1), "Runs"]:
        walk.visit(title, 2)
    [run] = walk.store.runs(kind="search")
    assert run.is_active

    walk.visitor.double_click(walk.visitor.part("stop").locator("button:visible"))
    walk.visitor.sees("The search was stopped")
    walk.check("double-click Stop")
    assert walk.store.run(run.id).state == "stopped"
