import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from typing import get_args

import pytest

from kddreport.core.options import Criterion
from kddreport.grading import cues
from kddreport.grading.cues import COMMON, LANGUAGES, of, of_language
from kddreport.grading.facts import condition, shipped_topics
from kddreport.grading.rules import shipped_rules
from kddreport.grading.section.outline import STOCK

CODE = " ".join(path.read_text("utf-8") for path in Path(cues.__file__).parent.rglob("*.py"))
IN_CODE = {word for text in re.findall(r"[\"']([a-z_ ~-]+)[\"']", CODE) for word in text.split()}
IN_CODE |= {word.lstrip("-~") for word in IN_CODE} | {f"count_{one}" for one in get_args(Criterion)}
TOPICS = shipped_topics()


def names(texts):
    return {name for text in texts for name in condition(text).names}


IN_SIGNS = names(
    sign for one in TOPICS.values() for sign in (*one.signs, *one.findings, *one.hints)
)
TERMS = {name.lstrip("#~^") for name in IN_SIGNS if name[0] != "@"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cue_is_of_a_known_term_and_needs_some_text(language):
    assert of(language).phrases.keys() <= of(COMMON).phrases.keys()
    assert [term for term in of(language).phrases if of_language(language).find(term, "")] == []


def test_every_term_is_defined_and_used():
    phrases = cues.of_all_languages().phrases
    in_cues = set(re.findall(r"<(\w+)>", str(phrases)))
    assert TERMS | in_cues <= phrases.keys()
    assert phrases.keys() <= TERMS | in_cues | IN_CODE | {f"{one}_title" for one in STOCK}


def test_every_tag_is_one_that_statements_get():
    tags = {name[1:] for name in IN_SIGNS if name[0] == "@"}
    assert tags <= IN_CODE


def test_every_topic_is_defined_and_used():
    lists = [one.follows_from for one in TOPICS.values()]
    lists += [(*r.met, *r.applies, *r.broken, *r.unsure) for r in shipped_rules().values()]
    used = {name.partition(":")[0] for one in lists for name in names(one)}
    assert used <= TOPICS.keys() <= used | IN_CODE


def test_a_language_with_few_or_no_cues_breaks_no_other(tmp_path):
    shutil.copytree(files("kddreport.templates"), tmp_path, dirs_exist_ok=True)
    for name, text in {"xa": None, "xb": "", "xc": "scree = ['klippa']\npca = []"}.items():
        (tmp_path / name).mkdir()
        if text is not None:
            (tmp_path / name / "cues.toml").write_text(text)
    code = f"""import kddreport.templates as t
t.__spec__.loader.path = {str(tmp_path / "__init__.py")!r}
from grading_corpus import examined
from kddreport.grading.cues import LANGUAGES
assert "xc" in LANGUAGES
assert examined("We used PCA. Figure 1 is the scree plot.").verdicts["scree-plot"].status == "met"
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)
