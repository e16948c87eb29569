"""The environments of the Gymnasium tests."""

import ctypes
import os
import random
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple
from gymnasium.utils.env_checker import data_equivalence

Reset = tuple[Any, dict[str, Any]]
Step = tuple[Any, Any, bool, bool, dict[str, Any]]
Env = gymnasium.Env[Any, Any]

ONE, TWO = Box(-9, 9, (1,)), Discrete(2)


def floats(*values: Any) -> Any:
    return np.array(values, np.float32)


# An observation's space, the observation, an action's space, and the action that gym_backend_test.c must send.
CASES: dict[str, tuple[Any, Any, Any, Any]] = {
    "image": (
        Box(0, 255, (2, 1, 3), np.uint8),
        np.array([[[0, 50, 100]], [[150, 200, 255]]], np.uint8),
        Discrete(3, start=-1),
        1,
    ),
    "discrete": (Discrete(4, start=2), 4, Box(floats([-2, 0, 3]), floats([2, 10, 3])), floats([1, 0, 3])),
    "multi": (
        MultiDiscrete([2, 3], start=[5, -1]),
        np.array([6, -1]),
        MultiDiscrete(np.array([[2, 3], [4, 5]]), start=np.array([[10, 10], [0, -5]])),
        np.array([[11, 10], [3, -1]]),
    ),
    "binary": (MultiBinary([2, 2]), np.array([[1, 0], [0, 1]], np.int8), MultiBinary(3), np.array([1, 0, 1], np.int8)),
    "nested": (
        Dict(a=Box(0, 255, (2,), np.uint8), b=Tuple((TWO, Box(-9, 9, (), np.float64)))),
        {"b": (1, np.array(-2.5)), "a": np.array([7, 200], np.uint8)},
        Dict(a=Box(0, 4, ()), b=Tuple((Discrete(3), Box(0, 10, (1,), np.int32))), c=MultiBinary(1)),
        {"a": np.array(3, np.float32), "b": (2, np.array([9], np.int32)), "c": np.array([1], np.int8)},
    ),
    "unbounded": (ONE, floats(1), Box(floats(-np.inf, 0, -1), floats(np.inf, np.inf, 1)), floats(-2, 3, 1)),
    "beyond": (
        Box(0, 255, (1,), np.uint8),
        [7.0],
        Box(floats(-np.inf, 10, 10, -np.inf), floats(np.inf, 20, np.inf, -5)),
        floats(4, 20, 14, -9),
    ),
    "scaled": (Box(0, 255, (1,), np.uint8), floats(0.75), TWO, 0),
    "wrapped": (Box(0, 255, (1,), np.uint8), np.array([256]), TWO, 0),
    "huge": (Box(-np.inf, np.inf, (1,), np.float64), np.array([-1e39]), TWO, 0),
    "far": (Discrete(2, start=2**24), 2**24, TWO, 0),
    "between": (TWO, 0.5, TWO, 0),
    "text": (Dict(note=Text(4)), {"note": "a"}, TWO, 0),
    "misshapen": (Box(0, 1, (2, 3)), np.zeros((3, 2), np.float32), TWO, 0),
    "outside": (TWO, 2, TWO, 0),
    "incomplete": (Dict(a=TWO, b=TWO), {"a": 0}, TWO, 0),
}


class Spaces(Env):
    def __init__(self, case: str, reward: Any = (1.5,)) -> None:
        self.reward = np.array(reward)
        self.observation_space, self.observation, self.action_space, self.expected = CASES[case]

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        super().reset(seed=seed)
        return self.observation, {}

    def step(self, action: Any) -> Step:
        assert self.action_space.contains(action) and data_equivalence(action, self.expected, exact=True), repr(action)
        return self.observation, self.reward, False, False, {}


class Terrain(Env):
    """Shows draws from all that an environment usually draws from, most of them as it is imported and made."""

    observation_space, action_space, imported = Box(0, 1, (6,)), TWO, np.random.random()

    def __init__(self) -> None:
        self.made = random.random(), np.random.random(), self.np_random.random(), Box(0, 1, ()).sample()

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        return floats(self.imported, *self.made, self.observation_space.sample()[0]), {}

    def step(self, action: Any) -> Step:
        return self.reset()[0], 0.0, True, False, {}


