"""A C environment as a Gymnasium VectorEnv. runtime/include/tabula/main.h describes the library that it calls."""

from __future__ import annotations

import ctypes
import json
import math
import os
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from . import command
from .command import Error, Json, Path
from .values import Array, numbers_in

MOST_ENVS = 1 << 24


def lua(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"[{lua(key)}] = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(lua, value)) + "}"
    if isinstance(value, (str, os.PathLike)):
        return '"' + "".join(f"\\{byte:03}" for byte in os.fsencode(value)) + '"'
    if isinstance(value, float):
        return (
            repr(float(value)) if math.isfinite(value) else f"{0 if math.isnan(value) else math.copysign(1, value)} / 0"
        )
    return command.text_of("a parameter", value)


def action_space(heads: list[int], continuous: int) -> spaces.Space[Any]:
    parts: list[spaces.Space[Any]] = []
    if heads:
        parts.append(spaces.MultiDiscrete(heads) if len(heads) > 1 else spaces.Discrete(heads[0]))
    if continuous:
        parts.append(spaces.Box(-1, 1, (continuous,), np.float32))
    return spaces.Tuple(parts) if len(parts) > 1 else parts[0]


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """What `make_vec` gives."""

    def __init__(self, library: ctypes.CDLL, num_envs: int, mode: AutoresetMode) -> None:
        facts = json.loads(ctypes.c_char_p.in_dll(library, "tabula_environment").value or b"")
        heads, shape, dtype = facts["heads"], facts["obs_shape"], np.uint8 if facts["bytes"] else np.float32
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": mode}
        low, high = (0, 255) if facts["bytes"] else (-np.inf, np.inf)
        self.single_observation_space = spaces.Box(low, high, tuple(shape), dtype)
        self.single_action_space = action_space(heads, facts["continuous"])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        choices = sum(heads) * facts["masks"]
        self._library, self._names, self._waits = library, facts["metrics"], mode == AutoresetMode.NEXT_STEP
        self._actions = np.zeros((num_envs, len(heads) + facts["continuous"]), np.float32)
        self._now, self._last = np.zeros((2, num_envs, *shape), dtype)
        self._legal, self._last_legal = np.zeros((2, num_envs, choices), np.bool_)
        self._rewards, self._metrics = (
            np.zeros(num_envs, np.float32),
            np.zeros((num_envs, len(self._names)), np.float32),
        )
        self._terminated, self._truncated = np.zeros((2, num_envs), np.bool_)
        self._parts = [part for part in np.split(self._actions, [len(heads)], axis=1) if part.size]
        arrays = (self._actions, self._now, self._legal, self._last, self._last_legal, self._rewards, self._metrics)
        pointers = (ctypes.c_void_p * 9)(*(array.ctypes.data for array in (*arrays, self._terminated, self._truncated)))
        library.tabula_environment_open.restype = ctypes.c_void_p
        for function in (library.tb_env_library_reset, library.tb_env_library_step):
            function.restype = ctypes.c_char_p
        self._self = ctypes.c_void_p(library.tabula_environment_open(num_envs, self._waits, pointers))
        if not self._self:
            raise Error("out of memory for the environments")
        self._close = weakref.finalize(self, library.tb_env_library_close, self._self)
        self._ready = False

    def _info(self) -> Json:
        return (
            {"action_mask": self._legal.copy(), "_action_mask": np.ones(self.num_envs, np.bool_)}
            if self._legal.size
            else {}
        )

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Array, Json]:
        if options or self.closed:
            raise Error(
                "it has been closed" if self.closed else f"reset takes no options, and was given {list(options or ())}"
            )
        if seed is not None and not (isinstance(seed, (int, np.integer)) and seed >= 0):
            raise Error(f"`seed` must be one whole number from 0 for all the environments, not {seed!r}")
        super().reset(seed=None if seed is None else int(seed))
        key = int(self.np_random.integers(1 << 63))
        if failure := self._library.tb_env_library_reset(self._self, ctypes.c_uint64(key)):
            raise Error(failure.decode(errors="replace"))
        self._ready = True
        return self._now.copy(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Json]:
        if not self._ready:
            raise Error("it has been closed" if self.closed else "call reset before step")
        given = actions if len(self._parts) > 1 else (actions,)
        if len(given) != len(self._parts):
            raise Error("the actions must be a pair: the discrete ones, and the continuous ones")
        for part, value in zip(self._parts, given):
            array = numbers_in(value, "the actions")
            if array.shape != part.shape and (*array.shape, 1) != part.shape:
                raise Error(
                    f"the actions have the shape {array.shape}, but these environments take {self.action_space}"
                )
            part[...] = array.reshape(part.shape)
        if failure := self._library.tb_env_library_step(self._self):
            raise Error(failure.decode(errors="replace"))
        info = self._info()
        if (self._names or not self._waits) and (ended := self._terminated | self._truncated).any():
            self._add_endings(info, ended)
        return self._now.copy(), self._rewards.copy(), self._terminated.copy(), self._truncated.copy(), info

    def _add_endings(self, info: Json, ended: Array) -> None:
        final = {name: np.where(ended, column, 0) for name, column in zip(self._names, self._metrics.T)}
        if not self._waits and self._legal.size:
            final["action_mask"] = self._last_legal & ended[:, None]
        final |= {f"_{name}": ended.copy() for name in final}
        if self._waits:
            info |= final
            return
        observations = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            observations[index] = self._last[index].copy()
        info |= {"final_obs": observations, "_final_obs": ended, "final_info": final, "_final_info": ended.copy()}

    def close_extras(self, **_: Any) -> None:
        self._ready = False
        self._close()


