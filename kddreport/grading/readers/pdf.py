"""PDF: lines are joined into paragraphs by their spacing, and figures placed by their position."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from kddreport.errors import InputError
from kddreport.grading.passages import (
    HAN,
    LONGEST_HEADING,
    Passage,
    Source,
    count_words,
    is_caption,
    prose,
    tidy,
    unwrap,
)
from kddreport.grading.readers.listings import GUTTER, find_code, listing, report
from kddreport.grading.readers.pdf_layout import LARGE, MARGIN, Region, regions, without_furniture
from kddreport.grading.readers.pdf_scan import Box, Line, Page, Scanner, opened

MOST_PAGES = 1000
PICTURE_SIZED_GAP = 0.14
"""As a share of the page's height."""
_TICKS = re.compile(r"[\W\d]+")
_PROSE = re.compile(rf"(?:[a-z]+,? ){{6}}|[{HAN}]{{15}}")


def read(name: str, data: bytes) -> Source:
    with opened(data) as document:
        if len(document) > MOST_PAGES:
            raise InputError(f"It has more than {MOST_PAGES} pages. Hand in the report alone.")
        pages = [Scanner(page).scan() for page in document]
    body_size = _body_size([line for page in pages for line in page.lines])
    passages: list[Passage] = []
    parts: list[Region] = []
    for index, page in enumerate(without_furniture(pages, body_size)):
        parts = regions(page, follows_columns=len(parts) > 1)
        for region in parts:
            _continue(passages, _lay_out(index, region, body_size))
    return report(name, passages)


def _body_size(lines: list[Line]) -> float:
    if not lines:
        raise InputError("It holds no text, as if scanned. Export it from the editor instead.")
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _lay_out(index: int, region: Region, body_size: float) -> list[Passage]:
    place = f"page {index + 1}"

    def span(top: float, bottom: float) -> tuple[float, float]:
        return index + region.share(top), index + region.share(bottom)

    pictures = {box: _labels(box, region.page.lines) for box in _pictures(region.page)}
    drawn = {line for labels in pictures.values() for line in labels}
    passages = [
        replace(passage, span=span(block[0].baseline, block[-1].baseline))
        for is_code, block in _blocks([line for line in region.page.lines if line not in drawn])
        for passage in (_code(block, place) if is_code else _classify(block, place, body_size))
    ]
    floating = [
        Passage("picture", _wording(labels), place, span=span(box.top, box.bottom), height=height)
        for box, labels in pictures.items()
        for height in [(box.bottom - box.top) / region.page.height]
    ]
    floating += [passage for passage in passages if passage.kind == "caption"]
    # Text keeps the file's order. Figures may be drawn first or last, so each is put after
    # whatever starts closest above it.
    ordered = [passage for passage in passages if passage.kind != "caption"]
    for one in sorted(floating, key=_top):
        above = [(_top(other), n) for n, other in enumerate(ordered, 1) if _top(other) <= _top(one)]
        ordered.insert(max(above, default=(0, 0))[1], one)
    return ordered


def _top(passage: Passage) -> float:
    return passage.span[0] if passage.span else 0


def _pictures(page: Page) -> list[Box]:
    found, height = list(page.pictures), page.height
    # A drawing made of strokes is no single object, but it leaves a hole in the text.
    solid = (line for line in page.lines if " " in line.text or line.is_monospace)
    for top, bottom in pairwise(sorted(line.baseline for line in solid)):
        is_hole = bottom - top > PICTURE_SIZED_GAP * height and bottom < (1 - MARGIN) * height
        if is_hole and not any(top < (box.top + box.bottom) / 2 < bottom for box in found):
            found.append(Box(top + 0.01 * height, bottom - 0.02 * height, 0, page.width))
    return found


def _labels(picture: Box, lines: list[Line]) -> list[Line]:
    """A drawing's title and the names of its axes. A banner or a frame of text has none."""
    inside = [
        line
        for line in lines
        if picture.top < line.baseline < picture.bottom and picture.left < line.left < picture.right
    ]
    is_frame = any(line.is_monospace or _PROSE.search(line.text) for line in inside)
    has_ticks = any(_TICKS.fullmatch(line.text) for line in inside)
    return [line for line in inside if has_ticks and not (is_frame or is_caption(line.text))]


