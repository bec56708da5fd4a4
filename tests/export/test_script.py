import numpy as np
import pandas as pd
import pytest
from exporting import (
    HOSTILE,
    KINDS,
    assert_printed,
    assert_reproduced,
    customers,
    hostile,
    numeric,
    run_in_kernel,
    run_script,
    with_copies,
)

import kddreport
from kddreport.steps import Step
from kddreport.steps.transform.log import Logarithm

pytestmark = pytest.mark.filterwarnings("error::kddreport.errors.ExportWarning")


def check(frame, tmp_path, **options):
    # The default selector's cell takes a second, so it runs only where it is named.
    quick = {} if options.get("route") == "pca" or "segments" in options else {"selector": "kbest"}
    report = kddreport.build(frame, export=tmp_path, **{"target": "churn"} | quick | options)
    assert_reproduced(report, tmp_path)
    return report


def named(options):
    return ",".join(f"{key}={value}" for key, value in options.items()) or "defaults"


OPTIONS = [
    {"selector": "stepwise"},
    {"selector": "stepwise", "target": "savings", "keep_column": "shop", "split": "time:day"},
    {"split": "group:shop", "criterion": "kaiser", "seed": 7},
    {"split": "time:day", "criterion": "elbow", "test_size": 0.3},
    {"sample": 60, "criterion": "parallel", "scale": "none"},
    {"sample": 60, "sample_by": "random", "scale": "robust", "components": 3},
    {"sample": 60, "sample_by": "time:day", "threshold": 0.9, "route": "pca"},
    {"transform": "log", "polynomial": 2, "encode": "onehot"},
    {"transform": "power", "encode": "target", "balance": "over"},
    {"text": "review", "balance": "under", "segments": 3},
    {"text": "review", "scale": "robust", "method": "svd"},
    {"balance": "smote", "encode": "onehot", "transform": "log"},
    {"balance": "smote", "exclude": ["shop", "region", "member"]},
    {"balance": "smote", "include": ["shop", "region", "member"]},
    {"method": "fa"},
    {"method": "svd", "scale": "none", "criterion": "parallel"},
    {"target": None, "segments": 4},
    {"target": None, "segments": 2, "selector": "variance"},
    {"target": "savings", "encode": "target", "selector": "kbest"},
    {"target": "region", "encode": "target", "scale": "robust"},
    {"encode": "famd", "transform": "log", "long_tail": 1, "plane": "1,3"},
    {"encode": "famd", "text": "review", "role": {"day": "category"}},
    {"encode": "famd", "include": ["shop", "region", "member"]},
    {"selector": "kbest", "keep": 3, "keep_column": ["day"]},
    {"selector": "tree"},
    {"selector": "tree", "target": "savings", "keep": 4},
]


@pytest.mark.parametrize("options", OPTIONS, ids=named)
def test_every_option_is_reproduced(options, tmp_path):
    check(customers(), tmp_path, **options)


@pytest.mark.parametrize("options", [{}, {"encode": "target"}], ids=named)
def test_repeated_rows(options, tmp_path):
    report = check(with_copies(customers()), tmp_path, **options)
    assert report.analysis.split.repeats


@pytest.mark.parametrize("options", [{"encode": "target"}, {"balance": "under"}], ids=named)
@pytest.mark.parametrize("labels", [(-1, 9, 10), (1.5, 2, 3)])
def test_classes_that_are_numbers(labels, options, tmp_path):
    frame = customers()
    check(
        frame.assign(churn=np.array(labels)[frame["day"] % 3]),
        tmp_path,
        task="classification",
        **options,
    )


@pytest.mark.parametrize(
    ("options", "large"),
    [
        ({}, False),
        ({"encode": "target", "transform": "power"}, False),
        ({"encode": "onehot", "polynomial": 2, "method": "svd"}, False),
        ({"text": "review"}, False),
        ({"encode": "onehot"}, True),
    ],
    ids=str,
)
def test_robust_scaling_of_repeated_values(options, large, tmp_path, request):
    if large:
        request.getfixturevalue("small_is_large")
    frame = customers(400)
    rarely = frame.index % 9 == 0
    frame["refund"] = frame["income"].where(rarely, 0) * 1000
    frame["review"], frame["shop"] = (
        frame["review"].where(rarely),
        frame["shop"].where(rarely, "web"),
    )
    report = check(frame, tmp_path, scale="robust", **options)
    assert "refund" in report.analysis.pca.squeezed


def test_more_levels_than_get_a_column(tmp_path):
    check(customers(), tmp_path, encode="onehot", role={"day": "category"})


def test_a_wide_table(tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 60)).cumsum(axis=1).round(3)
    frame = pd.DataFrame(values).add_prefix("band ").assign(churn=["a", "b"] * 15)
    check(frame, tmp_path, criterion="parallel")


