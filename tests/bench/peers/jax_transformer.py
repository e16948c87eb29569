"""PPO with the transformer of tests/bench/transformer.lua, in plain JAX: one jit per iteration, a shard for each core.

Acting keeps keys and values in rings. Training takes a window's worth of queries at a time, with the keys in their reach.
"""

# The framework is not installed for linting, so its decorators and classes have no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax, random
from jax.sharding import NamedSharding
from jax.sharding import PartitionSpec as P
from jax_ppo import MESH, SHARDS, Params, Parts, adam_step, advantages, env_step, log_prob, ppo_loss
from peer import HORIZON, TRANSFORMER, arguments, train

ENVS, WIDTH, BLOCKS, HEADS, WINDOW, MINIBATCHES, EPOCHS, LR = TRANSFORMER
DEPTH = WIDTH // HEADS


class State(NamedTuple):
    params: Params
    adam: tuple[Params, Params, Array]
    obs: Array  # [env, 4]
    age: Array  # [env]
    rings: list[Array]  # keys and values of each block, [env, head, slot, depth]. Between iterations, oldest first
    latest: Array  # [env]: the return of the latest finished episode, or 0
    key: Array


LAYOUT = State(P(), P(), P("env"), P("env"), P("env"), P("env"), P())


def linear(layer: Params, x: Array) -> Array:
    return x @ layer["weight"] + layer["bias"]


def norm(layer: Params, x: Array) -> Array:
    x = x - x.mean(-1, keepdims=True)
    return x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5) * layer["weight"] + layer["bias"]


def finish_block(block: Params, x: Array, mixed: Array) -> Array:
    x = x + linear(block["out"], mixed)
    return x + linear(block["down"], jax.nn.relu(linear(block["up"], norm(block["norm2"], x))))


def policy_step(params: Params, obs: Array, age: Array, rings: list[Array], t: Array) -> tuple[Array, list[Array]]:
    x, new, ages = linear(params["encoder"], obs), [], (t - jnp.arange(WINDOW)) % WINDOW
    for block, keys, values in zip(params["blocks"], rings[::2], rings[1::2]):
        q, k, v = jnp.split(linear(block["in"], norm(block["norm1"], x)).reshape(len(x), -1, 1, DEPTH), 3, 1)
        keys, values = (lax.dynamic_update_slice_in_dim(*pair, t % WINDOW, 2) for pair in ((keys, k), (values, v)))
        scores = jnp.einsum("ehqd,ehsd->ehqs", q, keys) * DEPTH**-0.5 + block["position"][:, None, ages]
        shares = jax.nn.softmax(jnp.where(ages <= age[:, None, None, None], scores, -1e30))
        x = finish_block(block, x, jnp.einsum("ehqs,ehsd->ehqd", shares, values).reshape(x.shape))
        new += [keys, values]
    return linear(params["heads"], norm(params["norm"], x)), new


def in_reach(ring: Array, own: Array) -> Array:
    """[env, head, chunk, 2 * WINDOW, depth]: each chunk's own steps, after those of the chunk before."""
    return jnp.concatenate([jnp.concatenate([ring[:, :, None], own[:, :, :-1]], 2), own], 3)


def unroll(params: Params, obs: Array, age: Array, rings: list[Array]) -> Array:
    x, ages = linear(params["encoder"], obs), WINDOW + jnp.arange(WINDOW)[:, None] - jnp.arange(2 * WINDOW)
    present = (ages >= 0) & (ages <= jnp.minimum(age, WINDOW - 1).reshape(len(x), 1, -1, WINDOW, 1))
    for block, keys, values in zip(params["blocks"], rings[::2], rings[1::2]):
        parts = linear(block["in"], norm(block["norm1"], x)).reshape(len(x), -1, WINDOW, 3, HEADS, DEPTH)
        q, k, v = parts.transpose(3, 0, 4, 1, 2, 5)
        scores = jnp.einsum("ehcqd,ehcsd->ehcqs", q, in_reach(keys, k)) * DEPTH**-0.5
        scores += (block["position"] @ jax.nn.one_hot(ages.ravel(), WINDOW).T).reshape(HEADS, 1, *ages.shape)
        shares = jax.nn.softmax(jnp.where(present, scores, -1e30))
        x = finish_block(block, x, jnp.einsum("ehcqs,ehcsd->ecqhd", shares, in_reach(values, v)).reshape(x.shape))
    return linear(params["heads"], norm(params["norm"], x))


