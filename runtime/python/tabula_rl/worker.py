"""Answers the requests of runtime/envs/gym/backend.c. A request is "s", to step, or a JSON list:

    ["describe", task, the offset at which to leave the description]
    ["open", task, description, first, count, offsets, the offset of a recording's frames or 0, sees_endings]
    ["reset", seed, stream, step]

Offsets are in the shared memory.
"""

from __future__ import annotations

import copy
import json
import mmap
import os
import signal
import sys
import traceback
from typing import Any

import gymnasium
import numpy as np

from .camera import Camera
from .refusal import Refusal, brief
from .seeds import replace_system_seeds, seed_globals, seed_spaces
from .sources import users_modules
from .spaces import MOST_FP32, Array, Json, Observations, Writer, flatten, number
from .task import Task
from .wrappers import Score, Unnormalized, Wrappers, layers_of

TERMINATED, TRUNCATED = 1, 2
REQUEST_BYTES, TRACEBACK_BYTES = 1 << 18, 3500


def field(info: Any, name: str) -> Any:
    if name not in info:
        raise Refusal(f"its info has no '{name}', only {brief(list(info))}")
    return info[name]


def first_state(result: Any) -> tuple[Any, Any]:
    if not isinstance(result, (tuple, list)) or len(result) != 2:
        raise Refusal(f"its reset must return (observation, info), not {brief(repr(result))}")
    return result[0], result[1]


