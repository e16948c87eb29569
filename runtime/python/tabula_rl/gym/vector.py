"""Gymnasium's vector environments, EnvPool's and ale-py's among them. A worker makes one for all of its part.

The trainer wants an episode's last state and the next one's first from the same step. They come in one of three ways:

    GIVEN   The environment resets within the step, and its info has the last state.
    ASKED   The worker resets just those that ended, with a `reset_mask`.
    WAITED  The environment resets on its next step, and may not heed a mask. The seat then waits through that step,
            as in a game with turns, and its episode ends with it. Nothing is learnt from a step that a seat waits.
"""

from __future__ import annotations

import enum
import inspect
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

from .arrays import TERMINATED, TRUNCATED, field
from .refusal import Refusal, brief
from .seeds import seed_globals, seeds_for
from .spaces import Actions, Array, Json, Observations, numbers_in, require_fp32
from .task import Task, of_reset, of_step
from .wrappers import INSTEAD, Wrappers, learns

Resets = enum.Enum("Resets", "GIVEN ASKED WAITED")
SEEDS = 1 << 30  # a library may add an environment's index to its seed, and keep the sum in 31 bits


class Mask(dict[str, Any]):
    """Options for a reset. Gymnasium's vectors pop the mask, which a wrapper around them has yet to read."""

    def pop(self, key: str, default: Any = None) -> Any:
        return self.get(key, default)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()  # for the environments of an AsyncVectorEnv


def layers_of(env: Any) -> list[Any]:
    return [env, *layers_of(env.env)] if isinstance(env, gymnasium.vector.VectorWrapper) else [env]


def package_of(thing: Any) -> str:
    return str(thing.__module__).partition(".")[0]


def is_pool(env: Any) -> bool:
    return any(package_of(kind) == "envpool" for kind in type(env).__mro__)


def is_of_separate_parts(env: Any) -> bool:
    """Whether it is known to give each environment a generator of its own, and to reset some without the rest."""
    return type(env) in (SyncVectorEnv, AsyncVectorEnv) or is_pool(env) or package_of(type(env)) == "ale_py"


def resets_of(env: Any) -> Resets:
    mode = AutoresetMode(getattr(env, "autoreset_mode", None) or env.metadata.get("autoreset_mode", "NextStep"))
    if mode == AutoresetMode.SAME_STEP:
        return Resets.GIVEN
    return Resets.ASKED if is_of_separate_parts(env) or mode == AutoresetMode.DISABLED else Resets.WAITED


def recorders_key(env: Any) -> str | None:
    """That of the innermost recorder of episodes, in the info. Statistics that would be lost are refused."""
    *wrappers, inner = layers_of(env)
    if isinstance(inner, AsyncVectorEnv):
        with inner.env_fns[0]() as one:
            own = Wrappers(one, False)
    else:
        own = Wrappers(inner.envs[0] if isinstance(inner, SyncVectorEnv) else inner, False)
    for name in [type(layer).__name__ for layer in wrappers if learns(layer)] + [x.name for x in own.found.values()]:
        raise Refusal(f"the running statistics of {name} cannot be kept with the weights: {INSTEAD}")
    recorders = [layer for layer in wrappers if isinstance(layer, gymnasium.wrappers.vector.RecordEpisodeStatistics)]
    return own.score_key or (recorders[-1]._stats_key if recorders else None)


def row_of(batch: Any, index: int) -> Any:
    """One environment's part of a batch of observations."""
    if isinstance(batch, dict):
        return {key: row_of(inner, index) for key, inner in batch.items()}
    return tuple(row_of(inner, index) for inner in batch) if isinstance(batch, tuple) else batch[index]


def info_of(infos: Json, index: int) -> Json:
    """One environment's part of a batch of infos, in which "_name" says which have "name"."""
    return {
        key: info_of(value, index) if isinstance(value, dict) else value[index]
        for key, value in infos.items()
        if not (key[:1] == "_" and key[1:] in infos) and (f"_{key}" not in infos or infos[f"_{key}"][index])
        if isinstance(value, dict) or np.ndim(value)
    }


