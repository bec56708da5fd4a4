"""What a column is about, by its name, so that an axis of such columns can be put in a word."""

from functools import lru_cache

from kddreport.tables.vocabulary import Name

# The first that fits decides. Each theme's wording must stay true of whatever its words may mean.
THEMES = {
    "blood-pressure": r"(sys|dia|resting|rest)? ?bp|[sd]bp|blood ?pressure|systolic|diastolic"
    r"|ap (hi|lo)|hypertensi\w+|prevalent hyp|trestbps|[sd]\w+stolica|血压|收缩压|舒张压",
    "blood-sugar": r"glucos[ae]|gluc|insulina?|hb ?a 1 c|blood ?sugar|glyhb|血糖|胰岛素",
    "blood-fats": r"(tot)?chol|cholesterol|colesterol|[lh]dl|trigly\w+|胆固醇|甘油三酯",
    "liver": r"bilirubin\w*|\w*transferase|sg[po]t|ast|alt|ggt|gammagt|alkphos|胆红素|转氨酶",
    "build": r"bmi|imc|waist\w*|hips?|body ?fat|skin ?(thickness|fold)|abdomen|thigh|biceps"
    r"|obesity|adiposity|overweight|cintura|腰围|体脂",
    "sleep": r"sleep\w*|sueno|睡眠",
    "distress": r"^stress$|stress (level|score)|(work|financial|perceived) stress"
    r"|anxiety|anxious|depressed|ansiedad|ansietat|焦虑|抑郁",
    "smoking": r"smok(er|es|ing)|cigs|cigarettes?|tobacco|fumador|tabaco?|吸烟",
    "drinking": r"[dw]alc|drinks|drinking|alcohol (use|consumption|intake)|饮酒",
    "activity": r"steps|active (minutes|distance)|exercise|physical activity|运动",
    "mortality": r"mortalit\w+|mortalidad|deaths?|muertes|死亡",
    "engine": r"horse ?power|b?hp|displacement|disp|cylinders?|cyl|engine|max power|cilindrada"
    r"|马力|排量",
    "fuel": r"\w*mpg|fuel (consumption|economy)|kmpl|油耗",
    "emissions": r"co 2|emissions?|ghg|emisiones|排放",
    "pollution": r"pm (2|25|10)|[ns]o 2|nox|o 3|aqi|ozone|benzene|toluene|污染",
    "temperature": r"a?temp|temperatur[ae]s?|dew ?point|t ?(max|min|avg|mean)|温度|气温",
    "moisture": r"humidity|hum|humedad|humitat|rain\w*|precip\w*|moisture|lluvia|pluja|湿度|降水",
    "wind": r"wind(?! dir)|wind ?speed|gust|viento|风速",
    "acidity": r"acidity|(citric|malic) acid|acidez|acidesa|酸度",
    "sulphur": r"sul(f|ph)ur|硫",
    "crime": r"crimes?|murders?|assaults?|rapes?|robber(y|ies)|burglar(y|ies)|larceny|thefts?"
    r"|homicides?|delitos|犯罪",
    "delays": r"delays?|retrasos?|retards?|延误",
    "satisfaction": r"satisf\w+|满意",
    "ratings": r"ratings?|review scores?|valoracion?|评分",
    "popularity": r"likes|views|followers|comments|retweets|subscribers|streams|playlists|reviews"
    r"|popularity|seguidores|点赞|播放量|粉丝",
    "time": r"(time|hours|minutes|days) spent",
    "spending": r"spen[dt]\w*(?! (time|alone))|expend\w*|mnt"
    r"|expenses?|purchases?|gastos?|despes(a|es)|支出|消费",
    "borrowing": r"loan (amount|amnt|amt)|debt|instal+ment|credit amount|bill amt|funded amnt"
    r"|deuda|deute|负债|贷款",
    "income": r"\w*income|salary|wages?|earnings|gdp|gni|ingresos|ingressos|salario?|pib|收入|工资",
    "sales": r"sales|revenues?|ventas|vendes|销售|销量",
    "prices": r"\w*prices?|^(adj )?(open|high|low|close)$|costs?|fares?|charges?|fees?|tuition"
    r"|precio|preu|价",
    "seniority": r"years (at|in|with|since)|working years|experience|exper|tenure|seniority"
    r"|antiguedad|antiguitat|工龄",
    "age": r"age(?! \d)|edad|edat|年龄",
    "grades": r"grades?|c?gpa|marks|exams?|(maths?|reading|writing|gre|toefl|test) scores?"
    r"|notas?|成绩",
    "education": r"educ\w*|[mf]edu|schooling|literacy|estudios|教育|学历",
    "family": r"children|kids|kidhome|sib ?sp|parch|dependents|fam(ily)? (size|members)|hijos|fills"
    r"|子女",
    "population": r"population|pop|households|inhabitants|poblacion?|habitant(e?s)|人口",
    "location": r"lat|latitude?|longitude|lon|lng|[经纬]度",
    "duration": r"duration|minutes|mins|length of stay|duracion?|时长",
    "size": r"(?<!history )(?<!emp )(?<!account )length|[a-z]*(ln|l)gth|width|height|weight|mass"
    r"|area|diameter|perimeter|radius|size|sq ?ft|sf|(bed|bath)?rooms|carat|girth|wheel ?base"
    r"|(car|curb)(length|width|weight)|altura|alcada|peso?|ancho|amplada|largo|superficie|面积"
    r"|[长宽高]度|重量|体重|身高",
}


@lru_cache(maxsize=1024)
def theme_of(column: str) -> str | None:
    name = Name(column)
    # Chinese has no spaces, so its words may lie anywhere.
    found = (key for key, words in THEMES.items() if name.has(rf"(?<![a-z])({words})(?![a-z])"))
    return next(found, None)
