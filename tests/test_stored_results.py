"""Results of format 1 keep their meaning: later releases may only add fields."""

import json

import pytest
from samples import REGIONS, ROOT

import kddreport
from kddreport.core.version import SAME_NUMERICS

STORED = ROOT / "tests" / "fixtures" / "format-1" / "results.json"
FREE_TO_CHANGE = {"version", "message", "remedy", "reason"}


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, one in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in FREE_TO_CHANGE:
                yield from leaves(one, (*path, key))
    else:
        yield path, value


def test_every_stored_field_is_still_written_and_its_numbers_repeat():
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    report = kddreport.build(REGIONS, "health_goal", selector="filter")
    then, now = dict(leaves(stored)), dict(leaves(report.to_dict()))
    assert stored["format"] == 1
    assert len(then) > 150
    assert {path: type(now.get(path, ...)) for path in then} == {
        path: type(one) for path, one in then.items()
    }
    if stored["version"] in SAME_NUMERICS:
        assert {path: now[path] for path in then} == pytest.approx(then, abs=1e-8)
