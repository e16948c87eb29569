"""A trained policy in this process. codegen/export/library.c describes the library that it calls."""

from __future__ import annotations

import ctypes
import itertools
import json
import math
import secrets
import threading
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import command
from .command import Error, Json, Path
from .values import Array, legal_choices, numbers_in


def places(sizes: list[int]) -> Iterator[slice]:
    return (slice(end - size, end) for size, end in zip(sizes, itertools.accumulate(sizes)))


class Leaf:
    """A space that holds no other, and its columns among the numbers of the whole."""

    def __init__(self, described: Json, place: slice, role: str) -> None:
        self.path, self.shape, self.dtype = described["path"], tuple(described["shape"]), np.dtype(described["dtype"])
        self.in_tuple = described.get("in_tuple", [True] * len(self.path))
        self.place, self.name = place, role + "".join(f"[{key!r}]" for key in self.path)

    def within(self, whole: Any) -> Array:
        try:
            for key in self.path:
                whole = whole[key]
        except (LookupError, TypeError):
            raise Error(f"{self.name} is missing") from None
        return numbers_in(whole, self.name)


def leaves_of(described: list[Json], role: str) -> list[Leaf]:
    sizes = [math.prod(leaf["shape"]) for leaf in described]
    return [Leaf(leaf, place, role) for leaf, place in zip(described, places(sizes))]


def nested(values: list[tuple[Leaf, Any]], depth: int = 0) -> Any:
    """Puts each value at the end of its leaf's path."""
    first, value = values[0]
    if len(first.path) == depth:
        return value
    groups = itertools.groupby(values, lambda item: item[0].path[depth])
    parts = {key: nested(list(group), depth + 1) for key, group in groups}
    return tuple(parts.values()) if first.in_tuple[depth] else parts


def c_spaces(facts: Json) -> tuple[list[Json], list[Json]]:
    """The leaves of a C environment's observation and action, as `make_vec` has them."""
    heads, continuous = len(facts["heads"]), facts["continuous"]
    actions = [{"shape": [heads] if heads > 1 else [], "dtype": "int64"}] if heads else []
    actions += [{"shape": [continuous], "dtype": "float32"}] if continuous else []
    observation = {"path": [], "shape": facts["obs_shape"], "dtype": "uint8" if facts["bytes"] else "float32"}
    return [observation], [leaf | {"path": [at] * (len(actions) - 1)} for at, leaf in enumerate(actions)]


