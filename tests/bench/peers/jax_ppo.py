"""PPO + MinGRU on CartPole-v1, PureJaxRL style: one jit per iteration, plain JAX only.

On a CPU, envs are sharded over one XLA CPU device per core, because XLA's own threading barely helps at this size.
BPTT is one sequential scan, which measured faster than time-batched matmuls with an elementwise scan.
"""

# The framework is not installed for linting, so its decorators and classes have no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import os
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax, random
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P
from peer import (
    CLIP,
    DEVICE,
    ENT_COEF,
    ENVS,
    GAMMA,
    HORIZON,
    LAMBDA,
    MAX_NORM,
    MAX_STEPS,
    MINIBATCHES,
    REWARD_SCALE,
    VF_COEF,
    arguments,
    train,
)

Params = dict[str, Any]
Parts = tuple[Any, ...]

# A power of two, to divide a minibatch.
SHARDS = min(16, 1 << len(os.sched_getaffinity(0)).bit_length() - 1) if DEVICE == "cpu" else 1
os.environ.setdefault("XLA_FLAGS", "--xla_cpu_prefer_vector_width=512")
jax.config.update("jax_num_cpu_devices", SHARDS)
jax.config.update("jax_platforms", DEVICE)
MESH = Mesh(jax.devices()[:SHARDS], "env")


class State(NamedTuple):
    params: Params
    adam: tuple[Params, Params, Array]
    obs: Array  # [env, 4]
    age: Array  # [env]
    h: Array  # [layer, env, hidden]
    latest: Array  # [env]: the return of the latest finished episode, or 0
    key: Array


LAYOUT = State(P(), P(), P("env"), P("env"), P(None, "env"), P("env"), P())


def env_step(obs: Array, age: Array, action: Array, fresh: Array) -> tuple[Array, Array, Array]:
    """Returns the next observation (already reset where done), the episode length, and done."""
    _, v, theta, omega = obs.T
    cos, sin = jnp.cos(theta), jnp.sin(theta)
    temp = (20.0 * action - 10.0 + 0.05 * omega**2 * sin) / 1.1
    alpha = (9.8 * sin - cos * temp) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    obs = obs + 0.02 * jnp.stack([v, temp - 0.05 * alpha * cos / 1.1, omega, alpha], -1)
    done = (abs(obs[:, 0]) > 2.4) | (abs(obs[:, 2]) > jnp.pi / 15) | (age + 1 >= MAX_STEPS)
    return jnp.where(done[:, None], fresh, obs), age + 1, done


def policy_step(params: Params, obs: Array, h: Array) -> tuple[Array, Array]:
    """One time step. Returns [env, 3] (two logits and the value) and the new state."""
    x, new = obs @ params["encoder"], []
    for w, prev in zip(params["layers"], h):
        hidden, gate, proj = jnp.split(x @ w, 3, -1)
        candidate = jnp.where(hidden >= 0, hidden + 0.5, jax.nn.sigmoid(hidden))
        new.append(prev + jax.nn.sigmoid(gate) * (candidate - prev))
        x = x + jax.nn.sigmoid(proj) * (new[-1] - x)
    return x @ params["heads"], jnp.stack(new)


def unroll(params: Params, obs: Array, h: Array, done: Array) -> Array:
    @partial(jax.checkpoint, prevent_cse=False, policy=jax.checkpoint_policies.dots_saveable)
    def step(h: Array, inputs: tuple[Array, Array]) -> tuple[Array, Array]:
        out, h = policy_step(params, inputs[0], h)
        return jnp.where(inputs[1][:, None], 0, h), out

    return lax.scan(step, h, (obs, done))[1]


def log_prob(logits: Array, action: Array) -> Array:
    logp = jax.nn.log_softmax(logits)
    return jnp.where(action, logp[..., 1], logp[..., 0])


def ppo_loss(out: Array, action: Array, old_logp: Array, adv: Array, target: Array) -> Array:
    logp = jax.nn.log_softmax(out[..., :2])
    ratio = jnp.exp(log_prob(out[..., :2], action) - old_logp)
    mean, square = lax.pmean((adv.mean(), (adv**2).mean()), "env")
    adv = (adv - mean) / (jnp.sqrt(jnp.maximum(square - mean**2, 0)) + 1e-8)
    policy = -jnp.minimum(ratio * adv, ratio.clip(1 - CLIP, 1 + CLIP) * adv)
    entropy = -(jnp.exp(logp) * logp).sum(-1)
    return (policy + VF_COEF * 0.5 * (out[..., 2] - target) ** 2 - ENT_COEF * entropy).mean()


def loss(params: Params, h: Array, batch: tuple[Array, ...]) -> Array:
    obs, action, old_logp, done, adv, target = batch
    return ppo_loss(unroll(params, obs, h, done), action, old_logp, adv, target)


