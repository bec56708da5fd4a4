"""Plain paragraphs as a PDF, in milliseconds and without Pango."""

import ctypes
import io
import re
import textwrap
from collections.abc import Iterable
from importlib.resources import files
from itertools import islice

import pypdfium2
from pypdfium2 import raw

from kddreport.core.text import CHINESE

WIDTH, HEIGHT, MARGIN = 595, 842, 56
SIZE, LEADING = 10.5, 14


def text_pdf(paragraphs: Iterable[str]) -> bytes:
    lines = [line for text in paragraphs for line in (*_wrapped(text), "")]
    is_chinese = re.search(f"[{CHINESE}]", "".join(lines))
    name = "NotoSansSC-Regular.ttf" if is_chinese else "STIXTwoText-Regular.ttf"
    data = (files("kddreport.templates") / "fonts" / name).read_bytes()
    with pypdfium2.PdfDocument.new() as document:
        buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        font = raw.FPDFText_LoadFont(document, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True)
        waiting = iter(lines)
        while on_page := list(islice(waiting, (HEIGHT - 2 * MARGIN) // LEADING)):
            page = document.new_page(WIDTH, HEIGHT)
            for number, line in enumerate(on_page, 1):
                if line:
                    text = raw.FPDFPageObj_CreateTextObj(document, font, SIZE)
                    encoded = ctypes.create_string_buffer(
                        f"{line}\0".encode("utf-16-le", "replace")
                    )
                    raw.FPDFText_SetText(text, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
                    top = HEIGHT - MARGIN - number * LEADING
                    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, MARGIN, top)
                    raw.FPDFPage_InsertObject(page, text)
            page.gen_content()
        raw.FPDFFont_Close(font)
        document.save(saved := io.BytesIO())
    # Without its date and random id, the same text gives the same bytes.
    stamps = rb"/CreationDate\(D:\d+[^)]*\)|/ID\[<\w+><\w+>\]"
    return re.sub(stamps, lambda stamp: b" " * len(stamp[0]), saved.getvalue())


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 45 if re.search(f"[{CHINESE}]", text) else 90)