class Policy:
    """What `load` gives. Several threads may share one."""

    def __init__(self, library: ctypes.CDLL, seed: int | None) -> None:
        described = json.loads(ctypes.c_char_p.in_dll(library, "tabula_policy").value or b"")
        self._inputs = dict(zip(described["inputs"], places(list(described["inputs"].values()))))
        self._outputs = dict(zip(described["outputs"], places(list(described["outputs"].values()))))
        self._widths = sum(described["inputs"].values()), sum(described["outputs"].values())
        self._state_size = described["state_size"]
        if "all_agents_1" in self._inputs:
            raise Error("this policy's agents pass messages, which `predict` cannot do: use `tabula export`")
        self._heads, self._agents = list(places(described["environment"]["heads"])), described["environment"]["agents"]
        own = described["environment"].get("own_spaces")
        spaces = (own["observation"]["leaves"], own["action"]["leaves"]) if own else c_spaces(described["environment"])
        self._observed, self._chosen = leaves_of(spaces[0], "the observation"), leaves_of(spaces[1], "the action")
        self._choices = self._ranges_of(own["observation"]["runs"]) if own else None
        self._run, self._lock, self._rows = library.tabula_policy_run, threading.Lock(), -1
        self._run.restype = None
        self._random = ctypes.pointer(ctypes.c_uint64(secrets.randbits(64) if seed is None else seed))

    @staticmethod
    def _ranges_of(runs: list[Json]) -> tuple[Array, Array, Array] | None:
        """The columns of the observation that are choices, and the first of each and the one after its last."""
        sizes = [run["size"] for run in runs]
        counts, starts = (np.repeat([run.get(key, 0) for run in runs], sizes) for key in ("choices", "start"))
        at = np.flatnonzero(counts)
        return (at, starts[at], starts[at] + counts[at]) if at.size else None

    def _resize(self, rows: int) -> None:
        self._given, self._got = (np.zeros((rows, width), np.float32) for width in self._widths)
        self._states = np.zeros((rows, self._state_size), np.float32)
        self._columns = {name: self._given[:, place] for name, place in self._inputs.items()}
        self._views = [self._columns["obs"][:, leaf.place].reshape(rows, *leaf.shape) for leaf in self._observed]
        action = self._got[:, self._outputs["action"]]
        self._actions = [action[:, leaf.place].reshape(rows, *leaf.shape) for leaf in self._chosen]
        pointers = (ctypes.c_void_p(array.ctypes.data) for array in (self._given, self._states, self._got))
        self._arguments, self._rows = (ctypes.c_long(rows), *pointers, self._random), rows

    def _observe(self, observation: Any) -> tuple[int, ...]:
        """Gives the shape of the batch, which is () for one observation."""
        batch: tuple[int, ...] = ()
        for at, leaf in enumerate(self._observed):
            value = leaf.within(observation)
            if at == 0:
                batch = value.shape[:1] if value.ndim == len(leaf.shape) + 1 else ()
                if (rows := batch[0] if batch else 1) != self._rows:
                    self._resize(rows)
            if value.shape != batch + leaf.shape:
                wanted = f"{batch + leaf.shape}" if at else f"{leaf.shape}, or {('n', *leaf.shape)} for a batch of n"
                raise Error(
                    f"{leaf.name} has the shape {value.shape}, but the policy takes {wanted}".replace("'n'", "n")
                )
            self._views[at][...] = value
        if not math.isfinite(self._given.sum()) and not np.isfinite(self._columns["obs"]).all():
            raise Error("the observation has a value that is not finite")
        if self._choices:
            columns, low, high = self._choices
            chosen = self._columns["obs"][:, columns]
            if (wrong := chosen[(chosen < low) | (chosen >= high) | (chosen % 1 != 0)]).size:
                raise Error(f"the observation has the value {wrong[0]:g}, which is not in its discrete space")
        return batch

    def _fill(self, columns: Array, name: str, value: Any) -> None:
        if value is None:
            raise Error(f"this policy needs `{name}`")
        array = numbers_in(value, f"`{name}`")
        if array.size not in (columns.size, columns.shape[1]):
            raise Error(f"`{name}` has the shape {array.shape}, but these observations need {columns.shape}")
        columns[...] = array.reshape(-1, columns.shape[1])

    def _allow(self, masks: Any, batch: tuple[int, ...]) -> None:
        legal = self._columns["legal"]
        if masks is None:
            raise Error("this policy needs `action_masks`")
        legal[...] = legal_choices(masks, nested([(leaf, None) for leaf in self._chosen]), batch, legal.shape[1])
        if not all(legal[:, head].any(axis=1).all() for head in self._heads):
            raise Error("`action_masks` leaves no choice legal")

    def __reduce__(self) -> NoReturn:
        raise Error("a policy is compiled code, which cannot be pickled or copied: `load` the run where it is needed")

    def _remember(self, state: Any, episode_start: Any, reward: Any) -> None:
        starts = np.ones((self._rows, 1), np.bool_)
        if state is not None:
            starts.fill(False)
            if episode_start is not None:
                self._fill(starts, "episode_start", episode_start)
            if np.shape(state) != self._states.shape:
                raise Error(
                    f"`state` has the shape {np.shape(state)}, but these observations need {self._states.shape}"
                )
            self._states[...] = state
        self._states[starts[:, 0]] = 0
        if "first" in self._columns:
            self._columns["first"][...] = starts
        if "prev_reward" in self._columns:
            self._fill(self._columns["prev_reward"], "reward", 0 if starts.all() else reward)
            self._columns["prev_reward"][starts] = 0

    def predict(
        self,
        observation: Any,
        state: Array | None = None,
        episode_start: ArrayLike | None = None,
        deterministic: bool = True,
        *,
        action_masks: ArrayLike | None = None,
        reward: ArrayLike | None = None,
        seat: ArrayLike | None = None,
    ) -> tuple[Any, Array | None]:
        """Gives the action for one observation or for a batch, and the state to pass to the next call.

        The state is None if the policy remembers nothing. It is cleared where `episode_start` is true. The last three
        are only for a policy that reads them: the legal choices, the last step's reward, and the agent's index.
        """
        with self._lock:
            batch, columns = self._observe(observation), self._columns
            columns["sample"].fill(not deterministic)
            if "legal" in columns:
                if action_masks is None and isinstance(observation, dict):
                    action_masks = observation.get("action_mask")
                self._allow(action_masks, batch)
            elif action_masks is not None:
                raise Error("this policy was trained without masks: give Env the option `mask`, as gym's setting does")
            if "seat" in columns:
                self._fill(columns["seat"], "seat", seat)
                if not np.isin(columns["seat"], range(self._agents)).all():
                    raise Error(f"`seat` must be from 0 to {self._agents - 1}, not {seat!r}")
            remembers = self._state_size or "first" in columns or "prev_reward" in columns
            if remembers:
                self._remember(state, episode_start, reward)
            self._run(*self._arguments)
            row = ... if batch else 0
            values = [(leaf, got.astype(leaf.dtype)[row]) for leaf, got in zip(self._chosen, self._actions)]
            return nested(values), self._states.copy() if remembers else None


def load(run: Path, *, seed: int | None = None) -> Policy:
    """Compiles the policy of a run's newest checkpoint, or of a checkpoint's file. `seed` is for its samples."""
    return Policy(command.library(["export", command.operand(run)]), seed)
