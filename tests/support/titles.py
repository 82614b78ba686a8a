"""Weeks of generated titles in which nothing rises, and terms to plant in them."""

import random
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

from brundage.domain import Paper
from tests.support.papers import SUBJECTS, WORDS

FIRST_MONDAY = date(2025, 9, 1)
_OWN_WORDS = {**SUBJECTS, "cs.RO": "robot grasping locomotion gripper drone odometry"}


def week(number):
    return FIRST_MONDAY + timedelta(weeks=number)


class Titles:
    def __init__(self, seed=0):
        self.random = random.Random(seed)
        self.papers = []
        self._numbers = count(seed * 20_000)

    def ordinary(self, weeks, each=120, subjects=tuple(SUBJECTS)):
        for number in weeks:
            for _ in range(each):
                subject = self.random.choice(subjects)
                own = " ".join(self.random.sample(_OWN_WORDS[subject].split(), 2))
                self.add(week(number), f"{self._words()} for {own} {self._words()}", subject)
        return self

    def plant(self, phrase, counts, subject="cs.LG", author=None):
        """`counts` gives the number of titles for each week's number."""
        for number, titles in counts.items():
            for _ in range(titles):
                self.add(week(number), f"{self._words()} {phrase} {self._words()}", subject, author)
        return self

    def add(self, monday, title, subject="cs.LG", author=None):
        number = next(self._numbers)
        day = monday + timedelta(number % 5)
        authors = (f"Writer {number}", *([author] if author else []))
        self.papers.append(Paper(f"{day:%y%m}.{number:05}", day, title, "", authors, (subject,)))

    def _words(self):
        return " ".join(self.random.choices(WORDS[:400], k=2)).title()

    def mention(self, sentence, counts):
        """Give every paper an abstract, and so many of each week's papers this sentence too."""
        wanted = dict(counts)
        for index, paper in enumerate(self.papers):
            abstract = paper.abstract or "We study LLMs on ImageNet."
            number = (paper.day - FIRST_MONDAY).days // 7
            if wanted.get(number):
                wanted[number] -= 1
                abstract = f"{abstract} {sentence}"
            self.papers[index] = replace(paper, abstract=abstract)
        self.random.shuffle(self.papers)
        return self
