import re

import pytest

from brundage.config.example import tables
from make.references import GENERATED, all_commands
from tests.support.needs import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@pytest.mark.parametrize("name", GENERATED)
def test_generated_file_is_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == GENERATED[name](), "run `make docs`"


def test_every_setting_is_explained():
    for table in tables():
        assert table.description, table.name
        for setting in table.settings:
            assert setting.description, f"{table.name}.{setting.key}"


def test_every_command_gives_an_example():
    assert [c.command_path for c in all_commands() if "Example" not in c.get_help()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_shown_exist_with_their_options(page):
    known = {context.command_path: context.get_help() for context in all_commands()}
    text = page.read_text(encoding="utf-8")
    for line in re.findall(r"(?:^(?:\$ )?|`)(brundage [a-z][^`#\n|>&]*)", text, re.MULTILINE):
        words = line.split()
        path = next((p for n in (3, 2) if (p := " ".join(words[:n])) in known), None)
        assert path, line
        for option in re.findall(r" (--[a-z-]+)", line):
            assert option in known[path], line
