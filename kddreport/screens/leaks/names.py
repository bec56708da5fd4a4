"""What a column's name says of its relation to the target."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from kddreport.tables.names import words_of
from kddreport.tables.vocabulary import Name

_EARLIER = (
    r"(.* )?(lag\w*|pre(v\w*|test)?|prior|last|past|before|base(line)?|init\w*|start\w*|begin\w*"
    r"|orig\w*|yesterday|anterior|previo|inicial)( .*)?|\w+lag( \d+)?"
)
_EVENT = (
    r"(.* )?(status|event|death|dead|died|deceased|alive|cens(or\w*)?|fustat|delta|surviv\w*"
    r"|relapse|recur\w*|arrest|exitus|fallecido|muerte|defuncio)( .*)?|.*(死亡|生存状态)"
)
_FOLLOW_UP = (
    r"((fu|follow ?up|surv\w*|obs|event|death|[dnprs]|os|dfs|pfs|rfs) ?)?(time|days)( to .*)?"
    r"|os|dfs|pfs|rfs|durat|t?stop|week"
    r"|(fu|follow ?up|surv\w*|os|dfs|pfs|rfs) ?(weeks|months|years|yrs)|follow ?up|lenfol"
    r"|(tiempo|temps)( de)?( seguim\w+| superviv\w+)?|(生存|随访)时间"
)
_ENDING = r"status|event|death|dead|died|cens(or(ed)?)?|\w{1,2}stat|delta"
_ENDS = ("s", "stat", "status")
_LATER_EVENT = r"relapsed?|recur(red|rence)?|reject(ed|ion)?|progress(ed|ion)"
_MARGIN = r"se|sem|std?err(or)?|standarderror|moe|marginoferror|(low|upp|high)(er)?(ci|bound)"
_TIME_WORDS = re.compile(r"time|days|weeks|months|until|\bto\b|stat(us)?|event|\bs$| ")
_ESTIMATE = r"est(im\w*)?|pred(ict\w*)?|fit(ted)?|hat|score|prob(a|ability)?|propensity"
_TOTAL = re.compile(r"^(total|tot|overall|sum(?!m))|(total|tot)$")
_UNITS = re.compile(r"percent(age)?|perc|pct|prop(ortion)?|share|rat(e|io)|total|number|mean|avg")
_VARIANT = re.compile(
    r"\b(avg|average|mean|med|median|adjusted|real|nominal|p [127]5|q [13])\b|\b(adj|raw)"
)
_SUBGROUP = re.compile(
    r"child(ren)?|adults?|elderly|youth|(fe)?males?|women|girls|boys|urban|rural|under\d+|over\d+"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_IN_UNITS = re.compile(r"(in)?(kg|lbs?|[ck]m|inches|miles|usd|eur|gbp|celsius|fahrenheit)$")
_PRICE = "price|rent|precio|preu"
_AREAS = r"sq\w*( \w+)?|m 2|metr[oe]\w*( \w+)?"
_DERIVED = (
    r"(.* )?(per|rate|ratio|pct|perc\w*|prc\w*|share|\w*density|discount|diff\w*|change|growth"
    r"|profit\w*|roi|deficit|surplus|\w*marg(in)?|avg|average|mean|unit price)( .*)?"
    r"|\w+(rate|rte|pday|pc)|(perc|pct|prc|avg)\w+|.*(单价|均价|率)"
)


def is_earlier(name: str, target: str, names: Collection[str]) -> bool:
    """A value from before the target's: `previous_price`, `price_1`, or `wt71` beside `wt82`."""
    if Name(name).matches(_EARLIER) or re.sub(r"_\d+$", "", name) in {*names, target} - {name}:
        return True
    if _YEAR.sub("", name) == _YEAR.sub("", target):
        return _YEAR.findall(name) < _YEAR.findall(target)
    ours, theirs = (re.match(r"(\D{2,})((?:19|20)?\d\d)(?!\d)", one) for one in (name, target))
    return bool(ours and theirs and ours[1] == theirs[1] and ours[2] < theirs[2])


def is_named_after(name: str, other: str) -> bool:
    """As `adj_close` is after `close`, but not `band10` after `band1`."""
    ours, theirs = _glued(name), _glued(other)
    rest = ours.replace(theirs, "", 1)
    is_named = len(theirs) > 2 and rest != ours and not rest.isdigit() and rest != "non"
    return is_named and not Name(rest).matches(_EARLIER) and not is_earlier(name, other, ())


