import pytest
from grading_corpus import FOLDER, KDD, cases, examined
from grading_formats import as_latex, as_notebook, as_pdf, as_word, libreoffice

from kddreport.grading.examine import examine
from kddreport.grading.submissions import Submission, Upload

CORPUS = cases(*sorted(path.stem for path in FOLDER.glob("*.toml")))
PROSE = [case for case in CORPUS if "```" not in case.text]
PCA = "## 4.1 Reduce the data\nWe used PCA because the columns are correlated.\n\n"


def name(case):
    return case.name


def status(text, code, file="report.md"):
    return examined(text, file).verdicts[code].status


@pytest.mark.parametrize("case", CORPUS, ids=name)
def test_the_corpus_inside_a_long_report(case):
    assert case.errors(examined(case.report)).keys() == case.known_errors


@pytest.mark.parametrize("case", PROSE[::6], ids=name)
def test_the_format_does_not_change_a_verdict(case):
    assert case.errors(examined(as_word(case.report), "a.docx")).keys() == case.known_errors
    assert (
        case.errors(examined(as_word(case.report, styled=False), "a.docx")).keys()
        == case.known_errors
    )
    assert case.errors(examined(as_latex(case.report), "a.tex")).keys() == case.known_errors
    assert (
        case.errors(examined(as_notebook(*case.report.split("\n\n")), "a.ipynb")).keys()
        == case.known_errors
    )


@pytest.mark.slow
def test_the_corpus_printed_to_pdf(tmp_path, program):
    program("soffice")
    for n, case in enumerate(PROSE):
        (tmp_path / f"{case.name}.docx").write_bytes(as_word(case.report, styled=n % 2))
    libreoffice("pdf", tmp_path, *tmp_path.glob("*.docx"))
    for case in PROSE:
        found = examined((tmp_path / f"{case.name}.pdf").read_bytes(), "a.pdf")
        assert case.errors(found).keys() == case.known_errors, case.name
        assert found.report.startswith("a.pdf, page ")


def test_what_cannot_be_told_is_not_held_against_the_student():
    pictures = "## 4.1 Reduce the data\n![](1.png)\n## 4.2 Project the data\n![](2.png)"
    assert "missed" not in {one.status for one in examined(pictures).verdicts.values()}
    assert status("## 4.1 Reduce the data\nFour fields bit the dust.", "selection") == "unsure"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The scree plot flattens after two.", "met"),
        ("PC3 is not needed, as the scree plot shows.", "met"),
        ("I drew no scree plot.", "missed"),
        ("I didn’t draw a biplot, a heat map or a scree plot.", "missed"),
        ("A scree plot was not produced.", "missed"),
        ("I chose K by eye instead of from a scree plot.", "missed"),
        ("A scree plot could help here.", "missed"),
        ("In the next iteration I will add a scree plot.", "missed"),
        ("Did you include a scree plot?", "missed"),
        ("Scree plot: none", "missed"),
        ("Another group drew a scree plot.", "missed"),
        ("Still to do:\n\n- Add a scree plot.", "missed"),
        ("Each unit is on the scree plot.", "met"),
        ("The chart below gives the variance of each component.\n\n![](1.png)", "met"),
        ("The heat map follows:\n\n![](1.png)", "missed"),
        ("The screen shot is in the appendix.", "missed"),
        ("![](image7.png)", "unsure"),
        ("![](image7.png)\n\nI drew no scree plot.", "missed"),
        ("![](scree_plot.png)", "met"),
        ("<!-- The scree plot is here. -->", "missed"),
    ],
)
def test_a_sentence_counts_for_what_it_says(sentence, expected):
    assert status(PCA + sentence, "scree-plot") == expected


