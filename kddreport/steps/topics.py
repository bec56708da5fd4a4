"""A text column as a few numbers: sparse TF-IDF, then its leading singular vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kddreport.core.arrays import Floats
from kddreport.core.dtypes import TEXT
from kddreport.core.options import Names
from kddreport.errors import InputError
from kddreport.stats.decomposition import signs
from kddreport.steps.notebook import Code, FittedRun, NoCodeError
from kddreport.tables.coded import decoded

MOST_TERMS = 5_000
MOST_TOPICS = 10
# Chinese has no spaces between words, so each of its characters is a term.
TERM = r"[一-鿿]|[^\W一-鿿]{2,}"


@dataclass(frozen=True)
class Topics:
    column: str
    names: Names
    terms: Names
    idf: Floats
    weights: Floats
    share: float
    """The topics hold this share of the TF-IDF matrix's variance."""

    @classmethod
    def fit(cls, training: pd.DataFrame, column: str, seed: int) -> "Topics":
        from sklearn.decomposition import TruncatedSVD

        texts = _texts(training, column)
        vectoriser = _vectoriser(min_df=2, max_features=MOST_TERMS)
        try:
            sparse = vectoriser.fit_transform(texts)
            count = min(MOST_TOPICS, min(sparse.shape) - 1)
            svd = TruncatedSVD(count, algorithm="arpack", random_state=seed).fit(sparse)
        except ValueError as error:
            raise InputError(
                f"Too few words occur twice in '{column}' for TF-IDF. Leave out --text."
            ) from error
        terms = tuple(vectoriser.get_feature_names_out())
        real = svd.components_[svd.singular_values_ > 1e-6 * svd.singular_values_[0]]
        weights = real * signs(real)[:, None]
        names = tuple(
            f"{column} {number} ({terms[np.argmax(row)]})" for number, row in enumerate(weights, 1)
        )
        share = float(svd.explained_variance_ratio_.sum())
        return cls(column, names, terms, vectoriser.idf_, weights, share)

    def divisor(self, usual: Floats) -> float:
        """Topics share one unit. Scaled one by one, the faintest would weigh like the first."""
        return float(np.sqrt((usual**2).mean()))

    def transform(self, frame: pd.DataFrame) -> Floats:
        if frame.empty:
            return np.empty((0, len(self.names)))
        from sklearn.preprocessing import normalize

        # No term spans a space, so Python need only look at each distinct word once.
        texts = pa.table({"text": _texts(frame, self.column)})["text"]
        lists = pc.ascii_split_whitespace(texts.combine_chunks())
        words = lists.values.dictionary_encode()
        shape = len(lists), len(words.dictionary)
        uses = csr_array((np.ones(len(words)), words.indices, lists.offsets), shape)
        counter = _vectoriser(vocabulary=self.terms, use_idf=False, norm=None)
        counts = uses @ counter.fit_transform(words.dictionary.to_pylist())
        return np.asarray(normalize(counts * self.idf) @ self.weights.T)

    def scikit_learn(self, run: FittedRun) -> Code:
        lines = f"""
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import FunctionTransformer
as_strings = FunctionTransformer(lambda X: X.iloc[:, 0].fillna(""), feature_names_out="one-to-one")
topics = make_pipeline(
    as_strings.set_output(transform="default"),
    TfidfVectorizer(token_pattern=r"{TERM}", min_df=2, max_features={MOST_TERMS}),
    TruncatedSVD({len(self.names)}, algorithm="arpack", random_state=SEED),
)
"""
        places = run.model.preparation.topic_places
        divisors = f"""
text = slice({places.start}, {places.stop})  # Topics share one unit, so the faint ones stay faint.
self.scale_[text] = np.sqrt(np.mean(self.scale_[text] ** 2))
"""
        text = "The text becomes TF-IDF weights, and their leading singular vectors are its topics."
        return Code(text, lines, (f"(topics, [{run.column(self.column)}])",), divisors)

    def spark(self, run: FittedRun) -> Code:
        raise NoCodeError("the topics of a text")


def _texts(frame: pd.DataFrame, column: str) -> "pd.Series[str]":
    return decoded(frame[[column]])[column].astype(TEXT).fillna("")


def _vectoriser(**settings: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(token_pattern=TERM, **settings)
