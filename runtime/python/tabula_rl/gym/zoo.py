"""PettingZoo's environments. Each of the `possible_agents` has a seat, which waits while its agent does not act. The
seats' episodes all end when the last agent has left, each in the way that its own agent left."""

from __future__ import annotations

import difflib
import functools
import importlib
import sys
from typing import Any

import numpy as np
from gymnasium import spaces

from .arrays import TERMINATED, TRUNCATED, Sighting, field
from .camera import Camera
from .refusal import Refusal, brief
from .seeds import seed_globals, seeds_for
from .spaces import Actions, Json, Observations, number
from .task import Task, of_reset, of_step

MASK = "action_mask"


def is_zoos(env: Any, *interfaces: str) -> bool:
    return any(kind.__module__.startswith("pettingzoo.") and kind.__name__ in interfaces for kind in type(env).__mro__)


def shows_mask(space: Any) -> bool:
    return isinstance(space, spaces.Dict) and MASK in space.spaces


def registered(name: str) -> Any:
    """What makes the environment of that id: the parallel one, if there is one."""
    try:
        zoo = importlib.import_module("pettingzoo")
    except ModuleNotFoundError:
        raise Refusal(f"{sys.executable} lacks a package: pip install pettingzoo") from None
    known = {kind: list(getattr(zoo, f"{kind}_registry", ())) for kind in ("parallel", "aec")}
    for kind, names in known.items():
        if name in names:
            return functools.partial(zoo.make, kind, name)
    near = "".join(f" (did you mean '{other}'?)" for other in difflib.get_close_matches(name, known["aec"], 1))
    raise Refusal(f"'{name}' is neither a registered id{near} nor a module's class or function")


class Game:
    """One environment, and its seats."""

    def __init__(self, task: Zoo, env: Any, index: int) -> None:
        self.env, self.index, self.arrays, self.masks_in_info = env, index, task.arrays, task.masks
        self.together = not task.setup.built["turns"]
        self.seats = {agent: index * len(env.possible_agents) + at for at, agent in enumerate(env.possible_agents)}
        self.all = slice(index * len(self.seats), (index + 1) * len(self.seats))
        self.left: dict[Any, tuple[int, Any]] = {}  # the outcome and the last info of each agent that has
        recorded = task.setup.frames and index == 0
        self.camera = Camera(env, task.setup.memory, task.setup.frames) if recorded else None

    def seat(self, agent: Any) -> int:
        if agent not in self.seats:
            raise Refusal(f"the agent {brief(repr(agent))} is not among its possible_agents")
        return self.seats[agent]

    def see(self, sighting: Sighting, agent: Any, observation: Any, info: Any) -> None:
        seat = self.seat(agent)
        sighting.write(seat, observation)
        if sighting.choices:
            sighting.write_mask(seat, field(info, MASK) if self.masks_in_info else observation[MASK])
        sighting.acts[seat] = True

    def clear(self, sighting: Sighting) -> None:
        """A seat that waits sees zeros."""
        sighting.rows[self.all], sighting.acts[self.all] = 0, False

    def pay(self, rewards: Any) -> None:
        for agent, reward in rewards.items():
            self.arrays.rewards[self.seat(agent)] = number(reward, f"the reward of {agent}")

    def leave(self, agent: Any, terminated: bool, observation: Any, info: Any) -> None:
        self.left[agent] = TERMINATED if terminated else TRUNCATED, dict(info)
        if observation is not None:
            self.see(self.arrays.last, agent, observation, info)
        elif not terminated:
            raise Refusal(f"the agent {agent} was truncated with no last observation")

    def mean_of(self, name: str) -> float:
        values = [number(info[name], f"the metric '{name}'") for _, info in self.left.values() if name in info]
        if not values:
            raise Refusal(f"no agent's last info has '{name}'")
        return float(np.mean(values))

    def begin(self, seed: int | None) -> None:
        self.left = {}
        self.clear(self.arrays.now)
        self.restart(seed)
        if not self.env.agents:
            raise Refusal("it has no agents after its reset")
        if self.camera:
            self.camera.render(False)

    def step(self, actions: Any) -> None:
        if not self.left:
            self.clear(self.arrays.last)
        self.clear(self.arrays.now)
        self.play(actions)
        if self.camera:
            self.camera.render(not self.env.agents)
        if self.env.agents:
            return
        for agent, seat in self.seats.items():
            self.arrays.outcomes[seat] = self.left.get(agent, (TERMINATED,))[0]
        self.arrays.write_metrics(self.index, self.mean_of)
        self.begin(None)

    def restart(self, seed: int | None) -> None:
        raise NotImplementedError

    def play(self, actions: Any) -> None:
        raise NotImplementedError