@pytest.mark.parametrize(
    "aside",
    [
        "We can use PCA or feature selection to reduce the data.",
        "PCA transforms the variables, and the first principal component holds the most variance.",
        "I thought about using PCA, but the components cannot be explained to managers.",
        "In the last iteration I used PCA.",
        "We keep the top 5 factors, which contribute 80% of the information.",
        "One paper (2019) ran PCA and kept six components with 88% of the variance. It worked.",
        "It is common to keep the first two components, which hold 95% of the variance.",
        "In the previous iteration I applied PCA. At that time I kept three components (81%).",
        "Had we used PCA, we would have drawn a scree plot and kept 90% of the variance.",
        "Credit risk has five components, and my columns cover the first three components.",
        'The task says: "Apply PCA and show a scree plot of the components."',
        "With k = 8 the selected features keep 0.91 accuracy.",
    ],
)
def test_talk_of_components_does_not_make_a_selection_owe_a_scree_plot(aside):
    report = f"## 4.1 Reduce the data\n{aside} I removed the three unimportant fields."
    assert status(report, "scree-plot") == "not-applicable"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Late components carry only noise.", "missed"), ("Our PC3 carries only noise.", "met")],
)
def test_a_general_remark_on_noise_is_no_caveat_in_coursework(text, expected):
    assert status(f"We ran PCA and kept three components. {text}", "noise-caveat") == expected


def test_a_report_in_another_language_is_not_held_against_the_student():
    german = "Wir haben alle Spalten vor der PCA standardisiert, weil ihre Einheiten abweichen. "
    assert status(f"# PCA\n{german * 40}", "scree-plot") == "unsure"


def test_traditional_chinese_is_read_as_simplified_is():
    opening = "# PCA\n" + "我們對果園的資料進行了PCA，各欄位的單位並不相同。" * 20
    assert status(opening, "standardised") == "missed"
    assert status(f"{opening}所以我們先將變數標準化。", "standardised") == "met"


def test_a_language_that_shares_some_common_words_is_still_foreign():
    portuguese = (
        "Para saber como se comportam os pomares, pesamos cada fruta por duas vezes no outono. "
        "Depois juntamos todas as medidas numa folha, que foi revista por outra pessoa da equipa. "
        "Como algumas colunas variam muito mais do que outras, convém reduzir antes de seguir. "
        "Nenhuma árvore ficou de fora, embora três delas tenham dado pouco para colher nesse ano. "
        "Os resultados mostram grupos distintos, sobretudo quando se olha ao peso e à doçura. "
        "Ainda assim faltam amostras do norte, onde chove bastante, para tirar conclusões firmes. "
        "Vale repetir o estudo mais tarde, já sob melhores condições, usando balanças novas. "
        "Cada tabela traz também médias, desvios, mínimos e máximos por região, casta ou idade. "
        "Quem quiser conferir encontra ficheiros completos, fotografias e notas neste arquivo. "
        "Agradecemos aos donos das quintas pela paciência durante várias semanas difíceis. "
        "Sem eles nada disto seria possível, nem teríamos aprendido tanto acerca dessas maçãs. "
    )
    assert status(f"# PCA\n{portuguese * 4}", "scree-plot") == "unsure"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The figure lists PC1 to PC9.", "projection"),
        ("![PC1, PC2, PC3, PC4](1.png)", "projection"),
        ("Mean Min Max Skewness", "standardised"),
        ("We normalised each eigenvector.", "standardised"),
        ("We row-normalised the counts.", "standardised"),
        ("Para los datos de la tabla se hizo un escalado multidimensional. " * 9, "standardised"),
        ("Standard deviation 1.91 1.12 Proportion of variance 0.61 0.21", "retention-criterion"),
    ],
)
def test_what_only_looks_like_a_term_earns_nothing(text, code):
    assert status(PCA + text, code) != "met"


def test_the_figures_of_a_latex_report_are_not_read_as_reports():
    source = rb"\section{Data transformation} We ran PCA. \includegraphics{plots/my_scree}"
    files = (Upload("my_scree.pdf", as_pdf([])), Upload("main.tex", source))
    found = examine(Submission("a", files), KDD)
    assert (found.notes, found.verdicts["scree-plot"].status) == ((), "met")


def test_a_denial_of_something_else_does_not_turn_pca_down():
    assert status(PCA + "I did not scale the columns before PCA.", "standardised") == "missed"


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("So no transformation is needed.", "missed"),
        ("I took the log of income. No transformation is needed for age.", "met"),
    ],
)
def test_explaining_a_transformation_is_not_making_one(ending, expected):
    text = f"## 4.2 Project the data\nThe log and the square root both need a number. {ending}"
    assert status(text, "projection") == expected


