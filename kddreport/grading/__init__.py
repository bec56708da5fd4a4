"""Mark submissions against a rubric.

`grades.check` is the way in. `submissions` tells whose files are whose, by the names that
`platforms` give them, and `examine` takes one student's through:

    `readers`           a file as `passages`
    `section`           the part that is marked, found by its heading or its content
    `splitting`         its `statements` and `figures`, read with `cues`
    `facts`             what they say on each topic
    `rules`             a `verdict` each; `criteria` measures the rest, `leakage` follows the code

`numbers` also needs the data. `marking` applies the `rubric` and the `overrides`. `outputs` makes
the files, with `records` for the JSON and `gradebook` for a platform's sheet.
"""
