import csv
import subprocess

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from exporting import HOSTILE, KINDS, customers, hostile

import kddreport
from kddreport.export import spss
from kddreport.export.sav import SavFile

RATINGS = np.array(["Disagree", "Neutral", "Agree", "Strongly agree", "Strongly disagree"])


def exported(frame, folder, target="churn", **options):
    report = kddreport.build(frame, target, export=folder, track="spss", **options)
    return report, *pyreadstat.read_sav(folder / "table.sav")


def test_the_file_has_the_partition_the_levels_and_the_labels(tmp_path):
    frame = customers().assign(**{"happy?": RATINGS[np.arange(160) % 5]})
    _, table, about = exported(frame, tmp_path)
    assert about.column_labels[: 1 + frame.shape[1]] == ["Partition", *frame]
    levels = [about.variable_measure[name] for name in ("income", "region", "happy", "Partition")]
    assert levels == ["scale", "nominal", "ordinal", "nominal"]
    worded = {name: table[name].map(one) for name, one in about.variable_value_labels.items()}
    assert worded["Partition"].tolist() == pd.read_csv(tmp_path / "table.csv")["Partition"].tolist()
    # Modeler learns from the partition's first value.
    assert about.variable_value_labels["Partition"] == {1: "train", 2: "test"}
    assert worded["happy"].tolist() == frame["happy?"].tolist()
    assert worded["region"].fillna("").tolist() == frame["region"].fillna("").tolist()
    np.testing.assert_array_equal(table["income"], frame["income"])
    assert not (tmp_path / "step4.ipynb").exists()


def test_names_are_valid_and_distinct():
    names = ["a b", "A-B", "2nd", "with", "", "收入 (元)", "é" * 90, "é" * 91, "x²"]
    sav = SavFile()
    assert list(map(sav.new_name, names)) == [
        "a_b", "A_B_2", "v2nd", "with_2", "v", "收入_元", "é" * 28, "é" * 28 + "_2", "x2",
    ]  # fmt: skip


def test_the_recipe_gives_the_values_to_expect_and_says_that_it_was_not_run(tmp_path):
    report, *_ = exported(customers(), tmp_path, transform="log", encode="none")
    recipe, pca = (tmp_path / "modeler.md").read_text("utf-8"), report.analysis.pca
    assert "not run in Modeler" in recipe
    assert f"| 1 | {pca.eigenvalues[0]:.3f} | {100 * pca.shares[0]:.1f} |" in recipe
    assert "| `log_1_income` | `log(max(income, 0) + 1)` |" in recipe


def test_the_ready_made_fields_give_the_eigenvalues_that_the_recipe_promises(tmp_path):
    report, table, _ = exported(customers(), tmp_path, encode="famd")
    found = np.linalg.eigvalsh(table[table["Partition"] == 1].filter(regex="^z_").cov())[::-1]
    row = f"| 2 | {found[1]:.3f} | {100 * report.analysis.pca.shares[1]:.1f} |"
    assert row in (tmp_path / "modeler.md").read_text("utf-8")


def test_the_same_table_gives_the_same_bytes(tmp_path):
    exported(customers(), tmp_path)
    assert b"01 Jan 0000:00:00" in (tmp_path / "table.sav").read_bytes()[:200]


def test_a_table_too_large_for_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(spss, "MOST_CELLS", 1000)
    with pytest.raises(kddreport.InputError, match="too many"):
        exported(customers(), tmp_path / "out")
    assert not (tmp_path / "out").exists()


CASES = {kind: (table, {"target": target}) for kind, (table, target) in KINDS.items()} | {
    "hostile": (hostile, {"target": HOSTILE[3], "encode": "famd", "transform": "log"}),
    "pooled": (customers, {"encode": "famd", "role": {"day": "category"}, "plane": "1,3"}),
    "products": (customers, {"polynomial": 2, "transform": "log", "encode": "onehot"}),
    "ready-made": (customers, {"transform": "power", "encode": "target", "text": "review"}),
    "robust": (customers, {"scale": "robust", "sample": 70}),
    "factors": (customers, {"method": "fa"}),
    "segments": (customers, {"target": None, "segments": 3, "scale": "none"}),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_pspp_gives_the_eigenvalues_and_the_scores(case, program, tmp_path):
    table, options = CASES[case]
    report, *_ = exported(table(), tmp_path, **options)
    with (tmp_path / "step4.sps").open("a") as syntax:
        syntax.write("SAVE OUTFILE='after.sav'.\n")
    command = [program("pspp"), "-O", "format=csv", "step4.sps"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "error" not in done.stdout + done.stderr
    assert "warning" not in done.stdout + done.stderr
    rows = list(csv.reader(done.stdout.partition("Total Variance Explained")[2].splitlines()))
    found = [float(row[1]) for row in rows if row[:1] in (["1"], ["2"], ["3"])][:3]
    assert found == pytest.approx(report.analysis.pca.eigenvalues[:3], abs=0.0006)
    after, _ = pyreadstat.read_sav(tmp_path / "after.sav")
    expected = pd.read_csv(tmp_path / "test_pca.csv")["PC1"]
    np.testing.assert_allclose(after.loc[after["Partition"] == 2, "PC1"], expected, atol=1e-6)