def advantages(value: Array, done: Array, bootstrap: Array) -> Array:
    def gae(carry: Parts, inputs: Parts) -> tuple[Parts, Array]:
        (adv, next_value), (value, done) = carry, inputs
        adv = REWARD_SCALE - value + jnp.where(done, 0, GAMMA * (next_value + LAMBDA * adv))
        return (adv, value), adv

    return lax.scan(gae, (jnp.zeros_like(bootstrap), bootstrap), (value, done), reverse=True)[1]


def adam_step(params: Params, adam: Parts, grads: Params, lr: float) -> tuple[Params, Parts]:
    m, v, t = adam
    norm = jnp.sqrt(sum((g**2).sum() for g in jax.tree.leaves(grads)))
    scale, t = jnp.minimum(1, MAX_NORM / (norm + 1e-6)), t + 1
    m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * scale * g, m, grads)
    v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * (scale * g) ** 2, v, grads)
    c1, c2 = 1 - 0.9**t, 1 - 0.999**t
    params = jax.tree.map(lambda p, m, v: p - lr * m / c1 / (jnp.sqrt(v / c2) + 1e-8), params, m, v)
    return params, (m, v, t)


@partial(jax.jit, donate_argnums=0)
@partial(jax.shard_map, mesh=MESH, in_specs=(LAYOUT, P()), out_specs=(LAYOUT, P()), check_vma=False)
def iteration(s: State, lr: float) -> tuple[State, Array]:
    """One rollout and one epoch. Also returns the mean of `latest`."""

    def act(carry: Parts, noise: Parts) -> tuple[Parts, Parts]:
        obs, age, h, latest = carry
        out, h = policy_step(s.params, obs, h)
        action = noise[0] < jax.nn.sigmoid(out[:, 1] - out[:, 0])
        new, length, done = env_step(obs, age, action, noise[1])
        carry = new, jnp.where(done, 0, length), jnp.where(done[:, None], 0, h), jnp.where(done, length, latest)
        return carry, (obs, action, log_prob(out[:, :2], action), out[:, 2], done)

    def update(carry: Parts, envs: Array) -> tuple[Parts, None]:
        grads = jax.grad(loss)(carry[0], s.h[:, envs], tuple(x[:, envs] for x in batch))
        return adam_step(carry[0], carry[1], lax.pmean(grads, "env"), lr), None

    n, (key, shared) = ENVS // SHARDS, random.split(s.key)
    k_action, k_reset, k_shuffle = random.split(random.fold_in(shared, lax.axis_index("env")), 3)
    noise = random.uniform(k_action, (HORIZON, n)), 0.1 * random.uniform(k_reset, (HORIZON, n, 4)) - 0.05
    (last, age, h, latest), (obs, action, logp, value, done) = lax.scan(act, (s.obs, s.age, s.h, s.latest), noise)
    adv = advantages(value, done, policy_step(s.params, last, h)[0][:, 2])
    batch = obs, action, logp, done, adv, adv + value
    order = random.permutation(k_shuffle, n).reshape(MINIBATCHES, -1)
    params, adam = lax.scan(update, (s.params, s.adam), order)[0]
    total, count = lax.psum((latest.sum(), (latest > 0).sum()), "env")
    return State(params, adam, last, age, h, latest, key), total / jnp.maximum(count, 1)


@partial(jax.jit, static_argnums=(1, 2), out_shardings=State(*(NamedSharding(MESH, p) for p in LAYOUT)))
def init(seed: int, hidden: int, layers: int) -> State:
    keys = iter(random.split(random.key(seed), layers + 4))

    def linear(n: int, m: int) -> Array:
        return random.uniform(next(keys), (n, m), minval=-(n**-0.5), maxval=n**-0.5)

    params = {
        "encoder": linear(4, hidden),
        "layers": [linear(hidden, 3 * hidden) for _ in range(layers)],
        "heads": 0.1 * linear(hidden, 3),
    }
    zeros = jax.tree.map(jnp.zeros_like, params)
    obs = 0.1 * random.uniform(next(keys), (ENVS, 4)) - 0.05
    age, h = jnp.zeros(ENVS, jnp.int32), jnp.zeros((layers, ENVS, hidden))
    return State(params, (zeros, zeros, jnp.zeros(())), obs, age, h, jnp.zeros(ENVS, jnp.int32), next(keys))


def main() -> None:
    options = arguments()
    state = init(options.seed, options.hidden, options.layers)

    def iterate() -> float:
        nonlocal state
        state, mean_return = iteration(state, options.lr)
        return float(mean_return)

    train(options, iterate, jax.__version__)


if __name__ == "__main__":
    main()
