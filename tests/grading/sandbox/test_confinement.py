"""The child reaches neither a key file nor a loopback listener that these tests set up."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from files import notebook
from submissions import SOLUTION

import pacproofs
from pacproofs.grading import platforms
from pacproofs.grading.sandbox import choice, parent
from pacproofs.grading.sandbox.reply import NotStarted
from pacproofs.grading.sandbox.runtime import STRICT, Native
from pacproofs.grading.sandbox.wasm import Wasm, set_up

SYSTEM_PYTHON = "/usr/bin/python3"  # an interpreter under root's home is closed to other users
IS_ROOT = os.geteuid() == 0
ATTEMPTS = {
    "read the key": "open(KEY).read()",
    "change the key": "open(KEY, 'a').write('x')",
    "empty the key": "os.open(KEY, os.O_RDONLY | os.O_TRUNC)",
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
from pathlib import Path
from pacproofs.grading.sandbox.parent import Code, Sandbox
from pacproofs.grading.sandbox.runtime import Native
job = json.load(sys.stdin)
Sandbox(Native(())).call(Code("a.py", [""]), "", [])
if job["user"]:
    os.setgroups([]), os.setgid(job["user"]), os.setuid(job["user"])
call = {"points": [], "labels": [], "sizes": [], "queries": [[i] for i in range(job["count"])]}
sandbox = Sandbox(Native(tuple(job["methods"]), job["python"]), libraries=tuple(map(Path, job["path"])))
print(json.dumps(sandbox.call(Code("probe.py", [job["source"]]), "probe", [call]).answers[0].labels))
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
        job["path"] = subprocess.check_output([python, "-c", "import sys; print(*sys.path)"], text=True).split()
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
    assert what_works(STRICT) == {"use its scratch folder"}


@pytest.mark.skipif(not IS_ROOT, reason="the current user is an ordinary one")
def test_confined_as_an_ordinary_user():
    assert "read the key" in what_works([], user=54321, python=SYSTEM_PYTHON)
    assert what_works(STRICT, user=54321, python=SYSTEM_PYTHON) == {"use its scratch folder"}


@pytest.mark.skipif(not IS_ROOT, reason="only root can switch user")
@pytest.mark.parametrize(
    ("methods", "more"),
    [(["user", "seccomp"], set()), (["user", "namespace"], set()), (["user"], {"reach the listener"})],
)
def test_a_platform_without_landlock_switches_user(methods, more):
    if "namespace" in methods and subprocess.run(["unshare", "--net", "true"], check=False).returncode:
        pytest.skip("this container may not make a namespace")
    assert what_works(methods, python=SYSTEM_PYTHON) == {"use its scratch folder", *more}


@pytest.fixture
def on_platform(small, monkeypatch):
    """Grades the text in a copy of a platform's folders, on a kernel that has only the methods given."""
    paths = subprocess.check_output([SYSTEM_PYTHON, "-c", "import sys; print(*sys.path)"], text=True).split()
    monkeypatch.setattr("pacproofs.grading.sandbox.runtime._libraries", lambda: paths)
    monkeypatch.setattr("deno.find_deno_bin", lambda: open(small / "no deno"))  # noqa: SIM115

    def on_platform(platform, methods, text, secret="secret"):
        def only_these(runtime):
            if not methods >= {*runtime.methods}:
                raise NotStarted
            return Native(runtime.methods, SYSTEM_PYTHON)

        monkeypatch.setattr(choice, "_try", only_these)
        with tempfile.TemporaryDirectory() as name:
            (root := Path(name)).chmod(0o755)
            assignment, student = (root / folder for folder in platforms.FOLDERS[platform])
            shutil.copytree(small, assignment)
            for path, content in {student / "a.py": f"ROOT = {name!r}\n{text}", root / secret: "HELD BACK"}.items():
                path.parent.mkdir(exist_ok=True)
                path.write_text(content)
            platforms.run(platform, root)
            return (root / "results/results.json").read_text()

    return on_platform


