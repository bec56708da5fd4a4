import gc
import os
import shutil

# Tests run side by side on small tables, where threads only get in each other's way.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
# Where a test does ask for threads, idle ones must not spin.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# The libraries' objects are many and lasting, so searching them for garbage is seldom worth it.
gc.set_threshold(200_000)

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def _missing(reason):
    """A laptop may lack an outside program; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def pango():
    try:
        import weasyprint  # noqa: F401
    except OSError:
        _missing("Pango is not installed")


@pytest.fixture(scope="session")
def program():
    """The path of an outside program."""
    return lambda name: shutil.which(name) or _missing(f"{name} is not installed")


@pytest.fixture(scope="module")
def spark(program):
    from kddreport.core.options import Options
    from kddreport.engines.spark_session import session_for

    program("java")
    session = session_for(Options(engine="spark", master="local[2]"))
    yield session
    session.stop()
