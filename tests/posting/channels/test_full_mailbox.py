import pytest

from tests.support.editions import DAY, daily_edition, queue
from tests.support.posting import connect, send, states


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(("full", "code"), [("a", 452), ("b", 452), ("c", 452), ("b", 552)])
def test_full_mailbox_delays_only_its_own_mail(bot, mailboxes, full, code, late):
    connect(bot, mail=mailboxes.settings(*"abc"))
    mailboxes.full, mailboxes.full_code, mailboxes.late = {full}, code, late
    for day in (DAY, DAY.replace(day=4)):
        queue(bot, daily_edition(day=day))
        assert f"{full}@example.org" in send(bot, expect=1).err
    assert mailboxes.counts == dict.fromkeys(set("abc") - {full}, 2)
    mailboxes.full.clear()
    send(bot)
    assert mailboxes.counts == dict.fromkeys("abc", 2)
    assert states(bot) == ["sent", "sent"]


def test_retry_after_expiry_goes_only_to_those_who_missed_it(bot, mailboxes):
    connect(bot, mail=mailboxes.settings(*"ab"))
    mailboxes.full = {"b"}
    queue(bot)
    send(bot, expect=1)
    bot.clock.advance(days=2)
    assert "expired" in send(bot, expect=1).err
    mailboxes.full.clear()
    bot.run("outbox", "retry", 1)
    assert mailboxes.counts == {"a": 1, "b": 1}


@pytest.mark.parametrize("code", [452, 552])
def test_server_that_takes_few_recipients_at_a_time(bot, mailboxes, code):
    connect(bot, mail=mailboxes.settings(*"abcde"))
    mailboxes.most_recipients, mailboxes.too_many = 2, code
    queue(bot)
    send(bot)
    assert mailboxes.counts == dict.fromkeys("abcde", 1)


def test_address_refused_for_good_is_trouble_until_it_is_removed(bot, mailboxes):
    def findings():
        (report,) = bot.run("status", "--json").objects
        return [each for each in report["findings"] if each["condition"] == "recipient-refused"]

    connect(bot, mail=mailboxes.settings("a", "nobody"))
    queue(bot)
    send(bot)
    (finding,) = findings()
    assert "nobody@example.org" in finding["message"]
    assert "nobody@example.org" in bot.run("doctor", expect=None).out
    connect(bot, mail=mailboxes.settings("a"))
    assert not findings()
