"""Records an environment, for `tabula eval --gif`."""

from __future__ import annotations

import mmap
from typing import Any

import numpy as np

from .refusal import Refusal
from .spaces import Array

MOST_SIDE, USUAL_RATE, MOST_RATE = 2048, 30, 10000  # of a picture, as in <tabula/program.h>
NO_RENDER_MODE = (
    "--gif needs a picture, so the function or class that makes the environment must take `render_mode` and pass it "
    "on, as in gymnasium.make(id, render_mode=render_mode)"
)


class Camera:
    """Renders an environment's states into the Frames of runtime/envs/gym/backend.c."""

    def __init__(self, env: Any, memory: mmap.mmap, offset: int) -> None:
        if "rgb_array" not in env.metadata.get("render_modes", ()):
            raise Refusal('--gif needs a picture, and "rgb_array" is not among the render_modes of its metadata')
        self.env = env
        self.picture: Array = np.ndarray(3, np.int32, memory, offset)
        self.frames: Array = np.ndarray((2, MOST_SIDE**2), np.uint32, memory, offset + self.picture.nbytes)

    def render(self, is_last: bool) -> None:
        image = np.asarray(rendered := self.env.render())
        if self.env.render_mode != "rgb_array" and image.ndim != 3:
            raise Refusal(NO_RENDER_MODE)
        if rendered is None:
            raise Refusal('--gif needs a picture, and render() gives None with render_mode="rgb_array"')
        if image.ndim != 3 or image.shape[2] not in (3, 4) or not 0 < min(image.shape) <= max(image.shape) <= MOST_SIDE:
            raise Refusal(f"render() must give [height, width, 3], each up to {MOST_SIDE}, not {list(image.shape)}")
        height, width = image.shape[:2]
        if self.picture.any() and self.picture[:2].tolist() != [width, height]:
            raise Refusal(f"its picture was {self.picture[0]} x {self.picture[1]}, and is now {width} x {height}")
        rate = round(self.env.metadata.get("render_fps") or USUAL_RATE)
        self.picture[:] = width, height, min(max(rate, 1), MOST_RATE)
        red, green, blue = image[:, :, :3].astype(np.uint8).astype(np.uint32).reshape(-1, 3).T
        self.frames[int(is_last), : len(red)] = red << 16 | green << 8 | blue


class Recorded:
    """Stands in for a Gymnasium environment, and shows a camera each of its states."""

    def __init__(self, camera: Camera) -> None:
        self.env, self.close, self.render = camera.env, camera.env.close, camera.render

    def reset(self, **options: Any) -> Any:
        result = self.env.reset(**options)
        self.render(False)
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self.render(bool(result[2] or result[3]))
        return result
