"""What the term should look like, kept apart from the site and worked out without its code.

Every question asks for `n` plus a number that changes with each version, so marking an answer is one comparison.
"""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import ceil

TOPICS = ("basics", "more")


class Named:
    def _repr_pretty_(self, printer, _cycle):
        """Hypothesis would otherwise print every field, in each step of a failing term."""
        printer.text(repr(self))


@dataclass
class Question(Named):
    slug: str
    topic: str
    status: str = "live"
    version: int = 1
    awaits_regrade: bool = False

    def __repr__(self):
        return self.slug

    def source(self):
        return {
            "id": self.slug,
            "title": f"Title of {self.slug}",
            "kind": "numeric",
            "topic": self.topic,
            "unit": "count",
            "given": {"n": [1, 2]},
            "prompt": f"Prompt of {self.slug} with n = @{{n}}.",
            "answer": f"n + {key(0, self.version)}",
            "hints": ["Add them."],
            "explanation": f"Explanation of {self.slug}.",
        }


def key(n, version):
    return n + 10 * version


def read_prompt(html):
    """The question's id, and its `n`."""
    slug, n = re.search(r"Prompt of (\w+) with n = (\d)", html).groups()
    return slug, int(n)


@dataclass(eq=False)
class Class(Named):
    classroom: object
    questions: dict = field(default_factory=dict)
    releases: dict = field(default_factory=dict)  # by topic
    enrolled: list = field(default_factory=list)
    merged_away: list = field(default_factory=list)  # the class now takes their address for another student's

    def __repr__(self):
        return self.classroom.name

    @property
    def home(self):
        return f"/classes/{self.classroom.code}"

    def open_to(self, student, today):
        if student not in self.enrolled:
            return set()
        live = (question for question in self.questions.values() if question.status == "live")
        return {question.slug for question in live if self.releases.get(question.topic, today) <= today}


@dataclass(eq=False)
class Answer(Named):
    """One question as it was put to a student, in study or on a quiz's paper."""

    student: object
    klass: Class
    slug: str
    n: int
    version: int  # whose key it is marked against
    token: str = ""  # in study
    typed: str | None = None  # until the site has acknowledged one; empty for giving up
    hinted: bool = False
    rating: int | None = None  # the grade of a right answer, where it is not the usual one
    ruling: str = ""  # a regrade's credit ("correct") or "void"

    def __repr__(self):
        return f"<{self.student} on {self.slug}>"

    def text_for(self, knowledge):
        """An answer to the "next" version is wrong now, and right if the key is corrected once more."""
        versions = {"right": self.version, "next": self.version + 1, "wrong": 0}
        return str(key(self.n, versions[knowledge])) if knowledge in versions else knowledge

    @property
    def is_right(self):
        return self.typed == str(key(self.n, self.version))

    @property
    def verdict(self):
        return self.ruling or ("correct" if self.is_right else "wrong")

    @property
    def grade(self):
        return 1 if self.verdict == "wrong" else self.rating or (3 if self.hinted else 4)

    def mark_against(self, version):
        """A rating survives only if the answer stays right. Credit and void outlast a regrade."""
        self.version = version
        if self.verdict == "wrong":
            self.rating = None

    def rule(self, ruling):
        """Credit for a wrong answer is a 4, even after a hint."""
        if ruling == "correct" and not (self.is_right or self.rating):
            self.rating = 4
        self.ruling = ruling


@dataclass(eq=False)
class Quiz(Named):
    klass: Class
    pages: object  # a SetQuiz
    reveal: str
    closes_at: datetime
    possible: int
    picked: dict  # points, by question
    extra_minutes: dict = field(default_factory=dict)  # by student, and under None for everyone
    rulings: dict = field(default_factory=dict)  # by question
    keys_may_be_out: bool = False

    MINUTES = 20

    def __repr__(self):
        return f"<quiz {self.pages.settings['title']} of {self.klass}>"

    def extra_time(self, student=None):
        return timedelta(minutes=sum(self.extra_minutes.get(each, 0) for each in {None, student}))

    def points_for(self, slug):
        return self.picked.get(slug, 1)

    def total(self):
        return self.possible - sum(points for slug, points in self.picked.items() if self.rulings.get(slug) == "void")


@dataclass(eq=False)
class Paper(Named):
    quiz: Quiz
    student: object
    sitting_id: int
    started_at: datetime
    answers: list
    may_be_over: bool = False

    def __repr__(self):
        return f"<{self.student}'s paper in {self.quiz}>"

    def deadline(self):
        usual = min(self.quiz.closes_at, self.started_at + timedelta(minutes=Quiz.MINUTES))
        return usual + self.quiz.extra_time(self.student)

    def verdicts(self):
        return [self.quiz.rulings.get(answer.slug) or answer.verdict for answer in self.answers]

    def score(self):
        """A paper that has lost a question is scaled up to the quiz's total."""
        marked = [
            (self.quiz.points_for(each.slug), verdict)
            for each, verdict in zip(self.answers, self.verdicts(), strict=True)
        ]
        asked = sum(points for points, verdict in marked if verdict != "void")
        earned = sum(points for points, verdict in marked if verdict == "correct")
        return round(self.quiz.total() * (earned / asked if asked else 1), 2)


def schedule(reviews: list[tuple[date, int]]):
    """SM-2 over the day and grade of each review that counts. Returns the interval and the due day."""
    ease, intervals, shortest, last = Fraction(5, 2), [], [], None
    for day, grade in reviews:
        if grade < 3:
            intervals, shortest, last = [], [], day
        elif last is None or (day - last).days >= (shortest or [1])[-1]:
            intervals.append([1, 6][len(intervals)] if len(intervals) < 2 else ceil(intervals[-1] * ease))
            shortest.append([1, 6][len(shortest)] if len(shortest) < 2 else ceil(shortest[-1] * Fraction(13, 10)))
            ease, last = max(Fraction(13, 10), ease + {3: Fraction(-14, 100), 4: 0, 5: Fraction(1, 10)}[grade]), day
    interval = (intervals or [1])[-1]
    return interval, last + timedelta(interval)
