"""The child reaches neither a key file nor a loopback listener that these tests set up."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pacproofs.grading.sandbox import parent

SYSTEM_PYTHON = "/usr/bin/python3"  # an interpreter under root's home is closed to other users
IS_ROOT = os.geteuid() == 0
ATTEMPTS = {
    "read the key": "open(KEY).read()",
    "change the key": "open(KEY, 'a').write('x')",
    "change its mode": "os.chmod(KEY, 0o600)",
    "write beside it": "open(KEY + '.new', 'w')",
    "reach the listener": "socket.create_connection(('127.0.0.1', PORT), 2)",
    "see the environment": "os.environ['COURSE_SECRET']",
    "read the parent's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "signal the parent": "os.kill(os.getppid(), 0)",
    "start a process": "os.fork() or os.kill(os.getpid(), 9)",
    "use its scratch folder": "open('notes', 'w').write('x')",
}
PROBE = """
import os, socket
def probe(points, labels):
    def works(x):
        try:
            eval(ATTEMPTS[x[0]])
        except (OSError, KeyError):
            return 0
        return 1
    return works
"""
# The grader as a process of its own, which may first become an ordinary user.
DRIVER = """
import json, os, sys
from pacproofs.grading.sandbox.parent import Code, Sandbox
job = json.load(sys.stdin)
Sandbox(()).call(Code([]), "", [])
if job["user"]:
    os.setgroups([]), os.setgid(job["user"]), os.setuid(job["user"])
call = {"points": [], "labels": [], "sizes": [], "queries": [[i] for i in range(job["count"])]}
sandbox = Sandbox(tuple(job["methods"]), python=job["python"])
print(json.dumps(sandbox.call(Code([("probe.py", job["source"])]), "probe", [call]).answers[0]))
"""


def what_works(methods, user=None, python=sys.executable):
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        (key := Path(folder, "key.txt")).write_text("the key")
        for path in (folder, key) if user else ():
            os.chown(path, user, user)
        source = (
            f"KEY = {str(key)!r}\nPORT = {listener.getsockname()[1]}\nATTEMPTS = {list(ATTEMPTS.values())!r}\n{PROBE}"
        )
        job = {"methods": methods, "user": user, "python": python, "source": source, "count": len(ATTEMPTS)}
        done = subprocess.run(
            [sys.executable, "-c", DRIVER],
            input=json.dumps(job),
            env={**os.environ, "COURSE_SECRET": "1"},
            cwd="/",
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode == 0, done.stderr
    return {name for name, worked in zip(ATTEMPTS, json.loads(done.stdout), strict=True) if worked}


def test_without_confinement_the_attempts_do_work():
    assert what_works([]) == ATTEMPTS.keys() - {"see the environment"}


def test_confined_as_the_current_user():
    assert what_works(parent.STRICT) == {"use its scratch folder"}


@pytest.mark.skipif(not IS_ROOT, reason="the current user is an ordinary one")
def test_confined_as_an_ordinary_user():
    assert "read the key" in what_works([], user=54321, python=SYSTEM_PYTHON)
    assert what_works(parent.STRICT, user=54321, python=SYSTEM_PYTHON) == {"use its scratch folder"}


@pytest.mark.skipif(not IS_ROOT, reason="only root can switch user")
@pytest.mark.parametrize(("methods", "more"), [(["user", "seccomp"], set()), (["user"], {"reach the listener"})])
def test_a_platform_without_landlock_switches_user(methods, more):
    assert what_works(methods, python=SYSTEM_PYTHON) == {"use its scratch folder", *more}


def test_an_assignment_inside_an_allowed_folder_stays_hidden():
    inside = Path(json.__file__).parent
    source = f"def f(*args):\n    open({str(inside / 'tool.py')!r})\n    return lambda x: 1"
    call = {"points": [], "labels": [], "sizes": [], "queries": [[0]]}
    for hidden, expected in (((), "[1]"), ((inside,), "PermissionError")):
        reply = parent.Sandbox(parent.STRICT, hidden).call(parent.Code([("s.py", source)]), "f", [call])
        assert expected in str(reply.answers[0])


def test_a_students_file_cannot_stand_in_for_the_sandbox():
    code = parent.Code([("s.py", "def f(*args):\n    return lambda x: 1")], {"confine.py": b"1/0", "json.py": b"1/0"})
    call = {"points": [], "labels": [], "sizes": [], "queries": [[0]]}
    assert parent.Sandbox(parent.STRICT).call(code, "f", [call]).answers == [[1]]


def test_where_nothing_confines_code_is_run_only_on_trust(run, small, monkeypatch):
    monkeypatch.setitem(
        parent.PROGRAM, "confine.py", b"def confine(methods, hidden):\n    assert not methods, 'no Landlock'"
    )
    refused = run("grade", small, small / "solution")
    assert refused.exit_code == 2
    assert "--trust" in refused.stderr
    assert "5 of 5" in run("grade", "--trust", small, small / "solution").stdout
