"""One spelling for labels that differ only in case, spaces or a final full stop."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

_WHOLE = re.compile(r"(-?\d+)\.0+")


def label_key(label: str) -> str:
    label = unicodedata.normalize("NFKC", label)
    whole = _WHOLE.fullmatch(label)
    return whole[1] if whole else " ".join(label.casefold().split()).removesuffix(".").rstrip()


def spellings(counts: Mapping[str, int]) -> list[str]:
    """The labels that remain when each takes its most frequent spelling.

    Case is the meaning in an alphabet, in genotypes and in phonetic labels, so those all remain.
    """
    variants = defaultdict(list)
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        variants[label_key(label)].append(label)
    paired = sum(len(key) == 1 and len(labels) > 1 for key, labels in variants.items())
    kept = []
    for key, labels in variants.items():
        is_letter = len(key) == 1 and paired > 6
        is_meant = is_letter or _is_genotype(key, labels) or _is_phonetic(labels, counts)
        kept += labels if is_meant else labels[:1]
    return sorted(kept)


def _is_genotype(key: str, labels: list[str]) -> bool:
    """As AA, Aa and aa are."""
    return len(key) == 2 and key[0] == key[1] and key.title() in labels


def _is_phonetic(labels: list[str], counts: Mapping[str, int]) -> bool:
    """As hid and hId are: a capital where no typist puts one, about as often as without it."""
    has_inner_capital = any(label[:1].islower() and not label.islower() for label in labels)
    return has_inner_capital and counts[labels[-1]] >= max(counts[labels[0]] / 2, 5)


def respelt(labels: list[str], known: tuple[str, ...]) -> list[str]:
    exact = set(known)
    if exact.issuperset(labels):
        return labels
    by_key = {label_key(label): label for label in known}
    return [label if label in exact else by_key.get(label_key(label), label) for label in labels]
