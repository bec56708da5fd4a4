"""Set up a private environment in `.venv`, then run the demo or the tests.

python run.py demo            build the example reports into demo/
python run.py test [ARGS]     run the tests; ARGS go to pytest
python run.py floors [ARGS]   the same on the oldest versions that we accept; needs Python 3.11
python run.py install [dev]   only set up; dev adds the linters, Spark and UMAP
"""

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LOCKED = ROOT / ".venv"
FLOORS = ROOT / ".venv-floors"
PYTEST = ("pytest", "--numprocesses", "auto", "--maxprocesses", "4")


def install(extras, environment=LOCKED):
    """Install the project, unless that was done since its versions last changed."""
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    pins = floors(project) if environment == FLOORS else (ROOT / "requirements.lock").read_text()
    digest = hashlib.sha256((project + pins).encode()).hexdigest()[:12]
    stamp = environment / f".installed-{extras}-{digest}"
    if stamp.exists():
        return
    print(f"Setting up {environment.name}; the first time takes a minute or two.", flush=True)
    try:
        venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    except (SystemExit, subprocess.CalledProcessError):
        sys.exit(
            "Python's venv module is incomplete. On Debian or Ubuntu: sudo apt install python3-venv"
        )
    constraints = environment / "constraints.txt"
    constraints.write_text(pins)
    wanted = ("--constraint", constraints, "--editable", f".[{extras}]" if extras else ".")
    if python("pip", "install", "--quiet", *wanted, environment=environment):
        sys.exit("The installation failed; pip's message is above.")
    stamp.touch()


def floors(project):
    """Each dependency in the text of pyproject.toml, pinned to its lower bound."""
    dependencies = re.search(r"(?ms)^dependencies = \[.*?^]", project)[0]
    return "\n".join(map("==".join, re.findall(r'"([\w-]+)>=([\d.]+)', dependencies)))


def python(*arguments, environment=LOCKED):
    program = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    return subprocess.run([program, "-m", *arguments], cwd=ROOT).returncode


def main(command="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("kddreport needs Python 3.11 or later.")
    if command == "demo":
        install("")
        return python("kddreport", "demo", *arguments)
    if command in ("test", "floors"):
        environment = FLOORS if command == "floors" else LOCKED
        install("test", environment)
        return python(*PYTEST, *arguments, environment=environment)
    if command == "install":
        return install("test,dev,spark,umap" if arguments == ("dev",) else "")
    return __doc__


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
