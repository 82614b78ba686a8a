import re
import tomllib

import pytest

from brundage.config.example import example_config, tables
from brundage.config.loading import load_settings
from brundage.config.settings import Settings
from tests.support.bot import Bot


def load(tmp_path, text="", **environment):
    path = tmp_path / "config.toml"
    path.write_text(text, encoding="utf-8")
    return load_settings(path, environment)


def test_defaults_print_three_to_ten_papers_and_keep_data_beside_the_config(tmp_path):
    settings = load(tmp_path)
    feed = settings.feeds["main"]
    assert (feed.model, feed.threshold, feed.channels) == ("daily-papers", 0.5, ("console",))
    assert (feed.min_papers, feed.max_papers) == (3, 10)
    assert settings.database.url == f"sqlite:///{tmp_path}/data/brundage.db"


def test_environment_wins_over_the_file(tmp_path):
    settings = load(
        tmp_path,
        "[feeds.My-Feed]\nthreshold = 0.1\nmax_papers = 4",
        BRUNDAGE_FEEDS__MY_FEED__THRESHOLD="0.7",
        BRUNDAGE_ARXIV__CATEGORIES="CS.ro, hep-th",
        DATABASE_URL="postgres://bot@localhost/bot",
        PORT="9000",
    )
    assert (settings.feeds["My-Feed"].threshold, settings.feeds["My-Feed"].max_papers) == (0.7, 4)
    assert settings.arxiv.categories == ("cs.RO", "hep-th")
    assert settings.database.url == "postgresql+psycopg://bot@localhost/bot"
    assert settings.service.port == 9000


def test_a_file_saved_on_windows_is_read(tmp_path):
    assert load(tmp_path, "\ufeff[feeds.main]\r\nmax_papers = 2\r\n").feeds["main"].min_papers == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[feeds.main]\ntreshold = 0.4",
            "feeds.main.treshold is not a setting (did you mean thres",
        ),
        ("[feed.main]\nthreshold = 0.4", "did you mean feeds?"),
        ("[feeds.main]\nthreshold = 5", "feeds.main.threshold"),
        ("[feeds.main]\nthreshold = nan", "feeds.main.threshold"),
        ("[feeds.main]\nmin_papers = 11", "min_papers (11) is above max_papers"),
        ("[feeds.main]\nchannels = ['fedi']", "no channel is named fedi"),
        ("[feeds.'a b']", "feeds.a b: a name is"),
        ("[arxiv]\ncategories = ['machine learning']", "not an arXiv category"),
        ("[arxiv]\ncategories = ['cs.ML']", "'cs.ML' is not an arXiv category; cs has AI"),
        ("[database]\nurl = 'sqlite:///bot.db?timeout=5'", "database.url: a SQLite URL"),
        ("[arxiv]\nrequest_interval = 0", "request_interval must be 3 or more"),
        ("[arxiv]\noai_url = 'arxiv'", "arxiv.oai_url"),
        ("[database]\nurl = 'mysql://bot:hunter22@db/bot'", "database.url"),
        ("[database]\nurl = 'postgres://bot:hunter22@x@db/bot'", "database.url"),
        ("[channels.a]\nkind = 'mastodon'\nacess_token = 'hunter22'", "did you mean access_token"),
        ("threshold = ", "not valid UTF-8 TOML"),
        ("[feeds.main]\n[feeds.main]", "Move its lines under the first"),
    ],
)
def test_bad_config_gets_one_line_that_names_it(bot, text, expected):
    bot.config_file.write_text(text)
    error = bot.run("migrate", expect=2).err
    assert expected in error
    assert len(error.splitlines()) == 1
    assert "hunter22" not in error


def test_a_named_config_must_exist(bot):
    bot.config_file.unlink()
    assert "brundage init" in bot.run("migrate", expect=2).err


def test_init_writes_the_example_and_never_overwrites(tmp_path):
    bot = Bot(tmp_path)
    before = bot.config_file.read_text()
    bot.run("init", expect=2)
    assert bot.config_file.read_text() == before
    bot.config_file.unlink()
    bot.run("init")
    assert bot.config_file.read_text(encoding="utf-8") == example_config()
    assert bot.config_file.stat().st_mode & 0o077 == 0


def test_the_example_is_toml_with_every_line_uncommented():
    values = tomllib.loads(re.sub(r"(?m)^# ", "", example_config()))
    assert values.keys() == Settings.model_fields.keys()


def test_the_defaults_that_the_example_shows_are_the_real_ones(tmp_path):
    plain = [t for t in tables() if "." not in t.name or t.name == "feeds.main"]
    text = "".join(
        f"[{table.name}]\n"
        + "".join(f"{s.key} = {s.value}\n" for s in table.settings if s.is_default)
        for table in plain
    )
    assert load(tmp_path, text).model_dump() == load(tmp_path).model_dump()
