"""The words by which reports speak of each term, from `templates/LANG/cues.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

_TEMPLATES = files("kddreport.templates")
COMMON = "en"
"""Its terms turn up in reports of every language."""
LANGUAGES = tuple(sorted(one.name for one in _TEMPLATES.iterdir() if (one / "cues.toml").is_file()))
FEWEST_WORDS = 300
"""From which to tell that a text is in none of them."""
MOST_SHARED = 4
"""Of a language's commonest words, by another language."""

# A word's edge that also holds between Latin letters and Chinese, where \b does not.
_EDGE = r"(?<![a-z_](?=[a-z_]))"


@dataclass(frozen=True, eq=False)
class Cues:
    phrases: Mapping[str, list[list[str]]]
    """For each term, one list a language."""
    _compiled: dict[str, re.Pattern[str]] = field(default_factory=dict)

    def pattern(self, terms: str) -> re.Pattern[str]:
        """Matches any of the space-separated terms in folded text."""
        if terms not in self._compiled:
            self._compiled[terms] = re.compile(f"{_EDGE}{self._expand(terms)}{_EDGE}")
        return self._compiled[terms]

    @lru_cache(maxsize=2**15)  # noqa: B019
    def find(self, terms: str, text: str) -> re.Match[str] | None:
        return self.pattern(terms).search(fold(text))

    def count(self, terms: str, text: str) -> int:
        return len(self.pattern(terms).findall(fold(text)))

    def rank(self, term: str, text: str) -> int:
        """Of terms listed in order, such as the number words: which one opens the text, or 0."""
        for listed in self.phrases.get(term, []):
            for rank, phrase in enumerate(listed, 1):
                if re.match(f"(?:{phrase}){_EDGE}", text):
                    return rank
        return 0

    def with_phrases(self, term: str, phrases: Sequence[str]) -> "Cues":
        """Add plain phrases, whose words may be inflected and have two others between them.

        Two words may also change places, as in "the columns are correlated".
        """
        ending = self._expand("ending")

        def inflected(word: str) -> str:
            stem = re.sub(f"(?<=[a-z]{{3}}){ending}$", "", word)
            return f"{re.escape(stem)}{ending}?"

        between = r"\W*(?:(?<![a-z])[a-z\d]+\W+){0,2}"
        words = [re.findall(r"\w+", re.sub(r"'s\b", "", fold(phrase))) for phrase in phrases]
        words += [one[::-1] for one in words if len(one) == 2]
        return Cues({**self.phrases, term: [[between.join(map(inflected, one)) for one in words]]})

    def _expand(self, terms: str) -> str:
        lists = (listed for term in terms.split() for listed in self.phrases.get(term, []))
        choices = "|".join(phrase for listed in lists for phrase in listed)
        choices = choices.replace("…", "[^;]{0,60}?")
        choices = re.sub(r"<([a-z_]+)>", lambda named: self._expand(named[1]), choices)
        return f"(?:{choices or '(?!)'})"


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Lower case with no accents, and plain punctuation."""
    return _unaccented(text.replace("≠", " is not ")).lower().translate(_plain_forms())


@cache
def _plain_forms() -> dict[int, int]:
    listed = (text for its in of(*LANGUAGES).phrases["variants"] for text in its)
    variants = {ord(pair[0]): ord(pair[1]) for text in listed for pair in text.split()}
    return variants | str.maketrans("’‘‐‑–−", "''----")


@cache
def of(*names: str) -> Cues:
    phrases: dict[str, list[list[str]]] = {}
    for name in dict.fromkeys(names):
        path = "grading/code-cues.toml" if name == "code" else f"{name}/cues.toml"
        text = (_TEMPLATES / path).read_text("utf-8")
        for term, listed in tomllib.loads(text).items():
            phrases.setdefault(term, []).append(
                ["…".join(map(_unaccented, phrase.split("…"))) for phrase in listed]
            )
    return Cues(phrases)


def of_language(language: str) -> Cues:
    return of(language, COMMON, "code")


def of_all_languages() -> Cues:
    return of(*LANGUAGES, "code")


def likely_languages(text: str) -> list[str]:
    """Every language, the likeliest first."""
    return sorted(LANGUAGES, key=lambda one: -of(one).count("common_word", text[:20_000]))


def is_foreign(text: str) -> bool:
    """Prose that lacks the commonest words of every language with cues.

    A kindred language shares a few of them, so a language counts only if most of its own occur.
    """
    text = fold(text[:20_000])
    words = re.findall(r"\b[^\W\d_]{2,}\b", text)
    shared = min(len(set(words)) // 25, MOST_SHARED)  # A small vocabulary has few of them anyway.
    found = (of(one).pattern("common_word").findall(text) for one in LANGUAGES)
    common = sum(len(its) for its in found if len(set(its)) > shared)
    return len(words) > FEWEST_WORDS and common < len(words) / 25


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
