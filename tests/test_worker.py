import os
import subprocess
import sys
import time

import psutil
import pytest

from kddreport.core.worker import Fault, Stopped, Worker

PID = "__import__('os').getpid()"


def test_it_keeps_its_process_through_a_fault_and_leaves_none():
    with Worker(eval, 30, 500) as worker:
        pid = worker.submit(f"print('noise') or {PID}").result()
        with pytest.raises(Fault, match="ZeroDivisionError"):
            worker.submit("1 / 0").result()
        assert worker.submit(PID).result() == pid != os.getpid()
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(
    ("work", "seconds", "message"),
    [
        ("__import__('re').match('(a+)+$', 'a' * 99 + 'b')", 2, "more than 2 seconds"),
        ("[b'x' * 2**28, __import__('time').sleep(20)]", 30, "more than 200 MB"),
        ("bytearray(2**62)", 30, "more memory than there is"),
        ("__import__('os')._exit(1)", 30, "crashed"),
    ],
)
def test_work_that_goes_too_far_costs_only_itself(work, seconds, message):
    with Worker(eval, seconds, 200) as worker:
        before, stopped, after = (worker.submit(one) for one in (PID, work, "1 + 1"))
        with pytest.raises(Stopped, match=message):
            stopped.result()
        assert (after.result(), psutil.pid_exists(before.result())) == (2, False)


def test_an_interruption_does_not_wait_for_the_work():
    with pytest.raises(KeyboardInterrupt), Worker(eval, 600, 200) as worker:
        pid = worker.submit(PID).result()
        worker.submit("__import__('time').sleep(600)")
        time.sleep(0.05)
        raise KeyboardInterrupt
    assert not psutil.pid_exists(pid)


def test_it_does_not_outlive_a_killed_parent():
    code = f"""from kddreport.core.worker import Worker
worker = Worker(eval, 600, 200)
pid = worker.submit({PID!r}).result()
job = worker.submit("__import__('time').sleep(600)")
print(pid, flush=True)
job.result()"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdout=pipe, stderr=pipe) as parent:
        parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=20)  # The worker shares its standard error until it ends.


def test_no_module_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "psutil.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with Worker(abs, 30, 200) as worker:
        assert worker.submit(-1).result() == 1
