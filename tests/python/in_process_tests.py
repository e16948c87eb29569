"""`make_vec` and `predict`, and the environments that they test."""

import contextlib
import io
import os
import pathlib

import gymnasium
import numpy as np
import tabula_rl
from support import ROOT, main, raises
from tabula_rl import command

ASSETS = pathlib.Path(gymnasium.__file__).parent / "envs/mujoco/assets"


def test_a_c_environment_steps_as_gymnasiums_does_in_both_modes():
    for mode in ("NextStep", "SameStep"):
        envs, one = tabula_rl.make_vec("cartpole", 5, autoreset_mode=mode, limit=12), gymnasium.make("CartPole-v1")
        seen, _ = envs.reset(seed=1)
        assert envs.observation_space.contains(seen) and (envs.reset(seed=1)[0] == seen).all()
        envs.action_space.seed(0)
        ages, waits, endings = np.zeros(5), np.zeros(5, bool), set()
        for _ in range(60):
            actions = envs.action_space.sample()
            after, rewards, terminated, truncated, info = envs.step(actions)
            ended, ages = terminated | truncated, ages + ~waits
            for at in range(5):
                if waits[at] or (ended[at] and mode == "SameStep"):
                    assert (abs(after[at]) <= 0.05).all()
                if waits[at]:
                    assert rewards[at] == 0 and not ended[at]
                    continue
                one.reset()
                one.unwrapped.state = seen[at]
                expected, reward, falls, *_ = one.step(actions[at])
                last = info["final_obs"][at] if ended[at] and mode == "SameStep" else after[at]
                assert np.allclose(last, expected, atol=1e-5) and rewards[at] == reward
                assert (terminated[at], truncated[at]) == (falls, not falls and ages[at] == 12)
                endings.add((terminated[at], truncated[at]))
            seen, ages, waits = after, ages * ~ended, ended & (mode == "NextStep")
        assert len(endings) == 3
    with raises("action 2 of environment 0"):
        envs.step(np.full(5, 2))
    with raises("shape (4,)", "MultiDiscrete"):
        envs.step(np.zeros(4))
    envs.close()
    with raises("closed"):
        envs.step(actions)
    with raises("'limitt'"):
        tabula_rl.make_vec("cartpole", limitt=1)
    with raises("one agent"):
        tabula_rl.make_vec("kuhn")


def test_predict_remembers_as_the_trainer_does():
    """The chain pays only for recalling its first observation."""
    os.environ["TABULA_CFLAGS"] = ""
    run = tabula_rl.train("memory_chain")
    policy, envs = tabula_rl.load(run), tabula_rl.make_vec("memory_chain", 64, autoreset_mode="SameStep")
    for remembers in (True, False):
        (seen, _), state, ended, total = envs.reset(seed=1), None, None, 0
        for _ in range(22):
            actions, state = policy.predict(seen, state if remembers else None, ended)
            seen, rewards, terminated, truncated, _ = envs.step(actions)
            ended, total = terminated | truncated, total + rewards.mean() / 2
        assert total == 1 if remembers else total < 0.5, total
    assert (policy.predict(seen, state + 9, np.ones(64))[1] == policy.predict(seen)[1]).all()
    with raises("`state` has the shape"):
        policy.predict(seen[0], state)


COUNTS = """
env = Env("cartpole")
steps, actor = 1, Actor(env)
count = recurrent({ 1 }, function(x, n) return x + n, n + 1 end)
function policy(obs) return actor(count(obs)), sum(obs, -1) end
rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = 3, reset_memory = true }
train = PPO{ rollout = rollout, optimizer = SGD{ lr = 0.1 }, minibatch = 3 }
"""


def test_predict_forgets_where_the_rollout_does():
    pathlib.Path("spec.lua").write_text(COUNTS)
    policy, state = tabula_rl.load(tabula_rl.train("spec.lua", stop_after=0)), None
    assert [(state := policy.predict(np.zeros(4), state)[1])[0, 0] for _ in range(7)] == [1, 2, 0, 1, 2, 0, 1]


