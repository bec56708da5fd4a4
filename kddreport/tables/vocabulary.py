"""What a column's name says that it holds, in English, Spanish, Catalan and Chinese."""

import re
from functools import cache, cached_property
from typing import Literal

from kddreport.tables.names import is_unnamed, words_of

CalendarPart = Literal["date", "year", "quarter", "month", "week", "day", "weekday", "hour"]

_PEOPLE = (
    "subject|subj|patient|participant|respondent|person|individual|indiv|student|pupil|customer"
    "|cust|client|user|employee|emp|worker|member|passenger|player|athlete|speaker|rater|volunteer"
    "|professor|instructor|contestant|candidate|listener|voter|driver|infant|surgeon|physician"
    "|therapist|sujeto|paciente|participante|alumno|estudiante|cliente|usuario|empleado|individuo"
    "|socio|subjecte|pacient|alumne|estudiant|usuari|empleat|患者|病人|受试者|被试|学生|客户|用户"
    "|员工"
)
_UNITS = (
    "household|hh|family|fam|couple|pair|mother|mom|child|woman|teacher|prof|doctor|judge|school"
    "|sch|classroom|business|restaurant|firm|company|bank|store|shop|farm|plant|tree|plot|animal"
    "|rat|mouse|pig|cow|dog|chick|bird|litter|brood|nest|herd|batch|lot|unit|machine|engine|device"
    "|sensor|vehicle|team|airline|hospital|hosp|clinic|stratum|cluster|strata|psu|sire|dam|clone"
    "|cage|tank|plate|transect|quadrat|twin|case|sample|specimen|account|policy|loan|product|item"
    "|listing|host|movie|flight|order|invoice|ticket|ticker|symbol|hogar|familia|empresa|tienda"
    "|escuela|caso|muestra|pedido|factura|cuenta|expediente|llar|botiga|escola|cas|mostra|comanda"
    "|expedient|公司|企业|门店|学校|家庭"
)
_ANIMALS = "rabbit|monkey|horse|sheep|lamb|calf|kid|raton|rata"
_ROWS = (
    "record|row|obs|observation|transaction|serial|sl|sr|s|roll|seq|sequence|instant|entry"
    "|registro|fila|orden|encuesta|cuestionario|serie|registre|ordre"
)
_PLACES = (
    "country|nation|state|province|region|county|district|city|town|municipality|village|vill"
    "|commune|community|neighbou?rhood|borough|tract|puma|msa|zone|site|location|station"
    "|cent(er|re)|chamber|ward|lab|laboratory|geo|fip|statefips?|stfips|inst|institution"
    "|department|dept|branch|block|division|parish|precinct|constituency|canton|prefecture|island"
    "|birthplace|residence|nbh|pais|provincia|municipio|municipi|comarca|ciudad|ciutat|distrito"
    "|districte|barrio|barri|comunidad|ccaa|zona|centro|departamento|国家|省份?|城市|地区|区域"
)
_THINGS = f"{_PEOPLE}|{_UNITS}|{_ANIMALS}|{_ROWS}"
# These mean a kind wherever they stand in a name; the others only as its head.
_SURE_KINDS = (
    "type|category|race|ethnicity|ethnic|region|marital|occupation|occup|nationality|origin|tipo"
    "|tipus|categoria|raza|etnia|nacionalidad|nacionalitat|ocupacion|ocupacio"
    "|nacionality|qualification|(estado|estat) civil"
)
_KINDS = (
    f"{_SURE_KINDS}|subclass|status|eth|ethn|colou?r|occ|job|profession|industry|indust"
    "|sector|marriage|married|religion|denomination|brand|make|manufacturer|model|species|breed"
    "|variety|strain|genotype|treatment|treat|trt|arm|position|role|replicate|observer|operator"
    "|interviewer|diet|diagnosis|cause|reason|purpose|method|mode|channel|browser|language|major"
    "|course|program(me)?|genre|party|season|weather(sit)?|gender|cell|histology|soil"
    "|operating systems?|chest pain|cp|thal|rest ?ecg|embarked|store|shop|firm|company|team"
    "|machine|computer|device|batch|hospital|clinic|study|league|conference|carrier|supplier"
    "|vendor|payment|insurance|employment|ind|sic|naics|dx|rx|drug|disease|histol|caste|tribe|fuel"
    r"|transmission|material|shape|rep|repl|replication|(\w{3})?col|column|denomina\w*|relig|mstat"
    "|marst|geno?|cultivar|crop|habitat|substrate|genus|taxon|spp|continent|procedure|therapy"
    "|regimen|protocol|assay|experiment|expt|stimulus|task|form|version|style|platform|provider"
    "|contract|segment|scenario|route|sport|discipline|faculty|topic|coder|reader|examiner"
    "|instr|instructor|promotion|orientation|hukou|political|ownership|game"
    "|estado|estat|marca|especie|tratamiento|tractament|motivo|motiu|idioma|origen"
    "|estacion|estacio|profesion|trabajo|empleo|treball|feina"
)
_GLUED_KINDS = (
    r"eth ?race.*|land ?(cover|use)|"
    r"\w+(type|region|race|status|occ)|(wo?rk|mar|emp)stat|.*(类型|类别|种类|状态|职业|民族|行业)"
)
# After another word these are its bands or a rating, as in `age group` and `roof condition`.
_GROUPS = "group|grp|gp|cat|class|cond|grupo|grup|clase|classe"
_NUMBER = "no|nr|num|number|nbr|numero|nro|n|#|key|clave|clau|ref"

