"""Wrappers whose work must not stay in a worker: those that learn from what they see, and the one that keeps the score.

NormalizeObservation and NormalizeReward keep statistics, which would be lost with the worker. So the trainer is sent
what goes into them, and does their work itself: see specs/lib/rl/wrappers.lua. They still run here, which shows whether
the wrappers around them do anything that the trainer would not.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import wrappers

from .refusal import Refusal
from .seeds import seed_globals, seed_spaces
from .spaces import Json, number, numbers_in

INSTEAD = "take it out, and use RunningNorm in the spec for observations, or ReturnNorm for rewards"
FAR = 1e30


def layers_of(env: Any) -> list[Any]:
    """From the outermost wrapper to the environment itself."""
    return [env, *layers_of(env.env)] if isinstance(env, gymnasium.Wrapper) else [env]


def clipped_action_space(env: Any) -> Any:
    """ClipAction claims to take anything, but only the bounds within it make a difference."""
    for layer in layers_of(env):
        if isinstance(layer, wrappers.ClipAction) and layer.action_space is env.action_space:
            return layer.env.action_space
    return env.action_space


def watch(layer: Any, method: str, see: Callable[[Any], None]) -> None:
    """Has `see` shown each result of a method."""
    original = getattr(layer, method)

    def watched(*arguments: Any, **options: Any) -> Any:
        result = original(*arguments, **options)
        see(result)
        return result

    setattr(layer, method, watched)


class Normalizer:
    """A normalising wrapper, and the latest value that it took and gave."""

    def __init__(self, layers: list[Any], at: int) -> None:
        self.wrapper, self.outer = layers[at], layers[:at]
        self.of_rewards = isinstance(self.wrapper, wrappers.NormalizeReward)
        self.name, self.subject = type(self.wrapper).__name__, "reward" if self.of_rewards else "observation"
        self.took: Any = None
        self.gave: Any = None
        self.low, self.high = -math.inf, math.inf

    def refusal(self) -> Refusal:
        around = ", ".join(type(layer).__name__ for layer in self.outer if not is_plumbing(layer))
        return Refusal(
            f"the statistics of {self.name} cannot be kept with the weights, since a wrapper around it ({around}) does "
            f"more to its {self.subject} than clip or reshape it: make {self.name} the outermost, or {INSTEAD}"
        )

    def transformed(self, value: float) -> float:
        """What the wrappers around it make of this value in every element."""
        result: Any = value if self.of_rewards else np.full(self.wrapper.observation_space.shape, value, np.float32)
        for layer in reversed(self.outer):
            if isinstance(layer, gymnasium.RewardWrapper if self.of_rewards else gymnasium.ObservationWrapper):
                result = getattr(layer, self.subject)(result)
        distinct = np.unique(numbers_in(result, self.subject))
        if len(distinct) != 1:
            raise self.refusal()
        return float(distinct[0])

    def describe(self) -> Json:
        try:
            with np.errstate(all="ignore"):
                low, high = self.transformed(-FAR), self.transformed(FAR)
                kept = all(self.transformed(x) == min(max(x, low), high) for x in (-8.0, -0.5, 0.0, 0.25, 4.0))
        except Exception:  # noqa: BLE001 (no clip would fail)
            kept = False
        if not kept:
            raise self.refusal()
        described = {"eps": float(self.wrapper.epsilon)} | (
            {"gamma": float(self.wrapper.gamma)} if self.of_rewards else {}
        )
        return described | {side: x for side, x in (("low", low), ("high", high)) if abs(x) < FAR / 2}

    def attach(self, described: Json) -> None:
        self.low, self.high = described.get("low", -math.inf), described.get("high", math.inf)
        if all(is_gymnasiums(layer) for layer in self.outer):
            self.wrapper.update_running_mean = False  # it is slow, and only the user's wrappers might act on the result
        position = int(self.of_rewards)
        for method in ("step",) if self.of_rewards else ("step", "reset"):
            watch(self.wrapper.env, method, lambda result: setattr(self, "took", result[position]))
            watch(self.wrapper, method, lambda result: setattr(self, "gave", np.array(result[position])))

    def undo(self, value: Any) -> Any:
        """From what the outermost wrapper gave, what this one took."""
        seen, expected = np.ravel(value), np.minimum(np.maximum(self.gave, self.low), self.high).ravel()
        if seen.shape != expected.shape or (abs(seen - expected) > 1e-5 * abs(expected)).any():
            raise self.refusal()
        return np.reshape(self.took, np.shape(value))


class Score:
    """The rewards as they pass a layer, and the ends of its games, which may each span several episodes."""

    def __init__(self, layer: Any) -> None:
        self.gain = 0.0  # since it was last taken
        self.total = self.latest = 0.0  # of this game, and of the one before
        self.playing = self.over = False
        self.early = 0.0  # the next game's, while the end of the last is untold
        watch(layer, "step", self.add)
        watch(layer, "reset", self.restart)

    def add(self, result: Any) -> None:
        reward = number(result[1], "the reward")
        if self.over:
            self.early += reward
        else:
            self.gain, self.total, self.playing = self.gain + reward, self.total + reward, True

    def restart(self, _: Any) -> None:
        """A game ends when the next begins, even if it was a wrapper further out that cut it short."""
        self.early = 0.0
        if self.playing:
            self.latest, self.playing, self.over = self.total, False, True

    def take(self) -> tuple[float, bool]:
        taken = self.gain, self.over
        self.gain = self.early
        if self.over:
            self.total, self.early, self.over = self.early, 0.0, False
        return taken

    def begin(self) -> None:
        """Forgets any game that the first reset gave up."""
        if self.over:
            self.take()


def is_gymnasiums(layer: Any) -> bool:
    return type(layer).__module__.startswith("gymnasium.")


def is_plumbing(layer: Any) -> bool:
    return isinstance(layer, (wrappers.PassiveEnvChecker, wrappers.OrderEnforcing, wrappers.TimeLimit))


def learns(layer: Any) -> bool:
    """Whether it has running statistics, of Gymnasium's kind or a copy of it, and has not frozen them."""
    has_statistics = any(type(value).__name__ == "RunningMeanStd" for value in vars(layer).values())
    return has_statistics and bool(getattr(layer, "update_running_mean", True))


