"""The plane that is read, the second that is plotted, and the names of rows."""

import numpy as np
import pandas as pd
import pytest
from samples import IRIS, REGIONS, factor_table, regions_report

import kddreport
from kddreport.core.options import Options
from kddreport.core.recipe import Recipe
from kddreport.errors import InputError


def hidden_table():
    """Two pairs of columns that agree, and a target that is the small gap within one pair."""
    random = np.random.default_rng(0)
    first, second, gap, other = random.normal(size=(4, 400))
    columns = {"a": first + 0.4 * gap, "b": first - 0.4 * gap, "c": second + 0.1 * other}
    return pd.DataFrame(columns | {"d": second, "y": np.where(gap > 0, "up", "down")})


@pytest.mark.parametrize("written", ["1,4", " 4, 1", "PC1-PC4", "pc1 pc4", (1, 4), [4, 1]])
def test_a_plane_is_read_however_it_is_written(written):
    assert Options.of({"plane": written}).plane_axes == (1, 4)


@pytest.mark.parametrize("written", ["1", "2,2", "0,1", "1,2,3", "1.5,2", "", "a,b", "14"])
def test_anything_else_is_refused(written):
    with pytest.raises(InputError, match="two different axes"):
        Options.of({"plane": written})


def test_an_axis_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match="axis 5: there are only 4"):
        kddreport.build(IRIS, "species", plane="1,5")


def test_a_much_better_plane_is_plotted_too_and_can_be_made_the_one_that_is_read():
    usual = kddreport.build(hidden_table(), "y").analysis
    assert usual.projection.separability == "little"
    assert (usual.second_plane.reason, usual.second_plane.axes[1]) == ("better", 3)

    report = kddreport.build(hidden_table(), "y", plane=usual.second_plane.axes)
    projection = report.analysis.projection
    assert projection.numbers == usual.second_plane.axes
    assert (projection.main_axis, projection.separability) == (3, "clear")
    assert projection.score == usual.second_plane.score
    assert projection.tree.axis == 3
    assert report.analysis.second_plane is None
    plotted = report.outcome.target_points.scores
    assert plotted.var(axis=0)[1] == pytest.approx(report.analysis.pca.eigenvalues[2])
    assert Recipe.find(report.recipe.line()).options.plane_axes == projection.numbers


def test_a_better_plane_is_put_down_to_the_column_that_tells_of_the_target():
    first, second, idle, signal, *errors = np.random.default_rng(0).normal(size=(8, 2000))
    pairs = dict(
        zip("abcd", np.repeat([first, second], 2, axis=0) + 0.2 * np.array(errors), strict=True)
    )
    table = pd.DataFrame(pairs | {"idle": idle, "signal": signal + 0.2 * idle})
    second = kddreport.build(table.assign(y=signal > 0), "y").analysis.second_plane
    assert (second.reason, second.column) == ("better", "signal")


def test_an_axis_of_noise_gives_way_to_the_next():
    second = regions_report().analysis.second_plane
    assert (second.axes, second.reason) == ((1, 3), "noise")
    assert kddreport.build(REGIONS, "health_goal", exclude="spend").analysis.second_plane is None


def test_rows_keep_their_names_in_words_rather_than_numbers():
    table = factor_table().assign(row_id=range(300), name=[f"Town {n}" for n in range(300)])
    table.loc[17, "x0":"x5"] = 63.7
    points = kddreport.build(table, "y", test=table, transform="none").outcome.target_points
    assert points.names.iloc[np.abs(points.scores).max(axis=1).argmax()] == "Town 17"
    assert kddreport.build(factor_table(), "y").outcome.target_points.names is None


def test_a_tree_that_follows_the_lesser_axis_is_not_said_to_point_elsewhere():
    first, second, luck, *errors = np.random.default_rng(0).normal(size=(12, 3000))
    # Eight rough measures of one factor tell more together, and one exact measure more alone.
    table = pd.DataFrame((first + 1.7 * np.array(errors[:8])).T).add_prefix("rough")
    second = np.sign(second) + 0.01 * second
    table = table.assign(exact=second, near=second + 0.9 * errors[8])
    report = kddreport.build(table.assign(y=1.65 * first + second + 0.1 * luck), "y")
    plane = report.analysis.projection
    assert (plane.main_axis, plane.tree.axis, plane.tree.verdict) == (1, 2, "other-axis")
