"""Turns an environment's observations into rows of numbers, and rows of numbers into its actions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from .refusal import Refusal, brief

MOST_RANK, MOST_OBSERVED, MOST_CHOICES, MOST_HEADS, MOST_CONTINUOUS = 4, 1 << 22, 1 << 16, 256, 1024
NO_BOUND = 1e10  # some simulators write such a number, or the largest float, for infinity
MOST_FP32, EXACT_WHOLE = float(np.finfo(np.float32).max), 1 << 24

Json = dict[str, Any]
Array = np.ndarray[Any, Any]
Writer = Callable[[int, Any], None]  # puts a value in an environment's row


def numbers_in(value: Any, name: str) -> Array:
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":
            return np.reshape([float(item) for item in array.flat], array.shape)
        if array.dtype.kind in "biuf":
            return array
    except (TypeError, ValueError):
        pass
    raise Refusal(f"{name} must be a number or an array of them, not {brief(repr(value))}")


def require_fp32(array: Array, name: str) -> None:
    """What is not finite to begin with is left to the trainer, which knows whether it is used."""
    if array.dtype.kind == "f" and array.itemsize > 4 and MOST_FP32 < (largest := np.abs(array).max()) < math.inf:
        raise Refusal(f"{name} has a value of size {largest:g}, which is too large for fp32: scale it down")


def require_bytes(array: Array, name: str) -> None:
    if array.dtype != np.uint8 and (wrong := array[np.rint(np.clip(array.astype(float), 0, 255)) != array]).size:
        raise Refusal(
            f"{name} has the value {wrong[0]:g}, but its space is of uint8, which holds whole numbers from 0 to 255: "
            "give the space the type of what the environment returns"
        )


def number(value: Any, name: str) -> float:
    """It may come as an array of one."""
    if isinstance(value, (float, int, np.float32)) and -MOST_FP32 <= value <= MOST_FP32:
        return float(value)
    array = numbers_in(value, name)
    if array.size != 1:
        raise Refusal(f"{name} must be one number, not {brief(repr(value))}")
    require_fp32(array, name)
    return float(array.item())


class Index(int):
    """A place in a Tuple, since a Dict's keys may be numbers too."""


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
        array = numbers_in(value, self.name)
        if array.shape == self.shape:
            return array
        if array.squeeze().shape != tuple(size for size in self.shape if size != 1):
            raise Refusal(f"{self.name} has the shape {array.shape}, but its space has {self.shape}")
        return array.reshape(self.shape)

    def runs(self) -> list[Json]:
        """Its elements in order. Neighbours that are encoded alike are one run."""
        if not self.one_hot:
            return [{"size": self.size}]
        alike = itertools.groupby(zip(self.counts.tolist(), self.starts.tolist()))
        return [{"size": len(list(run)), "choices": count, "start": start} for (count, start), run in alike]

    def fits_floats(self) -> bool:
        """Whether fp32 tells all its choices apart."""
        return self.is_box or bool(
            ((self.starts >= -EXACT_WHOLE) & (self.starts <= EXACT_WHOLE - self.counts + 1)).all()
        )

    def writer(self, columns: Array) -> Writer:
        """`columns` is this part of the observations, as [environments, observed]."""
        shape, rows = self.shape, columns if self.one_hot else columns.reshape(-1, *self.shape)
        firsts, dtype = self.counts.cumsum() - self.counts, rows.dtype

        def write_numbers(index: int, value: Any) -> None:
            if type(value) is not np.ndarray or value.dtype is not dtype or value.shape != shape:
                value = self.fit(value)
                (require_bytes if dtype == np.uint8 else require_fp32)(value, self.name)
            rows[index] = value

        def write_choices(index: int, value: Any) -> None:
            row = rows[index]
            row.fill(0)
            for choice, start, count, first in zip(self.fit(value).ravel().tolist(), *ranges):
                if not start <= choice < start + count or choice % 1:
                    raise Refusal(f"{self.name} is {brief(value)}, which is not in {brief(self.space)}")
                row[first + int(choice) - start] = 1

        ranges = [array.tolist() for array in (self.starts, self.counts, firsts)] if self.one_hot else []
        return write_choices if self.one_hot else write_numbers

    def batch_writer(self, columns: Array) -> Callable[[Any], None]:
        write = self.writer(columns)

        def write_batch(values: Any) -> None:
            array = numbers_in(values, self.name)
            if array.shape[:1] != (len(columns),):
                raise Refusal(f"{self.name} has the shape {array.shape}, which is not for {len(columns)} environments")
            if self.one_hot or array.shape[1:] != self.shape:
                for index, value in enumerate(array):
                    write(index, value)
                return
            (require_bytes if columns.dtype == np.uint8 else require_fp32)(array, self.name)
            columns[:] = array.reshape(columns.shape)

        return write_batch

    def within(self, whole: Any) -> Any:
        value = whole
        try:
            for key in self.path:
                value = value[key]
        except (LookupError, TypeError):
            raise Refusal(f"{self.name} is missing from {brief(whole)}") from None
        return value

    def for_export(self) -> Json:
        """Where it is in its space, and what it is there."""
        path = [key if isinstance(key, (str, int)) else str(key) for key in self.path]
        in_tuple = [isinstance(key, Index) for key in self.path]
        return {"path": path, "in_tuple": in_tuple, "shape": self.shape, "dtype": str(self.space.dtype)}