def test_a_ready_test_table_with_no_target(tmp_path):
    check(customers(), tmp_path, test=customers(40, seed=1).drop(columns=["churn", "customer_id"]))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"split": "group:shop", "scale": "robust", "segments": 3},
        {"split": "time:day", "transform": "power", "encode": "onehot"},
        {"sample": 80, "balance": "over"},
        {"sample": 80, "sample_by": "time:day"},
    ],
    ids=named,
)
def test_large_tables_learn_from_their_sample(options, tmp_path, small_is_large):
    check(with_copies(customers(600)), tmp_path, **options)
    assert (tmp_path / "sample.csv").exists()


def test_a_large_table_of_few_distinct_rows(tmp_path, small_is_large):
    check(pd.concat([customers(200)] * 5), tmp_path)


def test_a_large_table_with_a_rare_class(tmp_path, small_is_large):
    frame = customers(900)
    frame.loc[frame["calls"].nlargest(30).index, "churn"] = "sued"
    check(frame, tmp_path, selector="stepwise")
    assert "rare" in set(pd.read_csv(tmp_path / "sample.csv")["Partition"])


@pytest.mark.parametrize("encode", ["famd", "onehot"])
def test_names_and_labels_stay_text(encode, tmp_path):
    check(hostile(), tmp_path, target=HOSTILE[3], transform="log", encode=encode)


def test_the_usual_notebook_is_short_and_shows_only_what_ran(tmp_path):
    check(numeric(), tmp_path, transform="none", selector="stepwise")
    script = (tmp_path / "reproduce.py").read_text("utf-8")
    assert len([line for line in script.splitlines() if line.partition("#")[0].strip()]) < 140
    for step in ("most_frequent", "np.log", "KMeans", "imblearn", "sample.csv", "class "):
        assert step not in script


def test_a_selection_that_has_no_code_is_listed_and_said_to_be(tmp_path):
    with pytest.warns(
        kddreport.ExportWarning, match="cannot repeat selector=filter in scikit-learn"
    ):
        check(customers(), tmp_path, selector="filter")
    assert "cannot repeat selector=filter" in (tmp_path / "step4.ipynb").read_text("utf-8")


def test_no_notebook_is_written_that_would_give_other_components(tmp_path, monkeypatch):
    monkeypatch.setattr(Logarithm, "scikit_learn", Step.scikit_learn)
    with pytest.warns(kddreport.ExportWarning, match="no code for transform=log"):
        kddreport.build(customers(), "churn", transform="log", export=tmp_path)
    assert (tmp_path / "train_pca.csv").exists()
    assert not (tmp_path / "step4.ipynb").exists()


@pytest.mark.parametrize("name", ["parts", "reading", "scikit_learn", "spark"])
def test_an_override_of_an_old_script_names_the_upgrade_step(name, tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / f"{name}.py.j2").write_text("print('ours')")
    with pytest.raises(kddreport.InputError, match=r"no longer applies.*edit scripts/py"):
        kddreport.build(customers(), "churn", templates=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_notebook_runs_in_a_kernel(kind, tmp_path):
    table, target = KINDS[kind]
    report = kddreport.build(table(), target, export=tmp_path)
    printed, pictures = run_in_kernel(tmp_path)
    assert_printed(report, printed)
    assert pictures == 4
    assert (report.analysis.split.method == "group") == (kind == "panel")


def test_the_notebook_meets_no_leakage_as_it_is_handed_in(tmp_path):
    kddreport.build(customers(), "churn", export=tmp_path)
    (submission,) = kddreport.check(tmp_path / "step4.ipynb").to_dict()["submissions"]
    assert {one["code"]: one["status"] for one in submission["criteria"]}["no-leakage"] == "met"


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_names_and_classes_are_drawn_on_a_machine_without_a_font(tmp_path):
    frame = customers().rename(columns={"income": "收入"}).replace({"left": "流失"})
    kddreport.build(frame, "churn", export=tmp_path)
    drawn = "import matplotlib.pyplot as plt\nplt.show = lambda: plt.gcf().canvas.draw()\n"
    script = tmp_path / "reproduce.py"
    script.write_text(drawn + script.read_text("utf-8"), "utf-8")
    run_script(tmp_path)
    kddreport.build(customers(), "churn", export=tmp_path)
    assert not list(tmp_path.glob("*.ttf"))


def test_a_level_that_only_test_rows_have_joins_a_pool_of_one(tmp_path):
    frame, test = customers(300).drop(columns="review"), customers(40, 1).drop(columns="review")
    frame = pd.concat([frame, frame.assign(day=0), frame.assign(day=60)], ignore_index=True)
    frame.loc[:1, "shop"], frame.loc[2:7, "region"] = ["kiosk", "stall"], "west"
    test.loc[0, "region"] = "abroad"
    frame["member"], test.loc[1, "member"] = ["yes"] + ["no"] * 899, "maybe"
    report = kddreport.build(frame, "churn", test=test, encode="famd", export=tmp_path)
    assert "region=west" in report.analysis.pca.columns
    assert not {"shop=kiosk", "shop=…", "member=yes"} & {*report.analysis.pca.columns}
    assert_reproduced(report, tmp_path)
