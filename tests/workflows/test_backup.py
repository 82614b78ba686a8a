import json
import os
import resource
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from datetime import date
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from brundage.store import backup as store_backup
from brundage.store import migrate
from brundage.store.backup_file import seal
from brundage.store.drafts import drafting
from brundage.store.editions import add_edition
from brundage.store.models import add_version
from tests.support.bot import Bot
from tests.support.fuzzing import examples
from tests.support.papers import make_paper
from tests.support.rows import all_rows, an_edition, fill


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("original"))
    fill(bot)
    bot.file = bot.folder / "backup.zip"
    bot.run("backup", bot.file)
    return bot


def rewritten(source, target, changes):
    """A backup with other contents and a true checksum, as a faulty writer would leave."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, bytes)(old.read(name)))
    with target.open("r+b") as file:
        seal(file)
    return target


def in_manifest(**fields):
    return {"manifest.json": lambda old: json.dumps(json.loads(old) | fields)}


def is_empty(bot):
    return not any(all_rows(bot).values())


def test_a_restored_database_has_every_row_and_goes_on_numbering(original, any_bot):
    assert "61 papers" in any_bot.run("restore", original.file).out
    assert all_rows(any_bot) == all_rows(original)
    with any_bot.context() as context, context.db.write() as tx:
        assert add_edition(tx, an_edition(make_paper(), "other"), context.clock.now()) == 2


def sqlite_of(bot):
    with bot.context() as context:
        return closing(sqlite3.connect(context.db.file))


def test_sqlite_has_its_log_again_after_a_restore_and_after_a_killed_one(original, bot):
    with sqlite_of(bot) as other:
        other.execute("PRAGMA journal_mode = DELETE")
    with sqlite_of(bot) as other:
        assert other.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    with sqlite_of(bot) as other:  # It takes no lock until it is used.
        bot.run("restore", original.file)
        assert other.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_restore_works_while_another_process_has_sqlite_open(original, bot):
    with sqlite_of(bot) as other:
        other.execute("SELECT * FROM papers").fetchall()
        bot.run("restore", original.file)
    assert all_rows(bot) == all_rows(original)


def test_awkward_values_survive_the_way_back_from_postgres(original, bot, postgres, tmp_path):
    on_postgres = Bot(tmp_path / "postgres", postgres.new_database())
    on_postgres.run("restore", original.file)
    on_postgres.run("backup", tmp_path / "again.zip")
    bot.run("restore", tmp_path / "again.zip")
    assert all_rows(bot) == all_rows(original)


def test_a_backup_is_of_one_moment(any_bot, tmp_path):
    fill(any_bot)
    before, late = all_rows(any_bot), (make_paper(f"2604.{n:05}") for n in range(99))
    with any_bot.context() as context:
        store_backup.write_backup(
            context.db,
            tmp_path / "backup.zip",
            context.clock.now(),
            advance=lambda _: any_bot.store([next(late)]),
        )
    restored = Bot(tmp_path / "restored")
    restored.run("restore", tmp_path / "backup.zip")
    assert all_rows(restored) == before != all_rows(any_bot)


def test_a_database_that_holds_anything_is_refused(original, any_bot):
    any_bot.store([make_paper()])
    before = all_rows(any_bot)
    assert "not empty" in any_bot.run("restore", original.file, expect=2).err
    assert all_rows(any_bot) == before


def test_another_programs_table_counts_as_something(original, any_bot):
    with any_bot.context() as context, context.db.write() as tx:
        tx.execute(text('CREATE TABLE "Their Shop" AS SELECT 1 AS item'))
    assert "Their Shop" in any_bot.run("restore", original.file, expect=2).err


@given(data=st.data())
def test_a_cut_off_or_altered_file_is_refused_before_a_database_exists(original, bot, data):
    content = bytearray(original.file.read_bytes())
    index = data.draw(st.integers(-len(content), len(content) - 1))
    if change := data.draw(st.integers(0, 255) | st.just(0)):
        content[index] ^= change
    else:
        del content[index:]
    (bot.folder / "bad.zip").write_bytes(content)
    assert "Nothing was changed" in bot.run("restore", bot.folder / "bad.zip", expect=2).err
    assert not (bot.folder / "data").exists()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (in_manifest(format=2), "newer release"),
        (in_manifest(revision="9999"), "newer release"),
        (in_manifest(tables={"users": {"columns": [], "rows": 0}}), "unknown table"),
        ({"manifest.json": lambda _: b"[" * 100_000}, "damaged"),
        ({"picks.jsonl": lambda old: old.partition(b"\n")[2]}, "not what the manifest says"),
        ({"picks.jsonl": lambda old: old.splitlines(True)[0] * 2}, "damaged"),
        ({"picks.jsonl": lambda old: old.replace(b"true", b'"yes"')}, "column of bool"),
        ({"papers.jsonl": lambda _: bytes(20 << 20)}, "unpacks to over"),
    ],
)
def test_a_sealed_file_of_nonsense_changes_nothing(original, bot, changes, cause):
    file = rewritten(original.file, bot.folder / "bad.zip", changes)
    assert cause in bot.run("restore", file, expect=2).err
    assert is_empty(bot)


def test_a_restore_that_fails_late_leaves_postgres_empty_and_usable(original, postgres, tmp_path):
    bot = Bot(tmp_path, postgres.new_database())
    changes = {"entries.jsonl": lambda old: old.replace(b"[1,", b"[7,")}
    bot.run("restore", rewritten(original.file, tmp_path / "bad.zip", changes), expect=2)
    assert is_empty(bot)
    bot.run("restore", original.file)


@pytest.mark.slow
@examples(quick=60, fuzz=400)  # Each builds a database.
@given(data=st.data())
def test_any_sealed_contents_are_restored_or_refused(original, tmp_path_factory, data):
    name = data.draw(st.sampled_from(["manifest.json", "editions.jsonl", "state.jsonl"]))
    pieces = st.sampled_from([b"null", b"[", b'"', b",", b"\n", b"1e999", b"9" * 19, b"{}"])

    def spliced(old):
        start = data.draw(st.integers(0, len(old)))
        new = data.draw(pieces | st.binary(max_size=3))
        return old[:start] + new + old[start + data.draw(st.integers(0, 8)) :]

    bot = Bot(tmp_path_factory.mktemp("fuzz"))
    file = rewritten(original.file, bot.folder / "odd.zip", {name: spliced})
    status = bot.run("restore", file, expect=None).status
    assert status == 0 or (status == 2 and is_empty(bot))


def test_a_later_release_migrates_what_it_restores(original, any_bot, tmp_path, monkeypatch):
    scripts = shutil.copytree(files("brundage_migrations"), tmp_path / "later")
    (scripts / "versions" / "later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', {migrate.REVISIONS[-1]!r}\n"
        "def upgrade():\n    op.execute('ALTER TABLE picks RENAME COLUMN liked TO loved')\n"
    )
    monkeypatch.setattr(migrate, "files", lambda _: scripts)
    monkeypatch.setattr(migrate, "REVISIONS", (*migrate.REVISIONS, "later"))
    any_bot.run("restore", original.file)
    with any_bot.context() as context, context.db.read() as tx:
        assert tx.scalar(text("SELECT count(*) FROM picks WHERE loved")) == 1


def test_a_backup_of_the_dullest_rows_is_not_taken_for_a_bomb(bot, tmp_path):
    with bot.context() as context, context.db.write() as tx:
        add_version(tx, "zeros", {}, bytes(8 << 20))
    bot.run("backup", tmp_path / "backup.zip")
    Bot(tmp_path / "new").run("restore", tmp_path / "backup.zip")


@pytest.mark.parametrize("folder", ["", "/new/"])
def test_a_backup_is_private_and_named_after_the_time(original, tmp_path, folder):
    original.run("backup", f"{tmp_path}{folder}")
    (file,) = (tmp_path / folder.strip("/")).iterdir()
    assert file.name == "brundage-20260303-120000.zip"
    assert file.stat().st_mode & 0o077 == 0


def test_only_a_backup_is_overwritten_and_never_by_an_empty_one(original, bot, tmp_path):
    older = shutil.copy(original.file, tmp_path / "older.zip")
    assert "is empty" in bot.run("backup", older, expect=2).err
    assert older.read_bytes() == original.file.read_bytes()
    original.run("backup", older)
    database = original.folder / "data" / "brundage.db"
    assert "is not a backup" in original.run("backup", database, expect=2).err


def test_a_backup_of_nothing_names_the_database(original, bot, tmp_path):
    assert "brundage.db is empty" in bot.run("backup", tmp_path / "nothing.zip").err
    assert "is empty" not in original.run("backup", tmp_path / "all.zip").err


def test_a_killed_backups_draft_is_removed_and_a_running_ones_is_not(original, tmp_path):
    killed = drafting(tmp_path / "killed.zip")
    abandoned = killed.__enter__()
    abandoned.write_bytes(b"half")
    with drafting(tmp_path / "running.zip") as draft:
        draft.write_bytes(b"half")
        for old in (abandoned, abandoned.parent, draft.parent):
            os.utime(old, (0, 0))
        original.run("backup", tmp_path / "new.zip")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["new.zip", "running.zip"]


def with_full_disk(bot, *arguments, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = subprocess.run(bot.command(*arguments), capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.slow
def test_a_full_disk_harms_neither_the_older_backup_nor_the_database(bot, tmp_path):
    fill(bot, papers_a_day=600)
    file = tmp_path / "backups" / "backup.zip"
    bot.run("backup", file)
    older = file.read_bytes()
    assert "Cannot write the backup" in with_full_disk(bot, "backup", file, room=100_000)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [older]

    new = Bot(tmp_path / "new")
    assert "Cannot use the database" in with_full_disk(new, "restore", file, room=1_000_000)
    assert is_empty(new)
    new.run("restore", file)
    assert all_rows(new) == all_rows(bot)


def test_a_lost_database_that_doctor_touched_keeps_its_backup_and_takes_it(original, any_bot):
    nightly = shutil.copy(original.file, any_bot.folder / "nightly.zip")
    any_bot.run("doctor", expect=1)
    assert "is empty" in any_bot.run("backup", nightly, expect=2).err
    any_bot.run("restore", nightly)
    assert all_rows(any_bot) == all_rows(original)
    any_bot.run("backup", nightly)


def test_a_lost_database_that_has_run_again_does_not_replace_its_backup(original, world):
    nightly = shutil.copy(original.file, world.bot.folder / "nightly.zip")
    world.daily(date(2026, 3, 4))
    assert "lacks the edition made on 2026-03-03" in world.bot.run("backup", nightly, expect=2).err
    assert nightly.read_bytes() == original.file.read_bytes()


def test_a_backup_of_picks_alone_is_not_replaced_by_one_without_them(bot, tmp_path):
    bot.run("picks", "add", "me", "2603.00001", "2603.00002", "--no-fetch")
    bot.run("backup", tmp_path / "nightly.zip")
    lost = Bot(tmp_path / "lost")
    lost.store([make_paper()])
    assert "has 0 picks" in lost.run("backup", tmp_path / "nightly.zip", expect=2).err