class Worker:
    """Some of a run's environments. Each method but `close` answers a request."""

    def __init__(self, memory: int) -> None:
        self.memory = mmap.mmap(memory, 0)
        self.envs: list[Any] = []
        self.subject = "Gymnasium"
        self.first = 0
        self.running = memoryview(self.memory)[:4].cast("i")  # TbPython's `running`

    def begin(self, task: Json) -> None:
        self.subject = f"gym:{task['id']}"
        seed_globals(0)  # what a module draws as it is imported is then the same in every worker
        self.task = Task(task)

    def describe(self, task: Json, offset: int) -> None:
        self.begin(task)
        self.envs.append(env := self.task.make())
        facts = {"built": self.task.describe(env)} | self.task.study(env)
        facts["built"]["normalizers"] = facts.pop("normalizers")
        text = json.dumps(facts | {"files": users_modules(self.task.folder)}).encode()
        if offset + len(text) >= len(self.memory):
            raise Refusal("its spaces have too many different parts")
        self.memory[offset : offset + len(text)] = text

    def open(
        self, task: Json, built: Json, first: int, count: int, offsets: list[int], frames: int, sees_endings: int
    ) -> None:
        if frames:  # pygame then needs no display and no sound
            os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
            os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        self.begin(task)
        self.built, self.first, self.count, self.offsets, self.frames = built, first, count, offsets, frames
        self.sees_endings = sees_endings

    def place_arrays(self, env: Any) -> None:
        observations, places = Observations(env.observation_space), iter(self.offsets)
        self.actions = self.task.actions(env)
        self.choices = sum(self.actions.heads) if self.task.masks else 0

        def place(dtype: type, *shape: int) -> Array:
            return np.ndarray((self.count, *shape), dtype, self.memory, next(places))

        def place_sighting() -> tuple[Writer, Array]:
            rows = place(np.uint8 if observations.in_bytes else np.float32, observations.size)
            return observations.writer(rows), place(np.bool_, self.choices)

        self.chosen = place(np.float32, len(self.actions.heads) + self.actions.continuous)
        self.write_now, self.legal_now = place_sighting()
        self.rewards, self.outcomes = place(np.float32), place(np.uint8)
        self.games = place(np.float32, 2 * self.built["scores"])
        self.metrics = place(np.float32, len(self.task.metrics))
        self.write_last, self.legal_last = place_sighting()

    def create(self, sampling: int) -> None:
        recorded = self.frames and not self.envs
        self.envs.append(env := self.task.make(render_mode="rgb_array") if recorded else self.task.make())
        found = self.task.describe(env)
        if any(found[key] != self.built[key] for key in found if key != "spaces"):
            both = f"built: {self.built['spaces']}\nfound: {found['spaces']}"
            raise Refusal(f"its spaces or wrappers are not those that this was built for\n{both}")
        if len(self.envs) == 1:
            self.place_arrays(env)
        seed_spaces(layers_of(env), sampling)
        wrappers = Wrappers(env, self.task.first_edition)
        self.score_key = wrappers.score_key
        if wrappers.scored is not None:
            self.scores.append(Score(wrappers.scored))
        if recorded:
            env = Camera(env, self.memory, self.frames)
        self.envs[-1] = Unnormalized(env, wrappers.found, self.built["normalizers"]) if wrappers.found else env

    def mask(self, info: Any) -> Array:
        legal = flatten(field(info, "action_mask"), self.actions.space)
        if len(legal) != self.choices:
            raise Refusal(f"its action_mask has {len(legal)} entries, but its actions have {self.choices} choices")
        return legal

    def reset(self, *key: int) -> None:
        """An environment may draw random numbers as it is made, so that waits for the key."""
        self.close()
        self.scores: list[Score] = []
        for index in range(self.count):
            self.running[0] = self.first + index
            words = np.array([*key, self.first + index], np.uint64).view(np.uint32)
            seed, sampling, shared, making = np.random.SeedSequence(words.tolist()).generate_state(4).tolist()
            seed_globals(making)
            self.create(sampling)
            seed_globals(shared)
            observation, info = first_state(self.envs[index].reset(seed=seed))
            self.write_now(index, observation)
            if self.choices:
                self.legal_now[index] = self.mask(info)
        for score in self.scores:
            score.begin()

    def write_metrics(self, index: int, info: Any) -> None:
        for column, name in enumerate(self.task.metrics):
            value = self.scores[index].latest if name == self.score_key else field(info, name)
            self.metrics[index, column] = number(value, f"the metric '{name}'")

    def end_episode(self, index: int, terminated: bool, observation: Any, info: Any) -> None:
        self.outcomes[index] = TERMINATED if terminated else TRUNCATED
        if not self.scores:
            self.write_metrics(index, info)
        if not terminated or self.sees_endings:
            self.write_last(index, observation)
            if self.choices:
                self.legal_last[index] = self.mask(info)

    def step(self) -> None:
        rewards, write_now, masks, scores = self.rewards, self.write_now, self.choices, self.scores
        running, first = self.running, self.first
        self.outcomes.fill(0)
        for index, (env, action) in enumerate(zip(self.envs, self.actions.read(self.chosen))):
            running[0] = first + index
            result = env.step(action)
            try:
                observation, reward, terminated, truncated, info = result
                ended = bool(terminated or truncated)
            except (TypeError, ValueError):
                wanted = "(observation, reward, terminated, truncated, info)"
                raise Refusal(f"its step must return {wanted}, not {brief(repr(result))}") from None
            plain = isinstance(reward, float) and -MOST_FP32 <= reward <= MOST_FP32
            rewards[index] = reward if plain else number(reward, "the reward")
            last_info = info
            if ended:
                self.end_episode(index, terminated, observation, info)
                last_info = copy.copy(info) if scores else None  # the reset may reuse it
                observation, info = first_state(env.reset())
            write_now(index, observation)
            if masks:
                self.legal_now[index] = self.mask(info)
            if scores:
                self.games[index] = _, over = scores[index].take()
                if over:
                    self.write_metrics(index, last_info)

    def explain(self, error: BaseException) -> str:
        subject = self.subject + ("" if self.running[0] < 0 else f", environment {self.running[0]}")
        if isinstance(error, gymnasium.error.DependencyNotInstalled):
            return f"{subject}: {sys.executable} lacks a package: {error}"
        if isinstance(error, Refusal):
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
                self.step()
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
        self.envs = []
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
