"""The zip that hands a model over."""

import io
import os
import subprocess
import sys
import venv
import zipfile

import pandas as pd
import pytest

from ensdiv_core import InputError, load_model
from ensdiv_core.tables import limits
from ensdiv_core.team_model.card import is_a_model
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import model_and_script, run_script
from tests.team_model.new_rows import trained

TABLE = "x,note,y\n" + "".join(f"{n % 9},a,{'+1' if n % 9 > 3 else '-1'}\n" for n in range(40))


def test_the_script_gives_the_classes_as_typed_beside_the_files_own_cells(tmp_path):
    result = run_script(trained(TABLE), b"id,x\n007,8\n=1+1,-2\n", tmp_path)["result"]
    assert list(result) == ["prediction", "probability_-1", "probability_+1", "id", "x"]
    assert result.to_numpy().tolist() == [["+1", 0, 1, "007", "8"], ["-1", 1, 0, "'=1+1", "-2"]]
    with pytest.raises(SystemExit, match=r"lacks the columns \['x'\]"):
        run_script(trained(TABLE), b"id,z\n1,2\n", tmp_path)


def test_the_zip_has_the_very_model_and_a_report(ensdiv, tmp_path):
    (model := tmp_path / "saved.skops").write_bytes(trained(TABLE).to_bytes())
    assert ensdiv("pack", model, "--output", tmp_path / "model.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "model.zip") as archive:
        assert archive.read("model.skops") == model.read_bytes()
        assert "predicts “y” (-1, +1) from 1 feature" in archive.read("report.html").decode()
        assert f"pandas=={pd.__version__}\n" in archive.read("requirements.txt").decode()


def zip_of(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_the_zip_opens_as_its_model(ensdiv, tmp_path):
    model, table, zipped, again = (tmp_path / name for name in ("m", "t.csv", "m.zip", "2.zip"))
    model.write_bytes(trained(TABLE).to_bytes())
    table.write_text("x,y\n0.5,-1\n7.5,+1\n")
    assert ensdiv("pack", model, "--output", zipped)[0] == 0
    for command in ("predict", "score"):
        assert ensdiv(command, zipped, table)[:2] == (0, ensdiv(command, model, table)[1])
    assert load_model(zipped).predict(table).equals(load_model(model).predict(table))
    assert ensdiv("pack", zipped, "--output", again)[0] == 0
    assert model_and_script(again) == model_and_script(zipped)
    in_a_folder = zip_of({"model/model.skops": model.read_bytes(), "model/predict.py": ""})
    assert is_a_model(in_a_folder) and SavedModel.from_bytes(in_a_folder)
    assert not is_a_model(zip_of({"table.csv": TABLE}))


def test_a_zip_is_refused_if_its_model_is_none_or_too_large(monkeypatch):
    data = trained(TABLE).to_bytes()
    zipped = zip_of({"model.skops": data})
    for wrong in (b"no model", zipped):
        with pytest.raises(InputError, match="not a model"):
            SavedModel.from_bytes(zip_of({"model.skops": wrong}))
    with pytest.raises(InputError, match="damaged"):
        SavedModel.from_bytes(zipped[:200] + bytes(50) + zipped[250:])
    monkeypatch.setattr(limits, "MAX_BYTES", len(data) - 1)
    assert is_a_model(zipped)
    with pytest.raises(InputError, match="Once expanded"):
        SavedModel.from_bytes(zipped)


@pytest.mark.slow
def test_the_script_runs_with_only_its_requirements(ensdiv, sample_path, tmp_path):
    lines = sample_path["tickets"].read_bytes().splitlines(keepends=True)
    (known := tmp_path / "known.csv").write_bytes(b"".join(lines[:400]))
    (new := tmp_path / "new.csv").write_bytes(b"".join([lines[0], *lines[400:700]]))
    model, report, zipped = (tmp_path / name for name in ("m.skops", "r.html", "m.zip"))
    team = "--classifiers", "logistic,xgboost,words", "--rule", "everyone", "--miss-cost", 3
    assert ensdiv("team", known, *team, "--save", model, "--report", report)[0] == 0
    assert ensdiv("pack", model, report, "--output", zipped)[0] == 0
    with zipfile.ZipFile(zipped) as archive:
        archive.extractall(folder := tmp_path / "given")
    assert (folder / "report.html").read_bytes() == report.read_bytes()

    venv.create(tmp_path / "clean", with_pip=True)
    python = tmp_path / "clean" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*words):
        return subprocess.check_output([python, *words], cwd=tmp_path, env=environment)

    run("-m", "pip", "install", "--quiet", "--no-compile", "-r", folder / "requirements.txt")
    assert b"ensdiv" not in run("-m", "pip", "freeze")
    said = pd.read_csv(io.BytesIO(run(folder / "predict.py", new)))
    loaded = load_model(model)
    expected, schema = loaded.predict(new), loaded._saved.card.schema
    assert schema.texts and schema.dates
    assert said["prediction"].tolist() == expected["prediction"].tolist()
    probabilities = expected.filter(like="probability_")
    assert said[probabilities.columns].to_numpy() == pytest.approx(probabilities, abs=1e-4)