# Each pattern sees a name as lower-case words with single spaces.
_POSTAL = (
    r"(.* )?(zip|zip ?code|post ?code|postal ?code|pin ?code|codi(go)? postal|cod postal"
    r"|\w*fips( code)?)( \d+)?|geoid|.*邮编"
)
_ROW_NUMBER = rf"row ?(names?|labels?)|index level \d+|objectid|.*序号|({_ROWS}) ?(id|{_NUMBER})?"
_ID = (
    r"(.* )?(id|uuid|guid|identifier|identificador|identificacion|identificacio)( (\d+|no|num\w*))?"
    r"|(id|identificador) .*|id(num|no|code|nr|number)|row ?(names?|labels?)|index level \d+"
    rf"|({_THINGS}|{_PLACES}) ?id(\w| \d+)?|id({_THINGS}|{_PLACES})|{_POSTAL}|objectid"
    r"|(.* )?(dni|nif|nie|ssn|isbn|ean|seqn|udi|uid|imei)( \d+)?|(.* )?(tele)?phone (number|no)"
    r"|.*(序号|编号|学号|工号|账号|卡号|单号|证号|编码|代码|手机号|考号)"
)
_WORD_IN_ID = (
    r"\w*(aid|[aci]cid|oid|lipid|fluid|humid|valid|rapid|solid|quid|grid|brid|rbid|ovid|avid|esid"
    r"|bsid|amid|aphid|ivid|nfid)|(n|num|no|max|min)?(bid|kid|mid|wid|lid)"
)
_QUANTITY = (
    r"\b(years?|yrs?|age|time|days?|weeks?|months?|hours?|minutes?|temp\w*|dose|height|weight|length"
    r"|start|stop|depth|size|price|income|salary|wages?|score|count|total|amount|distance|speed|rate|population|pop"
    r"|level|rating|rank|per|pct|percent|share|ratio|mean|avg|sum|max|min|mpg|cost|tax|overall"
    r"|\w*(cile|ntile|rtile)|educ\w*|exper|experience\w*|schooling|tenure|exposure|\w*hrs"
    r"|ano|any|edad|edat|dias?|peso|pes|precio|preu|altura|nivel|nivell)\b|年|价|量|率|度|数"
)
_HOW_MANY = r"(n|no|nr|nb|num|number|numero|nombre|#) \D.*"
_CALENDAR: dict[CalendarPart, str] = {
    "weekday": r"week ?day|day ?of ?(the )?week|[dw]ow|wday|dia (de la )?se(t?)mana|星期几?",
    "day": r"day|day ?of ?(the )?(month|year)|[ym]day|doy|dia|日",
    "week": r"week|wk|week ?(of ?year|number|no|num)|set?mana|周",
    "hour": r"hour|hr|hour ?of ?(the )?day|hora|小时|时",
    "month": r"month|mnth|mon?|mth|month ?(of ?year|number|no|num)|mes|月份?",
    "quarter": r"quarter|qtr|trimestre|季度",
    "year": r"year|yr|yyyy|ano|anio|any|年[份度]?",
    "date": r"date|datetime|timestamp|fecha|dt|dob|mjd|.*(日期|时间)",
}
_OCCASION = (
    r"t|trend|(.* )?(time|times|period|wave|visit|occasion|session|trial|round|episode|decade"
    r"|term|semester|cycle|season|days|weeks|months|years|hours|minutes?|tiempo|temps|periodo"
    r"|periode|ola|visita|sesion|sessio|curso|curs)( (\d+|no|num|number|id|index|point))?"
    r"|time\w+|.*(期|时间)"
)
_LIFE_EVENT = (
    r"birth|born|\bdob|sign ?up|join|hire|regist|enrol|member|subscri|creat|releas|buil[td]|found"
    r"|model|nacimiento|naixement|\balta\b|ingreso|出生|注册|入职"
)


