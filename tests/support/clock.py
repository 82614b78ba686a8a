from datetime import UTC, datetime, timedelta

from brundage.clock import Clock


class FakeClock(Clock):
    """Stands still until it is moved; sleeping moves it."""

    def __init__(self, start=datetime(2026, 3, 3, 12, tzinfo=UTC)):
        super().__init__()
        self.time = start

    def now(self):
        return self.time

    def sleep(self, seconds):
        super().sleep(0)
        self.advance(seconds=max(seconds, 0))

    def advance(self, **span):
        self.time += timedelta(**span)


class SkewedClock(Clock):
    """A machine's clock, which is `ahead` of the true one."""

    def __init__(self, true_clock):
        super().__init__()
        self.true_clock, self.ahead = true_clock, timedelta(0)

    def now(self):
        return self.true_clock.now() + self.ahead

    def sleep(self, seconds):
        self.true_clock.sleep(seconds)
