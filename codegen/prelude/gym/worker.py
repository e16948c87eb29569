"""Steps Gymnasium environments for Tabula. runtime/gym/python.h says how it is started, and how it replies.

A request is "s", to step, or a JSON list:

    ["describe", task]
    ["open", task, description, first, count, offsets, the offset of a film's frames or 0]
    ["reset", seed, stream, step]

A binary holds this text, and runs it in the user's Python, so it may need nothing but Gymnasium and NumPy.
"""

from __future__ import annotations

import faulthandler
import hashlib
import importlib
import io
import json
import math
import mmap
import os
import random
import re
import signal
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any

SOCKET, MEMORY, CRASH = (int(argument) for argument in sys.argv[-3:])

# Workers share stderr and tend to say the same thing at once, so each line goes out in one write. A crash's stack is
# written a word at a time, so it goes to a file that the trainer shows.
for stream in (sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(line_buffering=True, write_through=False)
faulthandler.enable(CRASH, all_threads=False)
os.register_at_fork(after_in_child=faulthandler.enable)

try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces
except ImportError as missing:
    advice = "install it with `pip install gymnasium`, or name another Python in TABULA_PYTHON"
    os.write(SOCKET, f"-{sys.executable} cannot import gymnasium ({missing}): {advice}".encode(errors="replace"))
    sys.exit()

TERMINATED, TRUNCATED = 1, 2
REQUEST_BYTES, TRACEBACK_BYTES, FILES_BYTES = 1 << 18, 3500, 20000
MOST_RANK, MOST_OBSERVED, MOST_CHOICES, MOST_HEADS, MOST_CONTINUOUS = 4, 1 << 22, 1 << 16, 256, 1024
MOST_METRICS, METRIC_NAME = 64, r"[A-Za-z0-9_./-]{1,63}"
MOST_SIDE, USUAL_RATE, MOST_RATE = 2048, 30, 10000  # of a picture, as in <tabula/program.h>
NO_BOUND = 1e10  # some simulators write such a number, or the largest float, for infinity
NO_PICTURE = '--gif needs a picture, and it gives none with render_mode="rgb_array"'

Json = dict[str, Any]
Array = np.ndarray[Any, Any]
Writer = Callable[[int, Any], None]  # puts a value in an environment's row


class Refusal(Exception):
    """A mistake that needs no traceback."""


def brief(thing: object, limit: int = 200) -> str:
    text = " ".join(str(thing).split())
    return text if len(text) <= limit else text[:limit] + "..."


class Part:
    """A space that holds no other. A Box has `size` numbers, and the rest have a choice for each of `counts`."""

    def __init__(self, space: Any, role: str, path: tuple[Any, ...]) -> None:
        self.space, self.path = space, path
        self.name = role + "".join(f"[{key!r}]" for key in path)
        if not isinstance(space, (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)):
            raise Refusal(
                f"the space of {self.name} is {brief(space)}, which is not supported: use Box, Discrete, "
                "MultiDiscrete or MultiBinary, or a Dict or Tuple of them"
            )
        self.shape = tuple(int(size) for size in self.space.shape)
        self.size = math.prod(self.shape)
        self.is_box = isinstance(space, spaces.Box)
        self.one_hot = isinstance(space, (spaces.Discrete, spaces.MultiDiscrete))
        counts = space.nvec if isinstance(space, spaces.MultiDiscrete) else self.space.n if self.one_hot else 2
        self.counts = np.zeros(0, np.int64) if self.is_box else np.full(self.shape, counts, np.int64).ravel()
        self.starts = np.full(self.shape, getattr(space, "start", 0), np.int64).ravel()
        self.observed = int(self.counts.sum()) if self.one_hot else self.size

    def __str__(self) -> str:
        if self.is_box:
            return f"{self.name}: Box({self.shape}, {self.space.dtype})"
        return f"{self.name}: {self.space}"

    def fit(self, value: Any) -> Array:
        """Only axes of size 1 may differ from the space's."""
        array = np.asarray(value)
        if array.shape == self.shape:
            return array
        if array.squeeze().shape != tuple(size for size in self.shape if size != 1):
            raise Refusal(f"{self.name} has the shape {array.shape}, but its space has {self.shape}")
        return array.reshape(self.shape)

    def writer(self, columns: Array) -> Writer:
        """`columns` is this part of the observations, as [environments, observed]."""
        shape, rows = self.shape, columns if self.one_hot else columns.reshape(-1, *self.shape)
        firsts = self.counts.cumsum() - self.counts

        def write_numbers(index: int, value: Any) -> None:
            rows[index] = value if getattr(value, "shape", None) == shape else self.fit(value)

        def write_choices(index: int, value: Any) -> None:
            row = rows[index]
            row.fill(0)
            for choice, start, count, first in zip(self.fit(value).ravel().tolist(), *ranges):
                if not start <= choice < start + count:
                    raise Refusal(f"{self.name} is {brief(value)}, which is not in {brief(self.space)}")
                row[first + int(choice) - start] = 1

        ranges = [array.tolist() for array in (self.starts, self.counts, firsts)] if self.one_hot else []
        return write_choices if self.one_hot else write_numbers


def parts_of(space: Any, role: str, path: tuple[Any, ...] = ()) -> Iterator[Part]:
    if isinstance(space, spaces.Dict):
        for key, inner in space.spaces.items():
            yield from parts_of(inner, role, (*path, key))
    elif isinstance(space, spaces.Tuple):
        for index, inner in enumerate(space.spaces):
            yield from parts_of(inner, role, (*path, index))
    else:
        yield Part(space, role, path)


class Observations:
    """An observation's parts, flattened and end to end. One alone keeps its shape, unless it becomes one-hots."""

    def __init__(self, space: Any) -> None:
        self.parts = [part for part in parts_of(space, "observation") if part.observed]
        self.size = sum(part.observed for part in self.parts)
        if not 0 < self.size <= MOST_OBSERVED:
            raise Refusal(f"an observation must have 1 to {MOST_OBSERVED} numbers, and {brief(space)} has {self.size}")
        self.in_bytes = all(part.is_box and part.space.dtype == np.uint8 for part in self.parts)
        first = self.parts[0]
        keeps_shape = len(self.parts) == 1 and not first.one_hot and 0 < len(first.shape) <= MOST_RANK
        self.shape = first.shape if keeps_shape else (self.size,)

    def writer(self, rows: Array) -> Writer:
        writers, first = [], 0
        for part in self.parts:
            writers.append((part, part.writer(rows[:, first : first + part.observed])))
            first += part.observed

        def write_parts(index: int, observation: Any) -> None:
            for part, write in writers:
                value = observation
                try:
                    for key in part.path:
                        value = value[key]
                except (LookupError, TypeError):
                    raise Refusal(f"{part.name} is missing from {brief(observation)}") from None
                write(index, value)

        return write_parts if self.parts[0].path else writers[0][1]


class Actions:
    """An action is a choice for each head, in the space's order, and then the values of every Box, in [-1, 1]."""

    def __init__(self, space: Any, limit: float | None) -> None:
        self.space, self.parts = space, list(parts_of(space, "action"))
        self.heads = [int(count) for part in self.parts for count in part.counts]
        self.continuous = sum(part.size for part in self.parts if part.is_box)
        if not self.heads and not self.continuous:
            raise Refusal(f"the action space {brief(space)} is empty")
        for count, most, what in (
            (len(self.heads), MOST_HEADS, "discrete heads"),
            (sum(self.heads), MOST_CHOICES, "discrete choices"),
            (self.continuous, MOST_CONTINUOUS, "continuous values"),
        ):
            if count > most:
                raise Refusal(f"an action can have at most {most} {what}, and {brief(space)} has {count}")
        self.bounds = {part: self.bounds_of(part, limit) for part in self.parts if part.is_box}

    @staticmethod
    def bounds_of(part: Part, limit: float | None) -> tuple[Array, Array]:
        low, high = (np.asarray(bound, np.float64).ravel() for bound in (part.space.low, part.space.high))
        if limit is not None:
            return np.clip(-limit, low, high), np.clip(limit, low, high)
        if (low <= -NO_BOUND).any() or (high >= NO_BOUND).any():
            raise Refusal(
                f"the space of {part.name} is {brief(part.space)}, and a policy's actions need bounds: give Env the "
                "option `action_limit`, as in Env(name, {}, { action_limit = 1 })"
            )
        return low, high

    def values_of(self, part: Part, columns: Array) -> Sequence[Any]:
        """Each environment's value for a part, in new memory, which the environment may keep."""
        if part.is_box:
            low, high = self.bounds[part]
            values = np.minimum(np.maximum((low + high) / 2 + columns * ((high - low) / 2), low), high)
            if part.space.dtype.kind != "f":
                values = np.rint(values)
        else:
            values = columns.astype(np.int64) + part.starts
        if isinstance(part.space, spaces.Discrete):
            return list(values[:, 0].tolist())
        values = values.astype(part.space.dtype).reshape(len(columns), *part.shape)
        return list(values) if part.shape else [np.array(value) for value in values]

    def assemble(self, space: Any, values: Iterator[Any]) -> Any:
        if isinstance(space, spaces.Dict):
            return {key: self.assemble(inner, values) for key, inner in space.spaces.items()}
        if isinstance(space, spaces.Tuple):
            return tuple(self.assemble(inner, values) for inner in space.spaces)
        return next(values)

    def read(self, rows: Array) -> Sequence[Any]:
        """Each environment's action, from [environments, heads + continuous]."""
        by_part, firsts = [], {False: 0, True: len(self.heads)}
        for part in self.parts:
            first = firsts[part.is_box]
            by_part.append(self.values_of(part, rows[:, first : first + part.size]))
            firsts[part.is_box] += part.size
        if not self.parts[0].path:
            return by_part[0]
        return [self.assemble(self.space, iter(values)) for values in zip(*by_part)]


class Task:
    """A spec's call of Env."""

    def __init__(self, task: Json) -> None:
        self.id, self.folder, self.parameters = task["id"], task["folder"], task["parameters"]
        self.masks, self.limit = task["options"].get("mask", False), task["options"].get("action_limit")
        self.metrics = task["options"].get("metrics") or []
        if self.limit is not None and self.limit <= 0:
            raise Refusal(f"`action_limit` must be above 0, not {self.limit}")
        names = self.metrics if isinstance(self.metrics, list) else []
        valid = {name for name in names if isinstance(name, str) and re.fullmatch(METRIC_NAME, name)}
        if not len(valid) == len(self.metrics) <= MOST_METRICS:
            raise Refusal(
                f"`metrics` must be a list of at most {MOST_METRICS} different names, each of 1 to 63 letters, digits "
                f"and signs from _-./, not {brief(self.metrics)}"
            )
        sys.path.insert(0, self.folder)
        self.maker = self.find()

    def find(self) -> Any:
        """What gymnasium.make takes. A module may register the name, or have a class or a function of that name."""
        module_name, _, name = self.id.rpartition(":")
        if not name or ":" in module_name or module_name.startswith(".") or self.id.startswith(":"):
            raise Refusal("write its name as gym:Id or gym:module:Id")
        if not module_name:
            return name
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
            raise Refusal(f"there is no module '{error.name}' in {self.folder}, or in {sys.executable}") from None
        if name in gymnasium.registry or not callable(getattr(module, name, None)):
            return name
        return gymnasium.envs.registration.EnvSpec(name, entry_point=getattr(module, name))

    def make(self, **more: Any) -> Any:
        try:
            return gymnasium.make(self.maker, **(self.parameters | more))
        except (gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv) as error:
            raise Refusal(str(error)) from None
        except TypeError as error:
            unknown = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            if unknown and unknown[1] in more:
                raise Refusal(NO_PICTURE) from None
            if unknown and unknown[1] in self.parameters:
                raise Refusal(f"it has no parameter '{unknown[1]}'") from None
            raise

    def describe(self, env: Any) -> Json:
        observations, actions = Observations(env.observation_space), Actions(env.action_space, self.limit)
        if self.masks and not actions.heads:
            raise Refusal(f"`mask` needs discrete actions, and the action space is {brief(actions.space)}")
        parts = [*observations.parts, *actions.parts]
        ranges = {part: f" from {low} to {high}" for part, (low, high) in actions.bounds.items()}
        facts = [(part.name, part.shape, part.is_box, part.one_hot) for part in parts]
        digest = hashlib.sha256(repr(facts).encode())
        for part in parts:
            for numbers in () if part.is_box else (part.counts, part.starts):
                digest.update(numbers.tobytes())
            for numbers in actions.bounds.get(part, ()):
                digest.update(numbers.tobytes())
        return {
            "obs_shape": list(observations.shape),
            "byte_observations": observations.in_bytes,
            "heads": actions.heads,
            "continuous": actions.continuous,
            "masks": self.masks,
            "metrics": self.metrics,
            "digest": digest.hexdigest(),
            "spaces": brief("; ".join(f"{part}{ranges.get(part, '')}" for part in parts), 800),
        }


def flatten(mask: Any, space: Any) -> Array:
    """A mask may be one array, or have an array for each head and None for a Box, as Space.sample takes it."""
    if isinstance(mask, dict):
        # A Dict may sort its keys, so the mask's own order says nothing.
        known = space.spaces if isinstance(space, spaces.Dict) else {}
        if not known or not mask.keys() <= known.keys():
            raise Refusal(f"its action_mask has the keys {brief(list(mask))}, which are not in {brief(space)}")
        parts = [(mask.get(key), inner) for key, inner in known.items()]
    elif isinstance(mask, (tuple, list)) and mask and not np.isscalar(mask[0]):
        matches = isinstance(space, spaces.Tuple) and len(space) == len(mask)
        parts = list(zip(mask, space.spaces if matches else [space] * len(mask)))
    else:
        return np.zeros(0, np.bool_) if mask is None else np.ravel(mask)
    return np.concatenate([flatten(inner, its_space) for inner, its_space in parts])


def field(info: Any, name: str) -> Any:
    if name not in info:
        raise Refusal(f"its info has no '{name}', only {brief(list(info))}")
    return info[name]


def users_modules() -> list[str]:
    """The files of the loaded modules that were not installed with Python or a package, as many as a reply can hold."""
    library, paths, room = os.path.dirname(os.__file__) + os.sep, set(), FILES_BYTES
    for module in list(sys.modules.values()):
        path = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
        if isinstance(path, str) and path.isprintable() and not path.startswith(library) and "-packages/" not in path:
            paths.add(os.path.abspath(path))
    return [path for path in sorted(paths) if (room := room - len(json.dumps(path)) - 2) >= 0]


class Camera:
    """Stands in for an environment, and renders each of its states into the Frames of runtime/gym/backend.c."""

    def __init__(self, env: Any, memory: mmap.mmap, offset: int) -> None:
        if "rgb_array" not in env.metadata.get("render_modes", ()):
            raise Refusal(NO_PICTURE)
        self.env, self.action_space, self.close = env, env.action_space, env.close
        self.picture: Array = np.ndarray(3, np.int32, memory, offset)
        self.frames: Array = np.ndarray((2, MOST_SIDE**2), np.uint32, memory, offset + self.picture.nbytes)

    def render(self, is_last: bool) -> None:
        image = np.asarray(self.env.render())
        if image.ndim != 3 or image.shape[2] not in (3, 4) or not 0 < min(image.shape) <= max(image.shape) <= MOST_SIDE:
            raise Refusal(f"render() must give [height, width, 3], each up to {MOST_SIDE}, not {list(image.shape)}")
        height, width = image.shape[:2]
        if self.picture.any() and self.picture[:2].tolist() != [width, height]:
            raise Refusal(f"its picture was {self.picture[0]} x {self.picture[1]}, and is now {width} x {height}")
        rate = round(self.env.metadata.get("render_fps") or USUAL_RATE)
        self.picture[:] = width, height, min(max(rate, 1), MOST_RATE)
        red, green, blue = image[:, :, :3].astype(np.uint8).astype(np.uint32).reshape(-1, 3).T
        self.frames[int(is_last), : len(red)] = red << 16 | green << 8 | blue

    def reset(self, **options: Any) -> Any:
        result = self.env.reset(**options)
        self.render(False)
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self.render(bool(result[2] or result[3]))
        return result


class Worker:
    """Some of a run's environments. Each method but `close` answers a request."""

    def __init__(self) -> None:
        self.envs: list[Any] = []
        self.subject = "Gymnasium"
        self.first = 0
        self.index: int | None = None  # of the environment that is running, for messages

    def begin(self, task: Json) -> None:
        self.subject = f"gym:{task['id']}"
        self.task = Task(task)

    def describe(self, task: Json) -> str:
        self.begin(task)
        self.envs.append(self.task.make())
        return json.dumps(self.task.describe(self.envs[0]) | {"files": users_modules()})

    def open(self, task: Json, built: Json, first: int, count: int, offsets: list[int], frames: int) -> None:
        if frames:  # pygame then needs no display and no sound
            os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
            os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        self.begin(task)
        self.first = first
        for index in range(count):
            self.index = index
            self.envs.append(self.task.make(render_mode="rgb_array") if frames and index == 0 else self.task.make())
            found = self.task.describe(self.envs[-1])
            if any(found[key] != built[key] for key in found if key != "spaces"):
                both = f"built: {built['spaces']}\nfound: {found['spaces']}"
                raise Refusal(f"its spaces are not those that this was built for\n{both}")
        observations = Observations(self.envs[0].observation_space)
        self.actions = Actions(self.envs[0].action_space, self.task.limit)
        self.choices = sum(self.actions.heads) if self.task.masks else 0
        memory, places = mmap.mmap(MEMORY, 0), iter(offsets)

        def place(dtype: type, *shape: int) -> Array:
            return np.ndarray((count, *shape), dtype, memory, next(places))

        def place_sighting() -> tuple[Writer, Array]:
            rows = place(np.uint8 if observations.in_bytes else np.float32, observations.size)
            return observations.writer(rows), place(np.bool_, self.choices)

        self.chosen = place(np.float32, len(self.actions.heads) + self.actions.continuous)
        self.write_now, self.legal_now = place_sighting()
        self.rewards, self.outcomes = place(np.float32), place(np.uint8)
        self.metrics = place(np.float32, len(self.task.metrics))
        self.write_last, self.legal_last = place_sighting()
        if frames:
            self.index = 0
            self.envs[0] = Camera(self.envs[0], memory, frames)

    def mask(self, info: Any) -> Array:
        legal = flatten(field(info, "action_mask"), self.actions.space)
        if len(legal) != self.choices:
            raise Refusal(f"its action_mask has {len(legal)} entries, but its actions have {self.choices} choices")
        return legal

    def reset(self, *key: int) -> None:
        """The global generators are seeded too, which at least repeats a run that has the same workers."""
        for index, env in enumerate(self.envs):
            self.index = index
            words = np.array([*key, self.first + index], np.uint64).view(np.uint32)
            seed, sampling, shared = np.random.SeedSequence(words.tolist()).generate_state(3).tolist()
            random.seed(shared)
            np.random.seed(shared)
            env.action_space.seed(sampling)
            observation, info = env.reset(seed=seed)
            self.write_now(index, observation)
            if self.choices:
                self.legal_now[index] = self.mask(info)

    def end_episode(self, index: int, terminated: bool, observation: Any, info: Any) -> None:
        self.outcomes[index] = TERMINATED if terminated else TRUNCATED
        for column, name in enumerate(self.task.metrics):
            try:
                self.metrics[index, column] = float(field(info, name))
            except (TypeError, ValueError):
                raise Refusal(f"the metric '{name}' must be a number, not {brief(repr(info[name]))}") from None
        if not terminated:
            self.write_last(index, observation)
            if self.choices:
                self.legal_last[index] = self.mask(info)

    def step(self) -> None:
        rewards, write_now, masks, index = self.rewards, self.write_now, self.choices > 0, 0
        self.outcomes.fill(0)
        try:
            for index, (env, action) in enumerate(zip(self.envs, self.actions.read(self.chosen))):
                observation, rewards[index], terminated, truncated, info = env.step(action)
                if terminated or truncated:
                    self.end_episode(index, terminated, observation, info)
                    observation, info = env.reset()
                write_now(index, observation)
                if masks:
                    self.legal_now[index] = self.mask(info)
        finally:
            self.index = index

    def explain(self, error: BaseException) -> str:
        subject = self.subject + ("" if self.index is None else f", environment {self.first + self.index}")
        if isinstance(error, gymnasium.error.DependencyNotInstalled):
            return f"{subject}: {sys.executable} lacks a package: {error}"
        if isinstance(error, Refusal):
            return f"{subject}: {error}"
        frames = error.__traceback__
        while frames and frames.tb_next and frames.tb_frame.f_globals is globals():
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
            return b"+" + (getattr(self, method)(*arguments) or "").encode()
        except BaseException as error:  # noqa: BLE001 (the trainer reports it, even a call of sys.exit)
            return b"-" + self.explain(error).encode(errors="replace")

    def close(self) -> None:
        """A failure is shown once, and spares the other environments. The run's result is already safe."""
        failures = []
        for index, env in enumerate(self.envs):
            self.index = index
            try:
                env.close()
            except Exception as error:  # noqa: BLE001 (it is shown)
                failures.append((index, error))
        if failures:
            self.index, first = failures[0]
            sys.stderr.write(f"tabula: {self.explain(first)}\n")


def main() -> None:
    # A scheduler may signal every process of a job, and the trainer needs its workers until it has saved. A handler,
    # unlike SIG_IGN, does not pass to a program that an environment starts.
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)
    for number in stops:
        signal.signal(number, lambda _number, _frame: None)
    os.register_at_fork(after_in_child=lambda: [signal.signal(number, signal.SIG_DFL) for number in stops])
    del sys.argv[1:]
    worker = Worker()
    try:
        os.write(SOCKET, b"+")
        while request := os.read(SOCKET, REQUEST_BYTES):
            os.write(SOCKET, worker.answer(request))
    except ConnectionError:
        pass  # the trainer has gone
    worker.close()


main()
