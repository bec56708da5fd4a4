"""Each sign of a leak, and the honest columns that look like one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import IRIS, PENGUINS

from kddreport.core.dtypes import TEXT
from kddreport.screens.leaks import Context, find_leaks

ROWS = 400


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def score(rng):
    return rng.normal(60, 12, ROWS).round(1)


def judged(y, is_series=False, subjects=None, target="y", **columns):
    """The decisions on these columns and on two honest ones. Text and booleans are labels."""
    rng = np.random.default_rng(1)
    honest = {"a": rng.normal(size=len(y)), "b": rng.integers(1, 6, len(y))}
    table = pd.DataFrame({target: y, **columns, **honest})
    for name in table.select_dtypes(exclude="float"):
        column = table[name]
        is_number = column.dtype.kind == "i"
        table[name] = column.astype(float) if is_number else column.map(str, "ignore").astype(TEXT)
    names = tuple(table.columns.drop(target))
    neighbours = (table[target].shift().to_numpy(),) * (table[target].dtype == float)
    return find_leaks(table, names, target, Context(subjects or len(y), is_series, neighbours))


def leaks(y, **columns):
    return {name: one.sign for one in judged(y, **columns) if one.taken for name in one.columns}


def only_where(values, mask):
    return pd.Series(values).where(mask)


def test_a_copy_with_gaps(rng, score):
    reported = rng.random(ROWS) < 0.3
    assert leaks(score, reported=only_where(score, reported)) == {"reported": "copy"}
    labels = rng.choice(["lost", "won", "open"], ROWS)
    assert leaks(labels, reported=only_where(labels, reported)) == {"reported": "copy"}


@pytest.mark.parametrize(
    "scale",
    [np.log, lambda y: (y * 0.92).round(2), lambda y: -(y**3), lambda y: pd.Series(y).rank()],
)
def test_the_target_on_another_scale(score, scale):
    assert leaks(score, other=scale(score)) == {"other": "transform"}


def test_series_that_trend_together_stay_but_a_logarithm_of_one_does_not(rng):
    cases, deaths, doses = rng.gamma(2, 40, (3, ROWS)).round().cumsum(axis=1) + 1
    found = judged(cases, deaths=deaths, doses=doses**2, logged=np.log1p(cases))
    assert {one.columns: one.taken for one in found} == {
        ("logged",): True,
        ("deaths",): False,
        ("doses",): False,
    }


def test_a_days_prices_are_no_formula_for_its_close(rng):
    close = (100 * np.exp(rng.normal(0.01, 0.01, ROWS).cumsum())).round(2)
    opening = np.append(close[0], close[:-1])
    high = (np.maximum(close, opening) * (1 + rng.exponential(0.003, ROWS))).round(2)
    low = (np.minimum(close, opening) * (1 - rng.exponential(0.003, ROWS))).round(2)
    assert not leaks(close, is_series=True, opening=opening, high=high, low=low)


@pytest.mark.parametrize("edges", [[60], [40], [50, 60, 70, 80]])
def test_classes_cut_from_a_score(score, edges):
    grade = np.array(list("FDCBA"))[np.searchsorted(edges, score)]
    assert leaks(grade, score=score) == {"score": "cut"}


def test_the_terms_of_a_score_that_the_classes_are_cut_from(rng):
    maths, reading = rng.normal(65, 15, (2, ROWS)).round()
    mean = (maths + reading) / 2
    found = leaks(mean >= 60, maths=maths, reading=reading, mean=mean)
    assert found == {"mean": "cut", "maths": "formula", "reading": "formula"}


def test_bands_of_the_target(score):
    found = leaks(score, low=score < 45, band=pd.cut(score, 4, labels=list("wxyz")))
    assert found == {"low": "banded", "band": "banded"}


def test_a_flag_for_the_few_days_without_sales_stays(rng, score):
    is_open = rng.random(ROWS) > 0.05
    assert not leaks(score * is_open, is_open=is_open)


def test_the_classes_recoded_finely_or_coarsely(rng):
    area = rng.integers(9, size=ROWS)
    region = np.array(["north", "south", "isles"])[area % 3]
    found = leaks(region, area=area, town=[f"t{one}" for one in area], isle=region == "isles")
    assert found == {"area": "recoded", "town": "recoded", "isle": "merged"}


def test_the_codes_of_a_leak_go_with_it_despite_dirty_rows(rng):
    code = rng.integers(4, size=ROWS)
    status, left = np.array(["active", "quit", "away", "fired"])[code], code % 2 == 1
    code[:6] = 3 - code[:6]
    assert leaks(left, status=status, code=code) == {"status": "recoded", "code": "twin"}
    assert not leaks(left, code=code)


def test_levels_that_name_subjects_give_any_target_and_stay(rng):
    subject = np.repeat(np.arange(20), 20)
    sick, ward = rng.random(20)[subject] < 0.5, [f"w{one}" for one in subject]
    assert not leaks(sick, subjects=20, ward=ward)


def test_gaps_and_zeros_that_mark_the_class(rng, score):
    left = rng.random(ROWS) < 0.3
    reason = only_where(rng.choice(["price", "moved"], ROWS), left)
    refund = np.where(left & (rng.random(ROWS) < 0.95), score, 0)
    found = leaks(left, reason=reason, tenure=only_where(score, ~left), refund=refund)
    assert found == {"reason": "gaps", "tenure": "gaps", "refund": "zeros"}


def test_gaps_are_not_taken_for_zeros(rng, score):
    retired = rng.random(ROWS) < 0.15
    answered = ~retired & (rng.random(ROWS) < 0.93)
    assert leaks(retired, goal=only_where(score, answered)) == {"goal": "gaps"}
    answered[np.flatnonzero(retired)[0]] = True
    age = rng.normal(size=ROWS) + 3 * retired
    assert doubts(retired, goal=only_where(score, answered), age=age) == {"goal": "gaps"}


@pytest.mark.parametrize("baseline", [True, False])
def test_one_hot_siblings(rng, baseline):
    flags = pd.get_dummies(rng.choice(list("abcd"), ROWS), prefix="job", drop_first=not baseline)
    other = rng.random(ROWS) < 0.3
    found = leaks(flags.pop("job_d"), target="job_d", union=other, **flags)
    assert found == dict.fromkeys(flags, "siblings")


def test_flags_for_the_kinds_of_a_rare_event(rng):
    wear, heat, other = rng.random((3, ROWS)) < 0.04
    found = leaks(wear | heat, wear=wear, heat=heat, other=other)
    assert found == {"wear": "kinds", "heat": "kinds"}


def doubts(y, **columns):
    return {one.columns[0]: one.sign for one in judged(y, **columns) if not one.taken}


def test_what_marks_a_few_of_many_classes_is_only_doubted(rng, score):
    disease = rng.choice(list("cdefghijk"), ROWS)
    signs = {"rain": only_where(score, disease > "d"), "spots": disease == "k"}
    assert not leaks(disease, **signs)
    assert doubts(disease, **signs) == {"rain": "gaps"}
    disease = rng.choice(list("cdefghijklmnopqrstuv"), ROWS)
    assert not judged(disease, rain=only_where(score, disease > "d"))


@pytest.mark.parametrize(
    ("name", "is_leak"), [("milk", False), ("is_mammal", True), ("kind2", True), ("label", True)]
)
def test_the_flag_of_one_class_is_a_trait_unless_it_is_named_after_the_target(rng, name, is_leak):
    kind = rng.choice(["mammal", "mammal", "bird", "fish", "frog", "insect"], ROWS)
    assert bool(leaks(kind, target="kind", **{name: kind == "mammal"})) == is_leak


def test_an_amount_that_almost_only_one_class_has_is_only_doubted(rng, score):
    works = rng.random(ROWS) < 0.55
    wage, bonus = (score * (rng.random(ROWS) < np.where(works, p, 0.02)) for p in (0.75, 0.3))
    assert doubts(works, wage=wage, bonus=bonus) == {"wage": "zeros"}
    skill = works + rng.normal(0, 0.5, ROWS)
    assert doubts(works, wage=wage, bonus=bonus, skill=skill) == {"wage": "zeros"}
    assert not leaks(works, skill=skill)


def test_gaps_that_lie_within_those_of_a_leak(rng, score):
    left = np.where(rng.random(ROWS) < 0.4, rng.integers(1, 5, ROWS), 9)
    visits = {f"visit{at}": only_where(rng.normal(size=ROWS), left > at) for at in range(1, 5)}
    found = leaks(left < 9, **visits, income=only_where(score, rng.random(ROWS) < 0.8))
    assert found == dict.fromkeys(visits, "gaps")


FORMULAS = {
    "a sum": lambda u, v, w: u + v + w,
    "a difference": lambda u, v, w: u - v - w,
    "a rounded mean": lambda u, v, w: ((u + v + w) / 3).round(),
    "a weighted mean": lambda u, v, w: (0.2 * u + 0.3 * v + 0.5 * w).round(1),
    "a product and ratio": lambda u, v, w: (1e4 * u * v / w**2).round(1),
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_terms_that_give_the_target_despite_gaps_and_a_typing_error(rng, formula):
    u, v, w, near = (rng.normal(60, 8, (4, ROWS)) + rng.normal(0, 8, ROWS)).round()
    y = FORMULAS[formula](u, v, w)
    y[7] *= 2
    found = leaks(y, u=u, v=only_where(v, rng.random(ROWS) < 0.9), w=w, near=near)
    assert found == dict.fromkeys("uvw", "formula")


def test_a_bill_that_adds_up_to_the_cent_in_most_rows(rng):
    gas, power = rng.gamma(4, 20, (2, ROWS)).round(2)
    fees = np.where(rng.random(ROWS) < 0.2, rng.gamma(2, 10, ROWS), 0)
    bill = (gas + power + fees).round(2)
    assert leaks(bill, gas=gas, power=power) == {"gas": "formula", "power": "formula"}


def test_a_change_that_is_often_zero(rng):
    before, after = rng.gamma(4, 2, (2, ROWS)) * (rng.random(ROWS) < 0.5)
    assert leaks(after - before, u=before, v=after) == {"u": "formula", "v": "formula"}


@pytest.fixture
def prices(rng):
    return pd.Series(100 * np.exp(rng.normal(0, 0.03, ROWS).cumsum())).round(2)


def test_the_targets_change_goes_and_its_lag_stays(prices):
    changes = {"u": prices.diff(), "v": np.log(prices).diff(), "w": 100 * prices.pct_change()}
    found = leaks(prices, is_series=True, x=prices.shift(), z=changes["u"].shift(), **changes)
    assert found == dict.fromkeys("uvw", "change")


def test_of_a_formula_the_earlier_value_stays(prices):
    terms = {"price": prices, "price_1": prices.shift(), "rise": prices.diff()}
    found = leaks(prices.pct_change().bfill(), is_series=True, **terms)
    assert found == {"price": "total", "rise": "total"}
    gain = (prices - 90).to_numpy()
    wt71 = np.random.default_rng(2).normal(70, 9, ROWS)
    assert leaks(gain, target="wt82_71", wt71=wt71, wt82=wt71 + gain) == {"wt82": "total"}


def test_a_part_and_a_namesake_of_the_target(rng):
    crashes = rng.poisson(rng.gamma(9, 50, ROWS))
    near = (crashes * rng.normal(1, 0.02, (3, ROWS))).round()
    honest = {"cars": near[0], "previous_crashes": near[1], "fines": rng.binomial(crashes, 0.1)}
    named = {"adjcrashes": near[2], "night_crashes": rng.binomial(crashes, 0.1)}
    found = leaks(crashes, target="crashes", **honest, **named)
    assert found == {"adjcrashes": "namesake", "night_crashes": "part"}
    assert not leaks(crashes, target="length", head_length=honest["fines"])


def test_a_leak_on_another_scale_goes_with_it(rng):
    u, v = rng.gamma(4, 20, (2, ROWS)).round(2)
    assert leaks(u + v, u=u, v=v, w=np.log(u)) == {"u": "formula", "v": "formula", "w": "twin"}


def test_follow_up_time_beside_a_status(rng):
    died, time = rng.random(ROWS) < 0.3, rng.integers(4, 285, ROWS)
    assert leaks(died, target="DEATH_EVENT", time=time) == {"time": "follow-up"}
    assert not leaks(died, target="fraud", time=time)
    assert not leaks(died, target="status", time=time // 48 * 12)


def test_follow_up_time_beside_a_status_of_many_kinds(rng):
    cause = rng.choice(list("abcdefg"), ROWS)
    assert leaks(cause, target="status", time=rng.exponential(30, ROWS)) == {"time": "follow-up"}
    assert not leaks(cause, target="status", time=rng.uniform(8, 18, ROWS))


def test_the_price_of_the_chosen_option(rng):
    prices, mode = rng.gamma(3, 20, (3, ROWS)).round(2), rng.integers(3, size=ROWS)
    offered = dict(zip("uvw", prices, strict=True), x=prices[0])
    assert leaks(mode.astype(str), paid=np.choose(mode, prices), **offered) == {"paid": "chosen"}
    rates = rng.choice(4, (3, ROWS)) + np.array([[0.1], [0.2], [0.3]])
    offered |= dict(zip("pqr", rates, strict=True), caught=np.choose(mode, rates))
    assert leaks(mode.astype(str), paid=np.choose(mode, prices), **offered).keys() == {
        "paid",
        "caught",
    }


def test_a_difference_that_is_exact_in_most_rows(rng):
    games = rng.integers(100, 165, ROWS)
    wins = rng.binomial(games, rng.beta(9, 9, ROWS))
    losses = games - wins - (rng.random(ROWS) < 0.4)
    assert leaks(wins, games=games, losses=losses) == {"games": "formula", "losses": "formula"}


def test_a_product_among_more_columns_than_a_short_table_can_fit(rng):
    others = pd.DataFrame(rng.gamma(9, 3, (30, 20))).add_prefix("x")
    assert leaks(others["x17"] * others["x19"], **others).keys() == {"x17", "x19"}


def test_a_rating_that_is_the_rounded_mean_of_others(rng):
    items = np.clip((rng.normal(3, 0.8, (3, ROWS)) + rng.normal(0, 0.8, ROWS)).round(), 1, 5)
    overall = items.mean(axis=0).round().astype(int).astype(str)
    assert leaks(overall, **dict(zip("uvw", items, strict=True))) == dict.fromkeys("uvw", "formula")


def test_a_share_of_two_counts(rng):
    won, lost = rng.integers(5, 90, (2, ROWS))
    rate = (won / (won + lost)).round(3)
    assert leaks(rate, won=won, lost=lost) == {"won": "formula", "lost": "formula"}


def test_of_a_total_or_rate_that_holds_the_target_only_that_goes(rng):
    casual, registered = rng.poisson(rng.gamma(3, 200, (2, ROWS))) + 1
    assert leaks(casual, registered=registered, count=casual + registered) == {"count": "total"}
    assert leaks(casual, area=registered, rate=(casual / registered).round(4)) == {"rate": "total"}


def test_a_leak_is_found_among_thousands_of_columns(rng):
    genes = pd.DataFrame(rng.normal(size=(150, 3000))).add_prefix("g")
    y = genes["g5"] + genes["g2500"]
    found = leaks(y, echo=only_where(y, y.index % 3 == 0), **genes)
    assert found == {"echo": "copy", "g5": "formula", "g2500": "formula"}


@pytest.mark.parametrize(
    "species", [["setosa", "versicolor", "virginica"], ["setosa", "versicolor"]]
)
def test_a_petal_stays_even_where_it_parts_the_species_perfectly(species):
    iris = pd.read_csv(IRIS).query("species in @species")
    labels = iris.pop("species")
    assert not leaks(labels, **iris)
    assert not leaks(labels == "setosa", **iris)
    assert not leaks(pd.factorize(labels)[0].astype(str), **iris)


def test_strong_honest_predictors_stay(rng, score):
    penguins = pd.read_csv(PENGUINS)
    assert not leaks(penguins.pop("species"), **penguins)
    odour = rng.choice(["almond", "foul", "none", "spicy"], 4000)
    poisonous = np.isin(odour, ["foul", "spicy"]) | ((odour == "none") & (rng.random(4000) < 0.04))
    assert not leaks(poisonous, odour=odour, **pd.get_dummies(odour))
    party = rng.random(ROWS) < 0.4
    assert not leaks(party, **{f"vote {at}": party ^ (rng.random(ROWS) < 0.02) for at in range(5)})
    second = rng.normal(60, 12, ROWS).round(1)
    assert not leaks((score + second + rng.normal(size=ROWS)).round(1), one=score, two=second)


def test_a_near_copy_is_only_doubted(rng, score):
    (found,) = judged(score, guess=score + rng.normal(size=ROWS))
    assert (found.sign, found.taken, found.overrule) == ("near", False, {"exclude": ("guess",)})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    rows=st.integers(4, 120),
    values=st.lists(st.sampled_from([1, 2, 3, 40, 10**6]), min_size=2, max_size=6),
    empty=st.sampled_from([0, 0.3, 0.97]),
    seed=st.integers(0, 999),
)
@pytest.mark.filterwarnings("error")
def test_unrelated_columns_of_any_shape_are_no_leak(rows, values, empty, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(np.floor(rng.random((rows, len(values))) ** 3 * values)).add_prefix("x")
    for name in table.columns[rng.random(len(values)) < 0.4]:
        table[name] = table[name].astype(str)
    y = table.pop("x0")
    assert not leaks(y, **table.mask(rng.random(table.shape) < empty))


@pytest.mark.parametrize(
    ("target", "name", "sign"),
    [
        ("perf", "estperf", "estimate"),
        ("perc_poverty", "perc_child_poverty", "subgroup"),
        ("total_bill", "gas_bill", "part"),
        ("total_charges", "monthly_charges", None),
        ("total_length", "tail_length", None),
        ("math_score", "reading_score", None),
        ("life_expectancy", "adult_mortality", None),
    ],
)
def test_a_name_shows_whether_a_close_column_is_a_leak(rng, score, target, name, sign):
    close = (score * rng.uniform(0.5, 0.7, ROWS)).round(1)
    assert leaks(score, target=target, **{name: close}).get(name) == sign


@pytest.mark.parametrize(
    ("status", "time"), [("pgstat", "pgtime"), ("cmv", "time.to.cmv"), ("Death", "OS")]
)
def test_the_time_to_the_targets_event(rng, status, time):
    days, event = rng.integers(1, 900, ROWS), rng.random(ROWS) < 0.4
    assert leaks(event, target=status, **{time: days}, sleep_time=days[::-1]) == {time: "follow-up"}
    assert leaks(days, target="time", status=event, job_status=event[::-1]) == {"status": "ending"}


def test_of_a_product_the_factor_that_is_named_as_a_rate_goes(rng):
    carat, rate = rng.uniform(0.3, 3, ROWS).round(2), rng.uniform(2000, 9000, ROWS).round(1)
    assert leaks((carat * rate).round(1), carat=carat, PricePerCt=rate) == {"PricePerCt": "total"}


def test_a_rank_of_the_target_in_a_table_sorted_by_it(score):
    assert leaks(np.sort(score), rank=np.arange(ROWS, 0, -1)) == {"rank": "transform"}


def test_a_growth_in_percent(rng):
    before, after = rng.uniform(20, 80, (2, ROWS)).round(3)
    found = leaks(100 * (after / before - 1), opening=before, closing=after)
    assert found == {"opening": "formula", "closing": "formula"}


def test_the_count_behind_a_rate(rng, score):
    deaths = rng.integers(1, 900, ROWS)
    found = leaks(score, target="death_rate", deaths=deaths, deaths_last_year=deaths[::-1])
    assert found == {"deaths": "numerator"}


def test_the_wait_for_another_event_and_its_end(rng):
    days, (death, other) = rng.integers(1, 900, ROWS), rng.random((2, ROWS)) < 0.4
    found = leaks(death, target="death", ptime=days, pstat=other)
    assert found == {"ptime": "follow-up", "pstat": "ending"}


def test_the_target_before_some_rows_were_converted(rng, score):
    local = np.where(rng.random(ROWS) < 0.3, score * rng.choice([0.8, 7, 80], ROWS), score)
    assert leaks(score, target="salary_in_usd", salary=local) == {"salary": "namesake"}
    assert not leaks(score, target="price", list_price=local)


def test_the_targets_share_of_a_total_that_holds_it(rng):
    fatal, other = rng.integers(20, 60, ROWS), rng.integers(3000, 9000, ROWS)
    found = leaks(fatal, every=fatal + other, other=other, pct=100 * fatal / (fatal + other))
    assert found == {"every": "total", "pct": "total"}


def test_another_models_output_for_the_class(rng):
    churn = rng.random(ROWS) < 0.3
    found = leaks(
        churn,
        target="churn",
        bayes_classifier_churn=np.abs(churn - rng.beta(2, 900, ROWS)),
        churn_score=rng.normal(50 + 30 * churn, 12),
        credit_score=rng.normal(50 + 30 * churn, 12),
    )
    assert found == {"bayes_classifier_churn": "namesake", "churn_score": "estimate"}


def test_several_bands_are_a_cut_even_among_few_subjects(score):
    rating = pd.Series(np.digitize(score, [50, 60, 70])).astype(str)
    assert leaks(rating, subjects=8, response=score) == {"response": "cut"}


def test_a_curved_formula_of_two_is_only_doubted(rng):
    temp, dew = rng.uniform(5, 30, ROWS).round(1), rng.uniform(-8, 4, ROWS).round(1)
    humid = (100 * np.exp(17.6 * (dew / (243 + dew) - temp / (243 + temp)))).round(1)
    assert doubts(temp, dew=dew, humid=humid) == {"dew": "fitted"}
    assert not judged(temp + rng.normal(0, 1, ROWS), dew=dew, humid=humid)


def test_classes_cut_from_a_ratio(rng):
    height, bmi = rng.normal(1.7, 0.1, ROWS).round(2), rng.uniform(16, 40, ROWS)
    body = {"weight": (bmi * height**2).round(1), "height": height}
    classes = np.array(list("uvwxy"))
    cut, blurred = (np.digitize(bmi + rng.normal(0, sd, ROWS), [19, 25, 30, 35]) for sd in (0, 2))
    assert leaks(classes[cut], **body) == {"weight": "ratio", "height": "ratio"}
    assert not leaks(classes[blurred], **body)


def test_what_ends_with_the_follow_up(rng):
    time, wait = rng.exponential(300, (2, ROWS)).round()
    later = {
        "rel": np.minimum(time, wait),
        "rel.s": wait < time,
        "exit": (entry := rng.integers(600, 900, ROWS)) + time,
        "rejected": rng.random(ROWS) < 0.3,
        "job_at_100": only_where(rng.random(ROWS) < 0.5, time > 100),
    }
    honest = {"smoker": only_where(rng.random(ROWS) < 0.5, rng.random(ROWS) < 0.8)}
    found = leaks(
        rng.random(ROWS) < 0.4, target="status", time=time, entry=entry, **later, **honest
    )
    assert set(found) == {"time", *later}


def test_the_length_of_a_call_but_not_of_a_loan(rng):
    seconds, months = rng.exponential(250, 3000).round(), rng.integers(4, 72, 3000)
    is_won, contact = seconds * rng.random(3000) > 300, rng.choice(["cell", "line"], 3000)
    assert leaks(is_won, duration=seconds, contact=contact) == {"duration": "afterwards"}
    assert not leaks(is_won, duration=seconds)
    assert not leaks(months * rng.random(3000) > 30, duration=months)


def test_the_margin_of_the_target_and_its_total(rng, score):
    columns = {"rate_se": rng.random(ROWS), "age_se": rng.random(ROWS)}
    assert leaks(score, target="rate", **columns) == {"rate_se": "margin"}
    gas, rest = rng.poisson(40, (2, ROWS))
    assert leaks(gas, target="gas_bill", total_bill=gas + rest) == {"total_bill": "total"}


def test_a_graded_symptom_is_not_doubted(rng):
    is_ill = rng.random(ROWS) < 0.6
    assert not judged(is_ill, albumin=is_ill * rng.integers(0, 6, ROWS))


def test_what_equals_or_cancels_another_column_in_one_class(rng):
    is_settled, loan = rng.random(ROWS) < 0.7, rng.integers(10, 400, ROWS)
    repaid = np.where(is_settled, loan, (loan * rng.random(ROWS)).astype(int))
    assert leaks(is_settled, loan=loan, repaid=repaid) == {"repaid": "matched"}
    assert leaks(is_settled, habit=loan, shift=-repaid) == {"shift": "matched"}
    granted = np.where(rng.random(ROWS) < 0.7, loan, loan - 5)
    assert not leaks(is_settled, loan=loan, granted=granted)


def test_another_cut_of_the_score_behind_the_classes(score):
    found = leaks(score < 55, score=score, failing=score < 42)
    assert found == {"score": "cut", "failing": "twin"}


def test_the_first_visits_go_with_the_later_ones_though_few_have_left_by_then(rng):
    has_left = np.arange(ROWS) < 100
    visits = {f"job{n}": only_where(rng.random(ROWS) < 0.5, np.arange(ROWS) >= n) for n in (5, 100)}
    assert leaks(has_left, **visits) == {"job5": "gaps", "job100": "gaps"}


def test_the_rate_of_a_part_beside_the_total_rate(rng):
    night, day = rng.gamma(9, size=(2, ROWS))
    assert leaks(night + day, target="total_crash_rate", night_crash_rate=night)


def test_a_semester_and_selenium_are_no_margins_of_error(rng, score):
    table = pd.DataFrame({"y": score, "sem": rng.integers(1, 9, ROWS) * 1.0})
    table["Se"], table["SE"] = rng.random((2, ROWS))
    names = ("sem", "Se", "SE")
    found = find_leaks(table, names, "y", Context(ROWS, False, beside=names))
    assert [one.columns for one in found] == [("SE",)]


def test_a_rank_within_each_year(score):
    ranks = pd.Series(-score).groupby(np.arange(ROWS) % 4).rank()
    assert leaks(score, hf_rank=ranks) == {"hf_rank": "rank"}


def test_of_a_sum_with_a_residual_only_that_goes(rng):
    wealth, health, rest = rng.normal(size=(3, ROWS)).round(3)
    found = leaks(wealth + health + rest, wealth=wealth, health=health, residual=rest)
    assert found == {"residual": "total"}


def test_a_total_that_holds_a_leak_goes_and_its_honest_term_stays(rng):
    works, other = rng.random(ROWS) < 0.6, rng.gamma(9, 3, ROWS).round(2)
    wage = works * rng.exponential(12, ROWS).round(2)
    assert set(leaks(works, income=wage + other, wage=wage, other=other)) == {"wage", "income"}


def test_classes_that_lie_apart_in_many_measures_are_cut_from_none(rng):
    level = rng.integers(0, 4, ROWS)
    uses = {f"use{at}": level + rng.random(ROWS) for at in range(5)}
    assert leaks(level.astype(str), **uses) == {}
    assert leaks(level.astype(str), use0=uses["use0"]) == {"use0": "cut"}


def test_a_final_mark_is_a_leak_among_many_close_exams(rng, score):
    exams = {f"exam{at}": score + rng.normal(0, 1, ROWS) for at in range(6)}
    assert leaks(score >= 65, final=score, **exams)["final"] == "cut"


def test_the_factors_whose_combinations_are_the_classes(rng):
    factors = {name: rng.choice(["x", "y"], ROWS) for name in ("genotype", "drug", "diet")}
    arms = pd.DataFrame(factors).sum(axis=1)
    assert leaks(arms, **factors) == dict.fromkeys(factors, "crossed")
    assert leaks(arms, drug=factors["drug"]) == {}


def test_the_same_figure_averaged_or_adjusted_otherwise(rng, score):
    close = score + rng.normal(0, 4, ROWS)
    assert leaks(score, target="AVG_VALUE", MED_VALUE=close) == {"MED_VALUE": "variant"}
    assert leaks(score, target="AVG_VALUE", MED_RENT=close) == {}
    drifting = score * np.linspace(0.2, 1, ROWS)
    assert leaks(score, target="Close", AdjClose=drifting) == {"AdjClose": "adjusted"}
    assert leaks(score, target="temp", adj_temp=rng.normal(size=ROWS)) == {}


def test_a_unit_price_goes_and_the_area_stays(rng):
    area, unit = rng.uniform(40, 200, ROWS).round(2), rng.integers(9000, 50000, ROWS)
    assert leaks((area * unit).round(), target="总价", 单价=unit, 面积=area) == {"单价": "total"}


def test_a_sensor_that_is_sometimes_on_in_the_other_class_is_honest(rng, score):
    in_use = rng.random(ROWS) < 0.4
    assert leaks(in_use, light=np.where(in_use | (rng.random(ROWS) < 0.03), score, 0)) == {}


def test_a_rate_computed_from_a_leak_is_one_too(rng):
    has_card, income = rng.random(ROWS) < 0.7, rng.uniform(20, 90, ROWS).round(1)
    spent = np.where(has_card & (rng.random(ROWS) < 0.98), rng.lognormal(5, 1, ROWS), 0)
    share = (spent + 0.1 * (spent == 0)) / income
    found = leaks(has_card, spent=spent, share=share, income=income)
    assert found.keys() == {"spent", "share"}


def test_items_that_all_but_add_up_to_the_target(rng):
    items = {f"from_{one}": rng.lognormal(6, 1, ROWS).round() for one in ("home", "tags", "search")}
    total = sum(items.values()) * rng.uniform(1, 1.06, ROWS)
    assert leaks(total.round(), **items).keys() == items.keys()
    assert leaks((total + rng.lognormal(7, 1, ROWS)).round(), **items) == {}


def test_two_flags_that_decide_the_class_are_doubted_but_a_joint_effect_is_honest(rng):
    his, hers = rng.random((2, 1000)) < 0.45
    (doubt,) = judged(his & hers, his=his, hers=hers)
    assert (doubt.sign, set(doubt.columns), doubt.taken) == ("rule", {"his", "hers"}, False)
    assert not judged(his ^ hers, his=his, hers=hers)
    assert not judged((his & hers) ^ (rng.random(1000) < 0.02), his=his, hers=hers)


def test_a_price_per_area_holds_the_price_even_if_the_areas_are_measured_otherwise(rng):
    area, rate = rng.lognormal(5, 0.4, (2, ROWS))
    price = area * rate * rng.uniform(0.7, 1.3, ROWS)
    assert leaks(price, target="Price", area=area, Per_Sqft=rate) == {"Per_Sqft": "total"}
    assert not leaks(price, target="Price", area=area, crimes_per_sq_km=rate)


def test_a_budget_is_honest_beside_the_profitability_that_comes_from_it(rng):
    budget, gross = rng.lognormal(4, 0.8, (2, ROWS)).round(2)
    found = leaks(gross, budget=budget, profitability=(100 * gross / budget).round(2))
    assert found == {"profitability": "total"}


def test_a_win_is_the_larger_of_two_scores(rng):
    home, away = rng.poisson(2, (2, ROWS))
    result = np.array(["draw", "won", "lost"])[np.sign(home - away)]
    assert leaks(result, home=home, away=away) == {"home": "rule", "away": "rule"}
    assert not leaks(home + rng.normal(size=ROWS) > away, home=home, away=away)


def test_the_target_in_other_units_and_its_value_in_an_earlier_year(rng, score):
    measured = (score / 2.2 + rng.normal(0, 1.5, ROWS)).round(1)
    assert leaks(score, target="Weightlbs", weightkg=measured) == {"weightkg": "variant"}
    before = rng.normal(55, 10, ROWS).round(1)
    columns = {"2019 turnout": before, "swing": (score - before).round(1)}
    assert leaks(score, target="2023 turnout", **columns) == {"swing": "total"}


def test_the_small_terms_of_a_sum_go_with_its_main_one(rng):
    slight, grave = rng.poisson(3, ROWS), (rng.random(ROWS) < 0.02).astype(int)
    assert leaks(slight + grave, slight=slight, grave=grave) == dict.fromkeys(
        ["slight", "grave"], "formula"
    )


def test_a_premium_over_an_honest_figure_holds_the_target(rng):
    base, pay = rng.lognormal(10, 0.3, (2, ROWS)).round()
    assert leaks(pay, base=base, premium=(pay / base - 1).round(5)) == {"premium": "total"}


def test_an_amount_that_only_one_class_has_may_not_carry_the_whole_report(rng):
    is_caught = rng.random(ROWS) < 0.3
    fine = np.where(is_caught & (rng.random(ROWS) < 0.7), rng.lognormal(5, 1, ROWS), 0)
    assert leaks(is_caught, fine=fine) == {"fine": "zeros"}
