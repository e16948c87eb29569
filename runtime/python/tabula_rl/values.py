"""Reads the arrays and masks that a caller gives."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .command import Error

Array = NDArray[Any]


def numbers_in(value: Any, name: str) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.empty(0, object)
    if array.dtype.kind not in "biuf":
        hint = "; `reset` gives (observation, info)" if isinstance(value, tuple) else ""
        raise Error(f"{name} must be an array of numbers, not {type(value).__name__} of {array.dtype}{hint}")
    return array


def has_parts(masks: Any) -> bool:
    is_sequence = isinstance(masks, (tuple, list)) or getattr(masks, "dtype", None) == np.object_
    return is_sequence and len(masks) > 0 and not np.isscalar(masks[0])


def joined(masks: Any, space: Any, batch: tuple[int, ...]) -> Array:
    """The heads' masks end to end. `space` is nested as the action is. A head's may be one for the whole batch."""
    if isinstance(masks, dict):
        if not (isinstance(space, dict) and masks.keys() <= space.keys()):
            raise Error(f"`action_masks` has the keys {list(masks)}, which are not the action's")
        parts = [(masks.get(key), inner) for key, inner in space.items()]
    elif has_parts(masks):
        matches = isinstance(space, tuple) and len(space) == len(masks)
        parts = list(zip(masks, space if matches else [None] * len(masks)))
    else:
        array = numbers_in(masks, "`action_masks`")
        has_rows = array.ndim > 1 and array.shape[:1] == batch
        return array.reshape(*batch, -1) if has_rows else np.broadcast_to(array.ravel(), (*batch, array.size))
    return np.concatenate([joined(part, inner, batch) for part, inner in parts if part is not None], axis=-1)


def legal_choices(masks: Any, space: Any, batch: tuple[int, ...], choices: int) -> Array:
    """A sequence may have an item for each head, or for each observation. The sizes must tell which."""
    readings, wanted = [], (*batch, choices)
    if has_parts(masks) and (len(masks),) == batch:
        with contextlib.suppress(ValueError, Error):
            readings.append(np.stack([joined(row, space, ()) for row in masks]))
    with contextlib.suppress(*(ValueError, Error) if readings else ()):
        readings.append(joined(masks, space, batch))
    fitting = [reading for reading in readings if reading.shape == wanted]
    if not fitting:
        raise Error(f"`action_masks` comes to the shape {readings[0].shape}, but these observations need {wanted}")
    if not (fitting[0] >= 0).all():
        raise Error("`action_masks` must have 1 for a legal choice and 0 for any other")
    if (fitting[0] != fitting[-1]).any():
        raise Error(f"`action_masks` could be by head or by observation: give one array of the shape {wanted}")
    return fitting[0]
