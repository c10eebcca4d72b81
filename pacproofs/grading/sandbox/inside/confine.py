"""How a native child shuts itself in, before it reads any student's code. None of it can be undone.

On Linux, Landlock limits the files. A list of allowed system calls does the rest: no sockets, no new processes,
no signals to others, and no changes to the modes or owners of files.
"""

import ctypes
import errno
import os
import signal
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NOBODY = 65534
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_FILE, MOVE = 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 13
RIGHTS = {1: 13, 2: 14}  # how many of these an old Landlock knows, by its version
MOST_FILE_BYTES = 64 << 20
SET_PARENT_DEATH_SIGNAL, SET_NO_NEW_PRIVILEGES = 1, 38
SYSTEM = ["/usr", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/sys/devices/system/cpu"]

ALLOW, REFUSE, EQUAL, MASKED_EQUAL = 0x7FFF0000, 0x00050000, 4, 7
CLONE_THREAD, CLONE_NEWNET = 0x10000, 0x40000000
HARMLESS = """
read readv pread64 write writev pwrite64 close close_range lseek dup dup2 dup3 pipe pipe2 fsync ftruncate
stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask flock
mmap munmap mremap mprotect madvise brk mbind get_mempolicy membarrier futex rseq set_robust_list set_tid_address
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall getitimer setitimer alarm pause
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrandom uname sysinfo
poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait sched_yield sched_getaffinity getcpu
getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit wait4 exit exit_group
"""
# Not F_SETOWN, which sends signals, and of the ioctls only those that ask about or mark a descriptor.
COMMANDS = {"fcntl": (0, 1, 2, 3, 4, 1030), "ioctl": (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)}


class _Comparison(ctypes.Structure):
    _fields_ = (("arg", ctypes.c_uint), ("op", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64))


def _libc(name: str, *args: Any) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def die_with_parent() -> None:
    if sys.platform == "linux":
        _libc("prctl", SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)


def _limit(name: str, most: int) -> None:
    if sys.platform != "win32":  # there the parent's watch is the only limit
        import resource

        kind = getattr(resource, f"RLIMIT_{name}")
        hard = resource.getrlimit(kind)[1]
        if hard != resource.RLIM_INFINITY:
            most = min(most, hard)
        resource.setrlimit(kind, (most, most))


def limit_time(seconds: float) -> None:
    """The parent stops the child before this does, unless the parent has been killed."""
    _limit("CPU", int(seconds) + 5)
    _limit("CORE", 0)


def confine(methods: list[str], megabytes: int, hidden: list[str]) -> None:
    """Set the limits and apply each method, or raise OSError if one of them is not to be had here."""
    _limit("FSIZE", MOST_FILE_BYTES)
    _limit("NOFILE", 64)
    if sys.platform == "linux":
        _limit("AS", megabytes << 20)
    if "namespace" in methods:
        _libc("unshare", CLONE_NEWNET)
    if "user" in methods and "seccomp" not in methods:
        _limit("NPROC", 0)  # with no filter on system calls, this is what stops new processes
    if "user" in methods:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        Path(os.__file__).read_bytes()  # or the student could import nothing
    die_with_parent()
    if methods:
        _libc("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))
        _libc("prctl", SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    seccomp = ctypes.CDLL("libseccomp.so.2") if "seccomp" in methods else None
    if "landlock" in methods:
        _limit_files([Path(path).resolve() for path in hidden])
    if seccomp:
        _limit_calls(seccomp)


def _readable(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, int]]:
    """Yield the rules that allow reading a path. Landlock cannot forbid, so they go round whatever is hidden."""
    if not os.path.exists(path) or any(path.is_relative_to(secret) for secret in hidden):
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path, (READ_FILE | READ_DIR) if path.is_dir() else READ_FILE
        return
    yield path, READ_DIR
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _readable(entry, hidden)


def _limit_files(hidden: list[Path]) -> None:
    """With Landlock, allow reading the system and the libraries, and writing only in the scratch folder."""
    version = _libc("syscall", CREATE_RULESET, None, 0, 1)
    known = (1 << RIGHTS.get(version, 15)) - 1
    ruleset = _libc("syscall", CREATE_RULESET, struct.pack("Q", known), 8, 0)
    roots = {Path(path).resolve() for path in (*SYSTEM, *sys.path, f"{sys.base_prefix}/lib")}
    rules: list[tuple[Path, int]] = []
    for root in roots:
        # A virtual environment may lie inside a hidden folder, as the assignment's.
        rules += _readable(root, [secret for secret in hidden if secret not in root.parents])
    writing = READ_FILE | WRITE_FILE | TRUNCATE
    rules += [
        (Path("files"), writing | READ_DIR | MAKE_FILE | REMOVE_FILE | MAKE_DIR | REMOVE_DIR | MOVE),
        (Path(__file__).parent, READ_FILE | READ_DIR),
        (Path(os.devnull), writing),
    ]
    for path, access in rules:
        handle = os.open(path, os.O_PATH)
        _libc("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", access & known, handle), 0)
        os.close(handle)
    _libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _limit_calls(seccomp: ctypes.CDLL) -> None:
    """With seccomp, refuse every system call but the harmless ones."""
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(REFUSE | errno.EPERM))

    def add(name: str, *only_if: _Comparison, action: int = ALLOW) -> None:
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        conditions = (_Comparison * len(only_if))(*only_if)
        if number >= 0 and seccomp.seccomp_rule_add_array(rules, action, number, len(only_if), conditions):
            raise OSError(f"seccomp refused a rule for {name}")

    for name in HARMLESS.split():
        add(name)
    for name, commands in COMMANDS.items():
        for command in commands:
            add(name, _Comparison(1, EQUAL, command))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, _Comparison(flags, MASKED_EQUAL, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(name, _Comparison(flags, MASKED_EQUAL, os.O_ACCMODE, mode))
    for name in ("kill", "tgkill"):
        add(name, _Comparison(0, EQUAL, os.getpid()))
    add("prlimit64", _Comparison(0, EQUAL, 0))
    add("clone", _Comparison(0, MASKED_EQUAL, CLONE_THREAD, CLONE_THREAD))
    add("clone3", action=REFUSE | errno.ENOSYS)  # its flags cannot be inspected, and libc falls back on clone
    if seccomp.seccomp_load(rules):
        raise OSError("seccomp is not available")
