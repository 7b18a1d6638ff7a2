"""What a column's name says that it is for: a fold, a row's weight or a model's predictions."""

import re

import pandas as pd

FOLD_NAME = re.compile(
    r"(k|cv|oof|val|valid|test)?[ _.-]?(fold|split)s?([ _.-]?(id|idx|index|no|num|number))?|cv"
    r"|is[ _.-]?(train|test|val|valid)",
    re.I,
)
_WEIGHT = r"w|wt|wgt|weights?|权重值?|权数"
_WEIGHT_NAME = re.compile(
    rf"(sample|class|row|case|instance|[afp](?=we)|样本|抽样)?({_WEIGHT})(final)?"
)
_PREDICTION_WORDS = r"oof|y?preds?|predicted|predictions?|y?proba?s?|probability|yhat|预测"
_MODEL_WORDS = (
    r"lgbm?|lightgbm|xgb|xgboost|catboost|cb|gbm|gbdt|hgb|ada|adaboost|boosting|bagging|rf|forest|"
    r"et|extratrees|tree|dt|svm|svc|knn|lr|logreg|logistic|ridge|lda|qda|g?nb|bayes|"
    r"mlp|nn|cnn|rnn|lstm|gru|tabnet|bert|roberta|deberta|resnet|vit|model|clf|classifier"
)
_QUALIFIER = re.compile(
    r"[vyp]|score|label|class|tuned|base|final|best|cv|val|test|random|extra|linear|rbf|naive|"
    r"neural|net|regression|gradient|decision|deep"
)
_MODEL_WORD = re.compile(f"{_PREDICTION_WORDS}|{_MODEL_WORDS}")


def words_of(name: str) -> list[str]:
    """Split a name into words in lower case, so that sampleWeight_2 gives sample and weight."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def is_named_as_a_weight(name: str, column: pd.Series) -> bool:
    """Say whether its name is that of the rows' weights.

    A longer name, such as low_birth_weight, may also stand over words or over 0 and 1.
    """
    words = words_of(name)
    if _WEIGHT_NAME.fullmatch("".join(words)):
        return True
    ends_so = bool(words and re.fullmatch(_WEIGHT, words[-1]))
    return ends_so and column.dtype.kind in "iuf" and not column.dropna().isin((0, 1)).all()


def is_bookkeeping(name: str, column: pd.Series) -> bool:
    """Say whether it holds the rows' folds or weights, which are no label and no prediction."""
    return bool(FOLD_NAME.fullmatch(name)) or is_named_as_a_weight(name, column)


def is_named_as_a_model(name: str) -> bool:
    """Say whether a word of it names a well-known learner, or means a prediction."""
    # Alone, "cat" is CatBoost. In cat_1 it is a category.
    return name.casefold() == "cat" or any(map(_MODEL_WORD.fullmatch, words_of(name)))


def names_only_a_model(name: str) -> bool:
    """Say whether it has no other word, as the features tree_height and model_year do."""
    others = [word for word in words_of(name) if not _QUALIFIER.fullmatch(word)]
    return bool(others) and all(map(is_named_as_a_model, others))
