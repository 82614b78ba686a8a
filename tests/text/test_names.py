import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.text.cleaning import one_line
from brundage.text.names import clean_byline, name_key, split_byline, surname
from tests.support.fuzzing import texts_of


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Dock Team: Ada Reed, Bo Stone", "Dock Team|Ada Reed|Bo Stone"),
        ("Ada Reed, Jr-Wei Lin, Sri Rao", "Ada Reed|Jr-Wei Lin|Sri Rao"),
        ("Ada Reed, Jr., Bo Stone, III and Cy Moss", "Ada Reed Jr.|Bo Stone III|Cy Moss"),
        ("Cy Moss, Di Lake, et al", "Cy Moss|Di Lake"),
        ("Cy Moss et al. (Dock Team)", "Cy Moss"),
        ("Cy Moss; Di Lake, and others", "Cy Moss|Di Lake"),
        ("Cy Moss*, Senior Member, IEEE, Di Lake, Ph.D.", "Cy Moss|Di Lake"),
        (r"A. M\"uller (1) (Lab (North), X) \& C.~Anderson ((1) Y: Z)", "A. Müller|C. Anderson"),
        ("Dock Team：Ada Reed, JR., Bo Stone Et Al.", "Dock Team|Ada Reed JR.|Bo Stone"),
        ("Ada Reed$^{1,2}$, Bo Stone, 3rd and 20 others", "Ada Reed|Bo Stone 3rd"),
        ("Ada Reed, for the Dock Team", "Ada Reed|Dock Team"),
        ("Ada Reed on behalf of the Dock Team", "Ada Reed|Dock Team"),
        ("Mausam, Salman Al, Amy Fellows", "Mausam|Salman Al|Amy Fellows"),
    ],
)
def test_a_line_is_split_into_names(line, names):
    assert split_byline(line) == tuple(names.split("|"))


@pytest.mark.parametrize("entry", ["Dr Ada Reed", "Prof. Dr. Ada Reed", "Ada Reed ET AL"])
def test_what_surrounds_a_name_does_not_hide_the_person(entry):
    assert [name_key(name) for name in clean_byline([entry])] == [name_key("Ada Reed")]


def test_a_list_that_was_split_badly_is_mended():
    entries = [
        "Dock Labs",
        ":",
        "Ada Reed",
        "Jr.",
        "Quay: Bo Stone",
        "Moss, Cy",
        "and Di Lake",
        "et al.",
    ]
    assert clean_byline(entries) == (
        "Dock Labs",
        "Ada Reed Jr.",
        "Quay",
        "Bo Stone",
        "Moss, Cy",
        "Di Lake",
    )


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "Ada Reed",
            "Reed, Ada B.",
            "ADA REED Jr.",
            "Reed, Jr., Ada",
            "Ada Reed, III",
            "Ada Reed1",
        ],
        ["Łukasz Müller", r"\L ukasz M\"{u}ller", "Lukasz Muller", 'Lukasz "Luke" Muller'],
        ["Jr-Wei Lin", "Lin, Jr-Wei", "Jr Wei Lin", "Jrwei Lin"],
        ["Bo O'Hara-Stone", "Bo O’Hara Stone"],
    ],
)
def test_the_spellings_of_one_name_have_one_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


def test_other_people_have_other_keys():
    names = ["Ada Reed", "A. Reed", "Ada Reeds", "Wei Lin", "Jr-Wei Lin", "Wei Ii", "王伟", "李伟"]
    names += ["Team 7", "Team 8"]
    assert len(set(map(name_key, names))) == len(names)
    assert surname("Reed Jr., Ada") == "reed"


@given(st.lists(st.sampled_from(["Ada", "Reed", "Jr.", "and", "et al", *" ,:;()"])).map(" ".join))
@example("( ( Jr.")
def test_a_split_line_needs_no_more_mending(line):
    names = split_byline(line)
    assert all(map(name_key, names))
    assert not any(mark in name for name in names for mark in ":;,")


@given(texts_of("Ada Reed", " Jr.", " and ", " et al.", '\\"u', "Dr ", *" ,:;(){}$^&*：", most=30))
@example("Ada Reed *, Bo Stone and *")
def test_any_line_gives_clean_names(line):
    for name in (*split_byline(line), *clean_byline(line.split(","))):
        assert name == one_line(name) != ""
        assert surname(name) in name_key(name)


PEOPLE = ["Ada Reed", "B. Stone Jr.", "Jr-Wei Lin", "Anders Ørsted", "Etal Andrews", "李 明"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(PEOPLE),
            st.sampled_from(["", "*", " (1)", " (Dock Labs, Oslo (Norway) and MIT)"]),
            st.sampled_from([", ", "; ", " and ", ", and ", " & ", ": ", "，"]),
        ),
        max_size=6,
    ),
    st.sampled_from(["", " et al.", ", et al", " and 20 others"]),
)
def test_names_are_found_again_however_they_are_joined(people, ending):
    line = "".join(map("".join, people)) + f"Cy Last{ending}"
    assert split_byline(line) == (*(name for name, _, _ in people), "Cy Last")


def test_never_authors_sees_through_every_byline(bot):
    bylines = [
        "Dock Team: Ada Reed",
        "Ada Reed, Jr., Bo Stone",
        "Ada Reed et al.",
        "Bo Stone, et al",
    ]
    records = [
        {"id": f"2603.0000{number}", "date": "2026-03-03", "title": "Tides", "authors": byline}
        for number, byline in enumerate([*bylines, ["Dock Labs", ":", "Bo Stone"]], 1)
    ]
    (file := bot.folder / "papers.jsonl").write_text("\n".join(map(json.dumps, records)))
    bot.run("import", file)
    bot.configure(feeds={"main": {"threshold": 0, "variety": False, "never_authors": ["Ada Reed"]}})
    run = ("daily", "--no-poll", "--date", "2026-03-03", "--dry-run")
    assert {line["id"] for line in bot.run(*run, "--json").objects} == {"2603.00004", "2603.00005"}
    assert "Dock Labs, Bo Stone" in bot.run(*run).out
