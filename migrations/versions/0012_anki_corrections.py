"""Remember when each person first downloaded each corrected Anki note."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("anki_downloads", sa.Column("corrections", sa.JSON(), nullable=False, server_default="{}"))
