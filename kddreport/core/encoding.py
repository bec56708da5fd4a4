"""Which encoding some bytes are in."""

import codecs

import chardet

from kddreport.errors import InputError

UTF_8 = ("ascii", "utf-8", "utf-8-sig")
ENCODINGS = (*UTF_8, "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252", "latin-1")


def find_encoding(head: bytes, chosen: str | None = None) -> str:
    if chosen:
        try:
            "a".encode(chosen).decode(chosen, "replace")
        except (LookupError, ValueError):
            raise InputError(f"--encoding cannot be '{chosen}'. Try utf-8 or cp1252.") from None
        return codecs.lookup(chosen).name
    found = chardet.detect(head, max_bytes=len(head) + 1, include_encodings=ENCODINGS)["encoding"]
    name = codecs.lookup(found or "utf-8").name
    return "utf-8" if name in UTF_8 else name
