"""Tabula beside other Python software, by the examples of the docs."""

import glob
import os
import pathlib
import signal
import subprocess
import sys

import gymnasium
import numpy as np
import tabula_rl
from support import ROOT, children, example, main, wait_for

os.environ["TABULA_CFLAGS"] = ""
EXAMPLE = example("docs/python.md", "# Python") + "\nassert run.result['mean_return'] > 0.9 and action == 1\n"


def test_the_wheel_works_outside_the_checkout():  # full:
    def must(*words):
        clean = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "CUDA_HOME")}
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, env=clean).stdout

    must(sys.executable, "-m", "venv", "venv")
    must("venv/bin/pip", "wheel", "--quiet", "--no-deps", ROOT)
    must("venv/bin/pip", "install", "--quiet", f"{glob.glob('tabula_rl-*manylinux*.whl')[0]}[cuda]")
    pathlib.Path("example.py").write_text(EXAMPLE)
    must("venv/bin/python", "example.py")
    assert '"mean_return"' in must("venv/bin/tabula", "eval", "runs/walk", "--json")
    assert "site-packages/nvidia" in must("venv/bin/tabula", "doctor")


def test_a_notebook_trains_shows_curves_and_leaves_nothing():  # full: ipykernel
    from jupyter_client.manager import start_new_kernel

    kernel, client = start_new_kernel()

    def execute(code):
        shown = []
        reply = client.execute_interactive(code, output_hook=lambda message: shown.append(message["content"]))
        return reply["content"]["status"], str(shown)

    status, shown = execute(EXAMPLE + "run")
    assert status == "ok" and "100%" in shown and "<iframe" in shown, shown[-2000:]
    status, shown = execute("tabula_rl.train('gym', env=lambda: Walk() if 1 / 0 else None)")
    assert status == "error" and "Walk() if 1 / 0" in shown.partition("Python raised an exception")[2]
    client.execute("tabula_rl.train('gym', env=Walk, steps=1e9, out='endless')")
    wait_for(lambda: os.path.exists("endless/latest.safetensors"))
    os.kill(kernel.provisioner.pid, signal.SIGKILL)
    wait_for(lambda: not children())


def test_wandb_and_mlflow_log_offline():  # full: wandb mlflow
    os.environ |= {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false", "MLFLOW_DISABLE_TELEMETRY": "true"}
    os.environ |= {"MLFLOW_TRACKING_URI": pathlib.Path("mlruns").absolute().as_uri(), "MLFLOW_ALLOW_FILE_STORE": "true"}
    names = {"tabula_rl": tabula_rl}
    exec(example("docs/python.md", "### Weights & Biases"), names)  # noqa: S102
    log = pathlib.Path(glob.glob("wandb/offline-run-*/*.wandb")[0]).read_bytes()
    assert log.count(b"value_loss") >= len(names["run"].metrics["steps"]) - 2  # a name may straddle two blocks
    exec(example("docs/python.md", "### MLflow"), names)  # noqa: S102
    mlflow, metrics = names["mlflow"], names["run"].metrics
    history = mlflow.MlflowClient().get_metric_history(mlflow.last_active_run().info.run_id, "value_loss")
    assert [(point.step, point.value) for point in history] == list(zip(metrics["steps"], metrics["value_loss"]))


def test_stable_baselines_evaluates_a_policy_as_tabula_does():  # full: stable_baselines3
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy

    for name in ("CartPole-v1", "Pendulum-v1"):
        run = tabula_rl.train("gym", env=name, steps=200e3, stop_after=4)
        for greedy in (True, False):
            ours, envs = tabula_rl.evaluate(run, episodes=200, greedy=greedy), make_vec_env(name, 20, seed=1)
            mean, deviation = evaluate_policy(tabula_rl.load(run, seed=1), envs, 200, deterministic=greedy)
            print(name, greedy, mean, ours["mean_return"], deviation)
            assert abs(mean - ours["mean_return"]) < 4 * deviation * (2 / 200) ** 0.5


def test_skrl_learns_on_a_c_environment():  # full: skrl torch
    import torch
    from skrl.agents.torch.ppo import PPO, PPO_CFG
    from skrl.envs.wrappers.torch import wrap_env
    from skrl.memories.torch import RandomMemory
    from skrl.trainers.torch import SequentialTrainer
    from skrl.utils import set_seed
    from skrl.utils.model_instantiators.torch import categorical_model, deterministic_model

    set_seed(1)
    recorded = gymnasium.wrappers.vector.RecordEpisodeStatistics(tabula_rl.make_vec("cartpole", 32))
    envs = wrap_env(recorded, "gymnasium")
    common = {"observation_space": envs.observation_space, "action_space": envs.action_space, "device": envs.device}
    network = [{"name": "net", "input": "OBSERVATIONS", "layers": [32, 32], "activations": "tanh"}]
    models = {
        "policy": categorical_model(**common, network=network, output="ACTIONS"),
        "value": deterministic_model(**common, network=network, output="ONE"),
    }
    settings = PPO_CFG(rollouts=32, learning_epochs=4, mini_batches=4, learning_rate=3e-3)
    settings.experiment.write_interval = settings.experiment.checkpoint_interval = 0
    memory = RandomMemory(memory_size=32, num_envs=32, device=torch.device(envs.device))
    agent = PPO(models=models, memory=memory, cfg=settings, **common)
    SequentialTrainer(
        env=envs, agents=agent, cfg={"timesteps": 2000, "disable_progressbar": True, "headless": True}
    ).train()
    print(np.mean(recorded.return_queue))
    assert np.mean(recorded.return_queue) > 100  # at random it is 22


main(globals())
