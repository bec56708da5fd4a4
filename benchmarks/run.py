"""Time kddreport against a plain script, and print the table of docs/performance.md.

Usage: python benchmarks/run.py

It takes about six minutes, and keeps its tables in build/bench. Peak memory comes from `wait4`,
so this needs Linux. Each run's cost goes to standard error.
"""

import compileall
import csv
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
FOLDER = HERE.parent / "build" / "bench"
REPORTS = 200

Row = list[str]
Command = list[object]

OPTIONS = [
    "--selector filter", "--selector kbest", "--selector tree", "--method fa", "--method svd",
    "--scale robust", "--transform power", "--encode famd", "--encode onehot", "--encode target",
    "--polynomial 3", "--text comment", "--balance smote", "--segments 4", "--embed tsne",
    "--appendix", "--export exported", "--track spss --export exported", "--figures figures",
    "--lang zh",
]  # fmt: skip

# Prints the time of a rebuild in a process that has built already.
REBUILD = """
import sys, time, kddreport
for seed in range(4):
    start = time.perf_counter()
    kddreport.build(sys.argv[1], "y", seed=seed).save("out.html")
print(time.perf_counter() - start)
"""
# Each student has a seed of their own, so that `check` can reuse no analysis.
CLASS = """
import sys, kddreport
for seed in range(*map(int, sys.argv[2:])):
    report = kddreport.build(sys.argv[1], "y", seed=seed, author=f"Student {seed}")
    report.save(f"class/student{seed}.pdf")
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def once(command: Command) -> Cost:
    words, start = [str(word) for word in command], time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *words], cwd=FOLDER, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    printed = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed:\n{printed}")
    cost = Cost(
        float(printed.split()[-1]) if REBUILD in command else seconds, usage.ru_maxrss / 1024
    )
    print(cost, *(Path(word).name for word in words[:10] if "\n" not in word), file=sys.stderr)
    return cost


def alternating(*commands: Command, runs: int) -> list[Cost]:
    """Medians. Taking turns spreads a busy moment over all the commands."""
    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [
        Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def table(kind: str, *size: int) -> Path:
    """Made in another process: a child's peak memory starts from its parent's."""
    path = FOLDER / f"{kind}-{'x'.join(map(str, size))}.csv"
    if not path.exists():
        draft = path.with_suffix(".part")
        subprocess.run(
            [sys.executable, HERE / "inputs.py", kind, *map(str, size), draft], check=True
        )
        draft.rename(path)
    return path


def build(data: Path, options: str = "", to: str = "out.html") -> Command:
    return ["-m", "kddreport", "build", data, "--target", "y", "-o", to, *options.split()]


def plain(data: Path, to: str = "plain.html") -> Command:
    return [HERE / "plain_script.py", data, "y", to]


def row(work: str, cost: Cost, base: Cost) -> Row:
    ratios = cost.seconds / base.seconds, cost.megabytes / base.megabytes
    return [work, str(cost), str(base), *(f"{ratio:.2f}" for ratio in ratios)]


def against_the_script() -> Iterator[Row]:
    usual = table("numeric", 1_500, 14)
    to_html, to_pdf = (
        alternating(build(usual, to=name), plain(usual, name), runs=5)
        for name in ("out.html", "out.pdf")
    )
    yield row("1,500 × 14, to HTML", *to_html)
    yield row("the same, to PDF", *to_pdf)
    (rebuilt,), base = alternating(["-c", REBUILD, usual], runs=3), to_html[1]
    yield row("the same, to HTML again in a running process", rebuilt, base)
    each = seconds_a_report(usual)
    # The memory is in worker processes, which `wait4` does not see.
    work = f"`check`, for each of {REPORTS} PDFs of that table"
    yield [work, f"{each:.3f} s", str(base), f"{each / base.seconds:.3f}", ""]
    for work, data in {
        "1,000,000 × 50": table("numeric", 1_000_000, 50),
        "1,000,000 rows, 10 measures and 8 categories": table("categorical", 1_000_000, 8, 6),
        "1,000,000 × 15, mixed": table("mixed", 1_000_000),
        "200 × 20,000": table("numeric", 200, 20_000),
        "5,000 rows, 10 measures and 80 categories": table("categorical", 5_000, 80, 5),
    }.items():
        yield row(work, *alternating(build(data), plain(data), runs=5))


def seconds_a_report(data: Path) -> float:
    shutil.rmtree(FOLDER / "class", ignore_errors=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(once, (["-c", CLASS, data, first, REPORTS, 2] for first in (0, 1))))
    shutil.rmtree(FOLDER / "grades", ignore_errors=True)
    reports = sorted((FOLDER / "class").iterdir())
    cost = once(["-m", "kddreport", "check", *reports, "--data", data, "-o", "grades"])
    with (FOLDER / "grades" / "grades.csv").open(encoding="utf-8-sig") as grades:
        recomputed = sum(grade["numbers"] == "met" for grade in csv.DictReader(grades))
    if recomputed < REPORTS:
        sys.exit(f"`check` confirmed the numbers of only {recomputed} reports.")
    return cost.seconds / REPORTS


def against_the_default() -> Iterator[Row]:
    data = table("mixed", 15_000)
    costs = {option: once(build(data, option)) for option in OPTIONS}
    slowest = max(costs, key=lambda option: costs[option].seconds)
    for work, on, option, runs in (
        (f"15,000 × 15, the slowest of {len(OPTIONS)} options", data, slowest, 3),
        ("5,000 rows, 100 categories", table("categorical", 5_000, 100, 20), "--appendix", 1),
        ("100 × 50,000", table("numeric", 100, 50_000), "--appendix --export exported", 1),
        ("150,000 × 15", table("mixed", 150_000), "--balance smote --export exported", 1),
        ("50,000 × 14", table("numeric", 50_000, 14), "--polynomial 3", 3),
        ("2,000 × 500", table("numeric", 2_000, 500), "--method fa", 1),
    ):
        name = option.replace(" exported", "")
        yield row(f"{work}: `{name}`", *alternating(build(on, option), build(on), runs=runs))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(HERE.parent / "kddreport", quiet=1)
    rows = [["work", "kddreport", "baseline", "time", "memory"], ["---"] * 5]
    for cells in (*rows, *against_the_script(), *against_the_default()):
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
