import pickle
import zipfile

import pytest
from sqlalchemy import text

from tests.support.bot import Bot
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, scores_of, store_days, train


def in_use(bot, name):
    (version,) = (v for v in bot.run("models", "list", name, "--json").objects if v["in_use"])
    return version["version"]


def test_a_new_bot_lists_the_shipped_models_and_the_feed_on_one(bot):
    lines = bot.run("models").out.splitlines()

    assert [line.split()[:2] for line in lines[1:]] == [
        ["brundage-2017", "shipped"],
        ["daily-papers", "shipped"],
    ]
    assert lines[2].endswith("in use by main")


def test_the_card_tells_of_the_data(trained):
    (card,) = trained.run("models", "show", "me", "--json").objects

    assert (card["kind"], card["version"], card["feeds"]) == ("logistic", 1, ["main"])
    assert card["last_day"] == str(EARLIER_DAYS[-1])
    assert f"{card['picks']} picks" in trained.run("models", "show", "me").out


def test_rolling_back_and_switching_change_the_scores(any_bot, later_file):
    store_days(any_bot, EARLIER_DAYS)
    train(any_bot)
    first = scores_of(any_bot, "me", later_file)
    store_days(any_bot, LATER_DAYS)
    train(any_bot)
    second = scores_of(any_bot, "me", later_file)
    assert first != second

    any_bot.run("models", "rollback", "me")
    assert scores_of(any_bot, "me", later_file) == first
    assert "nothing to roll back to" in any_bot.run("models", "rollback", "me", expect=2).err
    any_bot.run("models", "switch", "me", "2")
    assert scores_of(any_bot, "me", later_file) == second


def test_rolling_back_ends_at_the_shipped_model(bot, later_file):
    shipped = scores_of(bot, "brundage-2017", later_file)
    store_days(bot, EARLIER_DAYS, curator="brundage-2017")
    train(bot, "brundage-2017")
    assert scores_of(bot, "brundage-2017", later_file) != shipped

    assert "the shipped brundage-2017" in bot.run("models", "rollback", "brundage-2017").out
    assert scores_of(bot, "brundage-2017", later_file) == shipped
    bot.run("models", "switch", "brundage-2017", "1")
    bot.run("models", "switch", "brundage-2017", "shipped")
    assert in_use(bot, "brundage-2017") is None


def test_a_model_scores_the_same_in_another_bot(trained, tmp_path, later_file):
    trained.run("models", "export", "me", tmp_path)
    other = Bot(tmp_path / "other")
    other.run("models", "import", "friend", tmp_path / "me-1.model")

    assert scores_of(other, "friend", later_file) == scores_of(trained, "me", later_file)
    other.run("models", "import", "friend", tmp_path / "me-1.model", "--no-use")
    assert in_use(other, "friend") == 1


def test_the_shipped_model_can_be_exported_from_under_a_trained_one(trained, tmp_path, later_file):
    shipped = scores_of(trained, "brundage-2017", later_file)
    file = tmp_path / "a.model"
    trained.run("models", "export", "me", file)
    trained.run("models", "import", "brundage-2017", file)

    trained.run("models", "export", "brundage-2017", file, "--version", "shipped")
    trained.run("models", "import", "old", file)
    assert scores_of(trained, "old", later_file) == shipped


def test_damaged_and_foreign_files_are_refused(trained, tmp_path):
    file = tmp_path / "a.model"
    trained.run("models", "export", "me", file)
    whole = file.read_bytes()
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("config.json", "{}")
    middle = len(whole) // 2
    altered = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    foreign = pickle.dumps({"weights": [1]}), (tmp_path / "other.zip").read_bytes()

    for content in (b"", whole[:middle], altered, *foreign):
        file.write_bytes(content)
        assert "not a brundage model" in trained.run("models", "import", "me", file, expect=2).err
    assert len(trained.run("models", "list", "me", "--json").objects) == 1


def test_a_damaged_version_is_not_put_in_use(trained):
    train(trained)
    with trained.context() as context, context.db.write() as tx:
        tx.execute(text("UPDATE model_versions SET file = :file WHERE version = 1"), {"file": b"x"})

    assert "damaged" in trained.run("models", "rollback", "me", expect=2).err
    assert in_use(trained, "me") == 2


def test_export_replaces_no_other_kind_of_file(bot):
    before = bot.config_file.read_text()

    result = bot.run("models", "export", "brundage-2017", bot.config_file, expect=2)

    assert "left as it is" in result.err
    assert bot.config_file.read_text() == before


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("show", "nobody"), "The models are: brundage-2017, daily-papers"),
        (("list", "nobody"), "No model is named nobody"),
        (("switch", "daily-papers", "7"), "Its versions: shipped"),
        (("switch", "daily-papers", "9" * 30), "has no version"),
        (("import", "me", "missing.model"), "Cannot read missing.model"),
        (("import", "a.model", "me"), "import NAME FILE"),
    ],
)
def test_mistakes_are_named(bot, arguments, told):
    assert told in bot.run("models", *arguments, expect=2).err
