"""Which numbers are labels for rows, or dates, or codes: judged by name and pattern together."""

import re

import numpy as np

from kddreport.core.arrays import Floats
from kddreport.tables.names import is_unnamed, words_of

_THINGS = (
    "subject|subj|patient|participant|respondent|person|individual|student|customer|cust|client"
    "|user|employee|emp|member|passenger|player|record|row|obs|observation|case|sample|specimen"
    "|order|invoice|transaction|account|ticket|policy|loan|product|item|store|household|firm"
    "|school|serial|sl|sr|s|roll|seq|sequence|instant|entry|listing|host|movie|flight"
    "|sujeto|paciente|participante|alumno|estudiante|cliente|usuario|empleado|registro|fila|caso"
    "|muestra|pedido|factura|cuenta|expediente|orden|encuesta|cuestionario|individuo|serie|socio"
    "|subjecte|pacient|alumne|estudiant|usuari|empleat|registre|cas|mostra|comanda|expedient|ordre"
)
_NUMBER = "no|nr|num|number|nbr|numero|nro|n|#|key|clave|clau|ref"
# Each pattern sees a name as lower-case words with single spaces.
_SURE = re.compile(
    r"(.* )?(id|uuid|guid|identifier|identificador|identificacion|identificacio)( (\d+|no|num\w*))?"
    r"|(id|identificador) .*|id(num|no|code|nr|number)|row ?(names?|labels?)|index level \d+"
    rf"|({_THINGS}) ?id|(.* )?(dni|nif|nie|ssn|isbn|ean|seqn|udi|uid|fips( code)?|imei)( \d+)?"
    r"|(.* )?(zip|zip ?code|post ?code|postal ?code|pin ?code|codi(go)? postal|cod postal)"
    r"|(.* )?(tele)?phone (number|no)"
    r"|geoid|objectid|.*(序号|编号|学号|工号|账号|卡号|单号|证号|编码|代码|邮编|手机号|考号)"
)
_NUMBERED_THING = re.compile(
    rf"(.* )?({_THINGS}) ?({_NUMBER})|({_NUMBER})( de| d)? ({_THINGS})(?<!\bs)"
)
_THING = re.compile(_THINGS)
_PERHAPS = re.compile(
    rf"(.* )?({_NUMBER})|index|idx|indice|level 0"
    r"|x|(x |v |var )?1|\w*id|id\w*|.*号|.*phone|telefono?"
)
_WORD_IN_ID = re.compile(r"\w*(aid|acid|[lmpu]id|oid|[bgkr]id|vid)")
_RANK = re.compile(r"(\w+ )?(rank|ranking|rk|ranquing)|排名|名次")
_CODE = re.compile(r"(?!.*\bof\b)(.* )?(code|cod|cd|codigo|codi)|(code|cod|codigo|codi) .*")
_KIND = re.compile(
    r"(.* )?(type|category|cat|class|group|region|state|status|race|ethnicity|colou?r|occupation"
    r"|country|city|district|origin|marital|religion|brand|department|site|sector|tipo|tipus"
    r"|categoria|grupo|grup|provincia|municipio|municipi|comarca|estado|estat|season|weekday)"
    r"|.*(类型|类别|地区|种类)"
)
_QUANTITY = re.compile(
    r"\b(years?|yr|age|time|days?|weeks?|months?|hours?|minutes?|temp\w*|dose|height|weight|length"
    r"|depth|size|price|income|salary|score|count|total|amount|distance|speed|rate|population"
    r"|ano|any|edad|edat|dias?|peso|pes|precio|preu|altura)\b|年|价|量|率|度"
)
_BARE = ("x", "n", "1", "v 1", "x 1", "var 1")
_TICK = re.compile(r"\b(time|day|week|month|hour|minute|dia)\b")
_DATE = re.compile(r"\b(date|day|datetime|timestamp|fecha|data|dob|dt)\b|日期|时间")


def _spaced(name: str) -> str:
    return " ".join(words_of(name.replace("º", "o").replace("°", "o")))


def is_named_as_id(name: str) -> bool:
    words = _spaced(name)
    return bool(_SURE.fullmatch(words) or _NUMBERED_THING.fullmatch(words))


def is_named_as_code(name: str) -> bool:
    """A classification may follow in brackets, as in `Area Code (M49)`."""
    return bool(_CODE.fullmatch(_spaced(name.partition(" (")[0])))


def is_named_as_kind(name: str) -> bool:
    return bool(_KIND.fullmatch(_spaced(name)))


