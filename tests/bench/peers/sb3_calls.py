"""Times tabula_rl's calls in turn with their counterparts. Its arguments are a scratch folder and the number of rounds.

It prints one line of JSON: for each call, a pair of seconds from each round, Tabula's first.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import gymnasium
import numpy as np
import stable_baselines3
import tabula_rl
import torch
from tabula_rl import home

STEPS, ENVS = 8_000_000, 1024


def each_call(calls: int, function: Callable[[int], object]) -> float:
    began = time.perf_counter()
    for call in range(calls):
        function(call)
    return (time.perf_counter() - began) / calls


def main() -> None:
    scratch, rounds = sys.argv[1], int(sys.argv[2])

    def by_module(_: int) -> None:
        tabula_rl.train("yardstick", steps=STEPS, out=tempfile.mkdtemp(dir=scratch), on_metrics=len, progress=True)

    def by_command(_: int) -> None:
        words = ["train", "yardstick", f"--steps={STEPS}", f"--out={tempfile.mkdtemp(dir=scratch)}"]
        subprocess.run([home.PROGRAM, *words], check=True, capture_output=True)

    torch.set_num_threads(1)
    run = tabula_rl.train("gym", settings={"hidden": 64}, stop_after=1, out=f"{scratch}/policy")
    policies = tabula_rl.load(run), stable_baselines3.PPO("MlpPolicy", "CartPole-v1", device="cpu")
    vectors = tabula_rl.make_vec("cartpole", ENVS), gymnasium.make_vec("CartPole-v1", ENVS, "vector_entry_point")
    for envs in vectors:
        envs.reset(seed=1)
    observation, actions = np.zeros(4, np.float32), np.random.default_rng(1).integers(2, size=(64, ENVS))
    pairs = {
        "train": (1, [by_module, by_command]),
        "predict": (5000, [lambda _, one=one: one.predict(observation, deterministic=True) for one in policies]),
        "step": (5000, [lambda call, envs=envs: envs.step(actions[call % 64]) for envs in vectors]),
    }
    by_command(0)  # which fills the cache
    found = {
        name: [[each_call(calls, function) for function in pair] for _ in range(rounds)]
        for name, (calls, pair) in pairs.items()
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