def test_a_host_environment_may_be_in_cpp():
    pathlib.Path("env.h").write_text("""#define HOST_ONLY
#include <tabula/env.h>
#define OBS_SIZE 1
#define ACTIONS { 9 }
#define METRICS { "distinct" }
typedef struct { void *seen; int count; } Env;
void *seen_new(void); void seen_free(void *); int seen_add(void *, int);
static void env_create(Env *env) { env->seen = seen_new(), __builtin_printf("made "); }
static void env_close(Env *env) { seen_free(env->seen), __builtin_printf("closed\\n"); }
static void env_reset(Env *env, Rng *rng) {}
static void env_observe(const Env *env, int agent, float *obs) { obs[0] = env->count; }
static void env_metrics(const Env *env, float *metrics) { metrics[0] = env->count; }
static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->count = seen_add(env->seen, action[0].discrete[0]);
    return env->count < 0 ? TERMINATED : RUNNING;
}""")
    pathlib.Path("seen.cpp").write_text("""#include <set>
#include <stdexcept>
static struct Farewell { ~Farewell() { __builtin_printf("gone\\n"); } } farewell;
static const std::set<int> banned = {8};
extern "C" void *seen_new() { return new std::set<int>; }
extern "C" void seen_free(void *seen) { delete static_cast<std::set<int> *>(seen); }
extern "C" int seen_add(void *seen, int value) try {
    if (banned.count(value)) throw std::range_error("banned");
    auto &set = *static_cast<std::set<int> *>(seen);
    return set.insert(value), set.size();
} catch (const std::exception &) { return -1; }""")
    envs = tabula_rl.make_vec("env.h", options={"sources": ["seen.cpp"]})
    envs.reset()
    assert [envs.step([action])[0].item() for action in (3, 3, 4)] == [1, 1, 2]
    assert envs.step([8])[4]["distinct"].tolist() == [-1]
    spec = (ROOT / "specs/gym.lua").read_text()
    spec = spec.replace('"gym:" .. hp.id, {}, { mask = hp.mask', '"env.h", {}, { sources = { "seen.cpp" }')
    pathlib.Path("spec.lua").write_text(spec)
    with contextlib.redirect_stderr(io.StringIO()) as shown:
        run = tabula_rl.train("spec.lua", settings={"envs": 8}, steps=1024, profile=True)
        tabula_rl.evaluate(run, episodes=1)
    assert np.nanmax(run.metrics["env/distinct"]) == -1
    assert not command.PROGRESS.search("." * 10**6 + "7" * 10**6 + " " * 10**6)  # or never, if it were quadratic
    assert sorted(shown.getvalue().split()) == ["closed"] * 16 + ["gone"] * 2 + ["made"] * 16


def test_mujocos_library_plays_as_gymnasium_does():
    for task, model in (("Hopper-v5", "hopper"), ("Walker2d-v5", "walker2d_v5"), ("HalfCheetah-v5", "half_cheetah")):
        ours = tabula_rl.make_vec(f"mujoco:{ASSETS}/{model}.xml", task=task, reset_noise_scale=0, limit=40)
        theirs = gymnasium.make(task, reset_noise_scale=0, max_episode_steps=40)
        assert np.allclose(ours.reset()[0][0], theirs.reset()[0])
        theirs.action_space.seed(1)
        ended = False
        while not ended:
            action = theirs.action_space.sample()
            expected = theirs.step(action)[:4]
            for got, wanted in zip(ours.step(action[None]), expected):
                assert np.allclose(got[0], wanted, atol=1e-5), task
            ended = any(expected[2:])
        assert expected[2] == (task != "HalfCheetah-v5")
    pathlib.Path("MUJOCO_LOG.TXT").unlink(missing_ok=True)  # Gymnasium's
    tabula_rl.make_vec(f"mujoco:{ASSETS}/half_cheetah.xml").reset()  # whose settotalmass is deprecated
    assert not os.listdir()
    pathlib.Path("bad.xml").write_text("<mujoco><nonsense/></mujoco>")
    with raises("bad.xml", "nonsense"):
        tabula_rl.make_vec("mujoco:bad.xml")


def test_the_standard_specs_train_and_play():  # full: ale_py
    hopper, small = {"id": "Hopper-v5", "hidden": 16}, {"horizon": 64, "minibatch": 32, "epochs": 1}
    for spec, settings, steps in (
        ("mujoco", hopper | small, 256),
        ("mujoco", hopper | small | {"model": ASSETS / "hopper.xml"}, 256),
        ("mujoco_sac", hopper | {"learning_starts": 64, "batch_size": 16, "capacity": 999}, 256),
        ("atari", small | {"game": "breakout", "envs": 2, "hidden": 16}, 1024),
    ):
        run = tabula_rl.train(spec, settings=settings, steps=steps)
        assert np.nanmax(run.metrics["mean_length"]) > 5
        shape = (4, 84, 84) if spec == "atari" else (11,)
        assert np.isfinite(tabula_rl.load(run).predict(np.zeros(shape))[0]).all()


main(globals())
