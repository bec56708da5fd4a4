import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from kddreport.core.dtypes import TEXT
from kddreport.steps.topics import TERM, Topics

PIECES = [
    "late",
    "Late,",
    "rude-late",
    "x",
    "ΟΔΟΣ",
    "很好",
    "好",
    "it's",
    "",
    "\n",
    "a\xa0bb",
    "née",
]


@pytest.mark.parametrize("seed", range(3))
def test_topics_are_those_of_scikit_learns_weights(seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(PIECES, rng.integers(7))) for _ in range(80)]
    frame = pd.DataFrame({"note": pd.array([*texts, None], TEXT)})
    topics = Topics.fit(frame[:40], "note", seed)
    weights = TfidfVectorizer(token_pattern=TERM, min_df=2).fit(texts[:40]).transform([*texts, ""])
    expected = weights @ topics.weights.T
    assert topics.transform(frame[40:]) == pytest.approx(expected[40:])
    assert topics.transform(frame[80:]) == pytest.approx(expected[80:])
