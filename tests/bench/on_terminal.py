"""Runs a command on a new pseudo-terminal, and prints what it wrote there: to stderr if it failed."""

import contextlib
import os
import pty
import sys
import termios


def main() -> int:
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(sys.stdout, (40, 120))
        os.execvpe(sys.argv[1], sys.argv[1:], os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8"})
    shown = bytearray()
    with contextlib.suppress(OSError):  # which is how a terminal ends
        while chunk := os.read(terminal, 1 << 16):
            shown += chunk
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    (sys.stderr if status else sys.stdout).buffer.write(shown)
    return status


if __name__ == "__main__":
    sys.exit(main())