def loss(params: Params, rings: list[Array], batch: tuple[Array, ...]) -> Array:
    obs, age, *rest = batch
    return ppo_loss(unroll(params, obs, age, rings), *rest)


@partial(jax.jit, donate_argnums=0)
@partial(jax.shard_map, mesh=MESH, in_specs=(LAYOUT,), out_specs=(LAYOUT, P()), check_vma=False)
def iteration(s: State) -> tuple[State, Array]:
    def act(carry: Parts, inputs: Parts) -> tuple[Parts, Parts]:
        (obs, age, rings, latest), (t, noise, fresh) = carry, inputs
        out, rings = policy_step(s.params, obs, age, rings, t)
        action = noise < jax.nn.sigmoid(out[:, 1] - out[:, 0])
        new, length, done = env_step(obs, age, action, fresh)
        carry = new, jnp.where(done, 0, length), rings, jnp.where(done, length, latest)
        return carry, (obs, age, action, log_prob(out[:, :2], action), out[:, 2], done)

    def update(carry: Parts, envs: Array) -> tuple[Parts, None]:
        grads = jax.grad(loss)(carry[0], [ring[envs] for ring in s.rings], tuple(x[envs] for x in batch))
        return adam_step(carry[0], carry[1], lax.pmean(grads, "env"), LR), None

    n, (key, shared) = ENVS // SHARDS, random.split(s.key)
    k_action, k_reset, *k_shuffles = random.split(random.fold_in(shared, lax.axis_index("env")), 2 + EPOCHS)
    noise = random.uniform(k_action, (HORIZON, n)), 0.1 * random.uniform(k_reset, (HORIZON, n, 4)) - 0.05
    carry, (*fields, value, done) = lax.scan(act, (s.obs, s.age, s.rings, s.latest), (jnp.arange(HORIZON), *noise))
    last, age, rings, latest = carry
    adv = advantages(value, done, policy_step(s.params, last, age, rings, HORIZON)[0][:, 2])
    batch = tuple(x.swapaxes(0, 1) for x in (*fields, adv, adv + value))
    order = jnp.concatenate([random.permutation(k, n).reshape(MINIBATCHES, -1) for k in k_shuffles])
    params, adam = lax.scan(update, (s.params, s.adam), order)[0]
    total, count = lax.psum((latest.sum(), (latest > 0).sum()), "env")
    return State(params, adam, last, age, rings, latest, key), total / jnp.maximum(count, 1)


@partial(jax.jit, out_shardings=State(*(NamedSharding(MESH, p) for p in LAYOUT)))
def init(seed: int) -> State:
    keys = iter(random.split(random.key(seed), 4 * BLOCKS + 4))

    def dense(n: int, m: int, gain: float = 1) -> Params:
        return {"weight": gain * random.uniform(next(keys), (n, m), minval=-1) * n**-0.5, "bias": jnp.zeros(m)}

    def scale() -> Params:
        return {"weight": jnp.ones(WIDTH), "bias": jnp.zeros(WIDTH)}

    def block() -> Params:
        attention = {"in": dense(WIDTH, 3 * WIDTH), "position": jnp.zeros((HEADS, WINDOW)), "out": dense(WIDTH, WIDTH)}
        wide = {"up": dense(WIDTH, 4 * WIDTH), "down": dense(4 * WIDTH, WIDTH)}
        return {"norm1": scale(), "norm2": scale(), **attention, **wide}

    blocks = [block() for _ in range(BLOCKS)]
    params = {"encoder": dense(4, WIDTH), "blocks": blocks, "norm": scale(), "heads": dense(WIDTH, 3, 0.1)}
    zeros, ages = jax.tree.map(jnp.zeros_like, params), jnp.zeros(ENVS, jnp.int32)
    obs = 0.1 * random.uniform(next(keys), (ENVS, 4)) - 0.05
    rings = [jnp.zeros((ENVS, HEADS, WINDOW, DEPTH)) for _ in range(2 * BLOCKS)]
    return State(params, (zeros, zeros, jnp.zeros(())), obs, ages, rings, ages, next(keys))


def main() -> None:
    options = arguments()
    state = init(options.seed)

    def iterate() -> float:
        nonlocal state
        state, mean_return = iteration(state)
        return float(mean_return)

    train(options, iterate, jax.__version__, ENVS * HORIZON)


if __name__ == "__main__":
    main()
