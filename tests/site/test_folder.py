import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from brundage.errors import BrundageError
from brundage.site import gather
from brundage.site.folder import File, digest, lock_folder, update_folder
from brundage.store.editions import get_edition
from tests.support.papers import generate_papers, make_paper, weekdays
from tests.support.site import build, contents
from tests.support.stored_editions import make_day, make_week, store_editions


def inodes(site):
    return {path: (site / path).stat().st_ino for path in contents(site) if path[0] != "."}


def page(path, text):
    return File(path, digest(text.encode()), lambda: f"<!doctype html>\n{text}")


def test_a_refresh_rewrites_little_and_equals_a_fresh_build(bot, tmp_path):
    *past, today = (make_day([p]) for p in generate_papers(weekdays(date(2026, 1, 1), 43), 1))
    store_editions(bot, *past)
    site = build(bot)
    before = inodes(site)
    assert inodes(build(bot)) == before

    store_editions(bot, today)
    rewritten = {path for path, inode in inodes(build(bot)).items() if before.get(path) != inode}

    assert {"index.html", "feeds/main/2026-03-02.html", "feeds/main/2026-02-27.html"} <= rewritten
    assert len(rewritten) <= 12
    bot.run("site", tmp_path / "fresh")
    assert contents(site) == contents(tmp_path / "fresh")


def test_a_refresh_reads_only_the_editions_that_it_writes(bot, monkeypatch):
    *past, today = (make_day([p]) for p in generate_papers(weekdays(date(2026, 1, 1), 60), 1))
    store_editions(bot, *past)
    build(bot)
    read = []
    monkeypatch.setattr(gather, "get_edition", lambda *of: read.append(of) or get_edition(*of))

    build(bot)
    assert read == []

    store_editions(bot, today)
    build(bot)
    assert len(read) == 20  # Those of the Atom feed.


def test_a_revised_paper_reaches_old_pages_as_in_a_fresh_build(any_bot, tmp_path):
    papers = list(generate_papers(weekdays(date(2026, 1, 5), 25), 2))
    week = make_week(date(2026, 1, 5), papers[1:2])
    store_editions(any_bot, *(make_day([paper]) for paper in papers[::2]), week)
    build(any_bot)

    any_bot.store([replace(paper, title="Second Thoughts") for paper in papers[:2]])

    any_bot.run("site", tmp_path / "fresh")
    assert contents(build(any_bot)) == contents(tmp_path / "fresh")
    assert "Second Thoughts" in (tmp_path / "fresh/buzzwords/terms/world-model.html").read_text()


def test_a_changed_setting_reaches_old_pages(bot):
    store_editions(bot, make_day([make_paper()]))
    build(bot)

    bot.configure(site={"title": "The Gazette"})

    assert "The Gazette" in contents(build(bot))["feeds/main/2026-03-03.html"]


def test_lost_and_emptied_pages_come_back(bot):
    site = build(bot)
    whole = contents(site)
    (site / "index.html").unlink()
    (site / "search.html").write_text("")

    assert contents(build(bot)) == whole


def test_other_files_are_never_removed(bot):
    store_editions(bot, make_day([make_paper()]))
    site = build(bot)
    (site / "CNAME").write_text("example.org")
    (site / "feeds/main/notes.html").write_text("Mine")
    (site / "feeds/main/archive.html").write_text("Mine now")
    (site / "feeds/main/link.html").symlink_to(site / "CNAME")
    shutil.copy(site / "index.html", site / "feeds/main/copy.html")

    bot.configure(feeds={"main": {"on_site": False}})
    build(bot)

    kept = {file.name for file in (site / "feeds/main").iterdir()}
    assert kept == {"notes.html", "archive.html", "link.html", "copy.html"}
    assert (site / "CNAME").read_text() == "example.org"


def test_someone_elses_page_is_not_overwritten(bot, tmp_path):
    (tmp_path / "index.html").write_text("My home page")

    result = bot.run("site", tmp_path, expect=2)

    assert "index.html was not written by `brundage site`" in result.err
    assert (tmp_path / "index.html").read_text() == "My home page"
    assert not (tmp_path / "assets").exists()


def test_a_file_is_no_folder(bot):
    assert "is a file" in bot.run("site", bot.config_file, expect=2).err


def test_a_failed_write_is_explained_and_leaves_nothing_unfinished(tmp_path):
    (tmp_path / "feeds").write_text("In the way")

    with pytest.raises(BrundageError, match=r"Cannot write .*index\.html"):
        update_folder(tmp_path, [page("feeds/index.html", "Text")])

    assert list(contents(tmp_path)) == ["feeds"]


def test_a_reader_sees_whole_pages_while_two_writers_take_turns(tmp_path):
    def write(letter, times=25):
        for turn in range(times):
            with lock_folder(tmp_path):
                update_folder(tmp_path, [page("index.html", f"{letter * 300_000}{turn} end")])

    write("a", times=1)
    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, letter) for letter in "bc"]
        while not all(writer.done() for writer in writers):
            assert (tmp_path / "index.html").read_text().endswith(" end")
    for writer in writers:
        writer.result()


def test_nothing_is_written_through_a_link(bot, tmp_path):
    site, elsewhere = bot.folder / "public", tmp_path / "elsewhere"
    (site / "feeds").mkdir(parents=True)
    elsewhere.mkdir()
    (elsewhere / "notes").write_text("Mine")
    (site / ".brundage-unfinished").symlink_to(elsewhere / "notes")
    (site / "feeds/main").symlink_to(elsewhere)

    assert "feeds/main was not written" in bot.run("site", site, expect=2).err
    (site / "feeds/main").unlink()
    build(bot)

    assert contents(elsewhere) == {"notes": "Mine"}