def _wording(labels: list[Line]) -> str:
    """In one sentence, and without the ticks."""
    worded = (line.text for line in labels if not _TICKS.fullmatch(line.text))
    return tidy(", ".join(dict.fromkeys(worded)))


def _blocks(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """Paragraphs and listings, and which of the two each is."""
    steps = Counter(round((b.baseline - a.baseline) / b.size, 1) for a, b in _sized_pairs(lines))
    usual = next((step for step, _ in steps.most_common() if 0.9 < step < 2.6), 1.2)
    flags = find_code([line.text if line.is_monospace else None for line in lines])
    for is_code, pairs in groupby(zip(flags, lines, strict=True), key=lambda pair: pair[0]):
        run = [line for _, line in pairs]
        yield from (
            (is_code, one) for one in (_listings(run) if is_code else _paragraphs(run, usual))
        )


def _listings(lines: list[Line]) -> Iterator[list[Line]]:
    """A gap of several lines holds the picture that the code above it drew."""
    gaps = (
        n for n, (a, b) in enumerate(pairwise(lines), 1) if b.baseline - a.baseline > 6 * b.size
    )
    return (lines[start:end] for start, end in pairwise([0, *gaps, len(lines)]))


def _paragraphs(lines: list[Line], usual: float) -> Iterator[list[Line]]:
    block: list[Line] = []
    for line in lines:
        if block:
            step = line.baseline - block[-1].baseline
            is_close = -line.size < step < (usual + 0.22) * max(line.size, block[-1].size)
            resized = abs(line.size - block[-1].size) > 0.08 * line.size
            is_next_caption = is_caption(block[0].text) and is_caption(line.text)
            if abs(step) < 0.6 * block[-1].size and not is_next_caption:  # The rest of the row.
                block[-1] = replace(block[-1], text=f"{block[-1].text} {line.text}")
                continue
            is_centred = block[0].left - line.left > 3 * line.size and is_caption(block[0].text)
            is_resized = resized and not line.text[0].islower()
            if not is_close or is_centred or is_next_caption or is_resized:
                yield block
                block = []
        block.append(line)
    if block:
        yield block


def _sized_pairs(lines: list[Line]) -> Iterator[tuple[Line, Line]]:
    """Neighbours of which the first is long enough to have wrapped."""
    return ((a, b) for a, b in pairwise(lines) if a.size == b.size > 0 and count_words(a.text) > 7)


def _code(block: list[Line], place: str) -> Iterator[Passage]:
    """A PDF keeps no spaces at the start of a line, so the indentation is measured."""
    bare = [
        replace(line, text=GUTTER.sub("", line.text, 1)) if GUTTER.match(line.text) else line
        for line in block
    ]
    margin = min((line.left for line in bare if line.text), default=0)
    steps = (round((line.left - margin) / max(0.6 * line.size, 1)) for line in bare)
    lines = (" " * min(step, 80) + line.text for step, line in zip(steps, bare, strict=True))
    yield Passage("code", listing("\n".join(lines)), place)


def _classify(block: list[Line], place: str, body_size: float) -> Iterator[Passage]:
    is_large = block[0].size > LARGE * body_size
    for passage in prose("\n".join(_captions_apart(line.text) for line in block), place):
        is_short = count_words(passage.text) <= LONGEST_HEADING and not passage.text.endswith(".")
        if is_large and is_short and passage.kind == "text":
            yield replace(passage, kind="heading", level=-block[0].size)
        else:
            yield passage


def _captions_apart(line: str) -> str:
    """The captions of figures that stand side by side share a line."""
    first = re.match(r"(\D{1,12})(\d{1,3})", line) if is_caption(line) else None
    if not first:
        return line
    following = re.escape(f"{first[1]}{int(first[2]) + 1}")
    return re.sub(rf"\s*(?={following}[.:：\s])", "\n\n", line, count=1)


def _continue(passages: list[Passage], following: list[Passage]) -> None:
    """Add a page or a column, mending the sentence that its top edge cut."""
    if passages and following and passages[-1].kind == following[0].kind == "text":
        last, first = passages[-1], following[0]
        if first.text[0].islower() and not last.text.endswith(".") and first.span:
            span = (_top(last), first.span[1])
            overleaf = first.text if first.place != last.place else ""
            text = unwrap(f"{last.text}\n{first.text}")
            passages[-1] = replace(last, text=text, span=span, overleaf=overleaf)
            following = following[1:]
    passages += following
