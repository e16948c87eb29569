"""Environments whose every step is known."""

from typing import ClassVar

import gymnasium
import numpy as np
import pettingzoo
from gymnasium import spaces, vector
from pettingzoo.utils.conversions import parallel_to_aec


class Clock(gymnasium.Env):
    """It shows its episode and step. Odd episodes are truncated after 3 steps, and even ones terminate after `length`."""

    observation_space = spaces.Dict({"episode": spaces.Discrete(99), "step": spaces.Box(0, 9, (1, 1))})
    action_space = spaces.Discrete(3, start=5)

    def __init__(self, length=2):
        self.length, self.episode = length, -1

    def sight(self):
        observation = {"episode": self.episode % 99, "step": np.float32([[self.t]])}
        return observation, {"action_mask": np.arange(3) != self.t % 3, "lives": 9 - self.t // 2, "steps": self.t}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.episode, self.t = self.episode + 1, 0
        return self.sight()

    def step(self, action):
        self.t += 1
        observation, info = self.sight()
        odd = self.episode % 2
        return observation, float(action), not odd and self.t == self.length, bool(odd) and self.t == 3, info


def clocks(num_envs, mode="NextStep", wrapper=None, kind="SyncVectorEnv", inner=None):
    def make(length):
        return getattr(gymnasium.wrappers, inner)(Clock(length)) if inner else Clock(length)

    makers = [lambda length=2 + 3 * (index % 2): make(length) for index in range(num_envs)]
    envs = getattr(vector, kind)(makers, autoreset_mode=vector.AutoresetMode(mode))
    if wrapper:
        return getattr(gymnasium.wrappers.vector, wrapper, vector.VectorWrapper)(envs)
    return envs


class Terminating(gymnasium.wrappers.TimeLimit):
    def step(self, action):
        observation, reward, terminated, truncated, info = super().step(action)
        return observation, reward, terminated or truncated, False, info


def recorded(num_envs, limit=9, key="episode", cut=gymnasium.wrappers.TimeLimit):
    def make():
        return cut(gymnasium.wrappers.RecordEpisodeStatistics(Clock(5), stats_key=key), limit)

    return vector.SyncVectorEnv([make] * num_envs)


def undeclared(num_envs):
    envs = clocks(num_envs, "SameStep", "plain")
    envs.metadata = {}
    return envs


class Leavers(pettingzoo.ParallelEnv):
    """The first agent terminates after a step, the second is truncated after two, and the third terminates after four."""

    metadata: ClassVar = {"name": "leavers"}
    possible_agents: ClassVar = ["a", "b", "c"]
    render_mode = None
    seen = spaces.Dict({"observation": spaces.Box(0, 9, (1,)), "action_mask": spaces.MultiBinary(2)})

    def __init__(self, unequal=False):
        self.unequal = unequal

    def observation_space(self, agent):
        return self.seen

    def action_space(self, agent):
        return spaces.Discrete(3 if self.unequal and agent == "c" else 2)

    def sight(self, agents):
        mask = np.int8([self.t % 2 == 0, 1])
        return {agent: {"observation": np.float32([self.t + 1]), "action_mask": mask} for agent in agents}

    def reset(self, seed=None, options=None):
        self.agents, self.t = list(self.possible_agents), 0
        return self.sight(self.agents), {agent: {} for agent in self.agents}

    def step(self, actions):
        assert list(actions) == self.agents and all(action == 1 for action in actions.values() if self.t % 2)
        self.t += 1
        terminated = {agent: self.t == {"a": 1, "c": 4}.get(agent) for agent in actions}
        truncated = {agent: agent == "b" and self.t == 2 for agent in actions}
        self.agents = [agent for agent in actions if not terminated[agent] and not truncated[agent]]
        infos = {agent: {"steps": self.t} for agent in actions}
        return self.sight(actions), dict.fromkeys(actions, 1.0), terminated, truncated, infos


def leavers_in_turn():
    return parallel_to_aec(Leavers())
