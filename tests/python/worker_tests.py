"""What a worker gives the trainer, for each kind of environment."""

import mmap

import numpy as np
import scripted
from support import main, raises
from tabula_rl.gym.arrays import TERMINATED, TRUNCATED, Setup
from tabula_rl.gym.refusal import Refusal
from tabula_rl.gym.worker import KINDS

ROOM = 1 << 20


def opened(name, parameters=None, count=2, first=0, **options):
    kind, _, name = name.partition(":")
    task = KINDS[kind]({"id": name, "folder": ".", "parameters": parameters or {}, "options": options})
    built = task.describe(env := task.make())
    env.close()
    memory = mmap.mmap(-1, 12 * ROOM)
    offsets = list(range(ROOM, 12 * ROOM, ROOM))
    task.setup = Setup(memory, memoryview(memory)[:4].cast("i"), built, first, count, offsets, 0, True)
    task.reset((1, 2, 3))
    return task


def moves(task, steps, action=1):
    """Each seat's: what it saw and might choose, what it was paid until its next move, and any ending with its sight."""
    arrays = task.arrays
    seats = [[] for _ in arrays.rewards]
    for _ in range(steps):
        for at, seat in enumerate(seats):
            if arrays.now.acts[at].all():
                seat.append([arrays.now.rows[at].tolist(), arrays.now.legal[at].tolist(), 0])
        arrays.chosen.fill(action)
        task.step()
        for at, seat in enumerate(seats):
            if seat:
                seat[-1][2] += float(arrays.rewards[at])
            if arrays.outcomes[at]:
                last, env = arrays.last, at // task.setup.built["agents"]
                seat[-1] += [int(arrays.outcomes[at]), last.rows[at].tolist(), last.legal[at].tolist()]
                seat[-1] += [bool(last.acts[at].all()), arrays.metrics[env].tolist()]
    return seats


def test_every_autoreset_mode_gives_the_steps_of_plain_environments():
    options = {"mask": True, "metrics": ["steps"]}
    plain = [moves(opened("gym:scripted:Clock", {"length": n}, 1, **options), 12)[0] for n in (2, 5)]
    assert [move[3] for move in plain[0] if len(move) > 3] == [TERMINATED, TRUNCATED] * 2 + [TERMINATED]
    ways = [{"mode": mode} for mode in ("NextStep", "SameStep", "Disabled")]
    for way in [*ways, *(way | {"wrapper": "plain"} for way in ways), {"kind": "AsyncVectorEnv"}]:
        task = opened("gymvec:scripted:clocks", way, **options)
        assert task.setup.built["turns"] == (way == {"mode": "NextStep", "wrapper": "plain"})
        assert [seat[:12] for seat in moves(task, 20)] == plain, way
        task.envs[0].close()
    with raises("SAME_STEP", kind=Refusal):
        moves(opened("gymvec:scripted:undeclared"), 3)
    with raises("DictInfoToList", kind=Refusal):
        opened("gymvec:scripted:clocks", {"wrapper": "DictInfoToList"})


def games(task, steps):
    """The score of each game of the second environment, and the steps at which the learner's episodes end."""
    scores, score, ends = [], 0, []
    for step in range(1, steps + 1):
        task.arrays.chosen.fill(1)
        task.step()
        score += task.arrays.games[1, 0]
        ends += [step] * bool(task.arrays.outcomes[1])
        if task.arrays.games[1, 1]:
            scores, score = [*scores, score], 0
    return scores, ends