def is_variant(name: str, target: str) -> bool:
    """The same figure, adjusted or averaged otherwise, as `median_value` is beside `mean_value`."""
    ours, theirs = (_VARIANT.sub("", " ".join(words_of(one))).split() for one in (name, target))
    return len("".join(ours)) > 3 and "".join(ours) == "".join(theirs)


def is_in_other_units(name: str, target: str) -> bool:
    (ours, our_unit), (theirs, their_unit) = (
        _IN_UNITS.subn("", _glued(one)) for one in (name, target)
    )
    return bool(our_unit and their_unit) and len(ours) > 3 and ours == theirs


def is_part(name: str, target: str) -> bool:
    """As `night_fatal` and `fatal1517` are of `fatal`, and `gas_bill` of `total_bill`."""
    whole = _TOTAL.sub("", _glued(target))
    is_age_band = re.fullmatch(rf"{re.escape(whole)}(?!(19|20)\d\d)\d{{4}}", _glued(name))
    is_rate = is_derived(name) or re.search("(month|dai|week|hour|year)ly|unit", _glued(name))
    is_other_unit = is_rate and not is_derived(target)
    return bool(is_age_band) or (is_named_after(name, whole) and not is_other_unit)


def is_item(name: str, total: str) -> bool:
    """As `gas_bill` is of `total_bill`, and `billing_days` is not."""
    return _glued(name).endswith(_TOTAL.sub("", _glued(total)))


def is_total(name: str) -> bool:
    """A tail is part of the total length, yet it is measured apart, and may fairly predict it."""
    return bool(_TOTAL.search(_glued(name))) and not re.search("le?ngth", _glued(name))


def is_estimate(name: str, target: str) -> bool:
    rest = _glued(name).replace(_glued(target), "", 1)
    return rest != _glued(name) and Name(rest).matches(_ESTIMATE)


def is_for_subgroup(name: str, target: str) -> bool:
    if not _SUBGROUP.search(_glued(name)) or _SUBGROUP.search(_glued(target)):
        return False
    ours, theirs = (_UNITS.sub("", _SUBGROUP.sub("", _glued(one))) for one in (name, target))
    shared = SequenceMatcher(None, ours, theirs).find_longest_match().size
    return shared >= max(len(theirs) / 2, 0.9 * len(ours), 3)


def is_numerator(name: str, target: str) -> bool:
    """As `deaths_per_year` is of `death_rate`."""
    *_, event, unit = "", "", *words_of(target)
    is_named = unit == "rate" and f"{event}s" in words_of(name)
    return is_named and not Name(name).matches(_EARLIER)


def is_price_per_area(name: str, target: str) -> bool:
    price = None if is_derived(target) else re.search(_PRICE, Name(target).words)
    return bool(price and Name(name).matches(rf"({price[0]} )?(per|por) ({_AREAS})"))


def is_derived(name: str) -> bool:
    """It is named as a rate, share or difference."""
    return "%" in name or " / " in name or Name(name).matches(_DERIVED)


def is_follow_up(name: str, status: str) -> bool:
    """By the usual names, or as `time_to_relapse` is of `relapse`, and `pgtime` of `pgstat`."""
    ours, theirs = (_TIME_WORDS.sub("", Name(one).words) for one in (name, status))
    is_timed = bool(re.search("time|days|weeks|months", Name(name).words))
    is_pair = bool(ours) and ours == theirs and (is_timed or _glued(name) == ours)
    return is_pair or (Name(status).matches(_EVENT) and Name(name).matches(_FOLLOW_UP))


def is_ending(name: str, time: str) -> bool:
    """A plain status, another event of the follow-up, or `rel.s` beside `rel`."""
    if Name(name).matches(_LATER_EVENT):
        return Name(time).matches(_FOLLOW_UP)
    is_status = Name(name).matches(_ENDING) or _glued(name) in (_glued(time) + end for end in _ENDS)
    return is_status and is_follow_up(time, name)


def is_margin(name: str, target: str, is_beside: bool) -> bool:
    """A bare `SE` belongs to the column next to it."""
    rest = _glued(name).replace(_glued(target), "", 1)
    is_its = (is_beside and name != "Se") or rest != _glued(name)  # That is selenium.
    return is_its and bool(re.fullmatch(rf"({_MARGIN})(of)?", rest))


def is_length_of_call(name: str, others: Collection[str]) -> bool:
    """A film has a `duration` too, but no column on contacts."""
    of_calls = (re.search("contact|call|campaign", one.lower()) for one in others)
    return name.lower() == "duration" and any(of_calls)


def _glued(name: str) -> str:
    return "".join(words_of(name))
