import pytest

from kddreport.core.document import Document, Paragraph, Span
from kddreport.grading.numbers.recomputed import Recomputed
from kddreport.grading.passages import Passage

CHINESE = "该列与目标的相关系数为−0.096，0.999是它在两个主成分之一上的权重。"
ENGLISH = "The table has 1,599 rows and 11 numeric columns."
SPANISH = "Los dos primeros componentes explican el 84,2\xa0% de la varianza (Figura 1)."


def compared(ours, text):
    return [one.found for one in ours.compare([Passage("text", text, "")])[0]]


@pytest.mark.parametrize(
    ("language", "ours", "old", "new", "differing"),
    [
        ("zh", CHINESE, "为−0.096，", "为 −0.096， ", ()),
        ("zh", CHINESE, "−", "", (("0.096", "-0.096"),)),
        ("zh", CHINESE, "两", "三", (("3", "2"),)),
        ("es", SPANISH, "Figura 1", "Figura 17", ()),
        ("es", SPANISH, "84,2", "84,3", (("84,3", "84,2"),)),
        ("es", SPANISH, "84,2", "84,20", ()),
        ("es", SPANISH, "84,2", "84", ()),
        ("es", SPANISH, "84,2", "84,0", (("84,0", "84,2"),)),
        ("es", SPANISH, "84,2", "85", (("85", "84,2"),)),
        ("en", ENGLISH, "1,599", "1599", ()),
        ("en", ENGLISH, "1,599", "2", (("2", "1,599"),)),
        ("es", SPANISH, "dos", "tres", (("3", "2"),)),
    ],
)
def test_wrapping_and_renumbering_pass_and_edits_do_not(language, ours, old, new, differing):
    document = Document("", None, language, "a4", (Paragraph((Span(ours),)),))
    (found,) = compared(Recomputed([document], language), ours.replace(old, new))
    assert (found.differing, found.is_certain) == (differing, True)


def test_a_number_in_the_students_label_is_not_taken_for_a_weight():
    a, b = Span("a", is_name=True), Span("b", is_name=True)
    text = (Span("PC1 is a contrast of "), a, Span(" (0.45), "), b, Span(" (0.44) and 2 more."))
    ours = Recomputed([Document("", None, "en", "a4", (Paragraph(text),))], "en")
    seen = "PC1 is a contrast of Avg. score (2020), no. 1 (0.45), b (0.44) and 2 more."
    assert [found.differing for found in compared(ours, seen)] == [()]
    edited = compared(ours, seen.replace("0.44", "0.54"))
    assert [found.differing for found in edited] == [(("0.54", "0.44"),)]
