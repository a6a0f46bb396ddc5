"""Tell a time zone that was chosen from the UTC that an account begins with."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("users", sa.Column("time_zone_is_set", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE users SET time_zone_is_set = (time_zone <> 'UTC')")
