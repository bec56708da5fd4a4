"""Small tables that take the path of large ones."""

from samples import factor_table

from kddreport.engines import local, rows, sample
from kddreport.tables import delimited, frames
from kddreport.training import stream as training


def small_limits(monkeypatch):
    monkeypatch.setattr(rows, "EXACT_ROWS", 1000)
    monkeypatch.setattr(local, "BYTES_IN_MEMORY", 10_000)
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 500)
    monkeypatch.setattr(sample, "FEWEST_SAMPLE_ROWS", 500)
    monkeypatch.setattr(training, "ENOUGH_OF_A_CLASS", 50)
    monkeypatch.setattr(delimited, "SLICE", 100_000)
    monkeypatch.setattr(frames, "CELLS_IN_A_PART", 9000)


def large_table():
    """With an id, labels, text over two lines, and a measure whose mean is a billion."""
    table = factor_table(rows=6000, labels=True).round(5)
    table["far"] = (table["x0"] * 0.5 + table["x2"] + 1e9).round(3) + table.index % 7
    table["member"] = table["member"].replace("no", 'no,\n"never"')
    return table.assign(row_id="r" + table.index.astype(str))


def training_rows(report):
    return report.outcome.fit.training.stream.collect()
