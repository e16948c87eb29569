"""What all kinds of environment share: a spec's call of Env, and the description that the compiler is given."""

from __future__ import annotations

import hashlib
import importlib
import re
import sys
from collections.abc import Callable
from typing import Any

from .arrays import Arrays, Setup
from .camera import NO_RENDER_MODE
from .refusal import Refusal, brief
from .spaces import Actions, Json, Observations

MOST_METRICS, METRIC_NAME = 64, r"[A-Za-z0-9_./-]{1,63}"


def unpacked(result: Any, call: str, *names: str) -> Any:
    if not isinstance(result, (tuple, list)) or len(result) != len(names):
        raise Refusal(f"its {call} must return ({', '.join(names)}), not {brief(repr(result))}")
    return result


def of_reset(result: Any) -> Any:
    return unpacked(result, "reset", "observation", "info")


def of_step(result: Any) -> Any:
    return unpacked(result, "step", "observation", "reward", "terminated", "truncated", "info")


class Task:
    """Makes, describes and steps some of a run's environments. Each kind has a subclass."""

    kind: str
    setup: Setup
    arrays: Arrays

    def __init__(self, task: Json) -> None:
        self.id, self.folder, self.parameters = task["id"], task["folder"], task["parameters"]
        self.options = task["options"]
        self.masks, self.limit = self.options.get("mask", False), self.options.get("action_limit")
        self.first_edition = task.get("first_edition", False)  # its weights were trained with all wrappers in Python
        self.metrics = self.options.get("metrics") or []
        self.envs: list[Any] = []
        if self.limit is not None and self.limit <= 0:
            raise Refusal(f"`action_limit` must be above 0, not {self.limit}")
        names = self.metrics if isinstance(self.metrics, list) else []
        valid = {name for name in names if isinstance(name, str) and re.fullmatch(METRIC_NAME, name)}
        if not len(valid) == len(self.metrics) <= MOST_METRICS:
            raise Refusal(
                f"`metrics` must be a list of at most {MOST_METRICS} different names, each of 1 to 63 letters, digits "
                f"and signs from _-./, not {brief(self.metrics)}"
            )

    def find(self) -> tuple[Any, str]:
        """The module that the id names, or None, and the rest of the id."""
        module_name, _, name = self.id.rpartition(":")
        if not name or ":" in module_name or module_name.startswith(".") or self.id.startswith(":"):
            raise Refusal(f"write its name as {self.kind}:Id or {self.kind}:module:Id")
        try:
            return importlib.import_module(module_name) if module_name else None, name
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
            raise Refusal(f"there is no module '{error.name}' in {self.folder}, or in {sys.executable}") from None

    def call(self, maker: Callable[..., Any], *arguments: Any, **more: Any) -> Any:
        """Adds the spec's parameters."""
        try:
            return maker(*arguments, **(self.parameters | more))
        except TypeError as error:
            unknown = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            name = unknown[1] if unknown else None
            if "() takes no arguments" in str(error):
                name = next(iter(more), None)
            if name in more:
                raise Refusal(NO_RENDER_MODE if name == "render_mode" else f"it must take `{name}`") from None
            if name in self.parameters:
                raise Refusal(f"it has no parameter '{name}'") from None
            raise

    def make(self, **more: Any) -> Any:
        raise NotImplementedError

    def spaces(self, env: Any) -> tuple[Observations, Actions]:
        """Of one seat."""
        raise NotImplementedError

    def traits(self, env: Any) -> Json:
        """The keys of its description that are not as for one agent with no wrappers."""
        raise NotImplementedError

    def reset(self, key: tuple[int, ...]) -> None:
        """Makes the environments, which may draw random numbers as they are made, and begins their episodes."""
        raise NotImplementedError

    def step(self) -> None:
        raise NotImplementedError

    def describe(self, env: Any) -> Json:
        """What a binary must find again."""
        observations, actions = self.spaces(env)
        usual = {"agents": 1, "turns": False, "masks": self.masks, "scores": False, "wrappers": []}
        traits = usual | self.traits(env)
        if traits["masks"] and not actions.heads:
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
        told = [f"{part}{ranges.get(part, '')}" for part in parts] + traits["wrappers"]
        return {
            "obs_shape": list(observations.shape),
            "byte_observations": observations.in_bytes,
            "heads": actions.heads,
            "continuous": actions.continuous,
            "metrics": self.metrics,
            "digest": digest.hexdigest(),
            "kind": self.kind,
            "spaces": brief("; ".join(told + [f"{traits['agents']} agents"] * (traits["agents"] > 1)), 800),
        } | traits

    def study(self, env: Any) -> Json:
        """What only the compiler needs. It may spoil the environment."""
        observations, actions = self.spaces(env)
        wide = [str(part) for part in (*observations.parts, *actions.parts) if not part.fits_floats()]
        return {
            "normalizers": {},
            "own_spaces": {"observation": observations.for_export(), "action": actions.for_export()},
        } | ({"not_for_export": f"fp32 cannot hold each choice of {brief(wide[0])}"} if wide else {})

    def create(self, **more: Any) -> Any:
        """Adds an environment, if it is what the binary was built for. The first of a recording gets a picture."""
        recorded = {"render_mode": "rgb_array"} if self.setup.frames and not self.envs else {}
        self.envs.append(env := self.make(**recorded, **more))
        found, built = self.describe(env), self.setup.built
        if any(found[key] != built[key] for key in found if key != "spaces"):
            both = f"built: {built['spaces']}\nfound: {found['spaces']}"
            raise Refusal(f"its spaces or wrappers are not those that this was built for\n{both}")
        if len(self.envs) == 1:
            self.arrays = Arrays(self.setup, *self.spaces(env))
        return env