class Vector(Task):
    kind = "gymvec"
    pool: Any = None  # the EnvPool within, if any

    def __init__(self, task: Json) -> None:
        super().__init__(task)
        module, self.name = self.find()
        spec = gymnasium.registry.get(self.name)
        self.maker = None if spec else getattr(module, self.name, None)
        origin = getattr(spec.vector_entry_point, "__module__", spec.vector_entry_point) if spec else None
        origin = getattr(self.maker, "__module__", origin)
        if str(origin).startswith("ale_py.") and self.parameters.get("vectorization_mode") not in ("sync", "async"):
            self.parameters = {"reward_clipping": False} | self.parameters  # or the score would not be the game's

    def make(self, num_envs: int = 2, seed: int = 0, **more: Any) -> Any:
        if more:
            raise Refusal("--gif cannot show a vector environment")
        if self.maker is None:
            return self.call(gymnasium.make_vec, self.name, num_envs=num_envs)
        takes_seed = package_of(self.maker) == "envpool" or "seed" in inspect.signature(self.maker).parameters
        env = self.call(self.maker, num_envs=num_envs, **({"seed": seed} if takes_seed else {}))
        if not isinstance(env, gymnasium.vector.VectorEnv):
            raise Refusal(f"it must give a gymnasium.vector.VectorEnv, not {brief(type(env))}")
        self.pool = layers_of(env)[-1] if is_pool(layers_of(env)[-1]) else None
        if self.pool is not None and not takes_seed:
            raise Refusal("an EnvPool is seeded as it is made, so the function must take `seed` and pass it on")
        if self.pool is not None and self.pool.is_async:
            raise Refusal("a rollout steps all its environments together, so an EnvPool takes no `batch_size`")
        if env.num_envs != num_envs:
            raise Refusal(f"it was asked for {num_envs} environments, and gives {env.num_envs}")
        return env

    def spaces(self, env: Any) -> tuple[Observations, Actions]:
        return Observations(env.single_observation_space), Actions(env.single_action_space, self.limit)

    def traits(self, env: Any) -> Json:
        self.resets, self.score_key = resets_of(env), recorders_key(env)
        self.tells_game = self.pool is not None and "episodic_life" in self.pool.config  # as EnvPool's Atari does
        scores = bool(self.score_key) or self.tells_game or self.options.get("lives", False)
        return {
            "turns": self.resets == Resets.WAITED,
            "scores": scores,
            "wrappers": ["a recorder"] * bool(self.score_key),
            "indivisible": not is_of_separate_parts(layers_of(env)[-1]),
        }

    def reset(self, key: tuple[int, ...]) -> None:
        """Gymnasium seeds the environments of a vector with consecutive numbers, so each gets the same in any worker."""
        first, count = self.setup.first, self.setup.count
        seed = seeds_for(key, 0)[0] % SEEDS + first
        seed_globals(seeds_for(key, first)[3])
        env = self.create(num_envs=count, seed=seed)
        observations, infos = of_reset(env.reset(seed=None if self.pool is not None else seed))
        if not isinstance(infos, dict):
            raise Refusal(
                f"its info must be a dict of arrays, not a {type(infos).__name__}: take out any DictInfoToList"
            )
        self.look(observations, infos)
        self.arrays.now.acts.fill(True)
        self.arrays.last.acts.fill(True)
        self.lives = self.column(field(infos, "lives"), "lives").copy() if self.options.get("lives") else None
        self.waiting = np.zeros(count, np.uint8)  # the outcome that each will be told at the next step
        self.lengths, self.games, self.missed = np.zeros(count, np.int64), 0, 0  # since a record, and of all records
        self.overdue = np.zeros(count, np.bool_)  # likewise, the end of its game

    def column(self, value: Any, name: str) -> Array:
        array = numbers_in(value, f"the {name}").ravel()
        if len(array) != self.setup.count:
            raise Refusal(f"the {name} of {self.setup.count} environments have the shape {np.shape(value)}")
        require_fp32(array, f"the {name}")
        return array

    def look(self, observations: Any, infos: Json) -> None:
        now = self.arrays.now
        now.write_all(observations)
        for index in range(self.setup.count) if now.choices else ():
            now.write_mask(index, row_of(field(infos, "action_mask"), index))

    def last_of(self, index: int, observations: Any, infos: Json) -> tuple[Any, Json]:
        info = info_of(infos, index)
        if self.resets != Resets.GIVEN:
            return row_of(observations, index), info
        return field(info, "final_obs"), info | info.get("final_info", {})

    def restart(self, ended: Array) -> None:
        """An EnvPool can step only some, which resets them in its own way: a reset would end a game of several lives."""
        indices, actions = np.flatnonzero(ended), self.arrays.actions
        if self.pool is self.envs[0]:
            unused = actions.read_batch(self.arrays.chosen[ended])
            observations, *_, infos = self.pool.step(unused, indices.astype(np.int32))
        else:
            observations, infos = of_reset(self.envs[0].reset(options=Mask(reset_mask=ended.copy())))
        for place, index in enumerate(indices.tolist()):
            row = place if self.pool is self.envs[0] else index
            info = info_of(infos, row)
            self.arrays.now.see(index, row_of(observations, row), info)
            if self.lives is not None:
                self.lives[index] = field(info, "lives")

    def end_lives(self, infos: Json, playing: Array) -> None:
        """The learner's episode ends, and the game goes on from the same state."""
        lives, arrays = self.column(field(infos, "lives"), "lives"), self.arrays
        lost = playing & (lives < self.lives)
        arrays.outcomes[lost] = TERMINATED
        arrays.last.rows[lost], arrays.last.legal[lost] = arrays.now.rows[lost], arrays.now.legal[lost]
        self.lives = lives.copy()

    def recorded_game(self, index: int, record: Json | None, truncated: bool) -> tuple[bool, float]:
        """Whether an episode's end is a game's, and its score. A record that is too short shows that the recorder missed
        a game. The usual wrappers for Atari make it do so rarely, when one ends as they reset."""
        if record:
            self.games, self.missed = self.games + 1, self.missed + (record["l"] < self.lengths[index])
            self.lengths[index] = 0
        if (truncated and not record) or self.missed > 1 + self.games / 50:
            raise Refusal(
                "a wrapper around its RecordEpisodeStatistics, such as TimeLimit, ends games, whose scores would be "
                "lost: put the recorder outside that wrapper"
            )
        return bool(record), record["r"] if record else 0

    def step(self) -> None:
        arrays, scores = self.arrays, self.setup.built["scores"]
        observations, rewards, terminated, truncated, infos = of_step(
            self.envs[0].step(arrays.actions.read_batch(arrays.chosen))
        )
        terminated, truncated = self.column(terminated, "terminations") != 0, self.column(truncated, "truncations") != 0
        if self.resets == Resets.WAITED and "final_obs" in infos:
            raise Refusal(
                'its info has "final_obs", so its metadata must have "autoreset_mode": AutoresetMode.SAME_STEP'
            )
        moved = self.waiting == 0
        self.lengths += moved
        ended = moved & (terminated | truncated)
        outcomes = ended * np.where(terminated, TERMINATED, TRUNCATED)
        arrays.rewards[:] = gains = np.where(moved, self.column(rewards, "rewards"), 0)
        over = ended.copy()
        if self.tells_game:
            gains, over = np.where(moved, infos["reward"], 0), ended & ((infos["terminated"] != 0) | truncated)
        elif self.score_key:
            gains = np.zeros(len(over))
        self.look(observations, infos)
        for index in np.flatnonzero(ended).tolist():
            observation, info = self.last_of(index, observations, infos)
            if not terminated[index] or self.setup.sees_endings:
                arrays.last.see(index, observation, info)
            if self.score_key and not self.tells_game:
                over[index], gains[index] = self.recorded_game(index, info.get(self.score_key), truncated[index])
            if over[index]:
                arrays.write_metrics(index, lambda name: field(info, name))  # noqa: B023 (it is called at once)
        if self.resets == Resets.WAITED:
            arrays.now.acts[:, 0] = ~ended
            outcomes, self.waiting, over, self.overdue = self.waiting, outcomes, self.overdue, over
        arrays.outcomes[:] = outcomes
        if scores:
            arrays.games[:, 0], arrays.games[:, 1] = gains, over
        if self.lives is not None:
            self.end_lives(infos, moved & ~ended)
        if self.resets == Resets.ASKED and ended.any():
            self.restart(ended)
