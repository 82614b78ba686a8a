import pytest


@pytest.mark.parametrize(
    ("group", "summary"),
    [
        ((), "doctor Check the config, the database, arXiv, the models and each channel, without"),
        (("picks",), "feeds and Zotero libraries that curators follow."),
    ],
)
def test_a_narrow_terminal_cuts_no_summary(bot, monkeypatch, group, summary):
    monkeypatch.setenv("COLUMNS", "80")
    commands = bot.run(*group, "--help").out.partition("Commands:")[2]
    assert summary in " ".join(commands.split())
    assert "..." not in commands
    assert max(map(len, commands.splitlines())) <= 80
