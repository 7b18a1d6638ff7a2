"""What a user would try instead: five standard classifiers on all features."""

from typing import Any

import pandas as pd
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from xgboost import XGBClassifier

from ensdiv_core.learners.preparation import preparation


def tree_peers(X: pd.DataFrame, class_weight: str | None = None) -> dict[str, Any]:
    forest = RandomForestClassifier(300, class_weight=class_weight, random_state=0)
    return {
        "random forest": make_pipeline(preparation(X, "none"), forest),
        "XGBoost": make_pipeline(preparation(X, "none"), XGBClassifier(n_jobs=1)),
    }


def all_peers(X: pd.DataFrame) -> dict[str, Any]:
    """C is tuned within the training rows."""
    logistic = GridSearchCV(LogisticRegression(max_iter=2000), {"C": [0.01, 0.1, 1, 10]}, cv=3)
    svm = GridSearchCV(SVC(), {"C": [1, 10, 100]}, cv=3)
    boost = AdaBoostClassifier(n_estimators=100, random_state=0)
    return tree_peers(X) | {
        "AdaBoost": make_pipeline(preparation(X, "none"), boost),
        "logistic": make_pipeline(preparation(X, "standard"), logistic),
        "SVM": make_pipeline(preparation(X, "standard"), svm),
    }