def own_shape(parts: list[Part]) -> tuple[int, ...]:
    """Of the parts' numbers, end to end. One alone keeps its shape."""
    if len(parts) == 1 and 0 < len(parts[0].shape) <= MOST_RANK:
        return parts[0].shape
    return (sum(part.size for part in parts),)


def parts_of(space: Any, role: str, path: tuple[Any, ...] = ()) -> Iterator[Part]:
    if isinstance(space, spaces.Dict):
        for key, inner in space.spaces.items():
            yield from parts_of(inner, role, (*path, key))
    elif isinstance(space, spaces.Tuple):
        for index, inner in enumerate(space.spaces):
            yield from parts_of(inner, role, (*path, Index(index)))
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
        self.shape = (self.size,) if any(part.one_hot for part in self.parts) else own_shape(self.parts)

    def for_export(self) -> Json:
        """As specs/lib/rl/export.lua reads it."""
        runs = [run for part in self.parts for run in part.runs()]
        seen = [(part.observed,) if part.one_hot else own_shape([part]) for part in self.parts]
        leaves = [part.for_export() | {"seen": shape} for part, shape in zip(self.parts, seen)]
        return {"shape": own_shape(self.parts), "runs": runs, "leaves": leaves}

    def columns(self, rows: Array) -> Iterator[tuple[Part, Array]]:
        for part, end in zip(self.parts, itertools.accumulate(part.observed for part in self.parts)):
            yield part, rows[:, end - part.observed : end]

    def writer(self, rows: Array) -> Writer:
        writers = [(part, part.writer(columns)) for part, columns in self.columns(rows)]

        def write_parts(index: int, observation: Any) -> None:
            for part, write in writers:
                write(index, part.within(observation))

        return write_parts if self.parts[0].path else writers[0][1]

    def batch_writer(self, rows: Array) -> Callable[[Any], None]:
        """For all the rows at once, from a vector environment's observations."""
        writers = [(part, part.batch_writer(columns)) for part, columns in self.columns(rows)]

        def write_parts(observations: Any) -> None:
            for part, write in writers:
                write(part.within(observations))

        return write_parts


def bounds_of(part: Part, limit: float | None, narrows: bool) -> tuple[Array, Array]:
    """A side with no bound ends at the limit, or that far from the other side if the range would be empty."""
    space = part.space
    low, high = (np.asarray(bound, np.float64).ravel() for bound in (space.low, space.high))
    if limit is not None and narrows:
        return np.clip(-limit, low, high), np.clip(limit, low, high)
    open_below = (low <= -NO_BOUND) | ~space.bounded_below.ravel()
    open_above = (high >= NO_BOUND) | ~space.bounded_above.ravel()
    if not (open_below | open_above).any():
        return low, high
    if limit is None:
        raise Refusal(
            f"the space of {part.name} is {brief(space)}, and a policy's actions need bounds: give Env the "
            "option `action_limit`, as in Env(name, {}, { action_limit = 1 })"
        )
    if space.dtype.kind == "f":
        limit = min(limit, float(np.finfo(space.dtype).max), MOST_FP32)
    else:
        limit = math.ceil(limit)
    least = np.where(open_below, np.where(high > -limit, -limit, high - limit), low)
    most = np.where(open_above, np.where(low < limit, limit, low + limit), high)
    return np.maximum(least, low), np.minimum(most, high)


