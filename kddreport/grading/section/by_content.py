"""Find the run of passages that is densest in a method's terms."""

from collections.abc import Sequence
from itertools import groupby

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.section.outline import Heading, substance

PCA_TERMS = "latent pca_call"

# What a passage adds to a run. One that names the method once adds 1.
MOST_MENTIONS = 3
RESULT = 4
"""So that the student's own PCA outweighs a chapter on its theory."""
WORDS_A_POINT = 60
"""A passage on something else costs a point for this many words, and at most two points."""
OTHER_METHOD = -2
OTHER_HEADING = -20
FEWEST_POINTS = 6
NEAR = 6
"""A run grows by at most this many passages, to reach a heading."""


def densest_run(
    passages: Sequence[Passage],
    headings: Sequence[Heading],
    terms: str = PCA_TERMS,
    fewest_points: float = FEWEST_POINTS,
) -> range | None:
    topics = {one.position: one.topic for one in headings if not one.runs_on}
    scores = [
        OTHER_HEADING if topics.get(n) in ("other", "appendix") else _score(passage, terms)
        for n, passage in enumerate(passages)
    ]
    run, known = _best_sum(scores), cues.of_all_languages()
    if sum(scores[n] for n in run) < fewest_points:
        return None
    # The introduction and the abstract name the method too, but its own heading opens the part.
    own = [n for n in run if topics.get(n) in ("pca", "reduce") and n > NEAR]
    lead = passages[run.start : own[0]] if own else ()
    is_under_way = any(known.find("pca_call", passage.text) for passage in lead)
    if own and not is_under_way and sum(scores[own[0] : run.stop]) > sum(scores[run.start : own[0]]):
        start = own[0]
    else:
        above = range(run.start, max(run.start - NEAR, 0) - 1, -1)
        start = next((n for n in above if n in topics), run.start)
    # A plot and its reading may follow the last passage that names the method.
    below = range(run.stop, min(run.stop + NEAR, len(passages)))
    stop = next((n for n in below if n in topics or scores[n] <= OTHER_METHOD), below.stop)
    return range(start, stop)


def scattered(passages: Sequence[Passage], headings: Sequence[Heading], run: range) -> list[range]:
    """The other stretches on PCA, such as a summary of its results or a listing of its code."""
    opened = {one.position: one.topic for one in headings if not one.runs_on}
    chosen, topic = [], None
    for n, passage in enumerate(passages):
        topic = opened.get(n, topic)
        if n not in run and topic != "other" and _score(passage, PCA_TERMS) > 0:
            chosen.append(n)
    stretches = (list(group) for _, group in groupby(enumerate(chosen), lambda at: at[1] - at[0]))
    return [range(one[0][1], one[-1][1] + 1) for one in stretches]


def _score(passage: Passage, terms: str) -> float:
    known, text = cues.of_all_languages(), passage.text[:2000]
    words = substance(passage)
    if known.find("sources_title", text):
        return OTHER_HEADING
    if passage.kind == "code" and all(map(_is_import, text.splitlines())):
        return 0
    if passage.kind == "text" and not words:
        return 0
    mentions = len(known.pattern(terms).findall(cues.fold(text)))
    others = len(known.pattern("other_method").findall(cues.fold(text)))
    is_share = known.find("percent", text) and known.find("variance", text)
    if others and others >= mentions / 2 and not (mentions and is_share):
        return OTHER_METHOD
    if not mentions:
        return -min(words / WORDS_A_POINT, 2 if passage.kind == "text" else 0.3)
    is_result = is_share or known.find("scree biplot pca_call", text)
    return min(mentions, MOST_MENTIONS) + RESULT * bool(is_result)


def _is_import(line: str) -> bool:
    return not line.strip() or line.startswith(("import ", "from ", "library("))


def _best_sum(scores: Sequence[float]) -> range:
    """Kadane's maximum subarray."""
    best, most, start, total = range(0), 0.0, 0, 0.0
    for n, score in enumerate(scores):
        if total <= 0:
            start, total = n, 0
        total += score
        if total > most:
            best, most = range(start, n + 1), total
    return best
