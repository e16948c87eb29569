"""Seeds all that an environment usually draws from."""

from __future__ import annotations

import copy
import random
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding

SEEDS = random.Random(0)


def replace_system_seeds() -> None:
    """Gymnasium asks the system for a seed when a space or an environment draws before it has one, as in __init__."""
    seeded = seeding.np_random
    seeding.np_random = lambda seed=None: seeded(SEEDS.getrandbits(63) if seed is None else seed)


def seeds_for(key: tuple[int, ...], index: int) -> list[int]:
    """For that environment of the run: its reset, its spaces, the global generators, and those while it is made."""
    words = np.array([*key, index], np.uint64).view(np.uint32)
    return list(np.random.SeedSequence(words.tolist()).generate_state(4).tolist())


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    SEEDS.seed(seed + 1)


def seed_spaces(layers: list[Any], seed: int) -> None:
    """A space that belongs to the class is copied, since a worker's environments would share its generator."""
    for offset, name in enumerate(("action_space", "observation_space")):
        for layer in reversed(layers):
            if name not in vars(layer) and isinstance(getattr(type(layer), name, None), gymnasium.Space):
                setattr(layer, name, copy.deepcopy(getattr(layer, name)))
            if isinstance(space := getattr(layer, name, None), gymnasium.Space):
                space.seed(seed + offset)