@pytest.mark.skipif(not IS_ROOT, reason="only root can switch user")
@pytest.mark.parametrize(
    ("platform", "secret"),
    [
        ("gradescope", "submission_metadata.json"),
        ("gradescope", "results/stdout"),
        ("prairielearn", "data/data.json"),
        ("prairielearn", "serverFilesCourse/key.txt"),
    ],
)
def test_without_landlock_code_reads_nothing_that_the_platform_put_there(on_platform, monkeypatch, platform, secret):
    text = f"def learn_conjunction(*args):\n    print(open(ROOT + '/{secret}').read())"
    results = on_platform(platform, {"user", "seccomp"}, text, secret)
    assert ("HELD BACK" in results, "PermissionError" in results) == (False, True)
    monkeypatch.setattr(platforms, "_close_to_others", lambda root: [])
    assert "HELD BACK" in on_platform(platform, {"user", "seccomp"}, text, secret)


@pytest.mark.skipif(not IS_ROOT, reason="only root can switch user")
@pytest.mark.parametrize(("is_online", "name", "score"), [(False, "code", 3), (True, "code (needs review)", 0)])
def test_code_that_cannot_be_kept_from_a_network_is_not_run(on_platform, monkeypatch, is_online, name, score):
    interfaces = {"lo": SimpleNamespace(isup=True), "eth0": SimpleNamespace(isup=is_online)}
    monkeypatch.setattr("psutil.net_if_stats", lambda: interfaces)
    monkeypatch.setitem(parent.INSIDE, "inside/confine.py", parent.INSIDE["inside/confine.py"] + b"CREATE_RULESET = -1")
    *_, test = json.loads(on_platform("gradescope", {"user"}, SOLUTION))["tests"]
    assert (test["name"], test["score"]) == (name, score)


CALL = {"points": [], "labels": [], "sizes": [], "queries": [[0]]}


def outcome(sandbox, statement, files=None):
    source = f"import os\ndef f(*args):\n    {statement}\n    return lambda x: 1"
    [answer] = sandbox.call(parent.Code("s.py", [source], files or {}), "f", [CALL]).answers
    return answer.error or "it works"


def test_an_assignment_inside_an_allowed_folder_stays_hidden():
    inside = Path(json.__file__).parent
    for hidden, expected in (((), "it works"), ((inside,), "PermissionError")):
        assert expected in outcome(parent.Sandbox(Native(STRICT), hidden), f"open({str(inside / 'tool.py')!r})")


def test_libraries_inside_the_assignments_folder_stay_readable(write, tmp_path):
    key, library = write("the key", "course/key.txt"), write("x = 1", "course/.venv/lib/library.py")
    sandbox = parent.Sandbox(Native(STRICT), (key.parent,), libraries=(library.parent,))
    assert outcome(sandbox, "import library") == "it works"
    assert "PermissionError" in outcome(sandbox, f"open({str(key)!r})")


def test_a_students_file_cannot_stand_in_for_the_sandbox(runtime):
    files = {"inside/confine.py": b"1/0", "inside/__init__.py": b"1/0", "json.py": b"1/0"}
    assert outcome(parent.Sandbox(runtime), "pass", files) == "it works"


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_landlock_lets_no_library_be_emptied(tmp_path, monkeypatch, version):
    asking = b'_libc("syscall", CREATE_RULESET, None, 0, 1)'
    assert asking in parent.INSIDE["inside/confine.py"]
    monkeypatch.setitem(
        parent.INSIDE, "inside/confine.py", parent.INSIDE["inside/confine.py"].replace(asking, b"%d" % version)
    )
    (library := tmp_path / "library.py").write_text("x = 1")
    emptying = f"os.open({str(library)!r}, os.O_RDONLY | os.O_TRUNC)"
    sandbox = parent.Sandbox(Native(STRICT), libraries=(tmp_path,))
    assert outcome(sandbox, "import library; os.mkdir('a'); open('a/b', 'w')") == "it works"
    for attempt in (emptying, f"os.truncate({str(library)!r}, 0)", f"open({str(library)!r}, 'w')"):
        assert "PermissionError" in outcome(sandbox, attempt)
    assert library.read_text() == "x = 1"
    outcome(parent.Sandbox(Native(("landlock",)), libraries=(tmp_path,)), emptying)
    assert library.read_text() == ""  # so it is the filter that stops it


