"""Find the run of passages that is densest in a method's terms."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from kddreport.grading import cues
from kddreport.grading.passages import Passage
from kddreport.grading.section.outline import Heading, Topic, substance

Topics = Mapping[int, Topic | None]
"""Of the headings, by position."""

PCA_TERMS = "latent pca_call running_total variance_name"

# What a passage adds to a run. One that names the method once adds 1.
MOST_MENTIONS = 3
RESULT = 4
"""So that the student's own PCA outweighs a chapter on its theory."""
WORDS_A_POINT = 60
"""A passage on something else costs a point for this many words."""
MOST_COST = 2
OTHER_METHOD = -2.5
OTHER_HEADING = -20
UNDER_OTHER = 1 / 3
"""What a mention is worth under the heading of another method, which may use the components."""
FEWEST_POINTS = 6
NEAR = 6
"""A run grows by at most this many passages, to reach a heading."""


def densest_run(
    passages: Sequence[Passage],
    headings: Sequence[Heading],
    terms: str = PCA_TERMS,
    fewest_points: float = FEWEST_POINTS,
) -> range | None:
    topics = _topics(headings)
    scores = list(_scores(passages, topics, terms))
    run = _best_sum(scores)
    if sum(scores[n] for n in run) < fewest_points:
        return None
    # A plot and its reading may follow the last passage that names the method.
    below = range(run.stop, min(run.stop + NEAR, len(passages)))
    stop = next((n for n in below if n in topics or scores[n] <= -MOST_COST), below.stop)
    return _whole_part(range(_opening(passages, topics, scores, run), stop), headings, scores)


def _whole_part(run: range, headings: Sequence[Heading], scores: Sequence[float]) -> range:
    """The run, with the rest of any part on PCA that it lies in, up to another method."""
    start, stop = run.start, run.stop
    titles = [one for one in headings if not one.runs_on]
    for n, title in enumerate(titles):
        if title.topic == "pca" and NEAR < title.position < run.stop:
            ends = (one.position for one in titles[n + 1 :] if one.ends(title))
            part = range(title.position, next(ends, len(scores)))
            others = [m for m in part if scores[m] <= OTHER_METHOD and m not in run]
            if (end := min(others, default=part.stop)) > run.start:
                start, stop = min(start, part.start), max(stop, end)
    return range(start, stop)


def scattered(passages: Sequence[Passage], headings: Sequence[Heading], run: range) -> list[range]:
    """The other stretches on PCA, such as a summary of its results or a listing of its code."""
    scores = list(_scores(passages, _topics(headings), PCA_TERMS, under_other=0))
    groups = groupby(range(len(passages)), lambda n: n not in run and scores[n] > 0)
    stretches = (list(group) for is_on_pca, group in groups if is_on_pca)
    return [range(one[0], one[-1] + 1) for one in stretches]


def _topics(headings: Sequence[Heading]) -> Topics:
    return {one.position: one.topic for one in headings if not one.runs_on}


def _opening(
    passages: Sequence[Passage], topics: Topics, scores: Sequence[float], run: range
) -> int:
    """The introduction names the method too, but its own heading opens the part."""
    known = cues.of_all_languages()
    for n in run:
        if known.find("pca_call", passages[n].text):
            break
        if topics.get(n) in ("pca", "reduce") and n > NEAR:
            follows_result = max(scores[n - NEAR // 2 : n]) > RESULT
            if sum(scores[n : run.stop]) > sum(scores[run.start : n]) and not follows_result:
                return n
            break
    above = range(run.start, max(run.start - NEAR, 0) - 1, -1)
    return next((n for n in above if n in topics), run.start)


def _scores(
    passages: Sequence[Passage], topics: Topics, terms: str, under_other: float = UNDER_OTHER
) -> Iterator[float]:
    topic = None
    for n, passage in enumerate(passages):
        topic = topics.get(n, topic)
        if topics.get(n) in ("other", "appendix"):
            yield OTHER_HEADING
        else:
            score = _score(passage, terms)
            yield score * under_other if topic == "other" and score > 0 else score


def _score(passage: Passage, terms: str) -> float:
    known, text = cues.of_all_languages(), passage.text[:2000]
    words = substance(passage)
    if known.find("sources_title", text):
        return OTHER_HEADING
    if passage.kind == "code" and all(map(_is_import, text.splitlines())):
        return 0
    if passage.kind == "picture" or (passage.kind == "text" and not words):
        return 0
    mentions = len(known.pattern(terms).findall(cues.fold(text)))
    others = len(known.pattern("other_method").findall(cues.fold(text)))
    is_share = known.find("percent", text) and known.find("variance", text)
    if others and others >= mentions / 2 and not (mentions and is_share):
        return OTHER_METHOD
    if not mentions:
        return -min(words / WORDS_A_POINT, MOST_COST if passage.kind == "text" else 0.3)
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
