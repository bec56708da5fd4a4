"""Ratings written as words: `strongly agree` is a degree and a pole, and so has a place."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping

from kddreport.tables.bands import in_bands

MOST_STEPS, MOST_BANDS = 11, 30
MOST_UNANSWERED = 0.15
PLAIN = 2.0

Ratings = Mapping[str, Mapping[str, float]]
"""By column, the number that each label stands for."""


def _by_phrase(values: Mapping[str, float]) -> dict[str, float]:
    return {phrase: value for phrases, value in values.items() for phrase in phrases.split("|")}


_DEGREES = _by_phrase({
    "not at all|nada|gens|根本不|一点也不|一点都不": -4,
    "not very|not too|not so|not really|poco|poc|不太|不大|不怎么": -1,
    "very little|muy poco|molt poc": -1.5,
    "slightly|a little|a bit|mildly|un poco|una mica|ligeramente|lleugerament|有点|有些|稍微": 1,
    "somewhat|partly|partially|tend to|probably|algo|parcialmente|parcialment|较|比较": 1.3,
    "moderately|moderadamente|moderadament|基本": 1.5,
    "fairly|rather|pretty|quite|quite a bit|mostly|bastante|bastant|forca": 1.7,
    "very|extra|much|a lot|very much|well|muy|mucho|molt|很": 3,
    "strongly|highly|definitely|a great deal|非常|十分|特别": 3.5,
    "extremely|totally|completely|entirely|very strongly|totalmente|completamente|extremadamente"
    "|totalment|completament|extremadament|完全|极其|极": 4,
})  # fmt: skip
_DEGREE = re.compile(
    rf"({'|'.join(sorted(_DEGREES, key=len, reverse=True))})(?:$| |(?<![a-z]))(.*)"
)
# Words that have a place of their own, by what they rate. Those under "" fit any scale.
_SCALES: dict[str, dict[str, float]] = {
    "": {
        "neutral|neutro|neutre|undecided|unsure|not sure|indifferent|indiferente|indiferent|average"
        "|medium|med|mid|middle|moderate|normal|ok|okay|so so|same|the same|about the same|typical"
        "|ta|regular|medio|media|mitja|mitjana|moderado|moderada|moderat|igual|acceptable|aceptable"
        "|一般|中立|中|中等|普通|不确定|适中": 0,
    },
    "agreement": {
        "agree|de acuerdo|d acord|同意|赞同|认同": 2,
        "disagree|en desacuerdo|desacuerdo|en desacord|desacord|反对": -2,
    },
    "quality": {
        "terrible|awful|pesimo|pessim": -5,
        "bad|poor|po|malo|mala|mal|dolent|dolenta|malament|deficiente|deficient|差|不及格": -2,
        "below average": -1, "fair|fa|及格": -0.5, "above average|satisfactory": 1,
        "good|gd|bueno|buena|bien|bo|bona|be|好|良|良好": 2,
        "better|great": 3.7, "excellent|ex|excelente|excel lent|优|优秀": 5, "best|outstanding": 6,
    },
    "level": {
        "none|ninguno|ninguna|cap|无": -6, "low|bajo|baja|baix|baixa|低": -2,
        "high|alto|alta|alt|高": 2, "vhigh": 3,
    },
    "severity": {
        "none|absent|ninguno|ninguna|cap|无": -6, "minimal": -3, "mild|slight|leve|lleu|轻度": -2,
        "severe|grave|severo|greu|重度|严重": 2,
    },
    "size": {"small|pequeno|petit|小": -2, "large|big|grande|gran|大": 2},
    "wealth": {"poorest": -4, "poorer": -2, "richer": 2, "richest": 4},
    "ease": {"difficult|hard|dificil|难|困难": -2, "easy|facil|容易": 2},
    "tone": {"negative|negativo|negatiu|消极": -2, "positive|positivo|positiu|积极": 2},
    "change": {"worse|peor|pitjor": -2, "better|mejor|millor": 2},
    "support": {"oppose|en contra": -2, "favor|favour|support|a favor": 2},
    "frequency": {
        "never|no|nunca|mai|从不|从来不|从未": -6,
        "almost never|hardly ever|casi nunca|gairebe mai|quasi mai|几乎不": -5,
        "rarely|seldom|rara vez|raramente|pocas veces|rarament|poques vegades|很少": -2,
        "occasionally|once in a while|ocasionalmente|ocasionalment|de vez en cuando"
        "|de tant en tant|偶尔": -0.5,
        "sometimes|some of the time|a veces|algunas veces|a vegades|de vegades|有时|有时候": 0,
        "about half the time|half the time": 1,
        "often|frequently|a menudo|frecuentemente|con frecuencia|muchas veces|sovint|经常|常常": 2,
        "usually|most of the time": 4.5,
        "almost always|casi siempre|gairebe sempre|quasi sempre": 5,
        "always|all of the time|siempre|sempre|总是": 6,
    },
    "interval": {
        "never|nunca|mai|从不": -6, "yearly|annually|once a year": -4, "quarterly": -3,
        "monthly|once a month": -2, "fortnightly|every two weeks": -1, "weekly|once a week": 1,
        "twice a week": 2, "daily|every day|once a day": 3, "twice a day": 4,
    },
}  # fmt: skip
_PLACES = {scale: _by_phrase(places) for scale, places in _SCALES.items()}
_GRADES = ["F", *(letter + sign for letter in "EDCBA" for sign in ("-", "", "+"))]
_ANSWER_FIRST, _AT_ALL_LAST = re.compile(r"^(yes|no|si), "), re.compile(r"^not (\w+) at all$")
_MIDDLE = re.compile(r"neither\b.*|ni .* ni .*|.* nor .*|既不.*也不.*")
_NEGATION = re.compile(r"(?:not |no |dis|un|in|im|des|不)(.+)")
_NO_ANSWER = re.compile(
    r"(i )?(don t|do not|dont) know|not applicable|n a|na|unknown|refused"
    r"|no (opinion|answer|data|response|reply|information|comment)"
    r"|(did|do) not (answer|respond|reply|say|know|wish|want|remember).*"
    r"|prefer not to \w+|ns ?nc|no (lo )?(se|sabe|sap|contesta)\b.*"
    r"|no ho se|no aplica|不知道|不适用"
)


def worded_ratings(columns: Mapping[str, Collection[str]]) -> Ratings:
    """Steps count from 1 over all columns of one scale, so that a questionnaire's items agree."""
    placed = {name: found for name, labels in columns.items() if (found := _on_one_scale(labels))}
    steps: dict[str, set[float]] = defaultdict(set)
    for scale, values in placed.values():
        steps[scale] |= set(values.values())
    return {
        name: {
            label: sorted(steps[scale]).index(values[label]) + 1.0
            for label in sorted(values, key=values.__getitem__)
        }
        for name, (scale, values) in placed.items()
    }


