"""The `numbers` criterion.

`stated` gathers what a report shows, and `check` compares that with the `recomputed` page: our own
sentences and rows by `alignment` of their `tokens`, and what was `reworded` by its `claims`
and our `figures`. Another tool's report is tried for `consistency` and `plausibility`.
"""
