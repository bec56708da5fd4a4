import pytest

from kddreport.engines import rows
from kddreport.training import stream as training


@pytest.fixture
def small_is_large(monkeypatch):
    """A few hundred rows take the path of millions."""
    monkeypatch.setattr(rows, "EXACT_ROWS", 100)
    monkeypatch.setattr(training, "sample_size", lambda columns: 120)
