"""A request that steps aside lets others run, and no more than the set number run at once."""

import threading
import time

from app.threads import RequestThreads, holding, stepping_aside
from tests.support.machine import wait_until
from tests.support.steady import PATIENCE_SECONDS


def test_many_waiting_jobs_hold_up_no_other_and_come_back_a_few_at_a_time():
    before = set(threading.enumerate())
    threads, go, quick = RequestThreads(2), threading.Event(), threading.Event()
    running, crowds = set(), []

    def slow():
        with stepping_aside():
            go.wait()
        running.add(threading.get_ident())
        time.sleep(0.002)
        crowds.append(len(running))
        running.remove(threading.get_ident())

    for _ in range(50):
        threads.submit(slow)
    threads.submit(quick.set)
    assert quick.wait(PATIENCE_SECONDS)
    go.set()
    wait_until(lambda: len(crowds) == 50)
    assert max(crowds) <= 2
    wait_until(lambda: len(set(threading.enumerate()) - before) == 2)


def test_jobs_that_wait_for_a_semaphore_hold_up_no_other():
    threads, semaphore, quick, done = RequestThreads(1), threading.Semaphore(0), threading.Event(), []

    def wait_for_it():
        with holding(semaphore):
            done.append(1)

    for job in (wait_for_it, wait_for_it, quick.set):
        threads.submit(job)
    assert (quick.wait(PATIENCE_SECONDS), done) == (True, [])
    semaphore.release()
    wait_until(lambda: len(done) == 2)
