"""tests/bench/small_ppo.lua on many seeds, in the manner of PureJaxRL: a whole run is one scan, vmapped over seeds.

The seeds are divided among one XLA device for each core. The time limit ends an episode just as a fall does.
"""

import argparse
import json
import math
import os
import resource
import time
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax, random
from jax.sharding import Mesh
from jax.sharding import PartitionSpec as P

ENVS, HORIZON, MINIBATCHES, EPOCHS, HIDDEN, MAX_STEPS = 4, 128, 4, 4, 64, 500
LR, GAMMA, LAMBDA, CLIP, VF_COEF, ENT_COEF, MAX_NORM = 2.5e-4, 0.99, 0.95, 0.2, 0.5, 0.01, 0.5
SAMPLES = ENVS * HORIZON
Net = list[tuple[Array, Array]]


class Nets(NamedTuple):
    actor: Net
    critic: Net


class Learner(NamedTuple):
    nets: Nets
    mean: Nets  # Adam's moments
    square: Nets
    updates: Array


class World(NamedTuple):
    obs: Array  # [env, 4]
    age: Array  # [env]
    latest: Array  # [env]: the return of the last episode that ended


def first_states(key: Array, *shape: int) -> Array:
    return 0.1 * random.uniform(key, (*shape, 4)) - 0.05


def env_step(world: World, action: Array, fresh: Array) -> tuple[World, Array]:
    """Where an episode ends, the next begins from `fresh`."""
    _, speed, angle, spin = world.obs.T
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    push = (20.0 * action - 10.0 + 0.05 * spin**2 * sin) / 1.1
    turn = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    obs, age = world.obs + 0.02 * jnp.stack([speed, push - 0.05 * turn * cos / 1.1, spin, turn], -1), world.age + 1
    done = (abs(obs[:, 0]) > 2.4) | (abs(obs[:, 2]) > jnp.pi / 15) | (age >= MAX_STEPS)
    latest = jnp.where(done, age, world.latest)
    return World(jnp.where(done[:, None], fresh, obs), jnp.where(done, 0, age), latest), done


def forward(net: Net, x: Array) -> Array:
    *hidden, (last_weight, last_bias) = net
    for weight, bias in hidden:
        x = jnp.tanh(x @ weight + bias)
    return x @ last_weight + last_bias


def chosen(log_probs: Array, action: Array) -> Array:
    return jnp.where(action, log_probs[..., 1], log_probs[..., 0])


def loss(nets: Nets, rows: Array) -> Array:
    obs, (action, old_log_prob, old_value, advantage) = rows[:, :4], rows[:, 4:].T
    log_probs, value = jax.nn.log_softmax(forward(nets.actor, obs)), forward(nets.critic, obs)[:, 0]
    target, ratio = old_value + advantage, jnp.exp(chosen(log_probs, action > 0) - old_log_prob)
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    clipped = old_value + (value - old_value).clip(-CLIP, CLIP)
    miss = 0.5 * jnp.maximum((value - target) ** 2, (clipped - target) ** 2)
    entropy = -(jnp.exp(log_probs) * log_probs).sum(-1)
    return (VF_COEF * miss - gain - ENT_COEF * entropy).mean()


def update(lr: Array, learner: Learner, rows: Array) -> tuple[Learner, None]:
    grads, updates = jax.grad(loss)(learner.nets, rows), learner.updates + 1
    scale = jnp.minimum(1, MAX_NORM / (jnp.sqrt(sum((g**2).sum() for g in jax.tree.leaves(grads))) + 1e-6))
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * scale * g, learner.mean, grads)
    square = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * (scale * g) ** 2, learner.square, grads)
    rate, unbias = lr / (1 - 0.9**updates), 1 / (1 - 0.999**updates)
    nets = jax.tree.map(lambda p, m, s: p - rate * m / (jnp.sqrt(s * unbias) + 1e-5), learner.nets, mean, square)
    return Learner(nets, mean, square, updates), None


