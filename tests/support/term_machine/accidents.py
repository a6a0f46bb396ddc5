"""The clock moves both ways, and requests are sent again."""

from datetime import timedelta

from hypothesis import strategies as st
from hypothesis.stateful import initialize
from sqlalchemy import func, select

from app.database.migrate import whole_schema
from tests.support.term_machine.world import World, among, step

SPANS = [timedelta(seconds=30), timedelta(minutes=25), timedelta(hours=9), timedelta(days=1), timedelta(days=8)]
BOOKKEEPING = {"receipts", "throttles"}


class Accidents(World):
    @step(span=st.sampled_from(SPANS))
    def time_passes(self, span):
        self.move_clock(span)

    @step(span=st.sampled_from(SPANS))
    def clock_steps_back(self, span):
        self.move_clock(-span)

    @initialize(sends_twice=st.booleans())
    def choose_whether_everything_is_sent_twice(self, sends_twice):
        self.sends_twice = sends_twice

    @step(request=among(lambda world: world.staff_requests[-8:]))
    def send_an_earlier_request_again(self, request):
        """It changes nothing, so the model stays as it is."""
        before = self.count_rows()
        assert request().status_code < 500
        assert self.count_rows() == before

    def count_rows(self):
        tables = [table for table in whole_schema().tables.values() if table.name not in BOOKKEEPING]
        counts = (select(func.count()).select_from(table).scalar_subquery().label(table.name) for table in tables)
        return self.site.rows(select(*counts))[0]._asdict()
