"""The library: `build` a `Report`, then save it."""

import html
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import pandas as pd

from kddreport import writers
from kddreport.analysis.run import Outcome, analyse
from kddreport.core.config import PATHS, overlaid, read_config
from kddreport.core.document import Document, ImageFormat
from kddreport.core.files import Inputs, refuse_to_replace, write_all
from kddreport.core.folder import write_folder
from kddreport.core.keywords import naming_keywords
from kddreport.core.options import Options, Track
from kddreport.core.plain import as_plain
from kddreport.core.recipe import SETTINGS_SUFFIX, Recipe
from kddreport.core.signature import takes
from kddreport.core.version import VERSION
from kddreport.engines import is_spark_frame
from kddreport.engines.rows import Progress, no_progress
from kddreport.errors import InputError
from kddreport.report.overrides import check_overrides
from kddreport.report.pages import Pages
from kddreport.report.remarks import Remark, listed
from kddreport.report.wording import Wording
from kddreport.results import Analysis
from kddreport.tables.source import Data

if TYPE_CHECKING:
    from kddreport.export.reduced import Split
    from kddreport.export.transformer import Reducer

JSON_FORMAT = 1
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class _Table:
    data: Data


@dataclass(frozen=True, kw_only=True)
class _BuildArguments(Options, _Table):
    test: Data | None = None
    config: Place | None = None
    export: Place | None = None
    progress: Progress = no_progress