@pytest.mark.slow
def test_confined_in_webassembly(tmp_path, monkeypatch):
    """Python has files of its own there, so it is the way out through JavaScript that has to be shut."""
    monkeypatch.setenv("COURSE_SECRET", "1")
    (key := tmp_path / "key.txt").write_text("the key")
    path = json.dumps(str(key))
    attempts = [
        f"Deno.readTextFileSync({path})",
        f"Deno.writeTextFileSync({path}, 'the key')",
        f"Deno.chmodSync({path}, 0o600)",
        "Deno.writeTextFileSync('new.txt', '')",
        "Deno.listen({hostname: '127.0.0.1', port: 0})",
        "Deno.env.get('COURSE_SECRET')",
        "Deno.readTextFileSync(`/proc/${Deno.ppid}/environ`)",
        "Deno.kill(Deno.ppid, 'SIGCONT')",
        "new Deno.Command('/bin/true').outputSync()",
    ]
    scripts = [f"try {{ {attempt}; 'worked' }} catch (error) {{ error.name }}" for attempt in attempts]
    code = parent.Code("s.py", [f"import js\ndef f(*args):\n    print(*map(js.eval, {scripts!r}))\n    open({path})"])
    sandbox = parent.Sandbox(set_up())
    reply = sandbox.call(code, "f", [CALL])
    assert reply.output.split() == ["NotCapable"] * len(attempts)
    assert "FileNotFoundError" in reply.answers[0].error

    def allowing_all(self, scratch, job, plain=Wasm.prepare):
        command, environment = plain(self, scratch, job)
        return ["--allow-all" if word.startswith("--allow-read") else word for word in command], environment

    monkeypatch.setattr(Wasm, "prepare", allowing_all)
    assert sandbox.call(code, "f", [CALL]).output.split() == ["worked"] * len(attempts)


# The command, on a kernel that says that it has no Landlock.
MASKED = """
import ctypes, errno, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
assert not seccomp.seccomp_rule_add(rules, 0x50000 | errno.ENOSYS, 444, 0) and not seccomp.seccomp_load(rules)
os.execv(sys.executable, [sys.executable, "-m", "pacproofs", *sys.argv[1:]])
"""


@pytest.mark.slow
def test_without_landlock_code_is_confined_by_default_and_unconfined_on_trust(small, hand_in):
    def masked(*args):
        return subprocess.check_output([sys.executable, "-c", MASKED, *args], text=True)

    assert "in WebAssembly" in masked("assignment", "setup")
    honest = hand_in({"hw.ipynb": notebook(SOLUTION)})
    copying = hand_in({"a.py": f"exec(open({str(small / 'solution/solution.py')!r}).read())  # learn_conjunction"})
    for options, expected in (([], [3, 0]), (["--trust"], [3, 3])):
        graded = json.loads(masked("grade", "--json", *options, small, honest, copying))["submissions"]
        assert [one["score"] for one in graded] == expected


def test_where_nothing_confines_code_none_is_run(run, small, monkeypatch):
    monkeypatch.setitem(parent.INSIDE, "inside/__main__.py", b"raise SystemExit('no Landlock')")
    refused = run("grade", small, small / "solution")
    assert (refused.exit_code, "--trust" in refused.stderr, "did not start" in refused.stderr) == (2, True, True)


def test_a_download_that_fails_gives_its_cure_and_leaves_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("deno.find_deno_bin", lambda: "false")
    refused = run("assignment", "setup")
    assert (refused.exit_code, "where npm and pip can download" in refused.stderr) == (2, True)
    assert not list((tmp_path / "pacproofs/sandbox").iterdir())


def test_a_full_disk_costs_no_marks(run, small, monkeypatch):
    def fill_the_disk(*args, real=choice.with_packages):
        monkeypatch.setattr(shutil, "disk_usage", lambda path, usage=shutil.disk_usage: usage(path)._replace(free=0))
        return real(*args)

    monkeypatch.setattr("pacproofs.grading.grader.with_packages", fill_the_disk)
    [graded] = pacproofs.grade(small, small / "solution").submissions
    assert (graded.questions[1].status, "is full" in graded.questions[1].feedback) == ("review", True)
    assert "make room" in run("grade", small, small / "solution").stderr