def test_a_game_outlasts_its_lives_and_has_the_recorders_score():
    for mode in ("NextStep", "SameStep"):
        assert games(opened("gymvec:scripted:clocks", {"mode": mode}, lives=True), 8) == ([30, 18], [2, 4, 5, 7, 8])
        inner = {"mode": mode, "inner": "RecordEpisodeStatistics", "wrapper": None}
        assert games(opened("gymvec:scripted:clocks", inner), 8) == ([30, 18], [5, 8])
    outer = opened("gymvec:scripted:clocks", {"wrapper": "RecordEpisodeStatistics"})
    assert games(outer, 10) == ([30, 18], [6, 10])
    outer = opened("gymvec:scripted:clocks", {"wrapper": "RecordEpisodeStatistics", "mode": "Disabled"})
    assert games(outer, 8) == ([30, 18], [5, 8])
    assert games(opened("gymvec:scripted:recorded", {"key": "game"}), 8) == ([30, 18], [5, 8])
    for way in ({}, {"cut": scripted.Terminating}):
        with raises("put the recorder outside", kind=Refusal):
            games(opened("gymvec:scripted:recorded", way | {"limit": 4}), 8)
    for way in ({"inner": "NormalizeReward"}, {"wrapper": "NormalizeReward"}):
        with raises("statistics of NormalizeReward", kind=Refusal):
            opened("gymvec:scripted:clocks", way)


def test_an_environment_of_a_vector_is_the_same_in_any_worker():
    whole, part = (opened("gymvec:Pendulum-v1", count=3 - first, first=first) for first in (0, 1))
    assert moves(whole, 3)[1:] == moves(part, 3)
    assert len(np.unique(whole.arrays.now.rows, axis=0)) == 3


def test_agents_that_leave_keep_their_own_endings():
    either, only, steps = [True, True], [False, True], [np.float32(7 / 3)]
    expected = [
        [[[1], either, 1, TERMINATED, [2], only, True, steps]],
        [[[1], either, 1], [[2], only, 1, TRUNCATED, [3], either, True, steps]],
        [[[1], either, 1], [[2], only, 1], [[3], either, 1], [[4], only, 1, TERMINATED, [5], either, True, steps]],
    ]
    for name, length in (("Leavers", 4), ("leavers_in_turn", 7)):
        task = opened(f"pettingzoo:scripted:{name}", metrics=["steps"])
        assert moves(task, 2 * length) == [seat * 2 for seat in expected] * 2, name
    with raises("all its agents must act", kind=Refusal):
        moves(opened("pettingzoo:scripted:Leavers", together=True), 1)
    with raises("same spaces", "a has Discrete(2) and c has Discrete(3)", kind=Refusal):
        opened("pettingzoo:scripted:Leavers", {"unequal": True})
    with raises("did you mean 'classic/connect_four-v3'", kind=Refusal):
        opened("pettingzoo:classic/connect_4-v3")


def test_envpool_is_seeded_and_truncates():  # full: envpool
    pool = {"task_id": "CartPole-v1", "max_episode_steps": 3}
    whole, part = (moves(opened("gymvec:envpool:make_gymnasium", pool, 3 - first, first), 7) for first in (0, 1))
    assert whole[1:] == part and whole[0] != whole[1]
    with raises("no `batch_size`", kind=Refusal):
        opened("gymvec:envpool:make_gymnasium", pool | {"batch_size": 1})
    for seat in whole:
        assert [move[3:4] for move in seat] == [[], [], [TRUNCATED]] * 2 + [[]]
        assert seat[2][4][1] > 0.5 > abs(seat[3][0][1])  # three pushes have sped it up, and the next begins slowly


def test_atari_has_an_episode_for_each_life_and_one_game():  # full: ale_py envpool
    for name, parameters, options in (
        ("ale_py:AtariVectorEnv", {"game": "breakout"}, {"lives": True}),
        ("ale_py:AtariVectorEnv", {"game": "breakout", "autoreset_mode": "SameStep"}, {"lives": True}),
        ("envpool:make_gymnasium", {"task_id": "Breakout-v5", "episodic_life": True}, {}),
    ):
        task, ends = opened(f"gymvec:{name}", parameters, **options), 0
        while ends < 9 and not task.arrays.games[1, 1]:
            task.arrays.chosen.fill(1)
            task.step()
            ends += bool(task.arrays.outcomes[1])
        assert ends == 5, (name, ends)
    for name, parameters in (
        ("ale_py:AtariVectorEnv", {"game": "space_invaders"}),
        ("ale_py:ALE/SpaceInvaders-v5", {}),
    ):
        assert games(opened(f"gymvec:{name}", parameters, lives=True), 1500)[0][0] > 55  # there are 36 invaders a wave


main(globals())
