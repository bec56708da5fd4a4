"""The `numbers` criterion.

`stated` gathers what a report shows, with its `claims` about shares. `check` compares that with the
`recomputed` page, as `tokens`: our sentences by `alignment`, our rows by `tables`, and what was
`reworded` by what each number `counts`. Another tool's report meets the data in `plausibility`.
"""
