import subprocess

import pytest

from tests.support.papers import make_paper
from tests.support.picks import recorded

A, B = "2401.00010", "2401.00020"


def add(bot, *arguments, expect=0):
    return bot.run("picks", "add", "me", *arguments, "--no-fetch", expect=expect)


def test_rejections_are_counted_apart_from_picks(any_bot):
    add(any_bot, A, B, "--not-this")
    assert any_bot.run("picks", "list").out == "me: 0 picks, 2 rejections\n"
    add(any_bot, A)
    assert any_bot.run("picks", "list", "--json").objects == [
        {"curator": "me", "picks": 1, "rejections": 1}
    ]


def test_picks_are_added_listed_and_removed(any_bot, write):
    any_bot.store([make_paper(A, title=r"Na\"ive Lanterns")])
    path = write("list.txt", f"{A}\narxiv.org/abs/{A}v2\nA book\n")
    assert "1 added, 0 already known, 1 not on arXiv" in add(any_bot, path).out
    assert "1 added, 1 already known" in add(any_bot, A, f"https://arxiv.org/pdf/{B}").out
    assert any_bot.run("picks", "list").out == "me: 2 picks\n"
    assert any_bot.run("picks", "list", "me").out.splitlines() == [
        f"{B}  2026-03-03  (not stored)",
        f"{A}  2026-03-03  Naïve Lanterns",
    ]
    assert "Removed 1 pick " in any_bot.run("picks", "remove", "me", path).out
    assert list(recorded(any_bot)) == [B]
    any_bot.run("picks", "remove", "me", "--all")
    assert "has no picks" in any_bot.run("picks", "list", "me", expect=2).err


def test_a_paper_picked_twice_keeps_its_first_date(any_bot, write):
    add(any_bot, write("a.csv", f"id,date\n{A},2024-03-01\n{A},2024-02-01\n{B},\n"))
    add(any_bot, write("b.csv", f"id,date\n{A},2024-04-01\n{B},2024-05-01\n"))
    add(any_bot, write("c.txt", f"{A}\n{B}"))
    assert recorded(any_bot) == {A: "2024-02-01", B: "2024-05-01"}


def test_a_pick_dated_in_the_future_is_dated_today(bot, write):
    add(bot, write("a.csv", f"id,date\n{A},2062-03-01\n{B},2026-03-02\n"))
    assert recorded(bot) == {A: "2026-03-03", B: "2026-03-02"}


def test_a_list_with_no_paper_is_told_what_an_entry_needs(bot, write):
    assert "needs an arXiv link or id" in add(bot, write("a.txt", "A book\n")).err
    assert "needs an arXiv link or id" not in add(bot, A).err


def test_not_this_reverses_a_pick(any_bot, write):
    add(any_bot, write("a.csv", f"id,liked\n{A},yes\n{B},No\n"))
    assert "1 reversed" in add(any_bot, A, "--not-this").out
    assert any_bot.run("picks", "list", "me").out.count("[not this]") == 2


def test_a_dry_run_records_nothing(bot):
    result = bot.run("picks", "add", "me", A, "--dry-run", "--json")
    assert result.objects == [{"id": A}]
    assert "arXiv could not" not in result.err
    assert not recorded(bot)


def test_one_bad_argument_does_not_lose_the_rest(bot):
    assert "missing.bib is neither a file nor" in add(bot, "missing.bib", A, expect=2).err
    assert list(recorded(bot)) == [A]


def test_nothing_is_removed_if_an_argument_is_bad(bot):
    add(bot, A)
    bot.run("picks", "remove", "me", A, "2401.1", expect=2)
    bot.run("picks", "remove", "me", expect=2)
    assert list(recorded(bot)) == [A]


@pytest.mark.parametrize("name", [A, "library.bib", "my list"])
def test_a_forgotten_name_is_noticed(bot, name):
    assert "cannot be a curator's name" in bot.run("picks", "add", name, B, expect=2).err


def test_a_list_can_be_piped_in(bot):
    subprocess.run(
        bot.command("picks", "add", "me", "-", "--no-fetch"), input=A.encode(), check=True
    )
    assert list(recorded(bot)) == [A]


@pytest.mark.parametrize(
    ("title", "author", "expected"),
    [
        (r"{NA\"IVE} lanterns -- for sparse attention.", "", [A]),
        ("Naïve Lanterns for Sparse Attention", "Müller, A. and others", [A]),
        ("Naïve Lanterns for Sparse Attention", "Someone Else", []),
        ("Naïve Lanterns for Sparse Attention II", "", []),
        ("Deep Learning", "", []),
        ("Deep Learning", "First Author", [B]),
        ("A Survey of Everything So Far", "First Author", []),
    ],
)
def test_a_title_is_matched_only_where_that_is_certain(bot, write, title, author, expected):
    bot.store(
        [
            make_paper(A, title="Naïve Lanterns for Sparse Attention", authors=(r"Ada M\"uller",)),
            make_paper(B, title="Deep Learning"),
            make_paper("2401.00030", title="A Survey of Everything So Far"),
            make_paper("2401.00040", title="A survey of everything, so far"),
        ]
    )
    add(bot, write("a.bib", f"@article{{a, title = {{{title}}}, author = {{{author}}}}}"))
    assert list(recorded(bot)) == expected
