"""What a program may touch: Landlock rules for files, and a seccomp filter for system calls.

They are made here and applied in the warden, whose Python need have neither library.
"""

import errno
import os
import termios
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fcntl import F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_GETFL, F_SETFD
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset
from seccompy import Action, ArgCmp, CmpOp, Filter

READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
MANAGE = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER
CLONE_THREAD = 0x10000

# Anything not listed is refused, so sockets, signals, new processes, ptrace, chmod and mounts are.
HARMLESS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir rename renameat renameat2 unlink unlinkat rmdir ftruncate fsync fdatasync
    brk mmap munmap mremap mprotect madvise futex set_robust_list set_tid_address rseq arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall
    getitimer setitimer alarm pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getcpu sched_getaffinity sched_yield exit exit_group
"""


def available() -> bool:
    return landlockpy.supported() and seccompy.supported()


def file_rules(readable: Iterable[Path], hidden: set[Path], home: Path) -> Ruleset:
    files = Ruleset()
    for path, access in _around(readable, hidden):
        files.allow_path(path, access)
    files.allow_path(os.devnull, AccessFS.READ_FILE | WRITE)
    files.allow_path(home, AccessFS.READ_FILE | AccessFS.READ_DIR | WRITE | MANAGE)
    return files


def _around(roots: Iterable[Path], hidden: set[Path]) -> Iterator[tuple[Path, AccessFS]]:
    """Read access to `roots` but for `hidden`. Landlock can only grant, so grant what lies around them."""
    above_hidden = {folder for path in hidden for folder in path.parents}
    for root in roots:
        if root in hidden or not os.access(root, os.R_OK):
            continue
        if root in above_hidden:
            yield root, AccessFS.READ_DIR
            # A rule on a link would grant its target, wherever that is.
            yield from _around((entry for entry in root.iterdir() if not entry.is_symlink()), hidden)
        else:
            yield root, READ if root.is_dir() else AccessFS.READ_FILE | AccessFS.EXECUTE


def system_call_filter(may_exec: bool) -> bytes:
    calls = Filter(default=Action.ERRNO | errno.EPERM)

    def allow(name: str, *conditions: ArgCmp) -> None:
        with suppress(ValueError):  # not every architecture has every call
            calls.allow(name, args=conditions)

    def bits(argument: int, mask: int, value: int) -> ArgCmp:
        return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)

    for name in HARMLESS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file opened for reading be truncated.
        allow(name, bits(flags, os.O_TRUNC, 0))
        allow(name, bits(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, bits(flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, bits(mode, 0o700, 0o700))  # so that it can be measured and removed
    for command in (F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL):
        allow("fcntl", ArgCmp(1, CmpOp.EQ, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS):
        allow("ioctl", ArgCmp(1, CmpOp.EQ, request))
    allow("prlimit64", ArgCmp(0, CmpOp.EQ, 0), ArgCmp(2, CmpOp.EQ, 0))  # to read its own limits
    allow("clone", bits(0, CLONE_THREAD, CLONE_THREAD))
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be inspected; the C library then uses clone
    if may_exec:
        allow("execve")
    return calls.program
