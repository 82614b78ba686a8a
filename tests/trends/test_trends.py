import csv
import io
from dataclasses import replace
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from brundage.domain import Paper
from brundage.trends.growth import growth
from brundage.trends.term_counts import refresh_term_counts
from tests.support.papers import WORDS, write_papers


def year_of(year, titles, subject="cs.LG", weeks=52, start=0):
    """`titles` gives the number of papers with each title, spread evenly over the weeks."""
    every = [title for title, papers in titles.items() for _ in range(papers)]
    return [
        Paper(
            f"{year % 100:02}01.{start + number:05}",
            date(year, 1, 2) + timedelta(weeks=number % weeks, days=number % 5),
            f"{title}: {WORDS[(year * 997 + start + number) % len(WORDS)]}",
            categories=(subject,),
        )
        for number, title in enumerate(every)
    ]


@pytest.fixture
def papers():
    return [
        *year_of(2020, {"Kernels": 200, "Graphs": 95, "Vision Transformers": 5}),
        *year_of(2021, {"Kernels": 250, "Graphs": 90, "Vision Transformers": 10, "Viruses": 150}),
        *year_of(2022, {"Kernels": 500, "Graphs": 100, "Vision Transformers": 200}),
        *year_of(2022, {"Quarks": 60}, "hep-th", start=5000),
        *year_of(2022, {"Quarks": 40}, "cond-mat.str-el", start=6000),
    ]


@pytest.fixture
def stocked(bot, papers):
    bot.store(papers)
    return bot


def ask(bot, *arguments):
    return bot.run("trends", "--json", *arguments).objects


def names(rows):
    return [row["term"] for row in rows]


def counts(row):
    return [point["count"] for point in row["curve"]]


def test_the_first_half_of_many_compounds_is_no_term(bot):
    grown = {"Self-Supervised": 60, "Self-Attention": 50, "Mamba-Based": 40}
    bot.store([*year_of(2020, {"Kernels": 300}), *year_of(2021, {"Kernels": 300, **grown})])
    assert names(ask(bot)) == ["Self-Supervised", "Self-Attention", "Mamba"]


def test_growth_in_count_and_in_share(any_bot, papers):
    any_bot.store(papers)
    by_count, by_share = ask(any_bot, "--by", "count"), ask(any_bot, "--by", "share")

    assert names(by_count) == ["Kernels", "Vision Transformers", "Quarks", "Graphs"]
    assert by_count[0]["count_growth"] == 300
    assert names(by_share) == ["Vision Transformers", "Quarks"]
    assert by_share[0]["share_growth"] == pytest.approx(200 / 900 - 5 / 300, abs=1e-6)


def test_the_largest_jump_names_its_year_and_ignores_a_thin_one(stocked):
    stocked.store(year_of(2018, {"Graphs": 30}) + year_of(2019, {"Matrix States": 12}))
    jumps = ask(stocked, "--by", "jump")
    assert (jumps[0]["term"], jumps[0]["to"]) == ("Viruses", "2021")
    assert not {"Matrix States", "Kernels"} & set(names(jumps))


def test_a_partial_year_is_marked_and_not_compared(stocked):
    stocked.store(year_of(2023, {"Kernels": 130, "Graphs": 100}, weeks=13))
    top = ask(stocked, "--by", "count")[0]

    assert (top["term"], top["to"], top["count_growth"]) == ("Kernels", "2022", 300)
    assert [point["partial"] for point in top["curve"]] == [False, False, False, True]
    assert "2023*" in stocked.run("trends").out


def test_with_no_other_a_partial_year_is_scaled_to_a_whole_one(bot):
    bot.store(year_of(2022, {"Kernels": 208}) + year_of(2023, {"Kernels": 104}, weeks=13))
    assert ask(bot, "--by", "count")[0]["count_growth"] == pytest.approx(208, abs=15)
    assert "scaled" in bot.run("trends", "--by", "count").out


def test_physics_is_one_topic(stocked):
    (typical,) = ask(stocked, "--by", "typical", "--topic", "Physics")
    assert (typical["term"], counts(typical)) == ("Quarks", [0, 0, 100])
    assert names(ask(stocked, "--of", "topics", "--by", "count")) == ["cs", "physics"]
    assert names(ask(stocked, "--of", "subjects")) == ["hep-th", "cond-mat.str-el"]


