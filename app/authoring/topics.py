"""A class's own topics and lessons."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from app.authoring.lessons import check_lesson
from app.catalog.lessons import class_topics
from app.catalog.ordering import reorder_questions
from app.catalog.tables import questions, topics
from app.database import Database
from app.database.rows import Record, add, change
from app.database.settings import read_setting
from app.errors import Conflict, NotFound, Refused
from question_bank import course
from question_bank.schema import Topic

MAX_TITLE = 200
MAX_TOPICS = 1000


@dataclass(frozen=True)
class TopicForm:
    title: str
    prerequisites: list[str]
    lesson: str
    after: str  # the topic that it follows, or "" for the first place


def find_topic(connection: Connection, class_id: int, slug: str) -> Record:
    if row := connection.execute(select(topics).filter_by(class_id=class_id, slug=slug)).first():
        return row
    raise NotFound("This class has no such topic.")


def titles(connection: Connection, class_id: int) -> dict[str, str]:
    """By id, in teaching order."""
    return {topic.slug: topic.title for topic in class_topics(connection, class_id)}


def question_counts(connection: Connection, class_id: int) -> dict[str, int]:
    counts = select(questions.c.topic, func.count()).filter_by(class_id=class_id).group_by(questions.c.topic)
    return dict(connection.execute(counts).all())


def link_targets(connection: Connection, class_id: int) -> set[str]:
    terms = {f"term:{term['id']}" for term in read_setting(connection, "glossary")}
    return terms | {f"lesson:{slug}" for slug in titles(connection, class_id)}


def add_topics(connection: Connection, class_id: int, new: dict[str, str]) -> None:
    """`new` holds titles by id. They go last."""
    existing = select(func.count(), func.max(topics.c.position)).where(topics.c.class_id == class_id)
    count, last = connection.execute(existing).one()
    if count + len(new) > MAX_TOPICS:
        raise Refused(f"A class can have up to {MAX_TOPICS:,} topics.")
    for position, (slug, title) in enumerate(new.items(), (last or 0) + 1):
        columns = {"title": title, "position": position, "prerequisites": [], "lesson": ""}
        add(connection, topics, class_id=class_id, slug=slug, edited=True, **columns)


def create_topic(connection: Connection, class_id: int, title: str) -> str:
    known = titles(connection, class_id)
    title = _clean_title(title, known.values())
    slug = free_slug(slug_for(title), known)
    add_topics(connection, class_id, {slug: title})
    return slug


def fingerprint(row: Record) -> str:
    """Sent back with the form, to show that nobody has saved the topic in between."""
    return hashlib.sha256(json.dumps([row.title, row.prerequisites, row.lesson]).encode()).hexdigest()


def save_topic(db: Database, class_id: int, slug: str, form: TopicForm, seen: str) -> None:
    with db.reading() as connection:
        links = link_targets(connection, class_id)
    check_lesson(db, class_id, form.lesson, links)
    with db.writing() as connection:
        if fingerprint(find_topic(connection, class_id, slug)) != seen:
            raise Conflict(
                "Someone has saved this topic since you opened it, so yours was not saved. "
                "Their lesson is in the preview. Save again to replace it."
            )
        others = [topic for topic in class_topics(connection, class_id) if topic.slug != slug]
        title = _clean_title(form.title, [topic.title for topic in others])
        order = [(topic.slug, topic.prerequisites) for topic in others]
        place = next((index for index, topic in enumerate(others, 1) if topic.slug == form.after), 0)
        order.insert(place, (slug, form.prerequisites))
        _require_teachable(order)
        for position, (each, _) in enumerate(order):
            change(connection, topics, class_id=class_id, slug=each, position=position)
        columns = {"title": title, "prerequisites": form.prerequisites, "lesson": form.lesson}
        change(connection, topics, class_id=class_id, slug=slug, edited=True, **columns)
        reorder_questions(connection, class_id)


def delete_topic(connection: Connection, class_id: int, slug: str) -> None:
    find_topic(connection, class_id, slug)
    if slug in question_counts(connection, class_id):
        raise Refused("This topic has questions. Move them to another topic first.")
    if needing := [topic.title for topic in class_topics(connection, class_id) if slug in topic.prerequisites]:
        raise Refused(f"This topic is a prerequisite of {', '.join(needing)}.")
    connection.execute(topics.delete().filter_by(class_id=class_id, slug=slug))


def slug_for(words: str) -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFKC", words).lower()))[:80] or "topic"


def free_slug(slug: str, taken: Collection[str]) -> str:
    numbered = (f"{slug[:90]}-{number}" for number in range(2, len(taken) + 3))
    return slug if slug not in taken else next(each for each in numbered if each not in taken)


def _clean_title(title: str, taken: Collection[str]) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE:
        raise Refused(f"A topic needs a title of up to {MAX_TITLE} characters.")
    if title.casefold() in map(str.casefold, taken):
        raise Refused(f"There is already a topic called {title}.")
    return title


def _require_teachable(order: Sequence[tuple[str, list[str]]]) -> None:
    listed = [Topic.model_construct(id=slug, title="", prerequisites=tuple(needs)) for slug, needs in order]
    for problem in course.order_problems(listed):
        topic = problem.field.rpartition(".")[0]
        raise Refused(f"A topic must come after its prerequisites. For {topic!r}: {problem.message}.")
