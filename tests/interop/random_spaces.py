"""An environment with random spaces, which notes in $NOTES each observation and the action that it got for it.

As `random_spaces.py NOTES FOLDER`, it gives the same observations to FOLDER's policy.onnx and policy.h, as
docs/export.md says to, and requires the same actions. It prints how many it compared, as JSON.
"""

import json
import os
import pickle
import sys
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

DTYPES = (np.float32, np.float64, np.float16, np.int8, np.int32, np.int64, np.uint8, np.bool_)


def random_box(draws: Any, shape: tuple[int, ...]) -> Box:
    dtype = np.dtype(DTYPES[draws.integers(len(DTYPES))])
    if dtype.kind == "b":
        return Box(0, 1, shape, dtype.type)
    low = np.asarray(draws.uniform(0 if dtype.kind == "u" else -20, 20, shape))
    high = np.asarray(low + draws.choice([0, 0.3, 1, 7, 30], shape))
    if dtype.kind != "f":
        low, high = np.asarray(np.rint(low)), np.asarray(np.rint(high))
    if dtype == np.int64:  # Gymnasium cannot turn an array's infinity into this type
        high = np.where(draws.random(shape) < 0.25, 1e10, high)
    elif dtype.kind != "u":
        low, high = (
            np.where(draws.random(shape) < 0.25, -np.inf, low),
            np.where(draws.random(shape) < 0.25, np.inf, high),
        )
    if dtype.kind == "f":
        low, high = low.astype(dtype), high.astype(dtype)
    return Box(low, high, shape, dtype.type)


def random_space(draws: Any, depth: int) -> Any:
    if depth:
        parts = [random_space(draws, int(draws.integers(depth))) for _ in range(draws.integers(2, 5))]
        return (
            Tuple(parts) if draws.random() < 0.5 else Dict(list(zip(draws.permutation(list("abcd")).tolist(), parts)))
        )
    kind, shape = draws.integers(6), tuple(draws.integers(1, 3, draws.integers(3)).tolist())
    if kind == 0:
        return Discrete(draws.integers(1, 5), start=draws.integers(-9, 9))
    if kind == 1:
        return MultiDiscrete(draws.integers(2, 4, shape or 2), start=draws.integers(-1, 2, shape or 2))
    return MultiBinary(shape or 1) if kind == 2 else random_box(draws, shape)


class Random(gymnasium.Env[Any, Any]):
    """An odd seed has nested spaces."""

    def __init__(self, seed: int) -> None:
        draws = np.random.default_rng(seed)
        self.observation_space, self.action_space = (random_space(draws, 3 * (seed % 2)) for _ in range(2))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.seen = self.observation_space.sample()
        return self.seen, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        assert self.action_space.contains(action), (action, self.action_space)
        if "NOTES" in os.environ:
            with open(os.environ["NOTES"], "ab") as notes:
                pickle.dump((self.observation_space, self.seen, self.action_space, action), notes)
        return self.seen, float(np.sin(self.np_random.random() + hash(repr(action)) % 7)), True, False, {}


def leaves(space: Any, value: Any) -> list[tuple[Any, Any]]:
    if isinstance(space, (Dict, Tuple)):
        keys = space.keys() if isinstance(space, Dict) else range(len(space))
        return [leaf for key in keys for leaf in leaves(space[key], value[key])]
    return [(space, value)]


def as_floats(space: Any, value: Any) -> Any:
    parts = leaves(space, value)
    floats = np.concatenate([np.ravel(value) for _, value in parts]).astype(np.float32)
    return floats.reshape(parts[0][0].shape or 1) if len(parts) == 1 else floats


def compare(space: Any, expected: Any, exported: Any) -> None:
    assert exported.shape == as_floats(space, expected).shape
    rest = exported.ravel()
    for part, value in leaves(space, expected):
        own, rest = rest[: np.size(value)].reshape(part.shape), rest[np.size(value) :]
        if part.dtype.kind != "f":
            assert np.array_equal(own, value), (part, own, value)
            continue
        assert np.allclose(own, value, rtol=2 * np.finfo(part.dtype).eps, atol=1e-4), (part, own, value)
        assert (((own >= part.low) & (own <= part.high)) | (part.low == part.high)).all(), (part, own)


def main(path: str, folder: str) -> None:
    from exported import by_c, by_onnx

    notes = []
    with open(path, "rb") as file:
        while file.peek():
            notes.append(pickle.load(file))
    observations = np.stack([as_floats(space, seen) for space, seen, _, _ in notes])
    by_both = by_onnx(folder, observations), by_c(folder, observations)
    for (_, _, space, action), first, second in zip(notes, *by_both, strict=True):
        compare(space, action, first)
        compare(space, action, second.reshape(first.shape))
    print(json.dumps({"compared": len(notes), "distinct": len(np.unique(by_both[0], axis=0))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
