"""Keep a roster's name, address and login for each student, and let a section's name hold a comma."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("login", "roster_name", "roster_email"):
        op.add_column("memberships", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.execute(sa.text("UPDATE memberships SET section = replace(section, ', ', :newline)").bindparams(newline="\n"))
    op.execute(
        """
        UPDATE memberships
        SET roster_email = coalesce((SELECT email FROM users WHERE id = user_id AND NOT deleted), '')
        WHERE student_number <> '' OR lms_id <> '' OR user_id IN (SELECT id FROM users WHERE password_hash IS NULL)
        """
    )
