"""The release, and the releases whose numbers it reproduces."""

VERSION = "0.2.0"

# A grader may recompute a report only if its version gives the same numbers as this one.
SAME_NUMERICS = frozenset({"0.1.0", VERSION})


def may_differ(version: str, scale: str, has_header: bool) -> bool:
    """The runs for which a release in `SAME_NUMERICS` can still give other numbers."""
    return version == "0.1.0" and (scale == "robust" or not has_header)
