"""Storing a file's questions in a class, all together or not at all."""

from collections.abc import Mapping

from sqlalchemy import Connection

from app.authoring import topics
from app.authoring.history import Source
from app.authoring.import_batch import Batch
from app.authoring.import_planning import Choices, Plan, Step, plan_import
from app.authoring.publishing import Entry, add_entries, replace_entries
from app.authoring.topic_transfer import store_topics
from app.catalog.questions import Status, set_status
from app.catalog.revisions import LOOKED_UP_AT_ONCE, Built
from app.catalog.tables import questions
from app.classes.classrooms import Classroom
from app.errors import Conflict, Refused
from app.images.store import add_images
from question_bank.build import build_variants
from question_bank.errors import QuestionError
from question_bank.schema import validate_question

Merges = Mapping[int, tuple[int, Source]]  # by place in the batch: a line, and the next version of its question


def merges_in(plan: Plan) -> Merges:
    """The versions that mix the file's text with the class's, and so have yet to be built."""
    return {
        step.place: (step.line, step.next_source)
        for step in plan.with_effect("changed")
        if step.next_source and step.needs_building
    }


def build_merges(merges: Merges) -> dict[int, Entry]:
    """Runs authors' kernels, so a web worker asks the pool."""
    built = {}
    for place, (line, source) in merges.items():
        try:
            question = validate_question(source)
            built[place] = Entry.of(Built(question, build_variants(question)))
        except QuestionError as error:
            raise Refused(
                f"Line {line} does not fit the changes made in the class. Skip it, or overwrite them.\n{error}"
            ) from None
    return built


def commit(
    connection: Connection,
    classroom: Classroom,
    batch: Batch,
    author_id: int | None,
    choices: Choices,
    previewed: str,
    built_merges: Mapping[int, Entry],
) -> Plan:
    """`previewed` is the fingerprint of the plan that was shown: nothing is replaced unless it said so."""
    plan = plan_import(connection, classroom.id, batch, choices)
    merged = {place: entry.revision.source for place, entry in built_merges.items()}
    if plan.fingerprint != previewed or merged != {place: source for place, (_, source) in merges_in(plan).items()}:
        raise Conflict("Some of this has changed in the class since the preview. Look over it again.")
    store_topics(connection, classroom.id, plan.topics)
    topics.add_topics(connection, classroom.id, missing_topics(plan, batch, topics.titles(connection, classroom.id)))
    add_images(connection, classroom.id, batch.images)
    new = [step.entry for step in plan.with_effect("new")]
    add_entries(connection, classroom, new, author_id, Status.HELD if choices.hold else Status.LIVE)
    replaced = [
        (step.row, built_merges.get(step.place, step.entry))
        for step in plan.with_effect("changed")
        if step.row and step.next_source
    ]
    replace_entries(connection, replaced, author_id)
    for status in (Status.HELD, Status.RETIRED):
        steps = [step for step in plan.with_effect("new", "changed") if step.status == status]
        _set_statuses(connection, classroom.id, steps, status)
    return plan


def missing_topics(plan: Plan, batch: Batch, known: Mapping[str, str]) -> dict[str, str]:
    """The titles of the topics that have to be made, by id."""
    needed = [topic.id for topic in plan.topics.new] + [step.entry.topic for step in plan.with_effect("new", "changed")]
    return {slug: batch.new_topics.get(slug, slug) for slug in needed if slug not in known}


def _set_statuses(connection: Connection, class_id: int, steps: list[Step], status: Status) -> None:
    slugs = [step.row.slug if step.row else step.entry.slug for step in steps]
    for start in range(0, len(slugs), LOOKED_UP_AT_ONCE):
        named = questions.c.slug.in_(slugs[start : start + LOOKED_UP_AT_ONCE])
        set_status(connection, (questions.c.class_id == class_id) & named, status)