def play(nets: Nets, world: World, k_action: Array, k_reset: Array) -> tuple[World, Array]:
    """Gives a row for each sample. The noise is drawn beforehand, and the critic sees the whole rollout at once."""

    def act(world: World, noise: tuple[Array, Array]) -> tuple[World, tuple[Array, ...]]:
        logits = forward(nets.actor, world.obs)
        action = noise[0] < jax.nn.sigmoid(logits[:, 1] - logits[:, 0])
        after, done = env_step(world, action, noise[1])
        return after, (world.obs, action, logits, done)

    def look_back(advantage: Array, step: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        value, next_value, done = step
        advantage = 1 - value + jnp.where(done, 0, GAMMA * (next_value + LAMBDA * advantage))
        return advantage, advantage

    noise = random.uniform(k_action, (HORIZON, ENVS)), first_states(k_reset, HORIZON, ENVS)
    world, (obs, action, logits, done) = lax.scan(act, world, noise)
    value = forward(nets.critic, jnp.concatenate([obs, world.obs[None]]).reshape(-1, 4)).reshape(HORIZON + 1, ENVS)
    advantage = lax.scan(look_back, jnp.zeros(ENVS), (value[:-1], value[1:], done), reverse=True)[1]
    fields = jnp.stack([action, chosen(jax.nn.log_softmax(logits), action), value[:-1], advantage], -1)
    return world, jnp.concatenate([obs, fields], -1).reshape(SAMPLES, 8)


def iterate(carry: tuple[Learner, World], inputs: tuple[Array, Array]) -> tuple[tuple[Learner, World], None]:
    (learner, world), (key, lr) = carry, inputs
    k_action, k_reset, k_shuffle = random.split(key, 3)
    world, rows = play(learner.nets, world, k_action, k_reset)
    # A sort of random bits, with each index in the lowest, is quicker than random.permutation.
    keys = random.bits(k_shuffle, (EPOCHS, SAMPLES)) // SAMPLES * SAMPLES + lax.iota(jnp.uint32, SAMPLES)
    order = (jnp.sort(keys) % SAMPLES).reshape(EPOCHS * MINIBATCHES, -1)
    return (lax.scan(partial(update, lr), learner, rows[order])[0], world), None


def make_net(squares: Array, outputs: int, gain: float) -> Net:
    shapes = (4, HIDDEN, 2**0.5), (HIDDEN, HIDDEN, 2**0.5), (HIDDEN, outputs, gain)
    return [(scale * square[:n, :m], jnp.zeros(m)) for square, (n, m, scale) in zip(squares, shapes)]


def train(iterations: int, seed: Array, squares: Array) -> Array:
    """One seed's run, from an orthogonal matrix for each of the six layers. Gives its last mean return."""
    k_reset, k_run = random.split(random.key(seed))
    nets = Nets(make_net(squares[:3], 2, 0.01), make_net(squares[3:], 1, 1.0))
    zeros, none = jax.tree.map(jnp.zeros_like, nets), jnp.zeros(ENVS, jnp.int32)
    start = Learner(nets, zeros, zeros, jnp.zeros(())), World(first_states(k_reset, ENVS), none, none)
    rates = LR * (1 - jnp.arange(iterations) / iterations)
    return lax.scan(iterate, start, (random.split(k_run, iterations), rates))[0][1].latest.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=16, help="how many train at once")
    parser.add_argument("--steps", type=int, default=500_000, help="of each seed")
    args = parser.parse_args()
    if min(args.seeds, args.steps) < 1:
        parser.error("--seeds and --steps must be at least 1")

    cores = len(os.sched_getaffinity(0))
    os.environ.setdefault("XLA_FLAGS", "--xla_cpu_prefer_vector_width=512")
    jax.config.update("jax_num_cpu_devices", max(n for n in range(1, cores + 1) if args.seeds % n == 0))
    iterations, seeds = math.ceil(args.steps / SAMPLES), np.arange(args.seeds)
    mesh, population = Mesh(jax.devices("cpu"), "seed"), jax.vmap(partial(train, iterations))
    sharded = jax.shard_map(population, mesh=mesh, in_specs=P("seed"), out_specs=P("seed"), check_vma=False)

    # Not by JAX, whose batched QR can hang when all the devices run it at once.
    squares = np.linalg.qr(np.random.default_rng(0).normal(size=(args.seeds, 6, HIDDEN, HIDDEN)))[0].astype(np.float32)
    run = jax.jit(sharded).lower(seeds, squares).compile()
    began = time.perf_counter()
    returns = np.asarray(run(seeds, squares))
    seconds = time.perf_counter() - began
    result = {
        "sps": args.seeds * iterations * SAMPLES / seconds,  # of all the seeds, without compiling
        "seconds": seconds,
        "peak_rss_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "mean_return": float(returns.mean()),
        "version": jax.__version__,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
