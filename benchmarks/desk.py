"""Time the grader's desk on a class of 200: python benchmarks/desk.py

Each figure is the server's CPU time for one request, as the median of its repeats.
"""

import io
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

from kddreport.app.guards import Guard
from kddreport.app.server import create_app
from kddreport.app.workspace import Workspace

STUDENTS = 200
REPORTS = sorted((Path(__file__).parents[1] / "examples/class").glob("student-*.*"))
NAMES = [f"student_{1000 + n}" for n in range(STUDENTS)]


def connect(root):
    app = create_app(Workspace(root), Guard(8123, "token"))
    app.config["SERVER_NAME"] = "127.0.0.1:8123"
    client = app.test_client()
    client.set_cookie("kddreport-8123", "token", domain="127.0.0.1")
    client.environ_base["HTTP_ORIGIN"] = "http://127.0.0.1:8123"
    return client


def timed(title, request, repeats=9):
    seconds = []
    for n in range(repeats):
        start = time.process_time()
        assert request(n).status_code == 200
        seconds.append(time.process_time() - start)
    print(f"{title:<40}{1000 * statistics.median(seconds):6.0f} ms")


def main(root):
    with zipfile.ZipFile(download := io.BytesIO(), "w") as archive:
        for n, name in enumerate(NAMES):
            report = REPORTS[n % len(REPORTS)]
            archive.write(report, f"{name}_{50000 + n}_step4{report.suffix}")
    client, url = connect(root), "/grader/class/"
    client.post("/grader/", data={"submissions": (io.BytesIO(download.getvalue()), "class.zip")})
    timed("first page, as the reading starts", lambda _: client.get(url), 1)
    desk = client.application.extensions["grader"].of("class")
    desk.job.wait()

    def decide(n):
        verdict = {"student": NAMES[n], "criterion": "route", "points": "0.5"}
        return client.post(f"{url}verdict", data=verdict)

    codes = [criterion.code for criterion in desk.sheets.rubric.criteria]
    for decided in (codes[-1:], codes):
        lines = [f'"{name}".{code} = "met"\n' for name in NAMES for code in decided]
        (desk.course.folder / "overrides.toml").write_text("".join(lines))
        print(f"With {len(lines)} decisions:")
        timed("  the class, after a restart", lambda _: connect(root).get(url), 3)
        timed("  the class, again", lambda _: client.get(url))
        timed("  another student", lambda n: client.get(f"{url}panel?student={NAMES[n]}"))
        timed("  a decision", decide)
        timed("  a download", lambda _: client.post(f"{url}download/feedback.zip"), 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
