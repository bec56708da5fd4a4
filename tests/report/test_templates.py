"""A course's own templates."""

import shutil

import pytest
from samples import prose, regions_report

from kddreport import InputError
from kddreport.core.languages import SHIPPED
from kddreport.errors import TemplateWarning

pytestmark = pytest.mark.filterwarnings("error::kddreport.errors.TemplateWarning")


def with_template(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return regions_report().with_options(templates=folder)


def test_one_macro_can_be_replaced_and_the_rest_stay(tmp_path):
    text = "{% macro route() %}We have {{ num(a.data.rows) }} regions.{% endmacro %}"
    shown = prose(with_template(tmp_path, "en/reduction.j2", text))
    assert "Route. We have 240 regions.\n" in shown
    assert "In the scree plot" in shown


def macro(name, body="Ours."):
    return f"{{% macro {name}() %}}{body}{{% endmacro %}}\n"


def test_a_macro_that_standard_ones_call_can_be_replaced_alone(tmp_path):
    shown = prose(with_template(tmp_path, "en/reduction.j2", macro("retention")))
    assert "). Ours.\n" in shown and "retention criterion" not in shown


@pytest.mark.parametrize(
    "key",
    [
        *(f"reduction.{name}" for name in ("route", "selection", "components")),
        *(f"projection.{name}" for name in ("reading", "cross_check", "discipline", "caveat")),
        "methods.pca",
        "appendix.basis",
    ],
)
def test_every_paragraph_can_be_replaced(key, tmp_path):
    file, name = key.split(".")
    report = with_template(tmp_path, f"en/{file}.j2", macro(name, "Ours, {{ o.seed }}."))
    assert "Ours, 42.\n" in prose(report.with_options(appendix=file == "appendix"))


def test_one_sentence_can_be_replaced(tmp_path):
    text = '[discipline]\ntrees = "No {{ terms.components }} for {{ target }}."'
    assert "No components for health_goal." in prose(
        with_template(tmp_path, "en/projection.toml", text)
    )


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [("{% if target %}A{% endif %}", "no logic"), ("{{ 1 < 2 }}", "no logic"), ("{{ a }}", "'a'")],
)
def test_a_mistake_in_a_sentence_is_reported_with_its_key(sentence, cause, tmp_path):
    with pytest.raises(InputError, match=f"projection.toml, at discipline.trees: .*{cause}"):
        prose(with_template(tmp_path, "en/projection.toml", f'discipline.trees = "{sentence}"'))


def test_a_misspelt_key_is_pointed_out(tmp_path):
    with pytest.warns(TemplateWarning, match="Did you mean 'discipline.trees'"):
        with_template(tmp_path, "en/projection.toml", 'discipline.tree = "A."')


def test_a_layout_for_floating_figures_is_refused_rather_than_losing_them(tmp_path):
    layout = "{% for kind, block in blocks if kind == 'figure' %}{{ block.beside }}{% endfor %}"
    with pytest.raises(InputError, match="Figures now stand in rows"):
        with_template(tmp_path, "page.html.j2", layout)


@pytest.mark.parametrize(
    ("file", "text", "step"),
    [
        ("en/methods.j2", macro("selection"), "Move it to reduction"),
        (
            "en/reduction.j2",
            macro("selection", "{{ a.selection.unrelated }}"),
            "It words the filter",
        ),
        ("es/reduction.j2", macro("route", '{{ say("terms.the_share", 1) }}'), "Write the article"),
    ],
)
def test_an_override_that_no_longer_applies_names_its_upgrade(file, text, step, tmp_path):
    with pytest.raises(InputError, match=rf"line 1,? no longer applies\. {step}.*did not change"):
        with_template(tmp_path, file, text)


@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        ("en/reduction.j2", "rout", "'rout' in .*reduction.j2, line 2. Did you mean 'route'"),
        ("es/terms.j2", "Title", "Did you mean 'title'"),
        ("en/reduction.j2", "reading", "belongs in en/projection.j2"),
        ("en/reduction.j2", "_overlap", "also write the macro that calls it"),
        ("en/reducton.j2", "route", "Did you mean 'en/reduction.j2'"),
        ("reduction.j2", "route", "Did you mean '../reduction.j2'"),
        ("page.htm.j2", "route", "Did you mean 'page.html.j2'"),
    ],
)
def test_an_override_with_no_effect_is_pointed_out(file, name, message, tmp_path):
    with pytest.warns(TemplateWarning, match=message):
        report = with_template(tmp_path, file, "\n" + macro(name))
    assert prose(report) == prose(regions_report())


def test_a_course_may_have_helpers_of_its_own(tmp_path):
    route = '{{ routes() }} {{ say("terms.b") }} {{ say("own.c") }} {{ d() }} {{ terms.e() }}'
    files = {
        "en/reduction.j2": '{% from "shared.j2" import d %}{% import "en/terms.j2" as terms %}'
        + macro("routes", "A")
        + macro("route", route),
        "en/terms.j2": macro("b", "B") + macro("e", "E"),
        "en/own.j2": macro("c", "C"),
        "shared.j2": macro("d", "D"),
        "ca/terms.j2": "{% unfinished",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert "Route. A B C D E\n" in prose(regions_report().with_options(templates=tmp_path))


def test_a_whole_edited_copy_draws_no_warning(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "copy", ignore=shutil.ignore_patterns("fonts", "__*"))
    for path in tmp_path.rglob("*.j2"):
        path.write_text("{# Edited. #}" + path.read_text("utf-8"), "utf-8")
    report = regions_report().with_options(templates=tmp_path / "copy")
    assert prose(report) == prose(regions_report())


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ a.data.rowz }}", "rowz"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ a.__class__.__mro__ }}", "unsafe"),
        ("{{ a.pca.shares.tofile('leak') }}", "unsafe"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(mistake, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = f"{{% macro route() %}}\nFine.\n{mistake}\n{{% endmacro %}}"
    with pytest.raises(InputError, match=f"reduction.j2, line 3: .*{cause}"):
        prose(with_template(tmp_path, "en/reduction.j2", text))


def test_a_pdf_embeds_no_file_that_a_template_names(tmp_path, pango):
    private = tmp_path / "private.css"
    private.write_text("body { color: red }")
    report = with_template(tmp_path, "page.css.j2", f'@import url("{private.as_uri()}");')
    with pytest.raises(InputError, match="fetch nothing"):
        report.save(tmp_path / "step4.pdf")


def test_a_file_added_later_is_noticed(tmp_path):
    assert "Figure 1" in prose(regions_report().with_options(templates=tmp_path))
    assert "Plate 1" in prose(
        with_template(tmp_path, "en/terms.j2", "{% macro figure() %}Plate{% endmacro %}")
    )


def test_the_exported_script_can_be_overridden(tmp_path):
    with_template(
        tmp_path, "scripts/python.j2", "%% Ours\n\nprint({{ analysis.split.train }})"
    ).export(tmp_path / "out")
    assert (tmp_path / "out" / "reproduce.py").read_text().endswith("print(192)\n")


def test_broken_word_xml_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"word/styles\.xml\.j2 does not give valid XML"):
        with_template(tmp_path, "word/styles.xml.j2", "<unclosed>").save(tmp_path / "step4.docx")
