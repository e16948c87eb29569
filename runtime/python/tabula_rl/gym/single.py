"""Gymnasium's ordinary environments, which a worker steps one after another."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium

from .arrays import TERMINATED, TRUNCATED, field
from .camera import Camera, Recorded
from .refusal import Refusal, brief
from .seeds import seed_globals, seed_spaces, seeds_for
from .spaces import MOST_FP32, Actions, Json, Observations, number
from .task import Task, of_reset, of_step
from .wrappers import Score, Unnormalized, Wrappers, clipped_action_space, layers_of, refuse_learning_wrappers


class Singles(Task):
    kind = "gym"

    def __init__(self, task: Json) -> None:
        """A module may register the name, or have a class or a function of that name."""
        super().__init__(task)
        module, name = self.find()
        is_id = name in gymnasium.registry or not callable(getattr(module, name, None))
        self.maker = name if is_id else gymnasium.envs.registration.EnvSpec(name, entry_point=getattr(module, name))

    def make(self, **more: Any) -> Any:
        return self.call(gymnasium.make, self.maker, **more)

    def spaces(self, env: Any) -> tuple[Observations, Actions]:
        space = env.action_space if self.limit is not None else clipped_action_space(env)
        return Observations(env.observation_space), Actions(space, self.limit, narrows=self.first_edition)

    def traits(self, env: Any) -> Json:
        wrappers = Wrappers(env, self.first_edition)
        return {"scores": wrappers.scored is not None, "wrappers": wrappers.names()}

    def study(self, env: Any) -> Json:
        facts = super().study(env) | {"normalizers": Wrappers(env, self.first_edition).normalizers()}
        if not self.first_edition:
            refuse_learning_wrappers(env, self.make)
        return facts

    def add(self, sampling: int) -> None:
        env, setup = self.create(), self.setup
        seed_spaces(layers_of(env), sampling)
        wrappers = Wrappers(env, self.first_edition)
        self.score_key = wrappers.score_key
        if wrappers.scored is not None:
            self.scores.append(Score(wrappers.scored))
        if setup.frames and len(self.envs) == 1:
            env = Recorded(Camera(env, setup.memory, setup.frames))
        self.envs[-1] = Unnormalized(env, wrappers.found, setup.built["normalizers"]) if wrappers.found else env

    def reset(self, key: tuple[int, ...]) -> None:
        self.scores: list[Score] = []
        for index in range(self.setup.count):
            self.setup.running[0] = self.setup.first + index
            seed, sampling, shared, making = seeds_for(key, self.setup.first + index)
            seed_globals(making)
            self.add(sampling)
            seed_globals(shared)
            self.arrays.now.see(index, *of_reset(self.envs[index].reset(seed=seed)))
        for score in self.scores:
            score.begin()

    def write_metrics(self, index: int, info: Any) -> None:
        self.arrays.write_metrics(
            index, lambda name: self.scores[index].latest if name == self.score_key else field(info, name)
        )

    def end_episode(self, index: int, terminated: bool, observation: Any, info: Any) -> None:
        self.arrays.outcomes[index] = TERMINATED if terminated else TRUNCATED
        if not self.scores:
            self.write_metrics(index, info)
        if not terminated or self.setup.sees_endings:
            self.arrays.last.see(index, observation, info)

    def step(self) -> None:
        arrays, scores, running, first = self.arrays, self.scores, self.setup.running, self.setup.first
        rewards, now = arrays.rewards, arrays.now
        arrays.outcomes.fill(0)
        for index, (env, action) in enumerate(zip(self.envs, arrays.actions.read(arrays.chosen))):
            running[0] = first + index
            observation, reward, terminated, truncated, info = of_step(env.step(action))
            try:
                ended = bool(terminated or truncated)
            except ValueError:
                both = brief(f"{terminated!r} and {truncated!r}")
                raise Refusal(f"its step must return one truth value for each ending, not {both}") from None
            plain = isinstance(reward, float) and -MOST_FP32 <= reward <= MOST_FP32
            rewards[index] = reward if plain else number(reward, "the reward")
            last_info = info
            if ended:
                self.end_episode(index, terminated, observation, info)
                last_info = copy.copy(info) if scores else None  # the reset may reuse it
                observation, info = of_reset(env.reset())
            now.see(index, observation, info)
            if scores:
                arrays.games[index] = _, over = scores[index].take()
                if over:
                    self.write_metrics(index, last_info)
