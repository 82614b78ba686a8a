"""The answer to a `trends` question."""

from dataclasses import dataclass

from brundage.trends.periods import Period
from brundage.trends.question import By, Per, Question


@dataclass(frozen=True)
class Row:
    """`score` is in papers for count and total, in share for share and jump, and for typical it
    is how many times commoner the row is in the topic than elsewhere."""

    name: str
    counts: tuple[int, ...]
    score: float | None = None
    compared: tuple[str, str] | None = None


@dataclass(frozen=True)
class Study:
    question: Question
    per: Per
    periods: tuple[Period, ...]
    papers: tuple[int, ...]
    rows: tuple[Row, ...]

    def shares(self, row: Row) -> list[float]:
        pairs = zip(row.counts, self.papers, strict=True)
        return [count / papers if papers else 0 for count, papers in pairs]

    @property
    def heading(self) -> str:
        question = self.question
        where = f" in {question.topic}" if question.topic else ""
        if question.names:
            return f"Papers{where} by {self.per}"
        things = question.of.capitalize()
        return {
            By.SHARE: f"{things} whose share grew most{where}",
            By.COUNT: f"{things} whose count grew most{where}",
            By.JUMP: f"{things} with the largest one-{self.per} jump in share{where}",
            By.TYPICAL: f"{things} most typical of {question.topic}",
            By.TOTAL: f"The commonest {question.of}{where}",
        }[question.by]
