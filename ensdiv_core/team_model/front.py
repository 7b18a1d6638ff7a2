"""A team's encoders as one stock step, which stands before the team in a model's file.

Each text is split there once, for all members and all their folds.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.random_projection import SparseRandomProjection

from ensdiv_core.learners.encoders.date_numbers import DateNumbers
from ensdiv_core.learners.encoders.terms import N_HASHES, vectorizer
from ensdiv_core.learners.encoders.word_scores import WordScores
from ensdiv_core.tables.features import of_kind
from ensdiv_core.team_model.model import TeamModel


def front_of(team: TeamModel, example: pd.DataFrame) -> Pipeline | None:
    """Give the step, or None for a team that needs none.

    It takes rows like `example`, which has the dates' parts. It gives a frame with the numbers and
    categories as they are, and with every encoder's numbers under their names.
    """
    if not (encoders := team.encoders):
        return None
    dates = [encoder for encoder in encoders if isinstance(encoder, DateNumbers)]
    by_column = defaultdict[Any, list[WordScores]](list)
    for encoder in encoders:
        if isinstance(encoder, WordScores):
            by_column[encoder.column, encoder.splitting].append(encoder)

    names = of_kind(example, "number", "category")
    branches: list[tuple[Any, list[str]]] = [("passthrough", list(names))]
    for encoder in dates:
        branches.append((FrozenEstimator(encoder.scaler), [part.name for part in encoder.parts]))
        names += encoder.sources
    for (column, _), of_column in by_column.items():
        branches.append((FrozenEstimator(_word_scores(of_column)), [column]))
        names += [name for encoder in of_column for name in encoder.sources]
    named = [(f"part {at}", *branch) for at, branch in enumerate(branches)]
    side_by_side = _giving_arrays(ColumnTransformer(named, sparse_threshold=0))
    as_frame = _giving_arrays(FunctionTransformer(pd.DataFrame, kw_args={"columns": names}))
    return make_pipeline(side_by_side, as_frame).fit(example)


def _word_scores(encoders: Sequence[WordScores]) -> Pipeline:
    """A random projection multiplies by a sparse matrix, which here holds the terms' weights."""
    column, splitting = encoders[0].column, encoders[0].splitting
    fill = SimpleImputer(strategy="constant", fill_value="", keep_empty_features=True)
    steps = [fill, FunctionTransformer(np.ravel), make_union(*map(vectorizer, splitting))]
    terms = make_pipeline(*map(_giving_arrays, steps)).fit(pd.DataFrame({column: [""]}))
    scores = SparseRandomProjection(dense_output=True)
    # Stored term by term, the matrix packs well, and need not be turned for each product.
    scores.components_ = vstack([_by_hash(encoder) for encoder in encoders], format="csc")
    scores.n_components_, scores.n_features_in_ = scores.components_.shape
    for_no_terms = _giving_arrays(SimpleImputer(missing_values=0, keep_empty_features=True))
    for_no_terms.fit(np.hstack([encoder.for_no_terms for encoder in encoders])[None])
    return make_pipeline(*(step for _, step in terms.steps), _giving_arrays(scores), for_no_terms)


def _by_hash(encoder: WordScores) -> csr_array:
    """Give its weights in the shape (scores, all hashed terms)."""
    kept = csr_array(encoder.weights.T)
    shape = kept.shape[0], N_HASHES * len(encoder.splitting)
    return csr_array((kept.data, encoder.terms[kept.indices].astype(np.int32), kept.indptr), shape)


def _giving_arrays(step: BaseEstimator) -> BaseEstimator:
    """Do what `set_output` does, which refuses any step that holds a vectorizer."""
    step._sklearn_output_config = {"transform": "default"}
    return step