class Counter(Env):
    """Shows its episode's step and a draw, always in the same array. Action 1 ends the episode, and is legal only if
    the step is odd; action 2 is never legal. It is registered with a time limit."""

    action_space = Discrete(3)

    def __init__(self, reward: float = 1) -> None:
        self.observation_space = Box(0, 9, (int(os.environ.get("COUNTER_SIZE", "2")),))
        self.reward, self.seen = reward, np.zeros(2, np.float32)

    def info(self) -> dict[str, Any]:
        return {"action_mask": np.array([1, self.seen[0] % 2, 0], np.int8), "twice": 2 * self.seen[0], "word": "no"}

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        super().reset(seed=seed)
        self.seen[:] = 0, self.np_random.random()
        return self.seen, self.info()

    def step(self, action: Any) -> Step:
        assert self.info()["action_mask"][action], f"{action} is illegal"
        self.seen[:] = self.seen[0] + 1, self.np_random.random()
        return self.seen, self.reward, action == 1, False, self.info()


gymnasium.register("Counter-v0", "small_envs:Counter", max_episode_steps=4, disable_env_checker=True)


class Keyed(Env):
    """Its mask lists the actions in another order than their space."""

    observation_space = TWO
    action_space = Dict({"aim": ONE, "fire": TWO, "move": Tuple((Discrete(3),))})

    def __init__(self, move: str = "move") -> None:
        self.mask = {"aim": None, move: (np.array([0, 0, 1], np.int8),), "fire": np.array([1, 0], np.int8)}

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        super().reset(seed=seed)
        return 0, {"action_mask": self.mask}


class Painted(Counter):
    """Its picture is 3 x 2, with the step in the green of the last pixel, or of one that is `grown` each step."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(self, render_mode: str | None = None, grown: int = 0) -> None:
        super().__init__()
        self.render_mode, self.grown = render_mode, grown

    def render(self) -> Any:
        assert self.render_mode == "rgb_array"
        image = np.zeros((2, 3 + self.grown * int(self.seen[0]), 3), np.uint8)
        image[-1, -1] = 0x80, self.seen[0], 0x07
        return image


gymnasium.register("Painted-v0", "small_envs:Painted", max_episode_steps=2, disable_env_checker=True)


class Unseeded(Counter):
    """Pays what no seed decides."""

    def step(self, action: Any) -> Step:
        return self.seen, os.getpid(), False, False, {}


gymnasium.register("Unseeded-v0", "small_envs:Unseeded", max_episode_steps=4, disable_env_checker=True)


class Trouble(Counter):
    """Does what $TROUBLE says at its tenth step, or as it closes if that ends in -on-closing. It starts a process that
    holds all its files, and leaves both their numbers in the folder $TROUBLE_NOTES."""

    def __init__(self) -> None:
        super().__init__()
        self.steps, self.notes = 0, Path(os.environ.get("TROUBLE_NOTES", os.devnull))
        if self.notes.is_dir() and not (self.notes / f"{os.getpid()}.worker").exists():
            (self.notes / f"{os.getpid()}.worker").touch()
            (self.notes / f"{subprocess.Popen(['sleep', '600'], close_fds=False).pid}.child").touch()

    def step(self, action: Any) -> Step:
        self.steps += 1
        if self.steps == 10:
            self.misbehave(os.environ["TROUBLE"])
        return super().step(action)

    def misbehave(self, how: str) -> None:
        (self.notes / "begun").touch()
        if how == "raise":
            raise ValueError("the wheels came off")
        if how == "quit":
            sys.exit(7)
        if how == "exit":
            os._exit(0)
        if how == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if how == "crash":
            ctypes.string_at(0)
        if how == "hang":
            ctypes.PyDLL(None).sleep(600)  # with the interpreter's lock held
        if how == "print":
            print("a line in ", end="")
            os.write(1, b" from C")  # as another worker might write at this moment
            print("parts")
            print("no newline", end="")

    def close(self) -> None:
        if self.notes.is_dir():
            (self.notes / "closed").touch()
        print("closing", end="")
        how, _, when = os.environ.get("TROUBLE", "").partition("-")
        if when == "on-closing":
            self.misbehave(how)


def broken() -> None:
    raise RuntimeError("no licence")
