"""What a column's name says of its relation to the target."""

import re
from collections.abc import Collection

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
    r"((fu|follow ?up|surv\w*|obs|event|death|d|r|os|dfs|pfs|rfs|n) ?)?(time|days)( to .*)?"
    r"|(fu|follow ?up|surv\w*|os|dfs|pfs|rfs) ?(weeks|months|years|yrs)|follow ?up|lenfol|stop|week"
    r"|(tiempo|temps)( de)?( seguim\w+| superviv\w+)?|(生存|随访)时间"
)


def is_earlier(name: str, target: str, names: Collection[str]) -> bool:
    """A value from before the target's: `previous_price`, `price_1`, or `wt71` beside `wt82`."""
    if Name(name).matches(_EARLIER) or re.sub(r"_\d+$", "", name) in {*names, target} - {name}:
        return True
    ours, theirs = (re.match(r"(\D{2,})((?:19|20)?\d\d)(?!\d)", one) for one in (name, target))
    return bool(ours and theirs and ours[1] == theirs[1] and ours[2] < theirs[2])


def is_named_after(name: str, other: str) -> bool:
    """As `adj_close` is after `close`, but not `band10` after `band1`."""
    ours, theirs = ("".join(words_of(one)) for one in (name, other))
    rest = ours.replace(theirs, "", 1)
    is_named = len(theirs) > 2 and rest != ours and not rest.isdigit() and rest != "non"
    return is_named and not Name(rest).matches(_EARLIER) and not is_earlier(name, other, ())


def is_follow_up(name: str, target: str) -> bool:
    return Name(target).matches(_EVENT) and Name(name).matches(_FOLLOW_UP)
