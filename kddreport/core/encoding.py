"""Which encoding some bytes are in."""

import codecs

import bytesense

from kddreport.errors import InputError

UTF_8 = ("ascii", "utf-8", "utf-8-sig")
ENCODINGS = [*UTF_8, "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "latin-1"]


def find_encoding(content: bytes, chosen: str | None = None) -> str:
    """The codec's name. `content` must not end inside a character."""
    if chosen:
        try:
            "a".encode(chosen).decode(chosen, "replace")
        except (LookupError, ValueError):
            raise InputError(f"--encoding cannot be '{chosen}'. Try utf-8 or cp1252.") from None
        return codecs.lookup(chosen).name
    found = bytesense.from_bytes(content, cp_isolation=ENCODINGS, use_hints=False).encoding
    name = codecs.lookup(found or "utf-8").name
    return "utf-8" if name in UTF_8 else name
