"""LaTeX: a fragment that takes on the look of the report it joins, or a page like the PDF's.

The body is written here. The macros that it calls are in `templates/latex/`.
"""

from collections.abc import Iterable
from itertools import repeat
from pathlib import Path

from kddreport.core import fonts, languages
from kddreport.core.document import (
    GUTTER_MM,
    MARGIN_MM,
    STYLES,
    Block,
    Bullets,
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    Row,
    Table,
    Text,
    plain,
)
from kddreport.core.options import Options
from kddreport.core.templating import render
from kddreport.writers import editable
from kddreport.writers.editable import Mention, file_beside
from kddreport.writers.tex_text import Escaper, command_for, for_contents

FRAGMENT_TABLE_WIDTH = 410.0
"""In points. On a narrower line than its own width, a table is scaled down."""
WIDER_TYPE = 1.12
"""The host's type may be this much wider than ours, as Computer Modern is."""


def write(document: Document, path: Path, options: Options) -> dict[Path, bytes]:
    language = languages.load(document.lang, options.templates)
    body = _Body(document, path, options.standalone, language.full_width)
    blocks = editable.with_author(document)
    text = "\n\n".join(map(body.block, blocks))
    font_files = {face: file_beside(path, face.path.name) for face in body.escape.needed}
    source = render(
        "latex/page.tex.j2" if options.standalone else "latex/fragment.tex.j2",
        options.templates,
        body=text,
        document=document,
        styles=STYLES,
        margin_mm=MARGIN_MM,
        gutter_mm=GUTTER_MM,
        cell_padding=editable.CELL_PADDING,
        patterns=language.latex,
        fonts={command_for(face): file.name for face, file in font_files.items()},
        has_tables=any(isinstance(block, Table) for block in blocks),
    )
    return {
        path: source.encode(),
        **{body.picture(figure): figure.render("pdf") for figure in document.figures},
        **{file: fonts.embeddable(f, body.escape.needed[f]) for f, file in font_files.items()},
    }


class _Body:
    def __init__(self, document: Document, path: Path, standalone: bool, full_width: bool) -> None:
        self.document = document
        self.path = path
        self.standalone = standalone
        self.captions = editable.captions(document)
        self.escape = Escaper(full_width)

    def picture(self, figure: Figure) -> Path:
        return file_beside(self.path, f"{figure.name}.pdf")

    def block(self, block: Block) -> str:
        match block:
            case Heading():
                return self._heading(block)
            case Paragraph():
                is_small = block.style == "small"
                lead = rf"\textbf{{{self.escape(block.lead)}}} " if block.lead else ""
                text = lead + self._text(block.text, exact=is_small)
                return rf"\kddsmall{{{text}}}" if is_small else text
            case Bullets():
                items = [rf"\item{{}} {self._text(item)}" for item in block.items]
                return _environment("itemize", "", items) if items else ""
            case Figure():
                return _environment("figure", "[!htbp]", [r"\centering", self._figure(block)])
            case Row():
                return self._row(block)
            case Table():
                return self._table(block)

    def _heading(self, heading: Heading) -> str:
        level = "section" if heading.level == 1 else "subsection"
        # Starred, because the text has the number that the course gives the step.
        lines = [r"\clearpage"] * heading.new_page + [rf"\{level}*{{{self.escape(heading.text)}}}"]
        if not self.standalone:
            entry = for_contents(heading.text)
            lines.append(rf"\addcontentsline{{toc}}{{{level}}}{{{entry}}}")
        return "\n".join(lines)

    def _text(self, text: Text, exact: bool = False) -> str:
        written = []
        for piece in editable.pieces(text, self.captions):
            if isinstance(piece, Mention):
                written.append(rf"\kddref{{{self._key(piece.caption)}}}{{{piece.caption.number}}}")
            elif piece.is_name:
                written.append(rf"\kddname{{{self.escape(piece.text, exact=True)}}}")
            else:
                written.append(self.escape(piece.text, exact))
        return "".join(written)

    def _key(self, caption: Caption) -> str:
        return file_beside(self.path, str(self.captions.index(caption) + 1)).name

    def _caption(self, caption: Caption, counter: str) -> str:
        lines = [rf"\def\{counter}name{{{self.escape(caption.label)}}}"]
        if editable.is_pinned(caption, self.captions):
            lines.append(rf"\setcounter{{{counter}}}{{{caption.number - 1}}}")
        entry = for_contents(plain(caption.text))
        short = "" if self.standalone else f"[{{{entry}}}]"
        lines.append(
            rf"\caption{short}{{{self._text(caption.text)}}}\label{{{self._key(caption)}}}"
        )
        return "\n".join(lines)

    def _figure(self, figure: Figure) -> str:
        image = rf"\kddpicture{{{figure.width_mm:g}mm}}{{{self.picture(figure).name}}}"
        return f"{image}\n{self._caption(figure.caption, 'figure')}"

    def _row(self, row: Row) -> str:
        """Widths are shares of the line, which a report of the student's own may set narrower."""
        panels = [
            _environment(
                "minipage",
                rf"[t]{{{figure.width_mm / row.width_mm:.4f}\linewidth}}",
                [self._figure(figure)],
            )
            for figure in row.figures
        ]
        return _environment("figure", "[!htbp]", ["\\hfill\n".join(panels)])

    def _table(self, table: Table) -> str:
        room = editable.text_width(self.document) if self.standalone else FRAGMENT_TABLE_WIDTH
        widths = editable.column_widths(table, room, fill=self.standalone)

        def row(cells: Iterable[str]) -> str:
            ems = [(width - 2 * editable.CELL_PADDING) / STYLES["small"].size for width in widths]
            return " & ".join(map(self.escape, cells, repeat(True), ems))

        slack = 1 if self.standalone else WIDER_TYPE
        columns = ",".join(f"{width * slack:.1f}" for width in widths)
        head = f"{{{columns}}}{{%\n{self._caption(table.caption, 'table')}}}{{{row(table.header)}}}"
        name = "kddnames" if table.is_all_names else "kddtable"
        return _environment(name, head, [rf"\kddrow{{{row(one)}}}" for one in table.rows])


def _environment(name: str, arguments: str, lines: Iterable[str]) -> str:
    return "\n".join([rf"\begin{{{name}}}{arguments}", *lines, rf"\end{{{name}}}"])
