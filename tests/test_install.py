"""It runs from any kind of install: away from the checkout, shared, or in Colab."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from jinja2 import DictLoader, Environment
from packaging.requirements import Requirement
from samples import ROOT

from kddreport.core import templating

# What Colab held of our dependencies in August 2026, from googlecolab/backend-info.
COLAB = """babel==2.18.0 chardet==5.2.0 fonttools==4.63.0 imbalanced-learn==0.14.2 jinja2==3.1.6
lxml==6.1.1 markdown-it-py==4.2.0 matplotlib==3.10.0 numba==0.61.2 numpy==2.1.3 pandas==2.2.3
pillow==11.3.0 psutil==5.9.5 pyarrow==18.1.0 pyspark==4.0.4 rich==13.9.4 scikit-learn==1.6.1
scipy==1.16.3 threadpoolctl==3.6.0 typer==0.27.1 umap-learn==0.5.12 flask==3.1.3
tomlkit==0.14.0"""


def run(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_install_holds_every_module_template_and_example(kind, tmp_path, pango):
    source, site = tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=unwanted)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if kind == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init"], ["add", "."], ["commit", "--message", "Source"]):
            run(*git, *step)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", "--no-deps", "--target", site, package)

    for folder, installed in (("kddreport", "kddreport"), ("templates", "kddreport/templates")):
        files = [path for path in (source / folder).rglob("*") if path.is_file()]
        assert [
            p for p in files if not (site / installed / p.relative_to(source / folder)).exists()
        ] == []
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from kddreport.core.templating import SHIPPED; print(SHIPPED)"
    assert run(sys.executable, "-c", where, **away).startswith(str(site))
    run(sys.executable, "-m", "kddreport", "demo", **away)
    assert len(list((tmp_path / "demo").glob("[!.]*"))) == 6


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    return map(Requirement, project["dependencies"] + extras["spark"] + extras["umap"])


def test_installing_in_colab_upgrades_nothing():
    held = dict(pin.split("==") for pin in COLAB.split())
    shared = [one for one in requirements() if one.name in held]
    assert shared
    assert [one for one in shared if held[one.name] not in one.specifier] == []


def test_the_lock_holds_a_final_release_of_every_dependency():
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    pins = [line.split()[0].split("==") for line in lines]
    for one in requirements():
        locked = [version for name, version in pins if name == one.name]
        assert locked, one
        assert all(one.specifier.contains(version, prereleases=False) for version in locked), one


@pytest.mark.parametrize("is_closed", [False, True])
def test_templates_are_cached_only_where_a_first_try_succeeds(is_closed, tmp_path, monkeypatch):
    def refuse(*arguments, **keywords):
        raise PermissionError

    monkeypatch.setattr(templating, "SHIPPED", tmp_path)
    # On Windows this is where a closed folder would hang.
    monkeypatch.setattr(tempfile, "_mkstemp_inner", lambda *_: pytest.fail("tempfile was used"))
    if is_closed:
        monkeypatch.setattr(Path, "open", refuse)
    for _ in range(2):
        cache = templating._CompiledTemplates()
        jinja = Environment(loader=DictLoader({"sum": "{{ 1 + 1 }}"}), bytecode_cache=cache)
        assert jinja.get_template("sum").render() == "2"
    assert (cache.get_bucket(jinja, "sum", None, "{{ 1 + 1 }}").code is None) == is_closed