def why_date(name: str, low: float, high: float) -> str | None:
    """For a column of whole numbers."""
    forms = {
        "year, month and day": (1900_01_01, 2100_12_31),
        "seconds since 1970": (3e8, 4e9),
        "milliseconds since 1970": (3e11, 4e12),
        "a spreadsheet's day numbers": (15_000, 60_000),
    }
    form = next((form for form, (a, b) in forms.items() if a <= low and high <= b), None)
    words = _spaced(name) if form else ""
    if _DATE.search(words) and ("data" not in words or form == "year, month and day"):
        return f"named as a date, and written as {form}"
    return None


def why_id(name: str, is_first: bool, values: Floats, distinct: int) -> str | None:
    """For a column of whole numbers, in the order of its rows and without missing ones."""
    words, rows = _spaced(name), len(values)
    if _SURE.fullmatch(words):
        return "named as an id, with whole numbers"
    low, high = values.min(), values.max()
    if low < 0:
        return None
    steps = np.diff(values)
    unique, density = distinct >= 0.9 * rows, distinct / (high - low + 1)
    rises = (steps >= 0).mean() > 0.95
    long_digits = np.median(values) >= 1e4 and high < 10 * max(low, np.quantile(values, 0.1))
    if is_unnamed(name) and (is_first or unique) and (unique or rises or density > 0.9):
        return "a saved index: no name, and whole numbers"
    if _NUMBERED_THING.fullmatch(words) and (unique or rises or long_digits or distinct > 100):
        return "named as a serial number, and patterned like one"
    if is_first and _RANK.fullmatch(words) and rises and density > 0.5 and distinct > 10:
        return "ranks the rows in their order"
    if is_named_as_code(name) and (distinct > 30 or unique or low >= 100):
        return "named as a code, with many or long values"
    # A column `loan` of round numbers holds amounts.
    if _THING.fullmatch(words) and len(words) > 2 and (values % 10 == 0).mean() < 0.8:
        copies = np.unique(values, return_counts=True)[1]
        in_runs = (steps != 0).sum() < 1.2 * distinct and distinct <= rows / 2
        even = copies.min() == copies.max() and density > 0.9
        if in_runs or even or (unique and (rises or density > 0.5 or long_digits)):
            return "named after what it numbers, and patterned like an id"
    counts_rows = low <= 1 and density == 1 and distinct == rows
    is_row_number = counts_rows and (steps == 1).all() and rows >= (8 if is_first else 20)
    are_years = 1500 < low < high <= 2100
    if _QUANTITY.search(words) or (are_years and words in _BARE):
        return "counts the rows" if is_row_number and rows >= 30 and _TICK.search(words) else None
    if is_row_number:
        return "counts the rows"
    if _PERHAPS.fullmatch(words) and unique and rows >= 5:
        is_bare = words in _BARE or _WORD_IN_ID.fullmatch(words)
        if density > 0.5 and (rows >= 20 or not is_bare):
            return "named like an id, with nearly every number in its range once"
        if not is_bare and (rises or long_digits) and rows >= 20:
            return "named like an id, and nearly all different"
        if is_first and np.median(values) >= 1e5 and rows >= 50 and words not in ("x", "n"):
            return "comes first, with long numbers that are nearly all different"
    if is_first and words == "1" and distinct > 12:  # The table has no header.
        # Amounts repeat because they are rounded; other long numbers hardly do by chance.
        if np.median(values) >= 1e5 and rows >= 50 and (values % 10 == 0).mean() < 0.3:
            return "comes first, with long numbers that repeat though they are not round"
        # A sorted measure thins out at its ends.
        copies = np.unique(values, return_counts=True)[1]
        alike = max(2, copies.max() / 3) <= np.quantile(copies, 0.1)
        if low == 1 and density > 0.9 and steps.min() >= 0 and alike:
            return "comes first, and numbers blocks of rows from 1"
    # Measured at random, so many whole numbers from this range would have had dozens of ties.
    untied = distinct == rows and rows * density / 2 > 20 and not are_years
    # Ranks have no ties either, but long tables are seldom ranked.
    if untied and (low < high / 100 or density > 0.9 if is_first else counts_rows and rows >= 500):
        return None if "rank" in words else "whole numbers that fill their range and never repeat"
    if (
        is_first
        and low <= 1
        and distinct >= 20
        and (steps == 1).mean() > 0.95
        and rows < 3 * distinct
    ):
        return "counts the rows, starting again on the way"
    return None
