import json
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app import clock
from app.study.sm2 import Card

CASES = json.loads(Path(__file__).with_name("schedule.json").read_text())["cases"]
DAY = date(2027, 3, 1)


@pytest.mark.parametrize("case", [case for case in CASES if "grades" in case])
def test_intervals(case):
    card = Card(due=DAY)
    assert [(card := card.after(grade, card.due)).interval for grade in case["grades"]] == case["intervals"]


@pytest.mark.parametrize("case", [case for case in CASES if "zone" in case])
def test_a_study_day_ends_at_four(case):
    moment = datetime.fromisoformat(case["utc"])
    day = clock.study_day(moment, case["zone"])
    assert day.isoformat() == case["study_day"]
    assert clock.day_start(day, case["zone"]) <= moment < clock.day_start(day + timedelta(1), case["zone"])


@given(st.lists(st.integers(0, 5), max_size=60))
def test_any_history_leaves_a_sound_card(grades):
    card = Card(due=DAY)
    for grade in grades:
        before, card = card, card.after(grade, card.due)
        assert card.ease >= 130
        assert card.due == before.due + timedelta(card.interval) > before.due
        assert (card.ease, card.interval) == (before.ease, 1) if grade < 3 else card.interval >= min(before.interval, 1)


@given(st.lists(st.tuples(st.sampled_from([1, 3, 4, 5]), st.integers(0, 9), st.integers(3, 5)), max_size=12))
def test_rating_answers_again_never_discards_a_later_review(history):
    first = rerated = Card(due=DAY)
    for grade, days_late, new_rating in history:
        day = first.due + timedelta(days_late)
        first, rerated = first.after(grade, day), rerated.after(new_rating if grade > 1 else grade, day)
        assert (rerated.repetitions, rerated.due) == (first.repetitions, day + timedelta(rerated.interval))


@pytest.mark.parametrize("first_grade", [1, 4])
def test_a_second_answer_on_one_day_does_not_lengthen_the_interval(first_grade):
    card = Card().after(first_grade, DAY)
    assert card.after(4, DAY) == card
