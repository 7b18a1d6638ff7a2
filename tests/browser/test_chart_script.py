"""The script that draws charts, given its data in an order that a real run gives only by chance."""

import json

import plotly.offline
import pytest

from pages.parts.common import charts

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
