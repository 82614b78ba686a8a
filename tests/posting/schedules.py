"""Seeded schedules of faults, played against a fake network through the real client library."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from brundage.posting.deliver import deliver
from brundage.posting.publish import publish
from brundage.store.database import Database
from brundage.store.outbox import State, channels_with_work, find_posts
from brundage.store.papers import save_papers
from tests.support.editions import daily_edition, papers_in, papers_of

POST_FAULTS = ["dropped", "lost reply", "lost reply", "500", "500 after", "garbled", "429"]
READ_FAULTS = ["dropped", "500", "429"]
MOST_PASSES = 30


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
    def __init__(self, context, fake):
        self.context, self.fake, self.clock = context, fake, context.clock
        url = context.settings.database.url
        self.workers = [replace(context, db=MortalDatabase(url)) for _ in range(2)]
        self.day = self.clock.now().date()

    def close(self):
        for worker in self.workers:
            worker.db.close()

    def play(self, seed):
        rng, fake = random.Random(seed), self.fake
        del fake.posts[:-1]  # Keeps the fake quick.
        fake.requests.clear()
        start = len(fake.posts)
        self.deaths = fake.requests_while_limited = 0
        # In half of the schedules the server gives no help against repeats.
        fake.honours_keys = fake.refuses_duplicates = rng.random() < 0.5
        editions = [self._publish(rng) for _ in range(rng.choice([1, 1, 1, 2]))]
        faults = [*POST_FAULTS, self._second_worker, None, None, None]
        fake.faults.extend(rng.choices(faults, k=rng.randint(1, 6)))
        fake.read_faults.extend(rng.choices([*READ_FAULTS, None, None], k=rng.randint(0, 3)))
        for number in range(MOST_PASSES):
            self._pass(rng, mortal=number < 4)
            with self.context.db.read() as tx:
                if not channels_with_work(tx):
                    break
            # An hour and more outlasts Mastodon's idempotency key.
            self.clock.advance(minutes=rng.choice([0, 1, 16, 16, 70]))
        fake.faults.clear()
        fake.read_faults.clear()
        self._verify(seed, editions, start)

    def _publish(self, rng):
        self.day += timedelta(1)
        self.clock.time = max(self.clock.time, self.clock.time.replace(*self.day.timetuple()[:3]))
        edition = daily_edition(papers_of(self.day, rng.randint(1, 3)), self.day)
        with self.context.db.write() as tx:
            save_papers(tx, papers_in(edition))
        assert publish(self.context, edition)
        return edition

    def _pass(self, rng, mortal):
        for worker in self.workers:
            worker.db.steps_left = rng.randrange(14) if mortal and rng.random() < 0.6 else None
        if rng.random() < 0.25:
            with ThreadPoolExecutor() as pool:
                list(pool.map(self._work, self.workers))
        else:
            self._work(rng.choice(self.workers))

    def _work(self, worker):
        try:
            deliver(worker)
        except Killed:
            self.deaths += 1

    def _second_worker(self):
        """Runs while the first one's post is in flight."""
        deliver(self.context)

    def _verify(self, seed, editions, start):
        with self.context.db.read() as tx:
            posts = find_posts(tx, limit=sum(1 + len(edition.chosen) for edition in editions))
        threads = {}
        for post in posts:
            threads.setdefault(post.edition_id, []).append(post.text)
        assert sorted(self.fake.threads(start)) == sorted(threads.values()), f"seed {seed}"
        assert {post.state for post in posts} == {State.SENT}, f"seed {seed}"
        # A worker that dies on hearing of a rate limit cannot tell the next one.
        assert self.fake.requests_while_limited <= self.deaths, f"seed {seed}"
