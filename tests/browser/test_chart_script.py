"""The script that draws charts, given its data in an order that a real run gives only by chance."""

import json

import plotly.offline
import pytest

from ensdiv_core.present.team.moves import moves_chart
from ensdiv_core.team.review import Review
from pages.parts.common import charts
from tests.team.test_advice import simulated

FIGURE = json.dumps({"data": [{"x": [1], "y": [2], "ids": ["only"]}], "layout": {}})

CLICKS_BEFORE_AND_AFTER_THE_END = """async ([source, figure]) => {
    const script = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
    window.ensdivPlotly = Promise.resolve(window.Plotly);
    const box = document.querySelector(".ensdiv-chart"), counts = [];
    let clicks = 0;
    for (const clickable of [false, true]) {
        const data = {figure, clickable, height: 300, title: "", subject: "one run", words: {}};
        script.default({data, parentElement: document.body, setTriggerValue: () => clicks++});
        await new Promise(resolve => setTimeout(resolve, 500));
        box.emit("plotly_click", {points: [{x: 1, y: 2, id: "only"}]});
        counts.push(clicks);
    }
    return counts;
}"""


@pytest.mark.parametrize("top", [0, 5000], ids=["in view", "out of view"])
def test_a_chart_takes_clicks_once_its_run_ends_though_its_figure_stays(browser, top):
    with browser.new_page() as page:
        page.set_content(f'<div class="ensdiv-chart" style="margin-top: {top}px"></div>')
        page.add_script_tag(content=plotly.offline.get_plotlyjs())
        assert page.evaluate(CLICKS_BEFORE_AND_AFTER_THE_END, [charts.script(), FIGURE]) == [0, 1]


TEXTS_THAT_TOUCH = """async ([source, figure]) => {
    const script = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
    window.ensdivPlotly = Promise.resolve(window.Plotly);
    script.default({data: {figure, height: 300, words: {}}, parentElement: document.body});
    await document.querySelector(".ensdiv-chart").turn;
    const texts = [...document.querySelectorAll(":is(.textpoint, .ytick, .y2tick, .xtick) text")];
    const touch = (a, b) =>
        a.left < b.right + 4 && b.left < a.right + 4 && a.top < b.bottom && b.top < a.bottom;
    const boxes = texts.map(text => text.getBoundingClientRect());
    const touching = texts.filter((_, at) => boxes.slice(0, at).some(box => touch(box, boxes[at])));
    return [texts.length > 12, touching.map(text => text.textContent)];
}"""


@pytest.mark.parametrize("aim", ["log_loss", "accuracy"])
def test_the_texts_of_the_moves_keep_apart_on_a_phone(browser, aim):
    chosen = Review(simulated(400, [1, 1, 3, 3]), "weighted", aim).choose("", ["m0", "m2"])
    figure = moves_chart(chosen).figure.to_json()
    with browser.new_page() as page:
        page.set_content('<div class="ensdiv-chart" style="width: 330px"></div>')
        page.add_script_tag(content=plotly.offline.get_plotlyjs())
        assert page.evaluate(TEXTS_THAT_TOUCH, [charts.script(), figure]) == [True, []]
