"""A worker's side of the arrays of <tabula/backend.h>, which lie in the memory that it shares with the trainer."""

from __future__ import annotations

import mmap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .refusal import Refusal, brief
from .spaces import Actions, Array, Json, Observations, flatten, number

TERMINATED, TRUNCATED = 1, 2


def field(info: Any, name: str) -> Any:
    if name not in info:
        raise Refusal(f"its info has no '{name}', only {brief(list(info))}")
    return info[name]


@dataclass
class Setup:
    """What the trainer asks a worker to open."""

    memory: mmap.mmap
    running: memoryview  # TbPython's
    built: Json
    first: int
    count: int
    offsets: list[int]
    frames: int  # the offset of a recording's, or 0
    sees_endings: int


class Sighting:
    """What the seats see of one state."""

    def __init__(self, place: Callable[..., Array], observations: Observations, actions: Actions, built: Json) -> None:
        self.rows = place(np.uint8 if observations.in_bytes else np.float32, observations.size)
        self.write, self.write_all = observations.writer(self.rows), observations.batch_writer(self.rows)
        self.choices, self.space = sum(actions.heads) * built["masks"], actions.space
        self.legal, self.acts = place(np.bool_, self.choices), place(np.bool_, int(built["turns"]))

    def write_mask(self, seat: int, mask: Any) -> None:
        legal = flatten(mask, self.space)
        if len(legal) != self.choices:
            raise Refusal(f"its action_mask has {len(legal)} entries, but its actions have {self.choices} choices")
        self.legal[seat] = legal

    def see(self, seat: int, observation: Any, info: Any) -> None:
        self.write(seat, observation)
        if self.choices:
            self.write_mask(seat, field(info, "action_mask"))


class Arrays:
    """In the order of runtime/envs/gym/backend.c. Games and metrics are by environment, and the rest by seat."""

    def __init__(self, setup: Setup, observations: Observations, actions: Actions) -> None:
        built, places = setup.built, iter(setup.offsets)

        def place(dtype: type, *shape: int, each: int = built["agents"]) -> Array:
            return np.ndarray((setup.count * each, *shape), dtype, setup.memory, next(places))

        self.actions, self.names = actions, built["metrics"]
        self.chosen = place(np.float32, len(actions.heads) + actions.continuous)
        self.now = Sighting(place, observations, actions, built)
        self.rewards, self.outcomes = place(np.float32), place(np.uint8)
        self.games = place(np.float32, 2 * built["scores"], each=1)
        self.metrics = place(np.float32, len(self.names), each=1)
        self.last = Sighting(place, observations, actions, built)

    def write_metrics(self, index: int, value_of: Callable[[str], Any]) -> None:
        for column, name in enumerate(self.names):
            self.metrics[index, column] = number(value_of(name), f"the metric '{name}'")
