import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_new_rows_are_read_as_the_training_rows_and_come_back_as_typed(visitor, tmp_path):
    rows = [
        (f"{n:05}", n % 2, ["Москва", "Казань"][n // 2 % 2], f"{n % 2 * (n > 8) * 5}%")
        for n in range(80)
    ]
    table = pd.DataFrame(rows, columns=["id", "member", "город", "rate"])
    table.to_csv(training := tmp_path / "training.csv", index=False, encoding="cp1251")
    visitor.upload(training)
    visitor.part("table-read-words").get_by_text("Windows-1251").click()
    visitor.sees("read as Windows-1251")
    visitor.sees("Казань")
    visitor.go("Team")
    visitor.tab("Take it away")

    lines = ["id#member#город", "00017#TRUE#Казань", "##", "90071992547409931#FALSE#Москва"]
    (new := tmp_path / "new.csv").write_bytes("\n".join(lines).encode("cp1251"))
    visitor.upload(new, "new-rows")
    expect(visitor.part("predictions-download")).to_have_count(0)
    visitor.page.get_by_role("button", name="How it was read").click()
    visitor.enter("new-rows-read-separator", "#")
    visitor.escape()
    visitor.sees("Missing numbers are filled in")
    visitor.tab("All teams")
    visitor.tab("Take it away")
    written = pd.read_csv(visitor.download("predictions-download"), dtype=str, na_filter=False)
    assert written.iloc[:, 2:-2].to_numpy().tolist() == [line.split("#") for line in lines[1:]]
    assert written["prediction"][[0, 2]].tolist() == ["5%", "0%"]
