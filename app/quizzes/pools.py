"""Which of a class's questions a quiz can ask, and which each of its items stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, exists, func, select

from app.catalog.questions import Status
from app.catalog.tables import questions, variants
from app.database.rows import Record
from app.quizzes.quiz import Quiz
from app.quizzes.tables import items, pool_questions

# Students grade a recall card themselves, and a wrong method passes a lenient variant.
FIT = (questions.c.kind != "recall") & exists().where(
    variants.c.revision_id == questions.c.revision_id, variants.c.in_pool, ~variants.c.lenient
)
# A kernel takes far longer than any other question, so drawing one would be unfair.
DRAWABLE = FIT & (questions.c.kind != "kernel") & (questions.c.status != Status.RETIRED)

_QUESTIONS = select(*questions.c["id", "revision_id", "lineage", "topic", "kind", "title", "status"])
_OF_QUIZ = items.c.quiz_id == bindparam("quiz_id")
_ITEMS = select(items).where(_OF_QUIZ).order_by(items.c.position)
_PICKED = _QUESTIONS.join(items, items.c.question_id == questions.c.id).where(_OF_QUIZ, FIT)
_IN_TOPICS = _QUESTIONS.where(
    questions.c.class_id == bindparam("class_id"),
    questions.c.topic.in_(select(items.c.topic).where(_OF_QUIZ)),
    DRAWABLE,
)
_REMEMBERED = _QUESTIONS.where(
    questions.c.id.in_(select(pool_questions.c.question_id).where(pool_questions.c.item_id == bindparam("item_id"))),
    questions.c.kind != "kernel",
    FIT,
)


@dataclass(frozen=True)
class Pool:
    item: Record
    questions: Sequence[Record]
    shared: int  # how many of them the quiz's other draws can have taken before this one is dealt
    spare_ids: set[int]  # those that have left the draw since, and only fill a paper that would otherwise be short

    @property
    def retired_ids(self) -> set[int]:
        return {question.id for question in self.questions if question.status == Status.RETIRED}

    @property
    def available(self) -> int:
        """An edit can leave fewer than the item draws."""
        return max(0, len(self.questions) - self.shared)

    @property
    def held_ids(self) -> set[int]:
        """The questions that the item counts on being unseen. A draw from a whole topic counts on none."""
        is_secret = self.item.question_id or self.item.held_only
        return {question.id for question in self.questions if is_secret and question.status == Status.HELD}


def dealing_order(item: Record) -> tuple[bool, int]:
    """A draw of held-back questions has less to choose from, so it comes before a draw from the whole topic."""
    return not item.held_only, item.position


def pools_of(connection: Connection, quiz: Quiz) -> list[Pool]:
    """In the order of the paper."""
    given = {"quiz_id": quiz.id, "class_id": quiz.class_id}
    picked = {row.id: row for row in connection.execute(_PICKED, given)}
    others = [row for row in connection.execute(_IN_TOPICS, given) if row.id not in picked]
    its_items = connection.execute(_ITEMS, given).all()

    def candidates(item: Record) -> list[Record]:
        if item.question_id:
            return [picked[item.question_id]] if item.question_id in picked else []
        in_topic = [row for row in others if row.topic == item.topic]
        return [row for row in in_topic if row.status == Status.HELD] if item.held_only else in_topic

    def spares(item: Record, found: list[Record]) -> list[Record]:
        """Those that were opened for study or moved. If these are not enough, also those that were retired."""
        rivals = [each for each in its_items if each.topic == item.topic and (each.held_only or not item.held_only)]
        missing = sum(each.draws for each in rivals) - len(found)
        if item.question_id or missing <= 0:
            return []
        present = {row.id for row in found} | picked.keys()
        gone = [row for row in connection.execute(_REMEMBERED, {"item_id": item.id}) if row.id not in present]
        in_use = [row for row in gone if row.status != Status.RETIRED]
        return in_use if len(in_use) >= missing else gone

    pools: dict[int, Pool] = {}
    draws: list[tuple[int, set[int]]] = []  # those dealt so far: how many each takes, and from which questions
    for item in sorted(its_items, key=dealing_order):
        found = candidates(item)
        extra = spares(item, found)
        ids = {row.id for row in found + extra}
        shared = sum(min(count, len(ids & theirs)) for count, theirs in draws)
        pools[item.id] = Pool(item, found + extra, shared, {row.id for row in extra})
        if item.topic:
            draws.append((item.draws, ids))
    return [pools[item.id] for item in its_items]


def drawable_counts(connection: Connection, class_id: int) -> dict[str, tuple[int, int]]:
    """By topic: how many questions can be drawn, and how many of those are held back."""
    counted = select(questions.c.topic, func.count(), func.count().filter(questions.c.status == Status.HELD))
    rows = connection.execute(counted.where(questions.c.class_id == class_id, DRAWABLE).group_by(questions.c.topic))
    return {topic: (total, held) for topic, total, held in rows}
