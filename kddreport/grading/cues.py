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
    return (
        _unaccented(text.replace("≠", " is not "))
        .lower()
        .translate(str.maketrans("’‘‐‑–−", "''----"))
    )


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
    """Prose that lacks the commonest words of every language with cues, or their script."""
    text = text[:20_000]
    words = len(re.findall(r"\b[^\W\d_]{2,}\b", text))
    common = of_all_languages().count("common_word", text)
    # Traditional Chinese shares its commonest words with simplified, but not its terms.
    chinese = re.findall("[\u4e00-\u9fff]", text)
    traditional = sum(not one.encode("gb2312", "ignore") for one in chinese)
    return (words > FEWEST_WORDS and common < words / 25) or traditional > len(text) / 20


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
