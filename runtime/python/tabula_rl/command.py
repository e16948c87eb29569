"""Runs one `tabula` command as a child, which ends if this process does."""

from __future__ import annotations

import codecs
import ctypes
import json
import numbers
import os
import re
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any

from . import home

Json = dict[str, Any]
Path = str | os.PathLike[str]

POLL_SECONDS, QUIET_SECONDS, KEPT_CHARACTERS = 0.1, 1.0, 8000
PR_SET_PDEATHSIG = 1

# What `train` and `eval` write to stdout as they run, and then the start of their summaries.
HEADING = r"(?<!\S)\S+ on (cpu|cuda) \(.* iterations, into .*"
PROGRESS = re.compile(rf"({HEADING}|resuming after iteration \d+|[ \d]{{2}}\d%  .* steps  .* left)\n")
SUMMARY = re.compile(r"(done|stopped) after \d+ steps in |\d{1,19} episodes on (cpu|cuda): |Mean times over \d+ iter")


class Error(Exception):
    """Tabula refused something, or failed. `status` is the command's exit status, or None if none ran."""

    __module__ = "tabula_rl"

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def text_of(name: str, value: Any) -> str:
    value = value.item() if getattr(value, "shape", None) == () else value  # one of NumPy's scalars
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, (numbers.Real, str, os.PathLike)):
        return os.path.abspath(value) if isinstance(value, os.PathLike) else str(value)
    raise Error(f"'{name}' must be a number, a boolean or a string, not {value!r}")


def operand(path: Path) -> str:
    """So that it is not taken for an option."""
    text = os.fspath(path)
    return f"./{text}" if text.startswith("-") else text


def words_of(settings: Mapping[str, Any] | None, options: Mapping[str, Any]) -> list[str]:
    """An option `stop_after=3` is --stop-after=3. One that is True has no value, and None or False leaves it out."""
    for name in settings or {}:
        if not (isinstance(name, str) and name.isidentifier()):
            raise Error(f"{name!r} cannot be the name of a setting")
    words = [f"{name}={text_of(name, value)}" for name, value in (settings or {}).items()]
    for name, value in options.items():
        value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's
        if isinstance(value, (list, tuple, range)):
            value = ",".join(text_of(name, item) for item in value)
        if value is not None and value is not False:
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={text_of(name, value)}"))
    return words


def without_chatter(text: str) -> str:
    """What a terminal would show only for a moment, or at every start on a machine with no GPU."""
    return re.sub(r"^tabula: (compiling |using the CPU: no CUDA driver).*\n", "", text, flags=re.MULTILINE)


class Child:
    """What it says on stderr is passed on once it has been quiet a while, so that its last words are only raised."""

    def __init__(self, words: list[str], show: Callable[[str], object]) -> None:
        prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

        def end_with_parent() -> None:
            prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM))
            if os.getppid() != parent:
                os._exit(1)

        try:
            self.process = subprocess.Popen(
                [home.PROGRAM, *words, "--json"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=home.variables(),
                preexec_fn=end_with_parent,  # noqa: PLW1509 (it takes no lock)
            )
        except (OSError, ValueError) as error:
            raise Error(f"cannot start {home.PROGRAM}: {error}") from None
        self.pipes = selectors.DefaultSelector()
        for pipe in filter(None, (self.process.stdout, self.process.stderr)):
            self.pipes.register(pipe, selectors.EVENT_READ, codecs.getincrementaldecoder("utf-8")("replace"))
        self.last_line = ""
        self.has_begun = False
        self.is_playing = words[0] in ("train", "eval") and not any(word.startswith("--seeds=") for word in words)
        self.show, self.output, self.said, self.held, self.held_since = show, "", "", "", 0.0

    def listen(self) -> bool:
        """Waits a moment, and says whether there may be more."""
        ready = self.pipes.select(POLL_SECONDS)
        for key, _ in ready:
            text = key.data.decode(chunk := os.read(key.fd, 1 << 16))
            if not chunk:
                self.pipes.unregister(key.fileobj)
            elif key.fileobj is self.process.stdout:
                self.read_output(text)
            else:
                self.held_since = self.held_since if self.held else time.monotonic()
                self.said, self.held = (self.said + text)[-KEPT_CHARACTERS:], self.held + text
        if time.monotonic() > self.held_since + QUIET_SECONDS:
            self.pass_on()
        # A program that an environment started may hold the pipes open.
        return bool(self.pipes.get_map()) and (bool(ready) or self.process.poll() is None)

    def read_output(self, text: str) -> None:
        """Whatever else comes while environments play is from one in C."""
        *lines, self.output = (self.output + text).split("\n")
        for self.last_line in lines:
            own = PROGRESS.search(line := f"{self.last_line}\n") or SUMMARY.search(line)
            self.has_begun |= bool(own) or not self.is_playing
            if self.is_playing:
                if printed := line[: own.start()] if own else line:
                    self.show(printed)
                self.is_playing = not own or own.re is PROGRESS

    def pass_on(self) -> None:
        lines, newline, self.held = self.held.rpartition("\n")
        if text := without_chatter(lines + newline):
            self.show(text)

    def stop(self) -> None:
        """It saves first. Another Ctrl-C is passed on, and ends it at once."""
        while self.process.poll() is None:
            try:
                self.process.send_signal(signal.SIGINT)
                while self.listen():
                    pass
                self.process.wait()
            except KeyboardInterrupt:
                continue

    def result(self) -> Json:
        if (status := self.process.wait()) != 0:
            ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            message = without_chatter(self.said).rstrip().removeprefix("tabula: ") or f"tabula {ending}"
            if message.startswith("unknown option"):
                message += "\nEach keyword is an option of the command. A spec's settings go in settings={...}."
            raise Error(message, status)
        self.held += "\n" * bool(self.held and not self.held.endswith("\n"))
        self.pass_on()
        return dict(json.loads(self.last_line))


def run(words: list[str], watch: Callable[[], None] | None = None, show: Callable[[str], object] | None = None) -> Json:
    """Gives the command's JSON. `watch` is called several times a second, from its first output to its end."""
    child = Child(words, show or sys.stderr.write)
    with child.process, child.pipes:
        try:
            more = True
            while more:
                more = child.listen()
                if watch and child.has_begun:
                    watch()
        except BaseException:
            child.stop()
            raise
        return child.result()


def library(words: list[str]) -> ctypes.CDLL:
    """Loads the shared library that a command writes."""
    with tempfile.TemporaryDirectory(prefix="tabula-") as folder:
        run([*words, f"--out={folder}/library.so"])
        return ctypes.CDLL(f"{folder}/library.so")
