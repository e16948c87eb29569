"""Small environments under wrappers. As `wrapped_envs.py FOLDER`, it prints how FOLDER's exports score on Gauge."""

import json
import sys
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces, wrappers

Reset = tuple[Any, dict[str, Any]]
Step = tuple[Any, Any, bool, bool, dict[str, Any]]
Env = gymnasium.Env[Any, Any]
Wrapper = gymnasium.Wrapper[Any, Any, Any, Any]


class Gauge(Env):
    """Pays 100 for saying whether a reading is above 1000, which takes knowing its scale. A game is three readings."""

    observation_space, action_space = spaces.Box(-np.inf, np.inf, (1,)), spaces.Discrete(2)

    def read(self) -> Any:
        self.reading = self.np_random.normal(1000, 10, 1).astype(np.float32)
        return self.reading

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        super().reset(seed=seed)
        self.lives = 3
        return self.read(), {}

    def step(self, action: Any) -> Step:
        reward, self.lives = 100.0 * (action == (self.reading[0] > 1000)), self.lives - 1
        return self.read(), reward, self.lives == 0, False, {"lives": self.lives}


class EpisodicLife(Wrapper):
    """Ends an episode at each lost life, and starts a new game only after the last."""

    lives = 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> Reset:
        if self.lives == 0:
            self.lives, self.seen = 3, self.env.reset(seed=seed)[0]
        return self.seen, {}

    def step(self, action: Any) -> Step:
        self.seen, reward, terminated, truncated, info = self.env.step(action)
        lost, self.lives = info["lives"] < self.lives, info["lives"]
        return self.seen, reward, terminated or lost, truncated, info


def usual() -> Env:
    """CleanRL's wrappers for continuous control, around Atari's for lives."""
    env: Env = wrappers.NormalizeObservation(EpisodicLife(wrappers.RecordEpisodeStatistics(Gauge())))
    env = wrappers.TransformObservation(env, lambda obs: np.clip(obs, -1.5, 1.5), env.observation_space)
    return wrappers.TransformReward(wrappers.NormalizeReward(env, gamma=0.9), lambda reward: np.clip(reward, -10, 10))


class Steady(Gauge):
    def step(self, action: Any) -> Step:
        observation, _, *rest = super().step(action)
        return observation, 10.0, *rest  # type: ignore[return-value]


def clipped() -> Env:
    return wrappers.ClipReward(wrappers.RecordEpisodeStatistics(Steady()), -1, 1)


def recorded_outside() -> Env:
    return wrappers.RecordEpisodeStatistics(wrappers.NormalizeReward(Steady()))


def rescaled() -> Env:
    env = wrappers.NormalizeObservation(Gauge())
    return wrappers.TransformObservation(env, lambda obs: obs / 2, env.observation_space)


def stacked() -> Env:
    return wrappers.FrameStackObservation(wrappers.NormalizeObservation(Gauge()), 2)


def frozen() -> Env:
    env = rescaled()
    env.set_wrapper_attr("update_running_mean", False)
    return env


class Centred(gymnasium.ObservationWrapper[Any, Any, Any]):
    total, count = 0.0, 0

    def observation(self, observation: Any) -> Any:
        self.total, self.count = self.total + observation, self.count + 1
        return observation - self.total / self.count


class Noisy(gymnasium.ObservationWrapper[Any, Any, Any]):
    def observation(self, observation: Any) -> Any:
        return observation + np.random.default_rng().random(1, np.float32)


def centred() -> Env:
    return Noisy(Centred(Gauge()))


def noisy() -> Env:
    return Noisy(EpisodicLife(Gauge()))


def undrawn(**_: Any) -> Env:
    return gymnasium.make("CartPole-v1")


def clipped_actions() -> Env:
    return wrappers.ClipAction(gymnasium.make("Pendulum-v1"))


if __name__ == "__main__":
    from exported import by_c, by_onnx

    readings = np.random.default_rng(1).normal(1000, 10, (256, 1)).astype(np.float32)
    print(json.dumps({by.__name__: np.mean(by(sys.argv[1], readings) == (readings > 1000)) for by in (by_c, by_onnx)}))
