"""How workers share the tasks of a job."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from app import background, pool
from app.background import Job, Task, share_tasks, start_jobs
from tests.support.steady import PATIENCE_SECONDS


def test_each_task_goes_to_one_worker_and_uses_its_owners_share_of_the_pool(site, travel):
    ran = []
    tasks = [Task(f"task {number}", number, lambda: ran.append(pool.requester.get())) for number in range(20)]
    with ThreadPoolExecutor() as workers:
        list(workers.map(lambda _: share_tasks(site.db, lambda _: tasks), range(3)))
    assert sorted(ran) == list(range(20))


def test_a_failing_task_stops_no_other_and_is_tried_again_less_and_less_often(site, travel, caplog):
    tries, left = [], ["healthy"]

    def fail():
        tries.append(1)
        raise RuntimeError

    def find_tasks(_db):
        return [Task("failing", None, fail), *(Task(name, None, partial(left.remove, name)) for name in left)]

    share_tasks(site.db, find_tasks)
    share_tasks(site.db, find_tasks)
    assert (len(tries), left) == (1, [])
    assert "'failing' failed" in caplog.text
    for _ in range(20):
        travel(seconds=21)
        share_tasks(site.db, find_tasks)
    assert len(tries) == background.TRIES.uses
    travel(minutes=30)
    share_tasks(site.db, find_tasks)
    assert len(tries) == background.TRIES.uses + 1


def test_a_job_goes_on_after_it_fails_and_logs_an_outage_once(caplog):
    rounds, recovered = [], threading.Event()

    def run():
        rounds.append(1)
        if len(rounds) < 4:
            raise OSError("The database is away.")
        recovered.set()
        threading.Event().wait()

    start_jobs([Job("flaky", run, every_seconds=0.001)])
    assert recovered.wait(PATIENCE_SECONDS)
    assert caplog.text.count("'flaky' failed") == 1
