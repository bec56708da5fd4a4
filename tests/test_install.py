"""The demo runs from any kind of install, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from samples import ROOT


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
