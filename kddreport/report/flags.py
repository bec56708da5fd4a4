"""The options, as they are typed, that follow a remedy or overrule a decision."""

import shlex

from kddreport.core.decision import Decision
from kddreport.core.options import flag
from kddreport.findings import columns, rows, usefulness
from kddreport.report.statement import Run
from kddreport.report.statements.findings import power_may_help
from kddreport.results import Finding

OPTIONS = {
    "unit-dominance": "--scale standard",
    "weak-plane": "--appendix",
    "little-correlation": "--route select",
    "criteria-disagree": "--criterion",
}


def overruling(decision: Decision) -> str:
    return " ".join(
        f"{flag(option)} {shlex.quote(value)}"
        for option, values in decision.overrule.items()
        for value in ([values] if isinstance(values, str) else values)
    )


def remedying(run: Run, finding: Finding) -> str:
    first = finding.columns[0] if finding.columns else ""
    match finding:
        case usefulness.NoiseColumn() | usefulness.TargetProxy():
            return f"--exclude {shlex.quote(first)}"
        case usefulness.HiddenSignal():
            return f"--components {finding.component}"
        case columns.SentinelValues():
            real = [f"{name}={codes[0]:g}" for name, codes in finding.codes.items()][:1]
            options = [f"--not-missing {shlex.quote(one)}" for one in real]
            return ", ".join(
                options + [f"--missing {shlex.quote(f'{one}=0')}" for one in finding.zeros[:1]]
            )
        case columns.SkewedColumns() | rows.Outliers():
            return "--transform power" if power_may_help(run, finding) else ""
    return OPTIONS.get(finding.code, "")
