"""A class with one question whose answers a test chooses, and a simulated term that a test can log in to."""

import re

from sqlalchemy import select

from app.catalog.tables import questions
from app.classes.tables import memberships
from app.demo.term import simulate_term
from tests.support.decks import publish

DOUBLING = {
    "id": "doubling",
    "title": "Doubling",
    "kind": "numeric",
    "unit": "count",
    "given": {"n": [5]},
    "prompt": "What is twice @{n}?",
    "answer": "2 * n",
    "mistakes": [{"name": "squared it", "answer": "n * n", "say": "That is its square."}],
}


class OneQuestion:
    def __init__(self, instructor, **changes):
        self.site, self.instructor, self.classroom = instructor.site, instructor, instructor.site.classroom
        self.home = f"/classes/{self.classroom.code}"
        self.site.write(questions.update().filter_by(class_id=self.classroom.id).values(status="retired"))
        self.edit(**changes)
        [(self.id,)] = self.site.rows(select(questions.c.id).filter_by(slug="doubling"))

    def edit(self, **changes):
        publish(self.site, self.classroom, self.instructor, **DOUBLING | changes)

    def student(self, *answers, section="", **options):
        student = self.site.person(**options)
        self.site.write(memberships.update().filter_by(user_id=student.user.id).values(section=section))
        for answer in answers:
            student.answer(student.next(practice=True), answer)
        return student

    def regrade(self, treatment="regrade", version=""):
        address = f"{self.home}/questions/{self.id}/regrade?treatment={treatment}&version={version}"
        previewed = re.search(r'name="previewed" value="([^"]+)"', self.instructor.get(address).text)[1]
        assert self.instructor.post(address, previewed=previewed).status_code == 200

    def page(self, path=""):
        reply = self.instructor.get(f"{self.home}/insight{path}")
        assert reply.status_code == 200
        return reply.text

    def report(self, name, query=""):
        return self.instructor.api("GET", f"{self.home}/insight/{name}?{query}").json[name]


def simulated(site, students=30, reviews=1500):
    term = simulate_term(site.db, students, reviews)
    site.classroom = term.classroom
    return term
