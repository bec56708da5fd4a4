import pytest
from samples import factor_table, prose, regions_report

import kddreport


@pytest.mark.parametrize(
    ("word", "expected", "following"),
    [
        ("y", "e", "ingresos Índice IMC hijos híbrido _id y y_2"),
        ("y", "y", "edad hierro hiato yate horas 1"),
        ("o", "u", "otros Óxido horas 8 80 11 11.000"),
        ("o", "o", "ingresos huevos 18 110"),
    ],
)
def test_the_conjunction_follows_the_next_sound(word, expected, following, tmp_path):
    (tmp_path / "es").mkdir()
    body = " ".join(f'a {word} {{{{ value("{text}") }}}}' for text in following.split())
    macro = f"{{% macro route() %}}{body}{{% endmacro %}}"
    (tmp_path / "es" / "reduction.j2").write_text(macro, encoding="utf-8")
    text = prose(regions_report().with_options(lang="es", templates=tmp_path))
    assert " ".join(f"a {expected} {one}" for one in following.split()) in text


def test_lists_change_their_conjunction_but_names_and_the_repeat_line_do_not():
    table = factor_table().rename(columns={"y": "salud y ingresos"}).assign(edad=1, ingresos=2)
    report = kddreport.build(table, "salud y ingresos", lang="es")
    text = prose(report)
    assert "edad e ingresos (un solo valor)" in text
    assert "para predecir salud y ingresos" in text
    assert report.recipe.line() in text
    assert "edad i ingresos" in prose(report.with_options(lang="ca"))


def test_a_courses_sentences_follow_the_rule_too(tmp_path):
    (tmp_path / "es").mkdir()
    (tmp_path / "es" / "reduction.j2").write_text(
        '{% macro route() %}{{ value("días") }} o {{ value("horas") }} y {{ value("hijos") }}; '
        '{{ each(["escalado", "imputación"]) }}{% endmacro %}',
        encoding="utf-8",
    )
    report = regions_report().with_options(lang="es", templates=tmp_path)
    assert "días u horas e hijos; escalado e imputación" in prose(report)
