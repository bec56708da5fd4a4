"""A table with something for every option, and a way to run an exported script."""

import ast
import contextlib
import io
import json
import runpy
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sklearn

import kddreport
from kddreport.grading.leakage import Cell, audit

WORDS = np.array(["late", "quick", "broken", "fine", "cheap", "dear", "kind", "rude", "好", "慢"])


def customers(rows: int = 160, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    wealth, habit = random.normal(size=(2, rows))

    def near(values: np.ndarray) -> np.ndarray:
        return (values + random.normal(scale=0.6, size=rows)).round(3)

    frame = pd.DataFrame({
        "customer_id": [f"C{number:05}" for number in range(rows)],
        "income": np.exp(near(wealth)).round(3),
        "balance": (np.exp(near(wealth)) - 1).round(3),
        "savings": near(wealth),
        "visits": near(habit),
        "minutes": near(habit),
        "calls": near(habit - wealth / 2),
        "day": random.integers(1, 60, rows),
        "shop": random.choice([f"shop {number}" for number in range(12)], rows),
        "region": np.where(near(wealth) > 0, "north", random.choice(["south", "east"], rows)),
        "member": np.where(near(habit) > 0, "yes", "no"),
        "review": [" ".join(random.choice(WORDS, 16)) + "." for _ in range(rows)],
        "churn": np.where(near(wealth + habit) > 0.8, "left", "stayed"),
    })  # fmt: skip
    frame.loc[::11, "income"] = np.nan
    frame.loc[5::17, "region"] = None
    return frame


def with_copies(frame: pd.DataFrame) -> pd.DataFrame:
    copies = frame.iloc[::3].assign(customer_id=lambda rows: rows["customer_id"] + "b")
    return pd.concat([frame, copies]).sample(frac=1, random_state=0)


def saved(frame: pd.DataFrame, path: Path) -> Path:
    frame.to_csv(path, index=False)
    return path


def panel(subjects: int = 40) -> pd.DataFrame:
    """Four visits a patient."""
    visits = customers(4 * subjects).drop(columns=["customer_id", "review", "day", "shop"])
    return visits.assign(patient_id=visits.index // 4 + 100, visit=visits.index % 4 + 1)


def numeric() -> pd.DataFrame:
    return customers().select_dtypes("float").dropna().assign(churn=customers()["churn"])


def form() -> pd.DataFrame:
    """With a checkbox, a question that many skipped, one that a few did, and a tiny level."""
    answers = customers().drop(columns=["review", "day", "minutes", "calls"])
    answers.loc[::4, "member"], answers.loc[1:3, "region"] = None, "isles"
    return answers.assign(agreed=np.where(answers["visits"] > 0, "x", None))


KINDS = {
    "form": (form, "churn"),
    "numeric": (numeric, "churn"),
    "mixed": (customers, "churn"),
    "panel": (panel, "churn"),
    "regression": (customers, "savings"),
}
HOSTILE = ['a"); raise SystemExit("', "b' {{ 7 * 7 }} \\", '=c."""', "收入 `{x}` $1$", "partition"]


def hostile() -> pd.DataFrame:
    """Names and labels that are code, formulas, or taken by the export."""
    frame = customers().drop(columns="review")
    frame["region"] = frame["region"].replace({"north": "=1+1", "south": "'-x", "east": "NA."})
    frame["churn"] = frame["churn"].replace({"left": "@left", "stayed": 'a,"b"\n%% c'})
    own = ["income", "savings", "region", "churn", "member", "visits", "minutes"]
    return frame.rename(columns=dict(zip(own, [*HOSTILE, "Fold", "Calls"], strict=True)))


def run_script(folder: Path) -> tuple[dict, str]:
    """Its variables, and what it printed."""
    with (
        contextlib.chdir(folder),
        sklearn.config_context(),
        plt.rc_context(),
        mock.patch.object(plt, "show", lambda: plt.close("all")),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        return runpy.run_path("reproduce.py", run_name="__main__"), printed.getvalue()


def assert_printed(report: kddreport.Report, printed: str) -> None:
    analysis = report.analysis
    pca, split = analysis.pca, analysis.split
    assert f"Training rows: {split.train}, test rows: {split.test}\n" in printed
    assert f"shares: {pca.shares[0]:.1%}, {pca.shares[1]:.1%}" in printed
    assert f"Eigenvalues: {pca.eigenvalues[0]:.3f}, {pca.eigenvalues[1]:.3f}" in printed
    assert f"K = {pca.retained}\n" in printed
    if pca.factors:
        assert ", ".join(f"{share:.1%}" for share in pca.factors.shares) in printed
    if selection := analysis.selection:
        lines = dict(line.partition(": ")[::2] for line in printed.splitlines())
        assert sorted(ast.literal_eval(lines["Kept"])) == sorted(selection.kept)
        assert ast.literal_eval(lines["Dropped"]) == list(selection.dropped)


def assert_reproduced(report: kddreport.Report, folder: Path) -> dict:
    """The script gives the report's numbers and the exported scores, and leaks nothing."""
    found, printed = run_script(folder)
    assert_printed(report, printed)
    pca, segments = report.analysis.pca, report.analysis.segments
    np.testing.assert_allclose(found["shares"], pca.shares, atol=1e-7)
    if isinstance(found["train_scores"], pd.DataFrame):
        assert not segments or f"Segment sizes: {list(segments.sizes)}" in printed
        names = {found.get("IN_REPORT", {}).get(name, name) for name in found["prepared"]}
        assert names >= set(report.outcome.model.preparation.numeric_names)
        for side in ("train", "test"):
            names = [f"PC{number + 1}" for number in range(pca.retained)]
            exported = pd.read_csv(folder / f"{side}_pca.csv")[names].to_numpy()
            scores = found[f"{side}_scores"].to_numpy()
            signs = np.sign((scores * exported).sum(axis=0))
            # Axes with tied eigenvalues are not unique.
            untied = np.isclose(pca.eigenvalues[: pca.retained, None], pca.eigenvalues).sum(1) == 1
            np.testing.assert_allclose((scores * signs - exported)[:, untied], 0, atol=1e-4)
    source = (folder / "reproduce.py").read_text("utf-8")
    assert "kddreport" not in source
    cells = json.loads((folder / "step4.ipynb").read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    assert ast.dump(ast.parse("\n".join(code))) == ast.dump(ast.parse(source))
    verdict = audit([Cell(one, number) for number, one in enumerate(code, 1)])
    assert verdict.status == "clean", verdict
    return found


def run_in_kernel(folder: Path) -> tuple[str, int]:
    """What the notebook printed, and how many pictures it showed."""
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(folder / "step4.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(one["text"] for one in outputs if one.get("name") == "stdout")
    return printed, sum("image/png" in one.get("data", {}) for one in outputs)
