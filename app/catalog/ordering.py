"""Keeping a class's questions numbered in the order in which they are taught."""

from sqlalchemy import Connection, bindparam, func, select

from app.catalog.tables import questions, revisions, topics
from question_bank.course.ordering import in_teaching_order
from question_bank.schema import Heading

# A stored source leaves out what its author did not write.
_LEVEL = func.coalesce(revisions.c.source["level"].as_integer(), Heading.model_fields["level"].default).label("level")
_MOVE = questions.update().where(questions.c.id == bindparam("question_id"))


def next_position(connection: Connection, class_id: int) -> int:
    """Where to add a question, so that `reorder_questions` puts it last among those of its topic and level."""
    return (connection.scalar(select(func.max(questions.c.position)).filter_by(class_id=class_id)) or 0) + 1


def reorder_questions(connection: Connection, class_id: int) -> None:
    """Call it after adding questions, or after changing a question's topic or level, or the topics themselves."""
    taught = select(topics.c.slug, topics.c.prerequisites).filter_by(class_id=class_id).order_by(topics.c.position)
    held = select(*questions.c["id", "topic", "position"], _LEVEL).join(revisions)
    rows = connection.execute(held.where(questions.c.class_id == class_id).order_by(*questions.c["position", "id"]))
    ordered = in_teaching_order(rows.all(), dict(connection.execute(taught).all()))
    moves = [{"question_id": row.id, "position": place} for place, row in enumerate(ordered) if row.position != place]
    if moves:
        connection.execute(_MOVE, moves)
