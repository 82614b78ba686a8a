"""The private pages in real Chromium, against the real `serve`."""

import shutil
from contextlib import contextmanager

import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.bot import Bot
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, papers_of, store_days, train
from tests.support.needs import missing_program
from tests.support.postgres import free_port
from tests.support.reader import LINK, chosen_ids, mailbox_of
from tests.support.service import running
from tests.support.site import running_chromium

pytestmark = pytest.mark.slow

TODAY, TOMORROW = LATER_DAYS[:2]
PAPERS = {paper.id: paper for paper in papers_of([TODAY, TOMORROW])}


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        missing_program("Chromium is not installed (on Debian: apt-get install chromium)")
    with running_chromium() as chromium:
        yield chromium


@pytest.fixture
def bot(bot):
    port = free_port()
    bot.configure(
        feeds={"main": {"papers_a_day": 4, "weekly": False}},
        service={"port": port, "url": f"http://127.0.0.1:{port}"},
        curators={"daily-papers": {"daily_papers": False}},
        retraining={"enabled": False},
    )
    store_days(bot, [TODAY, TOMORROW], picks=False)
    return bot


@contextmanager
def serving(bot):
    with running(
        bot.command("serve"), bot.config["service"]["port"], bot.folder / "log"
    ) as service:
        yield service
    assert not LINK.search(service.log)
    assert "Traceback" not in service.log


def thumbs_of(bot):
    given = bot.run("picks", "list", "me", "--json").objects
    return {pick["id"]: pick["liked"] for pick in given if pick["id"] in PAPERS}


def test_steering_from_a_mail_lasts_through_a_restart_and_a_restore(bot, browser, tmp_path):
    store_days(bot, EARLIER_DAYS[-6:])
    train(bot)
    with mailbox_of(bot) as mailbox:
        bot.configure(feeds={"main": {"model": "me", "channels": ["mail"]}})
        mailed = chosen_ids(bot, TODAY)
    more, less, (reading,) = map(mailbox.links, ("more", "less", "read"))
    unwanted = PAPERS[chosen_ids(bot, TOMORROW, "--dry-run")[0]]
    page = browser.new_page()

    with serving(bot):
        for link in (*more, *less, reading):
            assert page.goto(link).ok
        assert thumbs_of(bot) == {}
        for link in (less[0], less[1], more[2]):
            page.goto(link)
            page.get_by_role("button").click()
            expect(page.get_by_role("heading", level=1)).to_contain_text("Noted")
        page.goto(less[1])
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Undone")).to_be_visible()
        page.goto(f"{reading}?view=muted")
        page.get_by_label("An author’s whole name").fill(unwanted.authors[0])
        page.keyboard.press("Enter")
        expect(page.get_by_text(unwanted.authors[0], exact=True)).to_be_visible()
        assert requests.post(reading, {"mute": "x" * 20_000}).status_code == 413

    def assert_steered(bot, reading):
        assert thumbs_of(bot) == {mailed[0]: False, mailed[2]: True}
        page.goto(reading)
        assert page.locator(".item").first.get_attribute("id") == mailed[1]
        tomorrow = bot.run("daily", "--no-poll", "--date", TOMORROW, "--dry-run", "--json")
        assert len(tomorrow.objects) == 4
        assert unwanted.id not in tomorrow.out
        assert bot.run("explain", mailed[3], "--model", "me", "--json").objects[0]["version"] > 1

    with serving(bot):
        assert_steered(bot, reading)
    bot.run("backup", tmp_path / "backup.zip")
    restored = Bot(tmp_path / "restored")
    restored.configure(**bot.config)
    restored.run("restore", tmp_path / "backup.zip")
    with serving(restored):
        assert page.goto(reading).status == 404
        assert_steered(restored, restored.run("read").out.strip())


def test_the_page_works_by_keyboard_without_script_and_on_a_phone(bot, browser):
    ids = chosen_ids(bot, TODAY)
    reading, page = bot.run("read").out.strip(), browser.new_page()
    errors, items = [], page.locator(".item")
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    with serving(bot):
        page.goto(reading)
        for keys, row, state in [("jm", 0, "more"), ("jl", 1, "less"), ("u", 1, "undo")]:
            page.keyboard.type(keys)
            expect(items.nth(row)).to_have_attribute("data-state", state)
        items.nth(2).get_by_text("Mute", exact=True).press("Enter")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(items.nth(2).get_by_text("Muted")).to_be_visible()
        expect(items.nth(2)).to_be_focused()
        page.keyboard.press("u")
        expect(items.nth(2).get_by_role("heading")).to_be_visible()
        page.keyboard.type("j" * 28)
        expect(items).to_have_count(40)
        expect(page.get_by_text("That was the last.")).to_be_visible()
        assert errors == []

        plain = browser.new_context(java_script_enabled=False).new_page()
        plain.goto(reading)
        plain.get_by_role("button", name="Less like this").nth(3).click()
        expect(plain.get_by_role("button", name="Undo")).to_be_visible()
        plain.get_by_role("link", name="Muted").click()
        expect(plain.locator(".item")).to_have_attribute("id", ids[3])

        page.set_viewport_size({"width": 320, "height": 640})
        for scheme, view in zip(
            ["light", "dark"] * 2, ["from=36", "view=muted", "view=days", "view=liked"], strict=True
        ):
            page.emulate_media(color_scheme=scheme)
            page.goto(f"{reading}?{view}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 320
            found = Axe().run(page)
            assert not found.violations_count, found.generate_report()
