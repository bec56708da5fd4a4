"""Which encoding some bytes are in."""

import codecs

import bytesense

from kddreport.errors import InputError

ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 gb2312 gb18030 latin-1"
# The rest of a file may need more than its head did.
SUPERSETS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "gb2312": "gb18030"}


def find_encoding(content: bytes, chosen: str | None = None) -> str:
    """The codec's name. `content` must not end inside a character."""
    if chosen:
        try:
            "a".encode(chosen).decode(chosen, "replace")
        except (LookupError, ValueError):
            raise InputError(f"--encoding cannot be '{chosen}'. Try utf-8 or cp1252.") from None
        return codecs.lookup(chosen).name
    # Western text is hardly ever valid GB2312, in which all other bytes than ASCII come in pairs.
    # A short sample keeps a table's digits from drowning its few words.
    found = bytesense.from_bytes(
        content, cp_isolation=ENCODINGS.split(), encoding_hint="gb2312", sample_size=128
    )
    name = codecs.lookup(found.encoding or "utf-8").name
    return SUPERSETS.get(name, name)
