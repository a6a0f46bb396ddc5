"""Keys are corrected, and the answers that were given before are regraded, credited or voided."""

import re

from hypothesis import strategies as st
from sqlalchemy import select

from app.catalog.tables import questions
from tests.support.term_machine.world import World, among, ok, step

TREATMENTS = ["regrade", "regrade", "credit", "void"]
RULINGS = {"credit": "correct", "void": "void"}


def answered_questions(world):
    met = {(answer.klass, answer.slug) for answer in world.every_answer()}
    return [(klass, question) for klass, question in world.every_question() if (klass, question.slug) in met]


def edited_questions(world):
    return [(klass, question) for klass, question in world.every_question() if question.awaits_regrade]


class Regrading(World):
    @step(which=among(answered_questions), treatment=st.sampled_from([*TREATMENTS, None, None]))
    def correct_a_key(self, which, treatment):
        klass, question = which
        current = ok(self.instructor.api("GET", f"{klass.home}/questions/{question.slug}")).json["version"]
        question.version += 1
        question.awaits_regrade = True
        self.send_question(klass, question, version=current)
        if treatment:
            self.apply_regrade(klass, question, treatment)

    @step(which=among(edited_questions), treatment=st.sampled_from(TREATMENTS))
    def regrade_later(self, which, treatment):
        self.apply_regrade(*which, treatment)

    def apply_regrade(self, klass, question, treatment):
        def is_affected(answer):
            return (answer.klass, answer.slug) == (klass, question.slug) and answer.version < question.version

        # An answer on a paper whose keys are not out is ruled on in its quiz, and one in the log by itself.
        unlogged = {
            answer: paper.quiz
            for paper in self.papers
            for answer, row in zip(paper.answers, self.stored_answers(paper), strict=True)
            if is_affected(answer) and not row.review_id
        }
        named = select(questions.c.id).filter_by(class_id=klass.classroom.id, slug=question.slug)
        path = f"{klass.home}/questions/{self.site.rows(named)[0].id}/regrade?treatment={treatment}"
        # The page has no form if it finds nothing to change.
        if previewed := re.search(r'name="previewed" value="([^"]+)"', ok(self.instructor.get(path)).text):
            ok(self.instructor.post(path, previewed=previewed[1]))
        question.awaits_regrade = False

        for answer in filter(is_affected, self.every_answer()):
            is_open_in_study = answer.token and answer.typed is None
            if treatment == "regrade" or is_open_in_study:
                answer.mark_against(question.version)
            elif answer in unlogged:
                unlogged[answer].rulings[answer.slug] = RULINGS[treatment]
            else:
                answer.rule(RULINGS[treatment])