def is_standard(layer: Any, kind: type) -> bool:
    methods = ("step", "reset", "observation")
    return isinstance(layer, kind) and all(getattr(type(layer), m, None) is getattr(kind, m, None) for m in methods)


class Wrappers:
    """Those of one environment."""

    def __init__(self, env: Any, left_alone: bool) -> None:
        layers = layers_of(env)
        self.found: dict[str, Normalizer] = {}
        self.scored: Any = None  # the layer whose rewards are the game's score
        self.score_key: str | None = None
        for at, layer in enumerate(layers):
            if isinstance(layer, wrappers.RecordEpisodeStatistics):
                self.scored, self.score_key = layer, getattr(layer, "_stats_key", "episode")
            elif type(layer).__name__ == "Monitor":  # Stable-Baselines3's
                self.scored, self.score_key = layer, "episode"
            if left_alone or not learns(layer):
                continue
            normalizer = Normalizer(layers, at)
            kind = wrappers.NormalizeReward if normalizer.of_rewards else wrappers.NormalizeObservation
            if not is_standard(layer, kind) or normalizer.subject in self.found:
                raise Refusal(f"the running statistics of {normalizer.name} cannot be kept with the weights: {INSTEAD}")
            self.found[normalizer.subject] = normalizer
            if normalizer.of_rewards and self.scored is not None:
                self.scored = layer.env  # a sum of normalised rewards is no score

    def names(self) -> list[str]:
        return [normalizer.name for normalizer in self.found.values()] + [type(self.scored).__name__] * (
            self.scored is not None
        )

    def normalizers(self) -> Json:
        return {subject: normalizer.describe() for subject, normalizer in self.found.items()}


class Unnormalized:
    """Stands in for an environment, and gives what its normalising wrappers were given."""

    def __init__(self, env: Any, found: dict[str, Normalizer], described: Json) -> None:
        self.env, self.close = env, env.close
        for subject, normalizer in found.items():
            normalizer.attach(described[subject])
        self.observation, self.reward = (
            found[subject].undo if subject in found else lambda value: value for subject in ("observation", "reward")
        )

    def reset(self, **options: Any) -> Any:
        observation, info = self.env.reset(**options)
        return self.observation(observation), info

    def step(self, action: Any) -> Any:
        observation, reward, *rest = self.env.step(action)
        return self.observation(observation), self.reward(reward), *rest


def numbers_of(value: Any) -> Iterator[Any]:
    if isinstance(value, (dict, tuple)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from numbers_of(inner)
    else:
        yield np.asarray(value).tobytes()


def after_a_past(env: Any, seed: int) -> list[list[Any] | None]:
    """What each layer gives at one and the same reset, after the first steps of two episodes that the seed chooses."""
    layers = layers_of(env)
    seed_globals(0)
    seed_spaces(layers, 0)
    for episode in (seed, seed + 1):
        _, info = env.reset(seed=episode)
        if "action_mask" not in info:
            env.step(env.action_space.sample())
    given: list[list[Any] | None] = [None] * len(layers)
    for at, layer in enumerate(layers):
        watch(layer, "reset", lambda result, at=at: given.__setitem__(at, list(numbers_of(result[0]))))  # type: ignore[misc]
    seed_globals(0)
    seed_spaces(layers, 0)
    env.reset(seed=0)
    return given


def refuse_learning_wrappers(env: Any, make: Callable[[], Any]) -> None:
    """A wrapper of the user's learns if what it makes of an observation depends on those of earlier episodes. One that
    differs even after the same past only adds noise."""
    layers = layers_of(env)
    users_layers = [at for at, layer in enumerate(layers[:-1]) if not is_gymnasiums(layer) and not learns(layer)]
    if not users_layers:
        return
    pasts = []
    for seed in (1, 1, 3):
        seed_globals(0)
        try:
            with make() as fresh:
                pasts.append(after_a_past(fresh, seed))
        except Exception:  # noqa: BLE001 (if it is more than a random action's doing, the run will show it)
            return
    first, again, other = pasts
    for at in users_layers:
        same_within = first[at + 1] is not None and first[at + 1] == other[at + 1]
        if same_within and first[at] == again[at] != other[at]:
            raise Refusal(
                f"what {type(layers[at]).__name__} makes of an observation depends on earlier episodes, and that state "
                "cannot be kept with the weights: if it normalises, use NormalizeObservation, or RunningNorm in the "
                "spec; otherwise have its reset clear the state"
            )
