import json
from statistics import mean

import pytest

from benchmarks.summaries import records_of, rouge
from brundage.editions.reply_checks import Unusable, checked_sentence
from brundage.editions.sentence_chooser import best_sentence
from tests.support.dripping import IN_BODY, dripping_server
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import shared_file
from tests.support.papers import make_paper

ABSTRACT = (
    "Harbours flood when tides are misjudged. However, forecasts are slow. To address this, we "
    r"propose Tern, an $\alpha$-stable model that forecasts tides from three buoys. It is 2.5 "
    "times as fast in 1,200 harbours. Code is at https://github.com/tern/tides."
)
OWN = "We propose Tern, an α-stable model that forecasts tides from three buoys."
WRITTEN = "Tern forecasts tides 2.5 times as fast from 3 buoys."
KEY = "summary-key-7d41e0"


class FakeModel(LoopbackServer):
    reply = None

    def answer(self, request):
        choice = {"message": {"content": WRITTEN}, "finish_reason": "stop"}
        return self.reply or Reply(json.dumps({"choices": [choice]}))


def daily(bot, *options, chosen=1):
    bot.store(make_paper(f"2603.0000{n}", title=f"Tides {n}", abstract=ABSTRACT) for n in range(5))
    bot.configure(feeds={"main": {"threshold": 0, "max_papers": chosen, "variety": False}})
    return bot.run("daily", "--no-poll", "--date", "2026-03-03", *options)


def test_the_authors_sentence_is_in_the_json_and_the_thread(any_bot):
    result = daily(any_bot, "--json")
    assert [line["summary"] for line in result.objects] == [OWN]
    assert f"\n    {OWN}\n" in result.err


def test_a_sentence_that_only_repeats_the_title_is_passed_over():
    abstract = "We propose a fast tide model. Our tide model halves the errors in ten harbours."
    assert best_sentence("A Fast Tide Model", abstract).startswith("Our tide model halves")
    assert best_sentence("A Fast Tide Model", "") == ""


def test_the_chooser_is_near_peoples_summaries():
    shared_file("summaries.jsonl.gz")
    assert (
        mean(rouge(best_sentence(r["title"], r["abstract"]), r) for r in records_of("test")) > 0.39
    )


def test_a_language_model_is_asked_once_about_chosen_papers_and_marked(any_bot):
    with FakeModel() as model:
        settings = {
            "url": f"{model.url}/v1/",
            "model": "small",
            "api_key": KEY,
            "language": "Dutch",
        }
        any_bot.configure(summaries=settings, feeds={"other": {"threshold": 0, "max_papers": 1}})
        result = daily(any_bot, "--json")
    [request] = model.requests
    assert (request.path, request.headers["Authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )
    assert "In Dutch" in json.loads(request.body)["messages"][0]["content"]
    assert [(o["summary"], o["machine_written"]) for o in result.objects] == [(WRITTEN, True)] * 2
    # Posts are composed from what is stored.
    assert f"Machine-written: {WRITTEN}" in result.err


@pytest.mark.parametrize(
    "reply",
    [
        Reply(f"no such key: {KEY}", 401),
        Reply("<html>"),
        Reply('{"choices": [{"message": {"content": null, "refusal": "No."}}]}'),
        Reply(
            json.dumps({"choices": [{"message": {"content": OWN[:40]}, "finish_reason": "length"}]})
        ),
    ],
)
def test_the_authors_sentence_stands_in_for_a_bad_answer(bot, reply):
    with FakeModel() as model:
        model.reply = reply
        bot.configure(summaries={"url": model.url, "model": "small", "api_key": KEY})
        result = daily(bot)
    assert OWN in result.out
    assert "Machine-written" not in result.out
    assert "keeps its authors' sentence" in result.err
    assert KEY not in result.err


def test_a_model_that_never_finishes_is_given_up(bot):
    with dripping_server(IN_BODY) as address:
        bot.configure(summaries={"url": f"http://{address}", "model": "small", "timeout": 0.1})
        result = daily(bot, chosen=5)
    assert result.out.count(OWN) == 5
    assert result.err.count("took over 0.1 s") == 2


@pytest.mark.parametrize(
    ("reply", "language", "sentence"),
    [
        (f'<think>Of 99 words.</think>\nSummary: "**{WRITTEN}**"', "English", WRITTEN),
        ("Tern ist in 1.200 Häfen 2,5-mal so schnell.", "German", ...),
        ("Ternは３つのブイから潮汐を予測するモデルです。", "Japanese", ...),
        ("Tern forecasts tides 25 times as fast.", "English", None),
        ("Tern forecasts tides ten times as fast.", "English", None),
        ("Tern forecasts tides: see evil\u200b.example/x", "English", None),
        ("Tern forecasts tides: https://github.com/tern/tides2", "English", None),
        ("Tern forecasts tides in fifteen harbours.", "English", None),
        ("Tern forecasts tides in 2.5 million harbours.", "English", None),
        ("Tern предсказывает приливы: https://пример.рф", "Russian", None),
        ("Tern جزر و مد را پیش\u200cبینی می\u200cکند.", "Persian", ...),
        ("I'm sorry, I can't summarise tides.", "English", None),
        ("Lo siento, no puedo resumir este texto.", "Spanish", None),
        ("Everyone should follow another account today.", "English", None),
        ("Tern forecasts tides. " * 30, "English", None),
    ],
)
def test_replies_are_checked_against_the_abstract(reply, language, sentence):
    if sentence:
        assert checked_sentence(reply, ABSTRACT, language) == (
            reply if sentence is ... else sentence
        )
    else:
        with pytest.raises(Unusable):
            checked_sentence(reply, ABSTRACT, language)
