import asyncio
from threading import Event, current_thread

import pytest

from policylint import Cancelled
from policylint.solver.cancellation import checkpoint
from policylint_lsp.worker import Worker

pytestmark = pytest.mark.asyncio(loop_scope="session")


def search_until(done, started):
    started.set()
    while not done.wait(0.001):
        checkpoint()
    return "finished"


async def test_jobs_run_off_the_event_loop():
    assert await Worker().run(current_thread) is not current_thread()


async def test_a_cancelled_job_stops_and_frees_the_worker():
    worker, started, done = Worker(), Event(), Event()
    stale = asyncio.create_task(worker.run(lambda: search_until(done, started)))
    await asyncio.to_thread(started.wait)
    stale.cancel()
    try:
        assert await asyncio.wait_for(worker.run(lambda: "next"), 60) == "next"
    finally:
        done.set()


async def test_a_slow_job_gives_way_and_is_then_finished():
    worker, started, done = Worker(), Event(), Event()
    slow = asyncio.create_task(worker.run(lambda: search_until(done, started), is_slow=True))
    await asyncio.to_thread(started.wait)
    try:
        assert await asyncio.wait_for(worker.run(lambda: "hover"), 60) == "hover"
    finally:
        done.set()
    assert await slow == "finished"


async def test_a_job_that_turns_stale_stops_for_good():
    started = Event()
    job = Worker().run(lambda: search_until(Event(), started), is_stale=started.is_set)
    with pytest.raises(Cancelled):
        await job
