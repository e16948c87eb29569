"""Makes and describes the environment that a spec names."""

from __future__ import annotations

import hashlib
import importlib
import re
import sys
from typing import Any

import gymnasium

from .camera import NO_RENDER_MODE
from .refusal import Refusal, brief
from .spaces import Actions, Json, Observations
from .wrappers import Wrappers, clipped_action_space, refuse_learning_wrappers

MOST_METRICS, METRIC_NAME = 64, r"[A-Za-z0-9_./-]{1,63}"


class Task:
    """A spec's call of Env."""

    def __init__(self, task: Json) -> None:
        self.id, self.folder, self.parameters = task["id"], task["folder"], task["parameters"]
        self.masks, self.limit = task["options"].get("mask", False), task["options"].get("action_limit")
        self.first_edition = task.get(
            "first_edition", False
        )  # the weights were trained with all wrappers left to Python
        self.metrics = task["options"].get("metrics") or []
        if self.limit is not None and self.limit <= 0:
            raise Refusal(f"`action_limit` must be above 0, not {self.limit}")
        names = self.metrics if isinstance(self.metrics, list) else []
        valid = {name for name in names if isinstance(name, str) and re.fullmatch(METRIC_NAME, name)}
        if not len(valid) == len(self.metrics) <= MOST_METRICS:
            raise Refusal(
                f"`metrics` must be a list of at most {MOST_METRICS} different names, each of 1 to 63 letters, digits "
                f"and signs from _-./, not {brief(self.metrics)}"
            )
        sys.path.insert(0, self.folder)
        self.maker = self.find()

    def find(self) -> Any:
        """What gymnasium.make takes. A module may register the name, or have a class or a function of that name."""
        module_name, _, name = self.id.rpartition(":")
        if not name or ":" in module_name or module_name.startswith(".") or self.id.startswith(":"):
            raise Refusal("write its name as gym:Id or gym:module:Id")
        if not module_name:
            return name
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
            raise Refusal(f"there is no module '{error.name}' in {self.folder}, or in {sys.executable}") from None
        if name in gymnasium.registry or not callable(getattr(module, name, None)):
            return name
        return gymnasium.envs.registration.EnvSpec(name, entry_point=getattr(module, name))

    def make(self, **more: Any) -> Any:
        try:
            return gymnasium.make(self.maker, **(self.parameters | more))
        except (gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv) as error:
            raise Refusal(str(error)) from None
        except TypeError as error:
            unknown = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            if unknown and unknown[1] in more:
                raise Refusal(NO_RENDER_MODE) from None
            if unknown and unknown[1] in self.parameters:
                raise Refusal(f"it has no parameter '{unknown[1]}'") from None
            raise

    def actions(self, env: Any) -> Actions:
        space = env.action_space if self.limit is not None else clipped_action_space(env)
        return Actions(space, self.limit, narrows=self.first_edition)

    def describe(self, env: Any) -> Json:
        """What a binary must find again."""
        observations, actions = Observations(env.observation_space), self.actions(env)
        wrappers = Wrappers(env, self.first_edition)
        if self.masks and not actions.heads:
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
        told = [f"{part}{ranges.get(part, '')}" for part in parts] + wrappers.names()
        return {
            "obs_shape": list(observations.shape),
            "byte_observations": observations.in_bytes,
            "heads": actions.heads,
            "continuous": actions.continuous,
            "masks": self.masks,
            "metrics": self.metrics,
            "digest": digest.hexdigest(),
            "scores": wrappers.scored is not None,
            "wrappers": wrappers.names(),
            "spaces": brief("; ".join(told), 800),
        }

    def study(self, env: Any) -> Json:
        """What only the compiler needs. It spoils the environment."""
        observations, actions = Observations(env.observation_space), self.actions(env)
        normalizers = Wrappers(env, self.first_edition).normalizers()
        if not self.first_edition:
            refuse_learning_wrappers(env, self.make)
        wide = [str(part) for part in (*observations.parts, *actions.parts) if not part.fits_floats()]
        return {
            "normalizers": normalizers,
            "own_spaces": {"observation": observations.for_export(), "action": actions.for_export()},
        } | ({"not_for_export": f"fp32 cannot hold each choice of {brief(wide[0])}"} if wide else {})
