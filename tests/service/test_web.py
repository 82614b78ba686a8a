from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.test import Client

from brundage.service.status.report import Condition, Finding, Report
from brundage.service.web import application

NOW = datetime(2026, 3, 3, tzinfo=UTC)


def client(folder=None, *conditions):
    report = Report(NOW, [Finding(condition, "it", "So it is.") for condition in conditions])
    return Client(application(lambda: report, lambda: folder, private=None))


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site" / "main").mkdir(parents=True)
    for name in ("site/index.html", "site/main/index.html", "site/main/feed.xml"):
        (tmp_path / name).write_text(name)
    for name in ("brundage.db", "site/.brundage-unfinished"):
        (tmp_path / name).write_text("private")
    return client(tmp_path / "site")


@pytest.mark.parametrize("condition", Condition)
def test_only_what_a_restart_could_mend_fails_the_health_check(condition):
    reply = client(None, condition).get("/healthz")
    assert reply.json["status"] == condition
    assert reply.status_code == (503 if condition in ("database-unusable", "job-overdue") else 200)
    metrics = client(None, condition).get("/metrics").text
    assert f'brundage_condition{{condition="{condition}"}} 1.0' in metrics


def test_pages_and_feeds_are_served_and_revalidated(site):
    assert site.get("/").text == "site/index.html"
    assert site.get("/main", follow_redirects=True).text == "site/main/index.html"
    feed = site.get("/main/feed.xml?v=1")
    assert feed.mimetype == "application/atom+xml"
    assert site.get("/main/feed.xml", headers={"If-None-Match": feed.get_etag()[0]}).text == ""


def test_nothing_is_served_before_the_site_is_written_anew():
    assert client().get("/").status_code == 503


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_only_reading_is_allowed(site, method):
    assert site.open("/healthz", method=method).status_code == 405


@given(
    st.lists(
        st.sampled_from(["..", ".", "", "main", "brundage.db", ".brundage-unfinished", "\0"])
        | st.sampled_from(["x" * 300, "..\\", "\xff"]),
        max_size=4,
    )
)
def test_an_odd_path_finds_a_page_or_nothing(site, parts):
    reply = site.get(environ_overrides={"PATH_INFO": "/" + "/".join(parts)})
    assert reply.status_code in (200, 308, 404)
    assert "private" not in reply.text
