"""Kernels that are left waiting when an attempt ends."""

import pytest

from app import pool
from app.quizzes.backlog import kernels_to_mark, papers_to_log
from tests.support.quizzing import KERNEL, NUMERIC, SetQuiz


@pytest.fixture
def quiz(instructor, student, travel):
    """The student has typed a right kernel, which has not been run."""
    quiz = SetQuiz(instructor, KERNEL, NUMERIC)
    paper = quiz.start(student)
    student.post(f"{paper.path}/sync", {"position": 1, "q1-answer": paper.examples(1).right})
    return quiz


def test_nothing_is_marked_while_it_is_being_typed_or_logged_before_the_keys_are_out(site, quiz, instructor, travel):
    def left():
        shown = instructor.get(f"{quiz.staff}/backlog").json
        assert (shown["kernels"], shown["papers"]) == (len(kernels_to_mark(site.db)), len(papers_to_log(site.db)))
        return shown["kernels"], shown["papers"]

    assert left() == (0, 0)
    travel(hours=3)
    assert left() == (1, 0)
    quiz.act("release")
    assert left() == (1, 1)
    assert "The server is marking 1 kernel and adding 1 paper to" in instructor.get(quiz.staff).text
    quiz.catch_up()
    assert left() == (0, 0)


def test_a_paper_that_has_more_to_log_is_a_new_task(site, quiz, travel):
    travel(hours=3)
    quiz.act("release")
    (first,) = papers_to_log(site.db)
    first.run()
    kernels_to_mark(site.db)[0].run()
    assert [task.name != first.name for task in papers_to_log(site.db)] == [True]


def test_a_kernel_over_the_pools_limits_does_not_wait_for_ever(site, quiz, student, travel, monkeypatch):
    def too_long(*_, **__):
        raise pool.OutOfResources("This took more than 20 seconds, and was stopped.")

    monkeypatch.setattr(pool, "run", too_long)
    travel(hours=3)
    quiz.release()
    assert not quiz.standing(student)["provisional"]
    assert "more than 20 seconds" in student.get(f"/quizzes/{quiz.id}/attempts/1").text
