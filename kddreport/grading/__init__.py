"""Mark submissions against a rubric.

`grades.check` is the way in. `submissions` tells whose files are whose, by the names that
`platforms` give them, and `examine` takes one student's through:

    `readers`           a file as `passages`
    `section`           Step 4, found in the `outline`
    `step`              its `statements` and `figures`, read with `cues`
    `criteria`          a `verdict` each; `leakage` follows the code

`numbers` also needs the data. `marking` applies the `rubric` and the `overrides`. `outputs` makes
the files, with `records` for the JSON and `gradebook` for a platform's sheet.
"""