def is_answered(counts: Mapping[str, int]) -> bool:
    """A common `unknown` is a kind of its own, which no median may stand for."""
    unanswered = (count for label, count in counts.items() if _NO_ANSWER.fullmatch(_phrase(label)))
    return sum(unanswered) <= MOST_UNANSWERED * sum(counts.values())


def label_a_rating(labels: Collection[str]) -> bool:
    """For the value labels of a number, which often word only the ends of a scale."""
    return any(label.strip().isdigit() for label in labels) or bool(_on_one_scale(labels))


def _on_one_scale(labels: Collection[str]) -> tuple[str, dict[str, float]] | None:
    if not 3 <= len(labels) <= MOST_BANDS:
        return None
    phrases = {label: _phrase(label) for label in labels}
    phrases = {label: one for label, one in phrases.items() if not _NO_ANSWER.fullmatch(one)}
    if bands := in_bands(phrases):
        return "bands", bands
    if grades := _letter_grades(phrases):
        return "letters", grades
    if len(labels) > MOST_STEPS + 2:
        return None
    # Any adjective makes a scale if the labels grade it, as in `not at all anxious`.
    parts = (_split_degree(one) for one in phrases.values())
    graded = sorted({word for degree, word in parts if degree}, key=lambda w: (len(w), w))
    for scale in (*filter(None, _PLACES), *graded):
        poles = _PLACES[""] | (_PLACES[scale] if scale in _PLACES and scale else {scale: PLAIN})
        values = {label: _value(phrase, poles) for label, phrase in phrases.items()}
        known = {label: value for label, value in values.items() if value is not None}
        if len(known) == len(values) and len(set(known.values())) >= 3:
            return scale, known
    return None


def _letter_grades(labels: Collection[str]) -> dict[str, float] | None:
    """Plain letters may be any kinds, so some need a sign. A withdrawal is no grade."""
    graded = set(labels) - {"W", "WU", "I"}
    is_scale = graded <= set(_GRADES) and any(len(label) > 1 for label in graded)
    return {label: _GRADES.index(label) for label in graded} if is_scale else None


def _phrase(label: str) -> str:
    """Without case, accents, punctuation or the step's number."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)).casefold()
    letters = _ANSWER_FIRST.sub("", re.sub("[\u0300-\u036f]", "", letters))
    return _AT_ALL_LAST.sub(r"not at all \1", " ".join(re.findall(r"[^\W\d_]+", letters)))


def _split_degree(phrase: str) -> tuple[float | None, str]:
    if found := _DEGREE.fullmatch(phrase):
        return _DEGREES[found[1]], found[2]
    first, _, last = phrase.rpartition(" ")  # As in `agree strongly`.
    return (_DEGREES[last], first) if first and last in _DEGREES else (None, phrase)


def _value(phrase: str, poles: Mapping[str, float]) -> float | None:
    if not phrase:
        return None
    if phrase in poles:
        return poles[phrase]
    if _MIDDLE.fullmatch(phrase):
        return 0
    degree, word = _split_degree(phrase)
    if degree is not None and not word:
        return degree
    pole = poles.get(word)
    if pole is None and (negated := _NEGATION.fullmatch(word)) and negated[1] in poles:
        pole = -poles[negated[1]]
    return pole * (degree or PLAIN) / PLAIN if pole else None
