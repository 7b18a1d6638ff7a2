import re

import pandas as pd
from playwright.sync_api import expect


def test_from_an_upload_to_a_finished_search(visitor, messy_frame, tmp_path):
    path = tmp_path / "grades.csv"
    messy_frame.iloc[:, ::-1].to_csv(path, index=False, encoding="gbk")
    visitor.upload(path)
    visitor.sees("read as GBK")
    visitor.select("table-label", "grade")
    expect(visitor.chart("class-balance")).to_contain_text("Severe")

    visitor.press("to-diversity")
    expect(visitor.chart("heatmap-df").locator(".ytick")).to_have_count(7)
    visitor.part("classifiers").get_by_role("button", name="Remove Network").click()
    visitor.settle()
    visitor.select("classifiers", "Naive Bayes")
    visitor.page.keyboard.press("Escape")
    for key in ("heatmap-q", "heatmap-df"):
        expect(visitor.chart(key)).to_contain_text("Naive Bayes")
        expect(visitor.chart(key)).not_to_contain_text("Network")
    visitor.click_point("heatmap-df", 1, 0)
    visitor.sees("SVM and Tree")
    expect(visitor.part("pair-counts")).to_be_in_viewport(ratio=0.9)
    missed = pd.read_csv(visitor.download("both-miss-download"), keep_default_na=False)
    matrix = pd.read_csv(visitor.download("heatmap-df-download"), index_col=0)
    assert len(missed) == round(120 * matrix.loc["SVM", "Tree"]) > 0
    assert (missed["grade (true)"] != missed["SVM predicts"]).all()

    visitor.go("Search")
    visitor.sees("Takes about")
    visitor.enter("search-members", "199")
    visitor.press("start")
    visitor.sees(re.compile(r"Pareto archive of member"))
    archive, curve = visitor.chart("archive"), visitor.chart("curve")
    expect(curve).to_contain_text("Accuracy")
    curve.evaluate("box => box.mark = 1")
    for chart in (archive, curve):
        drawn = chart.evaluate("box => JSON.stringify(box.data)")
        visitor.page.wait_for_function(
            "([box, drawn]) => JSON.stringify(box.data) !== drawn",
            arg=[chart.element_handle(), drawn],
        )
    assert curve.evaluate("box => box.mark") == 1, "The chart was remounted, so it flickers."

    box = curve.locator(".nsewdrag").bounding_box()
    visitor.page.mouse.move(box["x"] + 20, box["y"] + 20)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + 150, box["y"] + 150, steps=4)
    visitor.page.mouse.up()
    count = curve.evaluate("box => box.data.at(-1).x.length")
    visitor.page.wait_for_function(
        "([box, count]) => box.data.at(-1).x.length > count", arg=[curve.element_handle(), count]
    )
    assert curve.evaluate("box => box._fullLayout.xaxis.range[1]") < 100, "The zoom was lost."

    visitor.page.reload()
    visitor.sees(re.compile(r"Member \d+ of 199"))
    visitor.press("stop")
    visitor.sees("The search was stopped")
    visitor.page.reload()
    # The verdict takes the score's place if the single classifiers were trained in time.
    score = r"gets \d+\.\d% right on 120 held-out rows|fair accuracy is \d+\.\d%"
    visitor.sees(re.compile(score))
    expect(visitor.chart("subsets")).to_contain_text("<b>x</b>")


def test_one_click_on_a_sample_gives_heatmaps(visitor):
    visitor.press("sample-packet_loss")
    expect(visitor.chart("heatmap-q")).to_contain_text("XGBoost")
    visitor.sees("丢包类别")
