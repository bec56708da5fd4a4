"""From a table to an `Analysis`: the order of the steps, and the reading of their results."""
