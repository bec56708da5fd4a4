import pandas as pd
import pytest

from kddreport.tables.roles import Column
from kddreport.tables.targets import suggested_targets


@pytest.mark.parametrize(
    "roles, expected",
    [
        (
            {"Age": "measure", "Attrition": "flag", "Gender": "flag", "Tenure": "measure"},
            ["Attrition", "Tenure", "Age"],
        ),
        ({"a": "measure", "Class": "category", "b": "measure", "c": "id"}, ["Class", "b", "a"]),
        ({"label": "constant", "notes": "text"}, []),
    ],
)
def test_names_then_places_suggest_a_usable_target(roles, expected):
    columns = [Column(name, role, "") for name, role in roles.items()]
    assert suggested_targets(pd.DataFrame(dict.fromkeys(roles, (0, 1))), columns) == expected