class Parallel(Game):
    def look(self, observations: Any, infos: Any) -> None:
        agents = self.env.agents
        if self.together and 0 < len(agents) < len(self.seats):
            raise Refusal(f"with `together`, all its agents must act at every step, and only {brief(agents)} do")
        for agent in agents:
            if agent not in observations:
                raise Refusal(f"there is no observation for its agent {agent}")
            self.see(self.arrays.now, agent, observations[agent], infos.get(agent, {}))

    def restart(self, seed: int | None) -> None:
        self.look(*of_reset(self.env.reset(seed=seed)))

    def play(self, actions: Any) -> None:
        chosen = {agent: actions[self.seats[agent]] for agent in self.env.agents}
        observations, rewards, terminated, truncated, infos = of_step(self.env.step(chosen))
        self.pay(rewards)
        for agent in chosen:
            if terminated.get(agent) or truncated.get(agent):
                if agent in self.env.agents:
                    raise Refusal(f"the episode of {agent} has ended, but it is still among the environment's agents")
                self.leave(agent, bool(terminated.get(agent)), observations.get(agent), infos.get(agent, {}))
        self.look(observations, infos)


class Turns(Game):
    def look(self) -> None:
        """An agent that has ended is selected once more, and is stepped with no action."""
        env = self.env
        while env.agents:
            agent = env.agent_selection
            observation, info = env.observe(agent), env.infos.get(agent, {})
            if not (env.terminations[agent] or env.truncations[agent]):
                self.see(self.arrays.now, agent, observation, info)
                return
            self.leave(agent, bool(env.terminations[agent]), observation, info)
            env.step(None)
            if agent in env.agents:
                raise Refusal(f"the episode of {agent} has ended, but step(None) leaves it among the agents")

    def restart(self, seed: int | None) -> None:
        self.env.reset(seed=seed)
        self.look()

    def play(self, actions: Any) -> None:
        self.env.step(actions[self.seats[self.env.agent_selection]])
        self.pay(self.env.rewards)
        self.look()


class Zoo(Task):
    kind = "pettingzoo"

    def __init__(self, task: Json) -> None:
        super().__init__(task)
        module, name = self.find()
        self.maker: Any = getattr(module, name, None)
        if not callable(self.maker):
            self.maker = registered(name)

    def make(self, **more: Any) -> Any:
        env = self.call(self.maker, **more)
        if not is_zoos(env, "AECEnv", "ParallelEnv"):
            raise Refusal(f"it must give PettingZoo's ParallelEnv or AECEnv, not {brief(type(env))}")
        if not getattr(env, "possible_agents", None):
            raise Refusal("it must list its possible_agents")
        return env

    def spaces(self, env: Any) -> tuple[Observations, Actions]:
        first, *others = env.possible_agents
        for space_of in (env.observation_space, env.action_space):
            for other in (agent for agent in others if space_of(agent) != space_of(first)):
                both = f"{first} has {brief(space_of(first))} and {other} has {brief(space_of(other))}"
                raise Refusal(f"its agents must have the same spaces, but {both}; SuperSuit's wrappers can pad them")
        space = env.observation_space(first)
        if shows_mask(space):
            space = spaces.Dict([(key, inner) for key, inner in space.spaces.items() if key != MASK])
        return Observations(space), Actions(env.action_space(first), self.limit)

    def traits(self, env: Any) -> Json:
        together = self.options.get("together", False)
        if together and is_zoos(env, "AECEnv"):
            raise Refusal("`together` needs a parallel environment, and this one takes turns")
        masks = self.masks or shows_mask(env.observation_space(env.possible_agents[0]))
        return {"agents": len(env.possible_agents), "turns": not together, "masks": masks}

    def reset(self, key: tuple[int, ...]) -> None:
        self.games: list[Game] = []
        for index in range(self.setup.count):
            self.setup.running[0] = self.setup.first + index
            seed, _, shared, making = seeds_for(key, self.setup.first + index)
            seed_globals(making)
            env = self.create()
            self.games.append((Turns if is_zoos(env, "AECEnv") else Parallel)(self, env, index))
            seed_globals(shared)
            self.games[-1].begin(seed)

    def step(self) -> None:
        arrays = self.arrays
        actions = arrays.actions.read(arrays.chosen)
        arrays.rewards.fill(0)
        arrays.outcomes.fill(0)
        for game in self.games:
            self.setup.running[0] = self.setup.first + game.index
            game.step(actions)
