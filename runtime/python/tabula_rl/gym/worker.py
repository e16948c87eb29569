"""Answers the requests of runtime/envs/gym/backend.c. A request is "s", to step, or a JSON list:

    ["describe", task, the offset at which to leave the description]
    ["open", task, description, first, count, offsets, the offset of a recording's frames or 0, sees_endings]
    ["reset", seed, stream, step]

Offsets are in the shared memory.
"""

from __future__ import annotations

import importlib
import inspect
import json
import mmap
import os
import signal
import sys
import traceback
from typing import Any

import gymnasium

from .arrays import Setup
from .refusal import Refusal
from .seeds import replace_system_seeds, seed_globals
from .single import Singles
from .sources import users_modules
from .spaces import Json
from .task import Task
from .vector import Vector
from .zoo import Zoo, is_zoos

REQUEST_BYTES, TRACEBACK_BYTES = 1 << 18, 3500
KINDS: dict[str, type[Task]] = {kind.kind: kind for kind in (Singles, Vector, Zoo)}
GIVEN = "tabula_env"  # the module that --env gives: TB_GIVEN_MODULE in codegen/env/gym/modules.h


def kind_of(function: Any) -> str:
    if "num_envs" in inspect.signature(function).parameters:
        return Vector.kind
    env = function()
    if not isinstance(env, (gymnasium.Env, gymnasium.vector.VectorEnv)) and not is_zoos(env, "AECEnv", "ParallelEnv"):
        raise Refusal(f"the function must return an environment of Gymnasium's or PettingZoo's, not {type(env)}")
    env.close()
    if isinstance(env, gymnasium.vector.VectorEnv):
        raise Refusal("a function that makes a vector environment must take `num_envs`")
    return Singles.kind if isinstance(env, gymnasium.Env) else Zoo.kind


def given(kind: str | None) -> Json:
    """The kind and the id of what takes the place of the spec's environment."""
    env = getattr(importlib.import_module(GIVEN), "env", None)
    if isinstance(env, str):
        prefix, _, rest = env.partition(":")
        return {"kind": prefix, "id": rest} if prefix in KINDS else {"kind": Singles.kind, "id": env}
    if not callable(env):
        raise Refusal("the file must define `env`, as a name or a function")
    return {"kind": kind or kind_of(env), "id": f"{GIVEN}:env"}


class Worker:
    """Some of a run's environments. Each method but `begin`, `explain`, `answer` and `close` answers a request."""

    def __init__(self, memory: int) -> None:
        self.memory = mmap.mmap(memory, 0)
        self.envs: list[Any] = []
        self.subject = "the environment"
        self.first = 0
        self.running = memoryview(self.memory)[:4].cast("i")  # TbPython's `running`

    def begin(self, task: Json, kind: str | None = None) -> None:
        seed_globals(0)  # what a module draws as it is imported is then the same in every worker
        sys.path.insert(0, task["folder"])
        if task["kind"] == "given":
            task |= given(kind)
        if task["id"] != f"{GIVEN}:env":
            self.subject = f"{task['kind']}:{task['id']}"
        self.task = KINDS[task["kind"]](task)
        self.envs = self.task.envs

    def describe(self, task: Json, offset: int) -> None:
        self.begin(task)
        self.envs.append(env := self.task.make())
        facts = {"built": self.task.describe(env)} | self.task.study(env)
        facts["built"]["normalizers"] = facts.pop("normalizers")
        text = json.dumps(facts | {"files": users_modules(self.task.folder)}).encode()
        if offset + len(text) >= len(self.memory):
            raise Refusal("its spaces have too many different parts")
        self.memory[offset : offset + len(text)] = text

    def open(self, task: Json, *arguments: Any) -> None:
        setup = Setup(self.memory, self.running, *arguments)
        if setup.frames:  # pygame then needs no display and no sound
            os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
            os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        self.begin(task, setup.built["kind"])
        self.task.setup, self.first = setup, setup.first

    def reset(self, *key: int) -> None:
        self.close()
        self.task.reset(key)

    def explain(self, error: BaseException) -> str:
        subject = self.subject + ("" if self.running[0] < 0 else f", environment {self.running[0]}")
        if isinstance(error, gymnasium.error.DependencyNotInstalled):
            return f"{subject}: {sys.executable} lacks a package: {error}"
        if isinstance(error, gymnasium.error.NamespaceNotFound):
            return f"{subject}: {error} Say where it is from, as in ale_py:ALE/Pong-v5 or pettingzoo:classic/go-v5."
        if isinstance(error, (Refusal, gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv)):
            return f"{subject}: {error}"
        frames = error.__traceback__
        while frames and frames.tb_next and frames.tb_frame.f_globals.get("__package__") == __package__:
            frames = frames.tb_next
        text = "".join(traceback.format_exception(type(error), error, frames)).rstrip().encode(errors="replace")
        if len(text) > TRACEBACK_BYTES:
            sys.stderr.write(f"{text.decode()}\n")
            text = b"..." + text[-TRACEBACK_BYTES:]
        return f"{subject}: Python raised an exception:\n{text.decode(errors='ignore')}"

    def answer(self, request: bytes) -> bytes:
        try:
            if request == b"s":
                self.task.step()
                return b"+"
            method, *arguments = json.loads(request)
            getattr(self, method)(*arguments)
            return b"+"
        except BaseException as error:  # noqa: BLE001 (the trainer reports it, even a call of sys.exit)
            crashed = request == b"s" and isinstance(error, (SystemExit, RecursionError, MemoryError))
            return (b"!" if crashed else b"-") + self.explain(error).encode(errors="replace")

    def close(self) -> None:
        """A failure is shown once, and spares the other environments. The run's result is already safe."""
        failures = []
        for index, env in enumerate(self.envs):
            self.running[0] = self.first + index
            try:
                env.close()
            except Exception as error:  # noqa: BLE001 (it is shown)
                failures.append((self.first + index, error))
        self.envs.clear()
        if failures:
            self.running[0], first = failures[0]
            sys.stderr.write(f"tabula: {self.explain(first)}\n")


def serve(socket: int, memory: int) -> None:
    # A scheduler may signal every process of a job, and the trainer needs its workers until it has saved. A handler,
    # unlike SIG_IGN, does not pass to a program that an environment starts.
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGHUP)
    for stop in stops:
        signal.signal(stop, lambda _number, _frame: None)
    os.register_at_fork(after_in_child=lambda: [signal.signal(stop, signal.SIG_DFL) for stop in stops])
    replace_system_seeds()
    worker = Worker(memory)
    try:
        os.write(socket, b"+")
        while request := os.read(socket, REQUEST_BYTES):
            os.write(socket, worker.answer(request))
    except ConnectionError:
        pass  # the trainer has gone
    worker.close()
