from sqlalchemy import JSON, Table

from app.database.schema import Moment, metadata, reference, required

anki_downloads = Table(
    "anki_downloads",
    metadata,
    reference("user_id", "users", primary_key=True, on_delete="CASCADE"),
    required("latest_at", Moment),
    required("revisions", JSON),  # by question id, the revision that was last downloaded
    required("corrections", JSON, server_default="{}"),  # an app.anki.corrections.Delivered
)
