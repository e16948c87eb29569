"""`train`, `sweep` and `evaluate`, with environments that exist only in this process."""

import os
import pathlib
import pickle
import signal
import subprocess
import sys

import gymnasium
import numpy as np
import scripted
import tabula_rl
from gymnasium import spaces
from support import SMALL, children, main, raises, wait_for
from tabula_rl import given, values


class Walk(gymnasium.Env):
    observation_space = spaces.Discrete(11, start=-5)
    action_space = spaces.Discrete(3, start=-1)

    def __init__(self, fails_at=None):
        self.fails_at, self.steps = fails_at, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x = self.t = 0
        return self.x, {}

    def step(self, action):
        self.x, self.t, self.steps = self.x + action, self.t + 1, self.steps + 1
        if self.steps == self.fails_at:
            raise KeyError("a fault of the user's")
        return self.x, float(self.x == 5), abs(self.x) == 5, self.t == 20, {}


def train(env=Walk, **options):
    return tabula_rl.train("gym", env=env, settings=SMALL, threads=1, **({"out": "run", "steps": 1e9} | options))


def test_a_run_learns_resumes_and_plays_without_its_script():
    seen = []
    gymnasium.register("Walk-v0", entry_point=Walk)
    run = train(lambda: gymnasium.make("Walk-v0"), steps=6400, stop_after=20, on_metrics=seen.append)
    run = train(env=None, steps=None, resume=True, on_metrics=seen.append)
    assert [line["iteration"] for line in seen] == run.metrics["iteration"].tolist() == list(range(1, 51))
    assert run.result["mean_return"] == seen[-1]["mean_return"] == run.metrics["mean_return"][-1] == 1
    assert np.isnan(run.metrics["mean_return"][0]) and "mean_return" not in seen[0]
    assert tabula_rl.evaluate(run, greedy=np.True_, episodes=8, threads=1)["mean_length"] == 5

    policy = tabula_rl.load("run", seed=1)
    assert policy.predict(2) == (1, None) and policy.predict(np.arange(4))[0].tolist() == [1] * 4
    assert set(policy.predict([-4] * 999, deterministic=False)[0].tolist()) == {-1, 0, 1}
    with raises("shape (2, 3)", "takes (), or (n,)"):
        policy.predict(np.zeros((2, 3)))
    with raises("value 6", "not in its discrete space"):
        policy.predict(6)
    with raises("trained without masks"):
        policy.predict(0, action_masks=[1, 0, 0])
    with raises("cannot be pickled"):
        pickle.dumps(policy)
    with raises("would change nothing"):
        tabula_rl.evaluate(run, settings={"id": "Acrobot-v1"})
    assert "srcdoc" in run._repr_html_()
    with raises("--resume"):
        train(on_metrics=seen.append)
    assert len(seen) == 50


def test_an_exception_comes_with_its_traceback_and_leaves_a_checkpoint():
    with raises("in step", 'raise KeyError("a fault of the user\'s")'):
        train(lambda: Walk(fails_at=40), checkpoint_every=1)
    assert pathlib.Path("run/checkpoints/00000002.safetensors").exists()

    def fail(line):
        raise ZeroDivisionError("the callback's")

    def interrupt(line):
        os.kill(os.getpid(), signal.SIGINT)

    for callback, kind in ((fail, ZeroDivisionError), (interrupt, KeyboardInterrupt)):
        with raises(kind=kind):
            train(out=kind.__name__, on_metrics=callback)
        last = tabula_rl.Run(kind.__name__).metrics["iteration"][-1]
        assert pathlib.Path(f"{kind.__name__}/checkpoints/{last:08}.safetensors").exists()
    assert not children()