def make_vec(
    env: Path,
    num_envs: int = 1,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    options: Mapping[str, Any] | None = None,
    **parameters: Any,
) -> VectorEnv:
    """Compiles an environment, which is named as in a spec's Env, and makes `num_envs` of it.

    The other keywords are its parameters, and `options` is Env's third argument. For a spec's file they are its
    settings, and the environment is that spec's.
    """
    if not (isinstance(num_envs, (int, np.integer)) and 1 <= num_envs <= MOST_ENVS):
        raise Error(f"`num_envs` must be a whole number from 1 to {MOST_ENVS}, not {num_envs!r}")
    mode = next((mode for mode in AutoresetMode if autoreset_mode in (mode, mode.value)), None)
    if mode not in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP):
        raise Error(f"`autoreset_mode` must be NextStep or SameStep, not {autoreset_mode!r}")
    name = os.fspath(env)
    if name.endswith(".lua"):
        library = command.library(["wrap", command.operand(name), *command.words_of(parameters, {})])
    else:
        # The spec lies elsewhere, so its paths are made whole.
        prefix, colon, path = name.rpartition(":") if name.startswith(("puffer:", "mujoco:")) else ("", "", name)
        name = prefix + colon + (os.path.abspath(path) if colon or "." in path or "/" in path else path)
        with tempfile.NamedTemporaryFile("w", prefix="tabula-", suffix=".lua") as spec:
            spec.write(f"env = Env({lua(name)}, {lua(parameters)}, {lua(whole_paths(options or {}))})\n")
            spec.flush()
            try:
                library = command.library(["wrap", spec.name])
            except Error as error:
                raise Error(
                    str(error).replace(f"{spec.name}:1: ", "").partition("\n    1 | env")[0], error.status
                ) from None
    return VectorEnv(library, int(num_envs), AutoresetMode(mode))


def whole_paths(options: Mapping[str, Any]) -> Json:
    def whole(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return [whole(item) for item in value]
        return os.path.abspath(value) if isinstance(value, (str, os.PathLike)) else value

    def library(name: Any) -> Any:
        return whole(name) if ".so" in str(name) or str(name).endswith(".a") else name

    changed = {key: whole(options[key]) for key in ("sources", "includes", "config", "home") if key in options}
    libraries = {"libraries": [library(name) for name in options["libraries"]]} if "libraries" in options else {}
    return {**options, **changed, **libraries}
