"""Read a table's structure without building its report."""

import pandas as pd

from kddreport.core.options import Options
from kddreport.screens.structure import read_structure
from kddreport.tables.source import open_source


def structure(data, **given):
    options = Options.of(given)
    source = open_source(data, options)
    rows = pd.concat([block.frame for block in source.blocks()], ignore_index=True)
    return read_structure(rows, source, options)


def decision(found, topic):
    """The first on that topic, of a structure or an analysis."""
    return next((one for one in found.decisions if one.topic == topic), None)
