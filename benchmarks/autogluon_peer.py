"""AutoGluon on train.csv and test.csv of the working folder. `everyday.py` runs this script.

Its `medium` preset aims at log loss, on one core. It has no time limit, and a model that fails to
train stops the script, so a result always comes from all of the preset's models.
"""

import json
import os
import time
from pathlib import Path

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import pandas as pd
    from autogluon.tabular import TabularPredictor

    train, test = (
        pd.read_csv(f"{part}.csv", keep_default_na=False, na_values="")
        for part in ("train", "test")
    )
    label, start = train.columns[-1], time.process_time()
    predictor = TabularPredictor(
        label, eval_metric="log_loss", verbosity=0, learner_kwargs={"label_count_threshold": 1}
    )
    predictor.fit(train, presets="medium", num_cpus=1, raise_on_model_failure=True)
    probabilities = predictor.predict_proba(test.drop(columns=label)).sort_index(axis=1)
    result = {
        "probabilities": probabilities.to_numpy().tolist(),
        "seconds": time.process_time() - start,
        "models": predictor.model_names(),
    }
    Path("result.json").write_text(json.dumps(result))
