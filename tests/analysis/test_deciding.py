"""What `--encode auto` and `--transform auto` become."""

import numpy as np
import pandas as pd
import pytest
from samples import factor_table, whole
from scipy.stats import skew

import kddreport


def with_flags(measures, flags):
    table, rng = factor_table(measures=measures), np.random.default_rng(0)
    return table.assign(**{f"f{at}": rng.choice(["no", "yes"], 300) for at in range(flags)})


def topics(report):
    return {one.topic: one for one in report.analysis.decisions}


@pytest.mark.parametrize(
    ("measures", "flags", "encoding"),
    [(6, 0, "none"), (4, 2, "none"), (5, 3, "famd"), (1, 1, "famd"), (0, 3, "famd")],
)
def test_categories_enter_when_over_a_third_of_the_candidates(measures, flags, encoding):
    report = whole(with_flags(measures, flags))
    assert report.to_dict()["options"]["encode"] == report.analysis.preparation.encoding == encoding
    assert len(report.analysis.pca.columns) == measures + flags * (encoding == "famd")
    assert ("encoding" in topics(report)) == (encoding == "famd")


@pytest.mark.parametrize("options", [{"scale": "robust"}, {"method": "fa"}])
def test_a_method_that_famd_does_not_suit_is_not_refused_for_it(options):
    assert whole(with_flags(5, 3), **options).options.encode == "none"


def tails():
    rng = np.random.default_rng(1)
    return factor_table(600, measures=2).assign(
        income=rng.lognormal(10, 1, 600),
        tiny=rng.lognormal(-9, 1, 600),
        visits=np.floor(rng.lognormal(1, 1.2, 600)),
        rating=np.repeat([1, 2, 3, 5], [400, 170, 20, 10]),
        mild=rng.gamma(4, size=600),
        signed=rng.lognormal(0, 1, 600) - 4,
        gappy=np.where(rng.random(600) < 0.45, np.nan, rng.gamma(1.6, size=600)),
        slips=np.append(rng.normal(0.14, 0.03, 598), [1.13, 0.52]),
        claims=np.where(rng.random(600) < 0.95, 0, rng.lognormal(8, 1, 600)),
    )


def test_only_long_tails_that_a_logarithm_mends_are_logged():
    table = tails()
    report = whole(table)
    reshaped = {one.column: one for one in report.analysis.preparation.reshaped}
    assert (
        set(reshaped) == set(topics(report)["log"].columns) == {"income", "tiny", "visits", "slips"}
    )
    assert reshaped["tiny"].skew_before == pytest.approx(skew(table["tiny"]))
    assert reshaped["tiny"].skew_after == pytest.approx(skew(np.log(table["tiny"])))
    assert reshaped["visits"].skew_after == pytest.approx(skew(np.log1p(table["visits"])))


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_a_tail_beside_zeros_is_logged_whatever_its_unit(unit):
    rng = np.random.default_rng(0)
    balance = unit * rng.lognormal(1, 1, 300) * (rng.random(300) > 0.03)
    report = whole(factor_table().assign(balance=balance))
    (one,) = report.analysis.preparation.reshaped
    assert one.added == pytest.approx(unit)
    assert one.skew_after == pytest.approx(skew(np.log(balance + unit)))
    assert "A constant was added first: balance +" in " ".join(report.document.texts())


def test_a_very_long_tail_is_logged_though_it_dips_below_zero():
    growth = 100 * np.random.default_rng(0).lognormal(0, 1.6, 300) - 95
    (one,) = whole(factor_table().assign(growth=growth)).analysis.preparation.reshaped
    assert (one.added, one.skew_after) == pytest.approx((100, skew(np.log(growth + 100))))


def test_a_new_value_with_no_logarithm_counts_as_the_lowest_seen(tmp_path):
    table = tails()
    whole(table, export=tmp_path)
    rows = table.iloc[[0, 0, 0]].assign(income=[-5.0, 0.0, table["income"].min()])
    scores = kddreport.load_model(tmp_path / "model.json").apply(rows)["PC1"]
    assert scores.tolist() == pytest.approx([scores.iloc[2]] * 3)


def test_the_resolved_options_repeat_the_run_and_one_option_undoes_each_decision():
    table = pd.concat([tails()[:300], with_flags(0, 7).drop(columns="y")], axis=1)
    report = kddreport.build(table, "y")
    results = report.to_dict()
    assert "auto" not in report.recipe.line()
    again = kddreport.build(table, **results["options"]).to_dict()
    assert {**again, "decisions": None} == {**results, "decisions": None}
    for topic in ("log", "encoding"):
        undone = kddreport.build(table, "y", **topics(report)[topic].overrule)
        assert topic not in topics(undone)
        assert undone.to_dict()["pca"]["shares"] != results["pca"]["shares"]


def test_the_target_plays_no_part_in_either():
    table = pd.concat([tails()[:300], with_flags(0, 5).drop(columns="y")], axis=1)
    shuffled = table.assign(y=np.random.default_rng(0).permutation(table["y"]))
    assert whole(table).to_dict()["pca"] == whole(shuffled).to_dict()["pca"]


def test_a_logarithm_tames_a_typing_slip_too():
    table = factor_table().assign(score=np.random.default_rng(0).uniform(1, 6, 300).round(1))
    table.loc[0, "score"] = 30
    (one,) = whole(table).analysis.preparation.reshaped
    assert one.skew_before > 5 and abs(one.skew_after) < 1