def test_a_script_is_judged_by_its_comments_and_code():
    script = """
# 3.5 Format the data
df = np.log(df)
#4. Data transformation
#4.1 Reduce the data
# Delete id, because it is irrelevant
del df["id"]
#4.2 project the data
# df["x"] = np.log(df["x"])
print(df.shape)
#5.\tData-mining method selection
X = StandardScaler().fit_transform(df)
"""
    verdicts = examined(script, "steps.py").verdicts
    assert (verdicts["selection"].status, verdicts["selection"].place) == ("met", "line 4")
    assert verdicts["projection"].status == "missed"
    assert status(script.replace('# df["x"]', 'df["x"]'), "projection", "steps.py") == "met"


@pytest.mark.parametrize(("words", "expected"), [(500, "met"), (1650, "unsure"), (2500, "missed")])
def test_length(words, expected):
    assert status(PCA + "Some more words here. " * (words // 4), "length") == expected


def test_a_leak_is_named_by_its_cell_and_line():
    notebook = as_notebook(
        "# Notes",
        ">>>import pandas as pd\ndf = pd.read_csv('a.csv')\nX, y = df.drop(columns='y'), df['y']",
        ">>>%matplotlib inline\nX = StandardScaler().fit_transform(X)",
        ">>>a, b, c, d = train_test_split(X, y)\nLogisticRegression().fit(a, c).score(b, d)",
    )
    verdict = examined(notebook, "a.ipynb").verdicts["no-leakage"]
    assert (verdict.status, verdict.place) == ("missed", "cell 3, line 2")
    assert status(PCA, "no-leakage") == "not-applicable"


def test_scaling_in_an_earlier_cell_is_queued_and_not_missed():
    cells = [
        ">>>scaled = StandardScaler().fit_transform(X_train)",
        PCA,
        ">>>PCA(2).fit_transform(scaled)",
    ]
    for code in ("standardised", "train-only"):
        assert status(as_notebook(*cells), code, "a.ipynb") == "unsure"
        assert status(as_notebook(*cells[1:]), code, "a.ipynb") == "missed"


@pytest.mark.parametrize(
    "text",
    [
        "We z-scored them with the mean and standard deviation of the training set, and the "
        "test set was transformed with the same parameters.",
        "The test set was held out before any of this was done.",
    ],
)
def test_other_ways_to_say_training_rows_only(text):
    assert status(PCA + text, "train-only") == "met"


@pytest.mark.parametrize("text", ["The server log has five fields.", "We use gradient boosting."])
def test_words_of_another_meaning_are_no_transformation(text):
    assert status(f"{PCA}## 4.2 Project the data\n{text}", "projection") == "missed"


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("Since income would dominate we standardised the columns.", "standardised", "met"),
        ("As the units are not equal I scaled the columns.", "standardised", "met"),
        ("We ran it on the correlation matrix and not the covariance.", "standardised", "met"),
        ("The heat map of the correlation matrix is red.", "standardised", "missed"),
        ("We also used Multidimensional Scaling (MDS).", "standardised", "missed"),
        ("For k-means, the scree plot has its elbow at four clusters.", "scree-plot", "missed"),
        ("For k-means, the elbow is at four clusters.", "retention-criterion", "missed"),
        ("The criterion is a fixed number, K = 1.", "retention-criterion", "met"),
        ("![](a.png)\n\nFigure 1. Loadings: correlations with PC1 and PC2", "projection", "missed"),
        ("So we keep four components.", "retention-criterion", "unsure"),
        (
            "Se calcularon las componentes con los datos de entrenamiento deportivo de los clubes.",
            "train-only",
            "missed",
        ),
        ("```r\nfit <- prcomp(x, scale. = TRUE)\nfviz_eig(fit)\n```", "scree-plot", "met"),
        ("```r\nfit <- prcomp(x, scale. = TRUE)\n```", "standardised", "met"),
    ],
)
def test_a_word_counts_for_the_method_that_it_is_said_of(text, code, expected):
    assert status(PCA + text, code) == expected


def test_fewer_rows_are_no_selection_and_a_logarithm_is_no_fit():
    text = """## 4.1 Reduce the data
Early readings have missing values. The data was therefore filtered by year, by about 400 values.
## 4.2 Project the data
We took the log of the yield. The correlation looks better afterwards."""
    assert {status(text, code) for code in ("selection", "train-only")} == {"not-applicable"}


def test_correlations_in_code_are_a_criterion_for_dropping_columns():
    code = "```\nweak = df.corr().y.abs().nsmallest(2).index\ndf = df.drop(weak, axis=1)\n```"
    assert status(f"## 4.1 Reduce the data\n{code}", "selection") == "met"