def inwards(bound: Array, other: Array) -> Array:
    """The nearest fp32 that is within the range, if any is."""
    nearest = bound.astype(np.float32)
    inner = np.nextafter(nearest, np.where(other > bound, np.float32(np.inf), np.float32(-np.inf)))
    low, high = np.minimum(bound, other), np.maximum(bound, other)
    return np.where(((nearest < low) | (nearest > high)) & (low <= inner) & (inner <= high), inner, nearest)


class Actions:
    """An action is a choice for each head, in the space's order, and then the values of every Box, in [-1, 1]."""

    def __init__(self, space: Any, limit: float | None, narrows: bool = False) -> None:
        """The limit is for axes without bounds, unless it `narrows` them all, as it did for the first edition of the language."""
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
        self.bounds = {part: bounds_of(part, limit, narrows) for part in self.parts if part.is_box}
        self.firsts, taken = {}, {False: 0, True: len(self.heads)}
        for part in self.parts:
            self.firsts[part] = taken[part.is_box]
            taken[part.is_box] += part.size

    def for_export(self) -> Json:
        """As specs/lib/rl/export.lua reads it."""
        parts, described = [part for part in self.parts if part.size], []
        for part in parts:
            if part.is_box:
                low, high = self.bounds[part]
                centre, radius = (low + high) / 2, (high - low) / 2
            else:
                low, high, centre, radius = part.starts, part.starts + part.counts - 1, part.starts, np.ones(part.size)
            numbers = {"centre": centre, "radius": radius, "low": inwards(low, high), "high": inwards(high, low)}
            described.append(
                {"first": self.firsts[part], "whole": part.is_box and part.space.dtype.kind != "f"}
                | {name: array.astype(np.float64).tolist() for name, array in numbers.items()}
            )
        leaves = [part.for_export() for part in self.parts]
        return {"shape": own_shape(parts), "parts": described, "leaves": leaves}

    def batch_of(self, part: Part, columns: Array) -> Array:
        """The environments' values for a part, in new memory, which they may keep."""
        if part.is_box:
            low, high = self.bounds[part]
            values = np.minimum(np.maximum((low + high) / 2 + columns * ((high - low) / 2), low), high)
            if part.space.dtype.kind != "f":
                values = np.rint(values)
        else:
            values = columns.astype(np.int64) + part.starts
        return np.reshape(values.astype(part.space.dtype), (len(columns), *part.shape))

    def values_of(self, part: Part, columns: Array) -> Sequence[Any]:
        values = self.batch_of(part, columns)
        if isinstance(part.space, spaces.Discrete):
            return list(values.tolist())
        return list(values) if part.shape else [np.array(value) for value in values]

    def assemble(self, space: Any, values: Iterator[Any]) -> Any:
        if isinstance(space, spaces.Dict):
            return {key: self.assemble(inner, values) for key, inner in space.spaces.items()}
        if isinstance(space, spaces.Tuple):
            return tuple(self.assemble(inner, values) for inner in space.spaces)
        return next(values)

    def read(self, rows: Array) -> Sequence[Any]:
        """Each environment's action, from [environments, heads + continuous]."""
        by_part = [self.values_of(part, rows[:, first : first + part.size]) for part, first in self.firsts.items()]
        if not self.parts[0].path:
            return by_part[0]
        return [self.assemble(self.space, iter(values)) for values in zip(*by_part)]

    def read_batch(self, rows: Array) -> Any:
        """The same as one action of a vector environment."""
        by_part = (self.batch_of(part, rows[:, first : first + part.size]) for part, first in self.firsts.items())
        return self.assemble(self.space, by_part)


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
        legal = np.zeros(0, np.bool_) if mask is None else numbers_in(mask, "its action_mask").ravel()
        if legal.dtype.kind != "b" and legal.size and not legal.min() >= 0:
            raise Refusal(f"its action_mask must have 1 for a legal choice and 0 for any other, not {brief(mask)}")
        return legal
    return np.concatenate([flatten(inner, its_space) for inner, its_space in parts])