def test_workers_see_the_ids_as_this_process_has_them():
    pole = "gymnasium.envs.classic_control.cartpole:CartPoleEnv"
    for name, entry, limit in (("CartPole-v1", pole, 5), ("Short-v0", pole, 4), ("Mine-v0", "__main__:Walk", 3)):
        gymnasium.register(name, entry, max_episode_steps=limit)
        assert train(name, out=name, stop_after=1).metrics["mean_length"] == [limit]
    with given.option_for("Acrobot-v1") as option:
        assert option == "gym:Acrobot-v1"


class Masked(gymnasium.Env):
    observation_space = spaces.Discrete(1)
    action_space = spaces.Dict({0: spaces.MultiDiscrete([2, 2]), 1: spaces.Box(0, 1), 2: spaces.Discrete(3)})

    def reset(self, *, seed=None, options=None):
        return 0, {"action_mask": {2: [0, 1, 0], 0: ([1, 0], [0, 1])}}

    def step(self, action):
        return 0, 0.0, True, False, self.reset()[1]


def test_predict_takes_masks_in_each_form():
    run = tabula_rl.train("gym", env=Masked, settings=SMALL | {"mask": True}, stop_after=np.int64(0), threads=1)
    policy, one = tabula_rl.load(run), Masked().reset()[1]["action_mask"]
    flat = [1, 0, 0, 1, 0, 1, 0]
    by_head = {2: np.tile(one[2], (2, 1)), 0: tuple(np.tile(head, (2, 1)) for head in one[0])}
    for masks in (one, flat, [one, one], np.array([one, one]), [flat, flat], (flat, flat), by_head):
        action = policy.predict([0, 0], action_masks=masks, deterministic=False)[0]
        assert action[0].tolist() == [[0, 1]] * 2 and action[2].tolist() == [1, 1], masks
    assert policy.predict(0, action_masks=one)[0] in Masked.action_space
    with raises("need (2, 7)"):
        policy.predict([0, 0], action_masks=np.ones((7, 2)))
    with raises("must have 1 for a legal choice"):
        policy.predict(0, action_masks=np.where(flat, 0, -np.inf))
    with raises("by head or by observation"):
        values.legal_choices([np.eye(2, 3), np.ones((2, 3))], None, (2,), 6)


def pickled():
    print(given.module_for(Walk))


def test_a_script_gives_the_same_environment_each_time():
    first, second = (subprocess.check_output([sys.executable, __file__, "pickled"]) for _ in range(2))
    assert first == second and b"Walk" in first


def endless():
    train(on_metrics=lambda line: pathlib.Path("begun").touch())


def test_nothing_outlives_a_killed_python():
    with subprocess.Popen([sys.executable, __file__, "endless"]) as parent:
        wait_for(lambda: os.path.exists("begun") or parent.poll() is not None)
        assert len(children()) == 3  # with the trainer and its worker
        parent.kill()
    wait_for(lambda: not children())


def test_mistakes_are_named():
    with raises("must be an id, or a function"):
        train(Walk())
    with raises("unknown override 'lrr'", "'lr'"):
        tabula_rl.train("cartpole", settings={"lrr": 1})
    with raises("'lr' must be a number"):
        tabula_rl.train("cartpole", settings={"lr": [1]})
    with raises("--stop-afterr", "settings={"):
        tabula_rl.train("cartpole", stop_afterr=1)
    with raises("spends a step on each reset", "n_step must be 1"):
        tabula_rl.train("cartpole_dqn", env="gymvec:CartPole-v1")
    with raises("nowhere"):
        tabula_rl.load("nowhere")
    with raises("needs `out`"):
        tabula_rl.train("cartpole", resume=True)
    assert not os.listdir()
    os.environ["CC"] = "absent"
    for spec in ("cartpole", "gym"):
        with raises("'absent'", "apt-get install gcc"):
            tabula_rl.train(spec)


