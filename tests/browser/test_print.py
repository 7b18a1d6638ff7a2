"""Charts and tables as they are downloaded for a paper."""

import re
from pathlib import Path
from xml.etree import ElementTree

import plotly.graph_objects as go
import plotly.offline
import pytest

from ensdiv_core.present.charts.print_style import for_print
from ensdiv_core.present.charts.style import figure

pytestmark = pytest.mark.slow

SCRIPT = Path(__file__).parents[2] / "pages" / "parts" / "common" / "svg.js"
NAME = "<5 & 轻度"
LABELS_OVER_THE_EDGE = """() => {
    const edge = document.documentElement.getBoundingClientRect();
    return [...document.querySelectorAll("text")].filter(label => {
        const {left, right, top, bottom, width} = label.getBoundingClientRect();
        return width && (left < edge.left || right > edge.right || top < edge.top
            || bottom > edge.bottom);
    }).map(label => label.textContent);
}"""


def picture(visitor, key):
    return ElementTree.parse(visitor.download(f"{key}-svg")).getroot()


def words(svg):
    return {"".join(label.itertext()) for label in svg.findall(".//{*}text")}


def drawing(svg):
    """All but the ids, which Plotly draws at random."""
    return [
        (part.text, {key: value for key, value in part.items() if key in ("d", "x", "transform")})
        for part in svg.iter()
    ]


def test_a_dark_page_gives_charts_and_tables_for_white_paper(
    visitor, browser, messy_frame, tmp_path
):
    visitor.page.emulate_media(color_scheme="dark")
    grades = messy_frame["grade"].replace({"Mild": NAME, "None": "bell\a"})
    messy_frame.assign(grade=grades).to_csv(tmp_path / "grades.csv", index=False)
    visitor.upload(tmp_path / "grades.csv")
    visitor.chart("class-balance")
    balance = picture(visitor, "class-balance")
    assert {NAME, "bell"} <= words(balance)
    assert (balance.get("width"), balance[0].get("fill")) == ("16cm", "white")
    assert all("fill: rgb(0, 0, 0)" in text.get("style") for text in balance.findall(".//{*}text"))

    visitor.go("Diversity")
    visitor.chart("heatmap-q")
    visitor.wait_for_training()
    heatmap = picture(visitor, "heatmap-q")
    assert {"Q statistic", "Average", "XGBoost"} <= words(heatmap)
    assert not heatmap.findall(".//{*}image"), "The cells would print blurred."
    (path := tmp_path / "heatmap.svg").write_bytes(ElementTree.tostring(heatmap))
    with browser.new_page() as page:
        page.goto(path.as_uri())
        assert page.evaluate(LABELS_OVER_THE_EDGE) == []

    visitor.click_point("heatmap-q", 1, 0)
    visitor.sees("SVM and Tree")
    visitor.page.set_viewport_size({"width": 800, "height": 600})
    assert drawing(picture(visitor, "heatmap-q")) == drawing(heatmap)

    visitor.tab("Each alone")
    source = visitor.download("classifier-scores-latex").read_text(encoding="utf-8")
    best = max(float(row[1]) for row in visitor.cells("classifier-scores")[1:])
    assert re.search(rf"^ +\w+ & \\textbf{{{best:.3f}}}", source, re.MULTILINE)


def test_a_long_legend_is_printed_whole(browser):
    bars = [go.Bar(name=f"A classifier of a long name, {n}", y=[n]) for n in range(20)]
    with browser.new_page() as page:
        page.add_script_tag(content=plotly.offline.get_plotlyjs())
        page.add_script_tag(content=f"window.ensdivPlotly = Plotly; {SCRIPT.read_text('utf-8')}")
        printed = for_print(figure(bars, 260)).to_json()
        source = page.evaluate("async figure => (await toSvg(figure)).text()", printed)
    svg = ElementTree.fromstring(source)
    assert {bar.name for bar in bars} <= words(svg)
    assert svg.find(".//*[@class='scrollbar']").get("height") == "0"


def test_a_live_run_gives_its_charts(visitor):
    visitor.go("Search")
    visitor.press("sample-wine")
    visitor.enter("search-members", "199")
    visitor.press("start")
    visitor.sees(re.compile(r"Pareto archive of member ([2-9]|\d\d)"))
    for _ in range(3):
        assert "Tried" in words(picture(visitor, "archive"))
    assert {"Members", "Held-out score"} <= words(picture(visitor, "curve"))
    assert visitor.part("stop").is_visible()
