"""AutoGluon on train.csv and test.csv of the working folder. `everyday.py` runs this script.

Its `medium` preset aims at log loss, for at most 120 s on one core. Without PyTorch installed, it
trains no neural networks.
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
    predictor.fit(train, presets="medium", time_limit=120, num_cpus=1)
    probabilities = predictor.predict_proba(test.drop(columns=label)).sort_index(axis=1)
    found = {
        "probabilities": probabilities.to_numpy().tolist(),
        "seconds": time.process_time() - start,
    }
    Path("result.json").write_text(json.dumps(found))
