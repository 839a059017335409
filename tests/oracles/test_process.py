import signal
import subprocess
import sys
import time

import psutil
import pytest

from scopecheck import process
from scopecheck.process import Limit, Limits


def is_gone(pid):
    for _ in range(200):
        if not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("command", "limits", "exceeded"),
    [
        (["sh", "-c", "(while :; do :; done) & wait"], Limits(0.2), Limit.TIME),
        (["sleep", "100"], Limits(wall_seconds=0.2), Limit.TIME),
        (
            [sys.executable, "-c", "x = b'a' * 2**28; input(); import time; time.sleep(50)"],
            Limits(resident_bytes=2**27),
            Limit.MEMORY,
        ),
        (["yes"], Limits(output_bytes=2**20), Limit.OUTPUT),
        (["sh", "-c", "echo; while :; do :; done"], Limits(silent_seconds=0.2), Limit.TIME),
        (["sh", "-c", "for i in $(seq 150000); do echo; done"], Limits(silent_seconds=0.1), None),
        (["sleep", "100"], Limits(idle_seconds=0.2), Limit.IDLE),
        (["cat"], Limits(), None),
    ],
)
def test_limits(command, limits, exceeded):
    assert process.run(command, "line\n", limits).exceeded is exceeded


def test_output_need_not_be_text():
    assert process.run(["printf", "a\\377b"]).stdout == "a\ufffdb"


def test_what_a_child_leaves_running_is_killed():
    assert is_gone(int(process.run(["sh", "-c", "sleep 100 & echo $!"]).stdout))


def test_a_child_dies_with_a_parent_that_is_killed():
    code = "from scopecheck import process; process.run(['sleep', '100'])"
    parent = psutil.Process(subprocess.Popen([sys.executable, "-c", code]).pid)
    while not parent.children():
        time.sleep(0.05)
    (child,) = parent.children()
    time.sleep(0.3)
    parent.send_signal(signal.SIGKILL)
    parent.wait()
    assert is_gone(child.pid)


def test_a_child_that_leaves_its_session_is_killed_too():
    waiting = (
        "setsid sleep 100 & while [ $(cut -d' ' -f6 /proc/$!/stat) != $! ]; do :; done; echo $!"
    )
    assert is_gone(int(process.run(["sh", "-c", waiting]).stdout))
