"""Records the *_steps.txt files beside it from the original environments.

pip install gymnasium==1.4.0 && pip install --no-deps minatar==1.0.15 && python tests/envs/record_steps.py
"""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium
import minatar
import numpy as np

HERE = Path(__file__).parent
STEPS_OF_EACH_KIND = 24

# The largest size of each part of a state, which for CartPole is just past the end of an episode.
BOUNDS = {
    "CartPole-v1": [2.6, 2, 0.23, 2],
    "Acrobot-v1": [np.pi, np.pi, 4 * np.pi, 9 * np.pi],
    "Pendulum-v1": [np.pi, 8],
}


def step_from(env: Any, state: Any, random: np.random.Generator) -> str:
    """The state and the action are rounded to float first, so that the test can begin from the same ones."""
    env.reset()
    env.state = before = np.asarray(state, np.float32).astype(np.float64)
    if isinstance(env.action_space, gymnasium.spaces.Discrete):
        action: float = int(random.integers(env.action_space.n))
        obs, reward, terminated, _, _ = env.step(action)
    else:
        action = float(np.float32(random.uniform(-1, 1)))
        obs, reward, terminated, _, _ = env.step(action * env.action_space.high.astype(np.float64))
    return " ".join(f"{number:.9g}" for number in (action, int(terminated), reward, *before, *obs))


def classic_control(name: str) -> Iterator[str]:
    """Steps of an episode, then from anywhere, then from full speed, where the speed limits act."""
    yield f"# Recorded by record_steps.py from {name} of Gymnasium {version('gymnasium')}."
    yield "# A line is a step: action, terminated, reward, the state before, the observation after."
    env: Any = gymnasium.make(name).unwrapped
    random, bounds = np.random.default_rng(0), np.array(BOUNDS[name])
    env.reset(seed=0)
    for _ in range(STEPS_OF_EACH_KIND):
        yield step_from(env, env.state, random)
    for _ in range(2 * STEPS_OF_EACH_KIND):
        yield step_from(env, random.uniform(-bounds, bounds), random)
    for _ in range(STEPS_OF_EACH_KIND // 2):
        state = random.uniform(-bounds, bounds)
        state[-1] = np.copysign(bounds[-1], state[-1])
        yield step_from(env, state, random)


def breakout_game(seed: int, careful_steps: int) -> str:
    """The paddle keeps under the ball or just ahead of it for a while, and then moves at random."""
    env, random = minatar.Environment("breakout", sticky_action_prob=0), np.random.default_rng(seed)
    env.seed(seed)
    env.reset()
    game, actions, score, checksum, over = env.env, "", 0, 0, False
    start = game.ball_x
    while not over:
        aim = game.ball_x + (1 if game.ball_dir in (1, 2) else -1) * random.integers(2)
        toward = 0 if aim == game.pos else 1 if aim < game.pos else 2
        action = toward if len(actions) < careful_steps else random.integers(3)
        reward, over = env.act(env.minimal_action_set()[action])
        actions, score = actions + str(action), score + reward
        for cell in np.flatnonzero(env.state().transpose(2, 0, 1)):
            checksum = (31 * checksum + int(cell)) % 2**32
    return f"{start} {score} {checksum} {actions}"


def breakout() -> Iterator[str]:
    yield f"# Recorded by record_steps.py from Breakout of MinAtar {version('minatar')}, without sticky actions."
    yield "# A line is a game: the ball's first column, the score, a checksum of every observation, the actions."
    for seed, careful_steps in enumerate([0, 0, 0, 0, 30, 30, 100, 100, 400, 400, 800, 800]):
        yield breakout_game(seed, careful_steps)


def main() -> None:
    files = {name.split("-")[0].lower(): classic_control(name) for name in BOUNDS} | {"minatar_breakout": breakout()}
    for name, lines in files.items():
        (HERE / f"{name}_steps.txt").write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
