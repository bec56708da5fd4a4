import io

import pytest
from fontTools.ttLib import TTFont

from kddreport.core import fonts

STYLES = ("regular", "italic", "bold")


def families(text):
    return [face.family for face in fonts.faces_for(text)[3:]]


def test_the_latin_languages_and_their_signs_need_no_fallback():
    text = "¿Año, col·lecció, Łódź? «−0,5 × 2 ≥ λ ≤ η² ± √n» — “x”…\u202f%\xa0€"
    assert [face.style for face in fonts.faces_for(text)] == list(STYLES)
    for face in fonts.faces_for(text):
        assert set(map(ord, text)) <= TTFont(face.path).getBestCmap().keys()


def test_fallbacks_come_in_order_and_only_when_needed():
    assert families("收入") == ["Noto Sans SC"]
    assert families("收入 שלום Доход") == ["DejaVu Serif", "DejaVu Sans", "Noto Sans SC"]


def test_all_of_gb2312_and_common_neighbours_are_covered():
    simplified = "".join(n.to_bytes(2).decode("gb2312", "ignore") for n in range(0xA1A1, 0xF7FF))
    assert len(set(simplified)) > 7000
    assert fonts.missing(simplified + "數據臺灣ひらがなカタカナ価格，。（）") == set()


def test_missing_names_visible_characters_only():
    assert fonts.missing("a한\n\u200d") == {"한"}


def test_a_chinese_subset_is_small_repeatable_and_still_declares_chinese():
    data = fonts.embeddable(fonts.CHINESE, "收入")
    font = TTFont(io.BytesIO(data))
    assert font.getBestCmap().keys() == set(map(ord, "收入"))
    assert len(data) < 10_000
    assert font["OS/2"].ulCodePageRange1 & 1 << 18
    assert font["head"].modified == TTFont(fonts.CHINESE.path)["head"].modified


@pytest.mark.parametrize("style", STYLES)
def test_width_is_the_sum_of_the_fonts_advances(style):
    font = TTFont(fonts.TEXT_FACES[style].path)
    units = sum(font["hmtx"][font.getBestCmap()[ord(char)]][0] for char in "Wide ≥ λ")
    assert fonts.width("Wide ≥ λ收入\n", style) == pytest.approx(units / 1000 + 2)