def test_curves_of_terms_and_subjects(stocked):
    rows = ask(stocked, "vision-transformer", "CS.lg", "cond-mat", "unheard of", "--from", "2021")
    assert [(row["term"], counts(row)) for row in rows] == [
        ("Vision Transformers", [10, 200]),
        ("cs.LG", [500, 800]),
        ("cond-mat", [0, 40]),
        ("unheard of", [0, 0]),
    ]


def test_months_within_a_range(stocked, papers):
    (row,) = ask(stocked, "kernel", "--from", "2021-02-10", "--to", "2021-04")
    days = [p.day for p in papers if "Kernels" in p.title and p.day >= date(2021, 2, 10)]
    assert counts(row) == [sum(f"{day:%Y-%m}" == f"2021-0{m}" for day in days) for m in (2, 3, 4)]
    assert [point["partial"] for point in row["curve"]] == [True, False, False]


def test_new_papers_show_in_the_next_answer(stocked):
    assert "Mamba" not in names(ask(stocked))
    stocked.store(year_of(2022, {"Mamba": 400}, start=7000))
    assert names(ask(stocked))[0] == "Mamba"


def test_abstracts_count_once_a_paper(bot, papers):
    assert "No papers" in bot.run("trends", expect=2).err
    bot.store(papers)
    assert "No abstracts" in bot.run("trends", "--abstracts", expect=2).err

    texts = {2020: "We prove.", 2021: "We prove.", 2022: "Dropout, dropout."}
    bot.store(replace(paper, abstract=texts[paper.day.year]) for paper in papers)
    (row,) = ask(bot, "--abstracts")
    assert (row["term"], counts(row)) == ("Dropout", [0, 0, 900])


def test_csv_holds_no_formula(stocked):
    rows = list(csv.DictReader(io.StringIO(stocked.run("trends", "=cmd()", "--csv").out)))
    assert [(row["term"], row["papers"]) for row in rows] == [
        ("'=cmd()", papers) for papers in ("300", "500", "900")
    ]


def test_charts(stocked, tmp_path):
    stocked.run("trends", "--chart", tmp_path / "a.png")
    stocked.run("trends", "kernels", "<b>$x", "--chart", tmp_path / "a.svg")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "<b>$x" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--topic", "phisics"], "Did you mean physics?"),
        (["--topic", "math"], "No titles in math"),
        (["--by", "typical"], "needs a --topic"),
        (["--by", "typical", "--topic", "cs", "--to", "2021"], "nothing to set it against"),
        (["one two three four"], "one to 3 words"),
        (["--from", "2022", "--to", "2021"], "is after"),
        (["--from", "soon"], "not a date"),
        (["--from", "2022", "--per", "year"], "not two years"),
        (["--chart", "a.gif"], ".png or .svg"),
    ],
)
def test_a_bad_question_names_its_cause(stocked, arguments, cause):
    assert cause in stocked.run("trends", *arguments, expect=2).err


def test_papers_without_categories_or_with_odd_days_do_no_harm(bot):
    days = (date.min, date(2020, 5, 5), date(2021, 5, 5), date.max)
    bot.store(Paper(f"2001.0000{n}", day, "?!" if n else "Graphs") for n, day in enumerate(days))
    with bot.context() as context:
        refresh_term_counts(context)
    assert counts(ask(bot, "graph")[0]) == [1, 0, 0, 0]
    assert "none stands out" in bot.run("trends", "--of", "subjects", "--by", "total").out


def test_an_import_prepares_what_grew_for_the_site(bot, papers, tmp_path):
    bot.run("import", write_papers(tmp_path / "papers.jsonl", papers))
    with bot.context() as context:
        view = growth(context)
    assert view.periods[0] == "2020-01"
    assert view.compared == ("2020", "2022")
    assert [row.name for row in view.words] == ["Vision Transformers", "Quarks"]
    assert (view.words[0].before, view.words[0].after) == (5 / 300, 200 / 900)
    assert [(row.code, row.name) for row in view.subjects] == [
        ("hep-th", "High Energy Physics: Theory"),
        ("cond-mat.str-el", "Strongly Correlated Electrons"),
    ]
