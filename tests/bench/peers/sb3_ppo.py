"""Stable-Baselines3's PPO with the network and the batches of a shipped spec. It prints one line of JSON."""

import argparse
import json
import resource
import time
from typing import Any

import stable_baselines3
import torch
from peer import DEVICE
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecNormalize

ENVS, HORIZON, HIDDEN, MINIBATCH, EPOCHS, GAMMA = 64, 32, 32, 256, 4, 0.98


def small(name: str) -> stable_baselines3.PPO:
    """Its environments stay in this process, since SubprocVecEnv would start one for each. So small a network gains
    nothing from a GPU, or from more threads."""
    torch.set_num_threads(1)
    return stable_baselines3.PPO(
        "MlpPolicy",
        VecNormalize(make_vec_env(name, ENVS, seed=0), gamma=GAMMA),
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


def mujoco(_: str) -> stable_baselines3.PPO:
    """Its defaults are the spec's settings."""
    torch.set_num_threads(1)
    envs = VecNormalize(make_vec_env("HalfCheetah-v5", 1, seed=0))
    return stable_baselines3.PPO("MlpPolicy", envs, clip_range_vf=0.2, seed=0, device="cpu")


class Adapted(DummyVecEnv):
    """ale-py's vector environment, which is quicker than Stable-Baselines3's own wrappers for Atari."""

    def __init__(self, envs: Any) -> None:
        self.envs = envs
        VecEnv.__init__(self, envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def get_attr(self, *_: object) -> list[None]:
        return [None] * self.num_envs

    def reset(self) -> Any:
        return self.envs.reset(seed=0)[0]

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        return observations, rewards.astype("f"), terminated | truncated, [{} for _ in rewards]


def atari(_: str) -> stable_baselines3.PPO:
    from ale_py import AtariVectorEnv

    envs = Adapted(AtariVectorEnv("pong", 8, autoreset_mode="SameStep", episodic_life=True))
    settings = {"n_steps": 128, "batch_size": 256, "n_epochs": 4, "clip_range": 0.1, "clip_range_vf": 0.1}
    return stable_baselines3.PPO("CnnPolicy", envs, 2.5e-4, ent_coef=0.01, seed=0, device=DEVICE, **settings)


def main() -> None:
    models = {"gym": small, "mujoco": mujoco, "atari": atari}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--settings", choices=models, default="gym", help="the spec")
    parser.add_argument("--id", default="CartPole-v1", help="for gym")
    parser.add_argument("--seconds", type=float, default=10, help="stop this long after the first iteration")
    parser.add_argument("--started", type=float, default=time.monotonic(), help="when the process was launched")
    options = parser.parse_args()

    model = models[options.settings](options.id)
    steps = model.n_envs * model.n_steps
    times: list[float] = []
    while len(times) < 2 or times[-1] - times[0] < options.seconds:
        model.learn(steps, reset_num_timesteps=False)
        times.append(time.monotonic() - options.started)
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    version = f"{stable_baselines3.__version__}, on torch {torch.__version__}"
    facts = {"steps_per_iteration": steps, "peak_rss_mb": peak_mib, "version": version}
    print(json.dumps({"times": times, "returns": [], **facts}))


if __name__ == "__main__":
    main()