class Name:
    """Each property is one thing that the name may say."""

    def __init__(self, name: str) -> None:
        self.text = name
        self.words = " ".join(words_of(name.replace("º", "o").replace("°", "o")))

    def matches(self, pattern: str) -> bool:
        return _compiled(pattern).fullmatch(self.words) is not None

    def has(self, pattern: str) -> bool:
        return _compiled(pattern).search(self.words) is not None

    def _is_headed_by(self, nouns: str) -> bool:
        """As in `home region`, `region 2` and `region of birth`, but not `region size`."""
        return self.matches(rf"(.* )?({nouns})( \d+)?|({nouns}) (of|for|de|del|d) .*")

    @property
    def is_blank(self) -> bool:
        return is_unnamed(self.text)

    @cached_property
    def is_id(self) -> bool:
        return self.matches(_ID)

    @cached_property
    def ends_in_id(self) -> bool:
        """A word of it does, as `Truckid` but not `unpaid`."""
        words = (word for word in self.words.split() if len(word) > 2 and word.endswith("id"))
        return not self.is_quantity and any(not Name(word).matches(_WORD_IN_ID) for word in words)

    @cached_property
    def is_serial(self) -> bool:
        things = f"{_THINGS}|{_PLACES}|{_GROUPS}|bib|cc|card|jersey"
        return self.matches(
            rf"(.* )?({things}) ?({_NUMBER})|({_NUMBER})( de| d)? ({_THINGS})(?<!\bs)"
        )

    @property
    def ends_in_number(self) -> bool:
        """As `provnum` and `patnr` do."""
        return self.matches(r"\w{2,} ?(num|nr|nbr|number|no)") and not self.is_quantity

    @property
    def may_be_id(self) -> bool:
        return self.matches(
            rf"(.* )?({_NUMBER}|idx)|index|indice|level 0|x|(x |v |var )?1|\w*id|id\w*"
            r"|.*号|.*phone|telefono?"
        )

    @property
    def is_bare(self) -> bool:
        """It says nothing, or ends in `id` by accident."""
        return self.matches(rf"x|n|(x |v |var )?1|{_WORD_IN_ID}")

    @property
    def is_saved_index(self) -> bool:
        return self.is_blank or self.matches(r"row ?(names?|labels?)")

    @property
    def is_row_number(self) -> bool:
        return self.is_blank or self.matches(rf"{_ROW_NUMBER}|index|idx|indice|no|x")

    @property
    def is_postal(self) -> bool:
        return self.matches(_POSTAL)

    @property
    def is_survey_weight(self) -> bool:
        return self.matches(
            r"(sampl\w*|survey|design|final|fnl|psp|per|hh|house) ?(weights?|wght|wgt|wt)"
            r"(?<!\bfinal weight)(?<!\bsample weight)|(an|d|p)weight|wt(mec|int) 2 yr"
            r"|factor (de )?expansion"
        )

    @property
    def is_trait(self) -> bool:
        """It does not change in the course of a study."""
        return self.matches("sex|gender|female|male|sexo|sexe|性别")

    @property
    def is_rank(self) -> bool:
        return self.matches(r"(\w+ )?(rank|ranking|rk|ranquing)|排名|名次")

    @cached_property
    def is_code(self) -> bool:
        """A classification may follow in brackets, as in `Area Code (M49)`."""
        bare = Name(self.text.partition(" (")[0]) if " (" in self.text else self
        return bare.matches(
            r"(?!.*\bof\b)((.* )?(\w*code?|codigo|codi)|.* cd)|census|occ(up)? \d+|isco|naics|cusip"
            rf"|(code|cod|codigo|codi) .*|(course|catalog(ue)?|model|part) ?({_NUMBER}|numeric)"
            r"|.* type (index|idx)"
        )

    @cached_property
    def is_person(self) -> bool:
        return self.matches(rf"(id ?)?({_PEOPLE}) ?(id|name|code|编号|{_NUMBER})?")

    @property
    def is_personal_name(self) -> bool:
        return self.matches(r"(first|last|middle|given|sur) ?name|apellidos?|cognoms?|姓名")

    @cached_property
    def is_thing(self) -> bool:
        return len(self.words) > 1 and self.matches(rf"({_THINGS})( name)?|\w+ stratum")

    @cached_property
    def is_place(self) -> bool:
        return self._is_headed_by(_PLACES) and not self.is_quantity

    @property
    def is_only_a_label(self) -> bool:
        """No quantity goes by this name, whatever its numbers look like."""
        return self.matches(
            "puma|msa|tract|cent(er|re)|site|station|district|industry|institution|plate|run|field"
            "|batch|page|stratum|strata|psu|cluster"
        )

    @property
    def is_surely_kind(self) -> bool:
        is_count = self.is_plural and self.words.count(" ") > 1  # As `category two defects` is.
        return self.has(rf"\b({_SURE_KINDS})\b") and not (self.is_quantity or is_count)

    @cached_property
    def is_kind(self) -> bool:
        is_group = self.matches(rf"(({_KINDS}|blood) ?)?({_GROUPS})")
        says_so = is_group or self._is_headed_by(f"{_KINDS}|{_GLUED_KINDS}")
        is_musical = self.words in ("key", "time signature")
        return self.is_surely_kind or is_musical or (says_so and not self.is_quantity)

    @property
    def is_id_of_kind(self) -> bool:
        """As in `admission_type_id`."""
        of = Name(self.words.removesuffix("id").removeprefix("id"))
        return self.is_id and of.is_kind and not of.is_thing

    @cached_property
    def is_quantity(self) -> bool:
        return "%" in self.text or self.has(_QUANTITY) or self.matches(_HOW_MANY)

    @property
    def is_rating(self) -> bool:
        return self.has(r"satisf|agree|involv|quality|calidad|qualitat|\b(item|[qp]) \d|满意")

    @property
    def is_ordered(self) -> bool:
        """Its numbers are amounts, ratings or times, in which order matters."""
        return self.is_quantity or self.is_rating or self.is_occasion

    @property
    def may_be_zero(self) -> bool:
        """As a share or an area may, but not a heart rate."""
        return "%" in self.text or self.matches(
            r"(?!.*(heart|pulse|resp))(.* )?"
            r"(rate|share|prop\w*|pct|percent\w*|count|area|sf|sqft|balance|var|std|sd)( .*)?"
        )

    @property
    def is_plural(self) -> bool:
        """As a count is named, such as `stories`."""
        return self.matches(r".*[^aiosu]s")

    @cached_property
    def calendar_part(self) -> CalendarPart | None:
        """The part that the name is or has, as `arrival month` does and `calls per month` not."""
        if self.has(r"\b(per|a|last|past|this|each|every|por|al)\b") or self.matches(_HOW_MANY):
            return None
        parts = _CALENDAR.items()
        return next((part for part, words in parts if self.has(rf"\b({words})\b")), None)

    @property
    def event(self) -> str:
        """What is left of the name without its part of the calendar."""
        part = _CALENDAR[self.calendar_part] if self.calendar_part else ""
        return _compiled(rf"\b({part})\b").sub("", self.words).strip()

    @property
    def is_calendar_part_alone(self) -> bool:
        return self.calendar_part is not None and self.matches(_CALENDAR[self.calendar_part])

    @cached_property
    def is_occasion(self) -> bool:
        """When a row was observed, be it a date or the number of a visit."""
        return (bool(self.calendar_part) or self.matches(_OCCASION)) and not self.is_life_event

    @property
    def is_life_event(self) -> bool:
        """A date that describes a row's subject, such as a sign-up."""
        return self.has(_LIFE_EVENT)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def is_named_as_id(name: str) -> bool:
    said = Name(name)
    return said.is_id or said.is_serial


def is_postcode(name: str) -> bool:
    return Name(name).is_postal and not re.search("fips|geoid", name.lower())


def is_named_as_code(name: str) -> bool:
    return Name(name).is_code