CHECKED = """
env = Env("gymvec:scripted:clocks", { wrapper = "plain" })
steps, actor, critic = 320, Actor(env), Linear(1)
function policy(obs) return actor(obs), critic(obs) end
rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 16 }
function train()
  local r = rollout()
  local seen, next = env:split(r.obs), env:split(r.next_obs)
  assert(seen.episode.shape[1] == 99 and #seen.step.shape == 2)
  local goes_on = sum(seen.episode * next.episode, -1) * eq(sum(flatten(next.step - seen.step), -1), 1)
  metric("right", mean(goes_on))
end
"""


def test_a_step_that_only_resets_is_in_no_episode():
    pathlib.Path("spec.lua").write_text(CHECKED)
    os.environ["PYTHONPATH"] += os.pathsep + os.path.dirname(__file__)
    run = tabula_rl.train("spec.lua", threads=1)
    assert (run.metrics["right"] == 1).all() and set(run.metrics["mean_length"]) <= {2.5, 3, 3.5, 4}
    assert tabula_rl.evaluate(run, episodes=4, threads=1)["mean_length"] == (2 + 3 + 5 + 3) / 4


def test_a_vector_with_one_generator_is_not_divided():
    def train(**options):
        return tabula_rl.train("gym", env="gymvec:CartPole-v1", settings=SMALL, stop_after=2, **options).result

    assert train(threads=1)["state_hash"] == train(threads=2, buffers=2)["state_hash"]


def test_pettingzoo_trains_and_predicts_with_its_masks():
    run = tabula_rl.train("pettingzoo", env=scripted.Leavers, settings={"hidden": 8}, stop_after=1, threads=1)
    assert abs(run.result["mean_return"] - 7 / 3) < 1e-6
    policy, observation = tabula_rl.load(run), scripted.Leavers().reset()[0]["a"]
    for legal in (0, 1):
        masked = observation | {"action_mask": np.arange(2) == legal}
        assert {int(policy.predict(masked, deterministic=False, seat=0)[0]) for _ in range(20)} == {legal}
    with raises("needs `seat`"):
        policy.predict(observation)
    with raises("from 0 to 2, not 3"):
        policy.predict(observation, seat=3)
    with raises("no choice legal"):
        policy.predict(observation, seat=0, action_masks=[0, 0])
    with raises("not finite"):
        policy.predict(observation | {"observation": [np.nan]}, seat=0)


def test_both_of_those_do_so_on_cuda():  # full:
    test_a_step_that_only_resets_is_in_no_episode()
    test_pettingzoo_trains_and_predicts_with_its_masks()
    assert [tabula_rl.Run(run).config["device"] for run in pathlib.Path("runs").iterdir()] == ["cuda"] * 2


def test_a_sweep_keeps_the_environment_that_it_was_given():  # full:
    gymnasium.register("Mine-v0", entry_point=Walk)
    seen = []
    study = tabula_rl.sweep("gym", env="Mine-v0", settings=SMALL, trials=3, steps=6400, on_trial=seen.append)
    assert seen == study.trials and len(seen) == 3 and "--env" not in study.result["best"]["command"]
    assert tabula_rl.evaluate(study.best, greedy=True)["mean_return"] == 1
    assert tabula_rl.sweep("gym", env="acrobot", settings=SMALL, seeds=[1, 2], steps=128).result["mean"] < -99


def test_pettingzoos_own_games_learn():  # full: pettingzoo mpe2 pygame
    os.environ["TABULA_CFLAGS"] = ""
    four = tabula_rl.train("pettingzoo", steps=300e3)
    wins = tabula_rl.evaluate(four, episodes=400, versus="random", greedy=True)["win_rate"]
    spread = tabula_rl.train(
        "pettingzoo", settings={"id": "mpe2:mpe/simple_spread-v4", "gamma": 0.99, "entropy_coef": 0.01}, steps=400e3
    )
    first, last = spread.metrics["mean_return"][:5].mean(), spread.metrics["mean_return"][-5:].mean()
    print(wins, first, last)
    assert wins > 0.8 and last > first + 3


main(globals())
