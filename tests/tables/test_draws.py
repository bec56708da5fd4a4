import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from kddreport.tables import draws


@pytest.mark.parametrize("size", [0.1, 0.2, 1 / 3, 0.7])
def test_the_draws_are_those_of_scikit_learn(size):
    for seed in range(100):
        random = np.random.default_rng(seed)
        # Few different sizes, so that classes tie for the rows that rounding leaves over.
        sizes = random.choice(random.integers(10, 90, 3), random.integers(1, 12))
        classes = random.permutation(np.repeat(3 * np.arange(len(sizes)), sizes))
        rows = np.arange(len(classes))

        _, test = train_test_split(rows, test_size=size, random_state=seed, stratify=classes)
        assert sorted(draws.stratified(classes, size, seed)) == sorted(test)
        _, test = train_test_split(rows, test_size=size, random_state=seed)
        assert list(next(draws.shuffled(len(rows), size, seed))) == list(test)
        ours = draws.shuffled(len(rows), size, seed)
        splitter = GroupShuffleSplit(3, test_size=size, random_state=seed)
        for _, test in splitter.split(rows, groups=rows):
            assert sorted(next(ours)) == list(test)


def test_a_default_run_loads_no_slow_library():
    code = """
import sys, kddreport
from kddreport.core.examples import EXAMPLES
for example in EXAMPLES.values():
    kddreport.build(example.path, example.target)._repr_html_()
sys.exit(" ".join({"sklearn", "scipy.stats"} & sys.modules.keys()) or None)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
