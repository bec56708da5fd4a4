"""The model-labelled corpus, each Step 4 set inside a long report. Run it to see the score."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from kddreport.grading.examine import Examined, examine
from kddreport.grading.rubric import read_rubric
from kddreport.grading.rules import shipped_rules
from kddreport.grading.submissions import Submission, Upload

FOLDER = Path(__file__).parent / "grading" / "corpus"
KDD = read_rubric("kdd")
CODES = [one.code for one in KDD.criteria if one.code in shipped_rules()]

# The other steps say much that would earn marks if it were taken for Step 4.
DECOY = (
    "We applied PCA to the standardised training set only, and the scree plot shows that three "
    "components explain 91% of the variance, above the 90% threshold. The classes overlap in the "
    "PC1 vs PC2 scatter plot. Trees use the original features. We took the log of income.\n\n"
)
BEFORE = f"""Contents

3. Data preparation ........ 20

4. Data transformation ........ 31

4.1 Reduce the data ........ 31

4.2 Project the data ........ 33

5. Data-mining method selection ........ 35

# 1. Business understanding
{DECOY * 20}
# 3. Data preparation
## 3.5 Format the data
{DECOY * 20}
"""
AFTER = f"""
# 5. Data-mining method(s) selection
## 5.1 Match and discuss the objectives
{DECOY * 20}
# 8. Interpretation
## 8.5 Iterate prior steps
### Data transformation
{DECOY * 3}
"""


@dataclass(frozen=True)
class Case:
    name: str
    text: str
    labels: dict[str, str]
    known_errors: frozenset[str]
    """The criteria on which the checker is known to differ from the label."""

    @property
    def report(self) -> str:
        return BEFORE + self.text + AFTER

    def errors(self, examined: Examined) -> dict[str, str]:
        return {
            code: f"{verdict.status}, not {self.labels[code]}: {verdict.evidence}"
            for code, verdict in examined.verdicts.items()
            if code in self.labels and verdict.status != self.labels[code]
        }


def cases(*names: str) -> list[Case]:
    found = []
    for name in names:
        for title, case in tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")).items():
            text, known = case.pop("text"), frozenset(case.pop("known_errors", "").split())
            listed = {code: status for status, codes in case.items() for code in codes.split()}
            found.append(Case(title, text, dict.fromkeys(CODES, "not-applicable") | listed, known))
    return found


def examined(content: str | bytes, name: str = "report.md", rubric=KDD, pages="") -> Examined:
    data = content.encode() if isinstance(content, str) else content
    return examine(Submission(name, (Upload(name, data),), pages=pages), rubric)


if __name__ == "__main__":
    corpus = cases(*sys.argv[1:])
    errors = [
        f"{case.name}, {code}: {error}"
        for case in corpus
        for code, error in case.errors(examined(case.report)).items()
    ]
    total = len(corpus) * len(CODES)
    print(*errors, f"{total - len(errors)} of {total} verdicts right", sep="\n")
