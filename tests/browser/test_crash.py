import re
from itertools import islice
from urllib.parse import urlsplit

import pytest

from ensdiv_core.runs.kinds import searches
from ensdiv_core.search.held_out import Round, advance
from tests.helpers import workers_of

pytestmark = pytest.mark.slow


def test_a_killed_server_and_worker_lose_no_member(serve, visit, store, home, wait_for):
    def grows():
        steps = store.run(run.id).n_steps
        wait_for(lambda: store.run(run.id).n_steps > steps)

    with serve(home=home) as (first_address, server):
        before = visit(f"{first_address}/search")
        before.press("sample-wine")
        before.enter("search-members", "199")
        before.press("start")
        [run] = wait_for(lambda: store.runs(kind="search"))
        grows()
        [worker] = workers_of(store, run, starter=server.pid)
        server.kill()
        grows()  # The search outlives its server.
        worker.kill()
        link = urlsplit(before.page.url).query
        before.page.goto("about:blank")

        with serve(home=home) as (address, _):
            after = visit(f"{address}/search?{link}")
            after.sees("was interrupted")
            after.sees(re.compile(r"A team of \d+ gets|fair accuracy is \d"))
            after.press("resume")
            grows()
            after.press("stop")

    ended = searches.load(store, run.id)
    events = advance(ended.task, ended.design, ended.folds, [], 2)
    unbroken = islice((e for e in events if isinstance(e, Round)), len(ended.rounds))
    assert [r.members for r in ended.rounds] == [r.members for r in unbroken]
