"""Seeded schedules of faults, played against a fake network through the real client library."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from pydantic import SecretStr

from brundage.posting import outbox
from brundage.posting.deliver import deliver
from brundage.posting.publish import publish
from brundage.posting.renames import register_accounts
from brundage.store.database import Database
from brundage.store.outbox import UNSENT, State, find_posts
from brundage.store.papers import save_papers
from tests.support.clock import SkewedClock
from tests.support.editions import daily_edition, papers_in, papers_of
from tests.support.fake_chats import FakeChat

POST_FAULTS = ["dropped", "lost reply", "lost reply", "500", "500 after", "garbled", "429"]
READ_FAULTS = ["dropped", "500", "429"]
MOST_PASSES = 30
PASSES_WITH_UPSETS = 4


class Killed(BaseException):
    pass


class MortalDatabase(Database):
    """Its worker dies just before, or just after, a chosen commit, and writes nothing more.

    Each send lies between two commits, so this covers death before and after a send too.
    """

    steps_left = None

    @contextmanager
    def write(self):
        with super().write() as tx:
            yield tx
            self._step()
        self._step()

    def _step(self):
        if self.steps_left is not None:
            self.steps_left -= 1
            if self.steps_left < 0:
                raise Killed


class Schedules:
    """Between passes, feeds and channels are renamed, tokens replaced and the clock set ahead."""

    def __init__(self, context, fake):
        self.fake, self.clock = fake, context.clock
        self.context = replace(context, clock=SkewedClock(context.clock))
        url = context.settings.database.url
        self.workers = [replace(self.context, db=MortalDatabase(url)) for _ in range(2)]
        self.day = self.clock.now().date()
        self.is_chat = isinstance(fake, FakeChat)

    def close(self):
        for worker in self.workers:
            worker.db.close()

    def play(self, seed):
        rng, fake = random.Random(seed), self.fake
        del fake.posts[:-1]  # Keeps the fake quick.
        fake.requests.clear()
        start = len(fake.posts)
        self.forgotten_limits = fake.requests_while_limited = 0
        # In half of the schedules the server gives no help against repeats.
        fake.honours_keys = fake.refuses_duplicates = rng.random() < 0.5
        editions = [self._publish(rng) for _ in range(rng.choice([1, 1, 1, 2]))]
        faults = [*POST_FAULTS, self._second_worker, None, None, None]
        fake.faults.extend(rng.choices(faults, k=rng.randint(1, 6)))
        fake.read_faults.extend(rng.choices([*READ_FAULTS, None, None], k=rng.randint(0, 3)))
        for number in range(MOST_PASSES):
            is_early = number < PASSES_WITH_UPSETS
            if is_early and rng.random() < 0.25:
                self._rename(rng, editions)
            if is_early and rng.random() < 0.15:
                self._pass_while_ahead(rng)
            self._pass(rng, mortal=is_early)
            if self.is_chat:
                self._settle_held_posts()
            with self.context.db.read() as tx:
                if not find_posts(tx, states=UNSENT, limit=1):
                    break
            # An hour and more outlasts Mastodon's idempotency key.
            self.clock.advance(minutes=rng.choice([0, 1, 16, 16, 70]))
        fake.faults.clear()
        fake.read_faults.clear()
        self._verify(seed, editions, start)

    def _publish(self, rng):
        self.day += timedelta(1)
        self.clock.time = max(self.clock.time, self.clock.time.replace(*self.day.timetuple()[:3]))
        # Thirty papers are too many for one message in any chat.
        number = 30 if self.is_chat and rng.random() < 0.2 else rng.randint(1, 3)
        [feed] = self.context.settings.feeds
        edition = daily_edition(papers_of(self.day, number), self.day, feed=feed)
        with self.context.db.write() as tx:
            save_papers(tx, papers_in(edition))
        assert publish(self.context, edition)
        return edition

    def _rename(self, rng, editions):
        """One worker may be left with the old config, as during a deployment."""
        settings = self.context.settings
        [channel], [feed] = settings.channels.values(), settings.feeds.values()
        has_new_token = channel.kind == "mastodon" and rng.random() < 0.3
        if has_new_token:
            self.fake.TOKEN = rng.choice(["first-token", "second-token"])
            channel = channel.model_copy(update={"access_token": SecretStr(self.fake.TOKEN)})
            self.forgotten_limits += 1
        channel_name, feed_name = rng.choice(["net", "social"]), rng.choice(["main", "ml"])
        if has_new_token:  # A new name as well needs `follow_renamed_feeds`: the weeks draw that.
            [channel_name] = settings.channels
            with self.context.db.write() as tx:  # The same goes for a name that no run has seen.
                register_accounts(tx, settings)
        feeds = {feed_name: feed.model_copy(update={"channels": (channel_name,)})}
        settings = settings.model_copy(update={"channels": {channel_name: channel}, "feeds": feeds})
        self.context = replace(self.context, settings=settings)
        for index in range(2 if has_new_token else rng.randint(1, 2)):
            self.workers[index] = replace(self.workers[index], settings=settings)
        for edition in editions:
            publish(self.context, replace(edition, feed=feed_name))
        if has_new_token:
            deliver(self.context)

    def _pass_while_ahead(self, rng):
        self.context.clock.ahead = timedelta(hours=rng.choice([3, 48, 24 * 365]))
        self._pass(rng, mortal=True)
        self.context.clock.ahead = timedelta(0)
        # A wait seems over once the clock has jumped, and again when it is set back.
        self.forgotten_limits += 3

    def _pass(self, rng, mortal):
        for worker in self.workers:
            worker.db.steps_left = rng.randrange(16) if mortal and rng.random() < 0.6 else None
        if rng.random() < 0.25:
            with ThreadPoolExecutor() as pool:
                list(pool.map(self._work, self.workers))
        else:
            self._work(rng.choice(self.workers))

    def _work(self, worker):
        try:
            deliver(worker)
        except Killed:
            # A worker that dies on hearing of a rate limit cannot tell the next one.
            self.forgotten_limits += 1

    def _second_worker(self):
        """Runs while the first one's post is in flight."""
        deliver(self.context)

    def _settle_held_posts(self):
        """The operator looks at the chat."""
        with self.context.db.read() as tx:
            held = find_posts(tx, states=[State.HELD])
        for post in held:
            has_arrived = post.shows[-1] in "".join(self.fake.texts)
            (outbox.drop if has_arrived else outbox.retry)(self.context, outbox.Choice([post.id]))

    def _verify(self, seed, editions, start):
        assert self.fake.requests_while_limited <= self.forgotten_limits, f"seed {seed}"
        with self.context.db.read() as tx:
            assert not find_posts(tx, states=UNSENT, limit=1), f"seed {seed}"
        if self.is_chat:
            shown = re.findall(r"arxiv\.org/abs/([\d.]+)", " ".join(self.fake.texts[start:]))
            # Each edition is in order. A held one does not keep the next waiting.
            by_day = sorted(shown, key=lambda paper_id: paper_id[:7])
            wanted = [paper.id for edition in editions for paper in papers_in(edition)]
            assert by_day == wanted, f"seed {seed}"
            return
        with self.context.db.read() as tx:
            posts = find_posts(tx, limit=sum(1 + len(edition.chosen) for edition in editions))
        threads = {}
        for post in posts:
            threads.setdefault(post.edition_id, []).append(post.text)
        assert sorted(self.fake.threads(start)) == sorted(threads.values()), f"seed {seed}"
        assert {post.state for post in posts} == {State.SENT}, f"seed {seed}"
