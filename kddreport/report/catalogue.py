"""The sentences of one language, with a course's own in front."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, nodes

from kddreport.core.languages import SHIPPED, read_toml
from kddreport.core.templating import Sandbox
from kddreport.errors import InputError


class Phrase(str):
    """A value in words, which remembers what a sentence may need to agree with it."""

    plural_form: int
    parts: tuple[str, ...]

    def __new__(cls, text: str, plural_form: int = -1, parts: Iterable[str] = ()) -> "Phrase":
        phrase = super().__new__(cls, text)
        phrase.plural_form, phrase.parts = plural_form, tuple(parts)
        return phrase


_JINJA = Sandbox(undefined=StrictUndefined)
_JINJA.filters = {
    "plural": lambda phrase, *forms: forms[min(phrase.plural_form, len(forms) - 1)],
    "joined": lambda phrase, separator: separator.join(phrase.parts),
    "capital": lambda text: text[:1].upper() + text[1:],
}
_PLAIN = nodes.Output, nodes.TemplateData, nodes.Name, nodes.Getattr, nodes.Filter, nodes.Const


@lru_cache(maxsize=4096)
def compiled(sentence: str) -> Template:
    """Refuses logic, so that no language can come to a verdict of its own."""
    tree = _JINJA.parse(sentence)
    if not all(isinstance(node, _PLAIN) for node in tree.find_all(nodes.Node)):
        raise TemplateError("a sentence holds values and filters, and no logic")
    return _JINJA.from_string(tree)


@dataclass(frozen=True)
class Catalogue:
    lang: str
    templates: str | None

    def sentence(self, keys: list[str], values: Mapping[str, object]) -> str:
        """The first of `keys` that the language has. They all lie in one file."""
        file = keys[0].partition(".")[0]
        entries = self._entries(file)
        for key in keys:
            if key in entries:
                path, sentence = entries[key]
                try:
                    return compiled(sentence).render(values) if "{" in sentence else sentence
                except (TemplateError, TypeError, AttributeError) as error:
                    place = f"{path}, at {key.partition('.')[2]}"
                    raise InputError(f"There is a mistake in {place}: {error}.") from error
        raise InputError(
            f"{self.lang}/{file}.toml has no sentence '{keys[-1].partition('.')[2]}'. "
            "Compare with the files that 'kddreport templates FOLDER' copies out."
        )

    def _entries(self, file: str) -> dict[str, tuple[Path, str]]:
        if file not in self._files:
            roots = [SHIPPED, Path(self.templates)] if self.templates else [SHIPPED]
            paths = (root / self.lang / f"{file}.toml" for root in roots)
            self._files[file] = {
                f"{file}.{key}": (path, sentence)
                for path in paths
                for key, sentence in read_toml(path).items()
            }
        return self._files[file]

    @cached_property
    def _files(self) -> dict[str, dict[str, tuple[Path, str]]]:
        return {}
