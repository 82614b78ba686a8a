import subprocess

import pytest
from alembic import command
from alembic.script import ScriptDirectory

from brundage.store.migrate import alembic_config
from brundage.store.tables import whole_schema
from brundage_migrations import REVISIONS
from tests.support.bot import Bot
from tests.support.postgres import free_port


def test_migrations_match_the_tables(any_bot):
    with any_bot.context() as context, context.db.write() as tx:
        config = alembic_config(tx)
        config.attributes["metadata"] = whole_schema()
        command.check(config)
        scripts = ScriptDirectory.from_config(config).walk_revisions()
        assert [script.revision for script in scripts] == list(reversed(REVISIONS))


@pytest.mark.slow
def test_processes_that_start_together_all_find_it_migrated(any_bot):
    starts = [
        subprocess.Popen(
            any_bot.command("migrate"), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        for _ in range(4)
    ]
    for process in starts:
        assert b"up to date" in process.communicate()[0]


def test_a_newer_release_s_database_is_refused_untouched(any_bot):
    with any_bot.context() as context:
        with context.db.write() as tx:
            tx.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        assert "newer release" in any_bot.run("daily", expect=1).err
        with context.db.read() as tx:
            assert tx.exec_driver_sql("SELECT * FROM alembic_version").all() == [("9999",)]
            assert tx.exec_driver_sql("SELECT * FROM last_runs").all() == []


def test_sqlite_uses_a_write_ahead_log_and_is_private(bot):
    with bot.context() as context, context.db.read() as tx:
        assert tx.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert context.db.file.stat().st_mode & 0o077 == 0


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    bot = Bot(tmp_path, f"postgres://bot:hunter22@127.0.0.1:{free_port()}/papers")
    (line,) = bot.run("daily", expect=1).err.splitlines()
    assert "127.0.0.1" in line
    assert "hunter22" not in line


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Not a database. " * 50)
    assert "notes.txt" in Bot(tmp_path, f"sqlite:///{notes}").run("migrate", expect=1).err
    assert notes.read_text() == "Not a database. " * 50


def test_a_lock_has_one_holder_at_a_time(any_bot):
    with any_bot.context() as one, any_bot.context() as other:
        with one.db.exclusive("job") as first, other.db.exclusive("job") as second:
            assert (first, second) == (True, False)
        with pytest.raises(ZeroDivisionError), one.db.exclusive("job"):
            raise ZeroDivisionError
        with other.db.exclusive("job") as again:
            assert again
