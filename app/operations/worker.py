"""One web worker of the production server: the app, its request log, and the work that goes on between requests."""

import gc
import logging
import threading
import time
from collections.abc import Callable

from app import clock
from app.config import Config
from app.database import Database
from app.mail.outbox import send_waiting
from app.mail.reminders import send_reminders
from app.operations.backups import forbid_restore, keep_backup
from app.operations.request_log import log_requests, rotate
from app.processes import exclusively, exit_with_parent
from app.web.factory import create_app
from app.web.gateway import Gateway

FIRST_PAUSE_SECONDS, MAIL_SECONDS, CHORES_SECONDS = 300, 600, 3600


def start() -> Gateway:
    exit_with_parent()
    config = Config.from_environment()
    forbid_restore(config)
    app = create_app(config)
    log_requests(app, config.data / "logs")
    for job, seconds in ((send_due_mail, MAIL_SECONDS), (do_daily_chores, CHORES_SECONDS)):
        threading.Thread(target=_repeat, args=(job, seconds, app.extensions["db"], config), daemon=True).start()
    gc.freeze()  # what has loaded so far stays, so the collector need not keep walking it
    gc.set_threshold(5000, 10, 100)  # a full collection walks every cached variant, and takes about 100 ms
    return Gateway(app)


def do_daily_chores(db: Database, config: Config) -> None:
    """Every worker calls this, and the first to come each day does the work."""
    today = clock.now().date()
    with exclusively(config.data / "chores.lock"):
        if db.file and not any(config.data.glob(f"backups/daily-{today}T*.db")):
            keep_backup(db, config, "daily")
        rotate(config.data / "logs", today)


def send_due_mail(db: Database, config: Config) -> None:
    """Every worker of every server calls this, and the database gives each message to one of them."""
    if config.mail:
        for send in (send_waiting, send_reminders):
            for problem in send(db, config.mail, config.url).problems:
                logging.warning("%s", problem)


def _repeat(job: Callable[[Database, Config], None], seconds: int, db: Database, config: Config) -> None:
    time.sleep(FIRST_PAUSE_SECONDS)
    while True:
        try:
            job(db, config)
        except Exception:
            logging.exception("%s failed, and will be tried again in %d minutes.", job.__name__, seconds // 60)
        time.sleep(seconds)