@takes(_BuildArguments)
@naming_keywords()
def build(
    data: Data,
    target: str | None = None,
    *,
    test: Data | None = None,
    config: Place | None = None,
    export: Place | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> "Report":
    """Analyse a table and return its Step 4 report. Input that can be mended raises `InputError`.

    Examples
    --------
    >>> report = kddreport.build("penguins.csv", target="species")
    >>> report.save("step4.docx")

    Parameters
    ----------
    data
        A path, a pandas DataFrame or a Spark DataFrame. It is never changed.
    target
        The column to predict.
    test
        A table of test rows, in place of a split.
    config
        A `kddreport.toml` to take options from. None is read unless it is named.
    export
        A folder to fill, as `Report.export` does.
    progress
        Called with the stage that has begun and, if known, the share of it that is done.
    """
    stored = {} if config is None else read_config(Path(config))
    test = stored.get("test") if test is None else test
    stored = {key: value for key, value in stored.items() if key == "templates" or key not in PATHS}
    if is_spark_frame(data):
        options["engine"] = "spark"
    chosen = Options.of(overlaid(stored, {"target": target, **options}))
    check_overrides(chosen.templates)
    outcome = analyse(data, test, chosen, progress)
    index = data.index if isinstance(data, pd.DataFrame) else None
    report = Report(outcome, outcome.options, Inputs.of(data, test, config), index)
    if export is not None:
        report.export(export)
    return report


@dataclass(frozen=True, repr=False)
class Report:
    """The analysis of one table, ready to be saved, reworded or carried on. `build` makes one."""

    outcome: Outcome
    options: Options
    inputs: Inputs
    _index: "pd.Index[Any] | None" = None

    @property
    def analysis(self) -> Analysis:
        return self.outcome.analysis

    @cached_property
    def recipe(self) -> Recipe:
        data = self.analysis.data
        return Recipe(VERSION, data.hash, data.test_hash, replace(self.options, target=data.target))

    @naming_keywords()
    def with_options(self, **options: Any) -> "Report":
        """The same analysis in other words: another language, title or label."""
        changed = Options.of({**asdict(self.options), **options})
        if changed.numeric() != self.options.numeric():
            raise InputError("Those options change the numbers. Call build again with them.")
        if changed.templates != self.options.templates:
            check_overrides(changed.templates)
        return replace(self, options=changed)

    @property
    def findings(self) -> list[Remark]:
        """What the checks found, each with its `code`, `columns`, `message` and `remedy`."""
        words = Wording(self.analysis, self.options)
        return [Remark.of(one, words) for one in self.analysis.findings]

    @property
    def decisions(self) -> list[Remark]:
        """What was decided for you. Each `remedy` gives the arguments that decide otherwise."""
        words = Wording(self.analysis, self.options)
        return [Remark.of(one, words) for one in self.analysis.decisions]

    def to_dict(self) -> dict[str, Any]:
        """The results as plain values, as they are saved to JSON."""
        words = Wording(self.analysis, self.options)
        results: dict[str, Any] = as_plain(self.analysis)
        results["findings"] = [
            {"code": finding.code, **as_plain(finding), **words.note(finding)._asdict()}
            for finding in self.analysis.findings
        ]
        results["decisions"] = [
            as_plain(decision) | words.note(decision)._asdict()
            for decision in self.analysis.decisions
        ]
        if self.options.appendix:
            results["appendix"] = as_plain(self.outcome.diagnostics)
        options = as_plain(self.recipe.options.numeric())
        return {"format": JSON_FORMAT, "version": VERSION, "options": options, **results}

    def documents(self) -> Iterator[Document]:
        """The report at each level of brevity, the fullest first."""
        return self._pages.at_every_brevity()

    @property
    def document(self) -> Document:
        """The fullest wording that holds one page. If none does, nothing is gained by cutting."""
        return self._pages.document

    @property
    def runs_over(self) -> bool:
        """Whether the student's words or extra methods take Step 4 past one page."""
        return self._pages.runs_over

    @naming_keywords()
    def save(self, path: Place) -> list[Path]:
        """Write the format that the extension names, and return every file written."""
        path = Path(path)
        writers.refuse_unknown_format(path)
        if path.suffix.lower() == ".json":
            text = json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False, indent=1)
            return self._write({path: f"{text}\n".encode(errors="replace")})
        files = writers.write(self.document, path, self.options)
        if settings := self.recipe.settings_file():
            files[path.with_suffix(SETTINGS_SUFFIX)] = settings.encode()
        return self._write(files)

    @naming_keywords()
    def save_figures(self, folder: Place) -> list[Path]:
        """Each figure on its own, as PNG, SVG and PDF."""
        files = {
            f"{figure.name}.{format}": figure.render(format)
            for figure in self.document.figures
            for format in get_args(ImageFormat)
        }
        return write_folder(Path(folder), files, self.inputs.paths, "figures")

    @naming_keywords()
    def export(self, folder: Place, track: Track | None = None) -> list[Path]:
        """Write the table as analysed, the reduced tables, the model, and code that repeats them.

        `track` chooses that code: a notebook for "python" or "spark", or syntax and a Modeler
        recipe for "spss". Whatever the code cannot repeat draws an `ExportWarning`.
        """
        from kddreport.export import export

        recipe = (self.with_options(track=track) if track else self).recipe
        return export(self.outcome, recipe, Path(folder), self.inputs)

    @naming_keywords()
    def split(
        self, output: Literal["components", "selected"] = "selected", *, balanced: bool = False
    ) -> "Split":
        """`X_train, X_test, y_train, y_test`, as numbers without gaps, ready for scikit-learn.

        The rows keep the index of your frame, or their positions among a file's filled rows.
        Sampled, balanced and streamed rows, and those of a `test=` table, are numbered from 0.

        Parameters
        ----------
        output
            "selected" for the kept columns in their own units, or "components" for the kept axes.
        balanced
            Give the training rows as `balance=` left them. Never cross-validate on those.

        Examples
        --------
        >>> X_train, X_test, y_train, y_test = report.split("selected")
        >>> DecisionTreeClassifier().fit(X_train, y_train).score(X_test, y_test)
        """
        from kddreport.export.reduced import split

        return split(self.outcome, output, balanced, self._index)

    @naming_keywords()
    def transformer(self, output: Literal["components", "selected"] = "components") -> "Reducer":
        """The fitted steps, for a scikit-learn `Pipeline`."""
        from kddreport.export.transformer import Reducer

        return Reducer.of(self.outcome, output)

    def _write(self, files: dict[Path, bytes]) -> list[Path]:
        refuse_to_replace(self.inputs.paths, files)
        write_all(files)
        return list(files)

    @cached_property
    def _pages(self) -> Pages:
        return Pages(self.outcome, self.options, self.recipe)

    def __repr__(self) -> str:
        data, pca = self.analysis.data, self.analysis.pca
        return f"<Report: {data.rows} rows, {pca.retained} of {len(pca.shares)} components kept>"

    def _repr_html_(self) -> str:
        """The page has a frame of its own, so that its styles and the notebook's stay apart."""
        from kddreport.writers.html import page

        content = html.escape(page(self.document, self.options))
        return (
            f'<iframe sandbox title="{html.escape(self.document.title)}" srcdoc="{content}" '
            'style="width: 100%; max-width: 860px; height: 1200px; border: 0"></iframe>'
            + listed("Decisions", self.decisions)
            + listed("Findings", self.findings)
        )
