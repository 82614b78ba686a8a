"""Reading a written site, and a real browser to read it with."""

import shutil
from contextlib import contextmanager
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import lxml.html

HOSTILE = "<script>window.hacked=1</script><img src=x onerror=\"window.hacked=1\"> ]]> &amp; 'x'"


def build(bot):
    folder = bot.folder / "public"
    bot.run("site", folder)
    return folder


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def text_of(file):
    return " ".join(lxml.html.parse(file).find(".//main").text_content().split())


def broken_links(folder):
    """Links within the site that lead to no file, or to no element in it."""
    pages = {file.as_uri(): lxml.html.parse(file).getroot() for file in folder.rglob("*.html")}
    files = {file.as_uri() for file in folder.rglob("*")}
    broken = []
    for address, page in pages.items():
        for _, _, link, _ in page.iterlinks():
            if urlsplit(link).scheme == "https":
                continue
            target, anchor = urldefrag(urljoin(address, link))
            if target not in files or (
                anchor and not pages[target].xpath("id($i)", i=unquote(anchor))
            ):
                broken.append((address, link))
    return broken


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
