"""Stable-Baselines3's PPO with the network and the batches of specs/gym.lua. It prints one line of JSON."""

import argparse
import json
import resource
import time

import stable_baselines3
import torch
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

ENVS, HORIZON, HIDDEN, MINIBATCH, EPOCHS, GAMMA = 64, 32, 32, 256, 4, 0.98


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--id", default="CartPole-v1")
    parser.add_argument("--seconds", type=float, default=10, help="stop this long after the first iteration")
    parser.add_argument("--started", type=float, default=time.monotonic(), help="when the process was launched")
    options = parser.parse_args()

    # Its environments stay in this process, since SubprocVecEnv would start one for each. So small a network gains
    # nothing from a GPU, or from more threads.
    torch.set_num_threads(1)
    model = stable_baselines3.PPO(
        "MlpPolicy",
        VecNormalize(make_vec_env(options.id, ENVS, seed=0), gamma=GAMMA),
        learning_rate=0.006,
        n_steps=HORIZON,
        batch_size=MINIBATCH,
        n_epochs=EPOCHS,
        gamma=GAMMA,
        gae_lambda=0.93,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [HIDDEN, HIDDEN]},
        seed=0,
        device="cpu",
    )
    times: list[float] = []
    while len(times) < 2 or times[-1] - times[0] < options.seconds:
        model.learn(ENVS * HORIZON, reset_num_timesteps=False)
        times.append(time.monotonic() - options.started)
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    version = f"{stable_baselines3.__version__}, on torch {torch.__version__}"
    facts = {"steps_per_iteration": ENVS * HORIZON, "peak_rss_mb": peak_mib, "version": version}
    print(json.dumps({"times": times, "returns": [], **facts}))


if __name__ == "__main__":
    main()
