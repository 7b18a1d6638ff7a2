"""From a table with Chinese names to a PNG and a Word file."""

import io

import docx
import numpy as np
import pytest
from PIL import Image

from tests.pseudo_language import write_table

pytestmark = pytest.mark.slow


def test_a_png_and_a_word_file_under_a_base_path(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "lab")
    with serve(path="/lab") as (address, _):
        visitor = visit(address)
        visitor.page.emulate_media(color_scheme="dark")
        visitor.upload(write_table(tmp_path, encoding="gb18030"))
        visitor.go("Team")
        visitor.chart("team-confusion")
        visitor.wait_for_training()
        shown = visitor.cells("team-scores")
        png = visitor.download("team-confusion-png").read_bytes()
        Image.open(io.BytesIO(png)).verify()
        picture = Image.open(io.BytesIO(png))
        assert (picture.width, round(picture.info["dpi"][0])) == (1890, 300)
        assert picture.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
        assert np.array(picture.convert("L")).min() == 0
        assert "甲" in visitor.download("team-confusion-svg").read_text(encoding="utf-8")

        visitor.tab("Take it away")
        with visitor.page.expect_request(lambda request: request.method == "POST") as sent:
            document = docx.Document(str(visitor.download("word")))
        assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == shown
        words = "".join(document.element.xpath("//w:t/text()"))
        assert "its label is “类别”" in words
        assert "Figure 2. The team's confusion matrix" in words
        second = document.element.xpath("//a:blip/@r:embed")[1]
        assert document.part.related_parts[second].blob == png

        post, link = visitor.page.request.post, sent.value.url
        assert link.startswith(f"{address}/ensdiv/download/")
        assert "did not arrive whole" in post(link, data=png).text()
        assert "too large" in post(link, data=bytes(20 * 2**20 + 1)).text()
        assert post(f"{link}x", data=png).status == 404
        visitor.page.goto("about:blank")
