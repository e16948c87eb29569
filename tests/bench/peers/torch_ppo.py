"""PPO + MinGRU on CartPole-v1 in PyTorch: time-batched matmuls and torch.compile."""

# The framework is not installed for linting, so its decorators and classes have no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import ctypes
import math
import platform
import sys
from pathlib import Path
from typing import Any

import torch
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
from torch import Tensor, nn
from torch._inductor import config as inductor_config


def env_step(obs: Tensor, age: Tensor, action: Tensor, fresh: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the next observation (already reset where done), the episode length, and done."""
    _, v, theta, omega = obs.unbind(-1)
    cos, sin = theta.cos(), theta.sin()
    temp = (20.0 * action - 10.0 + 0.05 * omega**2 * sin) / 1.1
    alpha = (9.8 * sin - cos * temp) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    obs = obs + 0.02 * torch.stack([v, temp - 0.05 * alpha * cos / 1.1, omega, alpha], -1)
    done = (obs[:, 0].abs() > 2.4) | (obs[:, 2].abs() > math.pi / 15) | (age + 1 >= MAX_STEPS)
    return torch.where(done[:, None], fresh, obs), age + 1, done


# h[t] = a[t] * h[t-1] + b[t], as an opaque op: tracing it would unroll all 64 steps.
@torch.library.custom_op("ppo::scan", mutates_args=())
def scan(a: Tensor, b: Tensor, first: Tensor, reverse: bool) -> Tensor:
    h, prev = torch.empty_like(b), first
    rows = list(zip(a, b, h))
    for a_t, b_t, h_t in reversed(rows) if reverse else rows:
        prev = torch.addcmul(b_t, a_t, prev, out=h_t)
    return h


def scan_backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None]:
    a, first, h = ctx.saved_tensors
    grad_b = scan(a.roll(-1, 0), grad, torch.zeros_like(first), True)
    return grad_b * torch.cat([first[None], h[:-1]]), grad_b, None, None


scan.register_fake(lambda a, b, first, reverse: torch.empty_like(b))
scan.register_autograd(
    scan_backward, setup_context=lambda ctx, inputs, output: ctx.save_for_backward(inputs[0], inputs[2], output)
)


# x @ w.T through oneDNN, which measured over twice as fast as the default (MKL) on AMD.
@torch.library.custom_op("ppo::linear", mutates_args=())
def linear(x: Tensor, w: Tensor) -> Tensor:
    if x.is_cuda or not torch.backends.mkldnn.is_available():
        return x @ w.T
    return torch.ops.mkldnn._linear_pointwise(x, w, None, "none", [], "")


def linear_backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor]:
    x, w = ctx.saved_tensors
    return linear(grad, w.T.contiguous()), grad.flatten(0, -2).T @ x.flatten(0, -2)


linear.register_fake(lambda x, w: x.new_empty(*x.shape[:-1], len(w)))
linear.register_autograd(linear_backward, setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs))


class Policy(nn.Module):
    """Outputs [..., 3]: two logits and the value."""

    def __init__(self, hidden: int, layers: int) -> None:
        super().__init__()
        self.encoder = nn.Linear(4, hidden, bias=False)
        self.layers = nn.ModuleList(nn.Linear(hidden, 3 * hidden, bias=False) for _ in range(layers))
        self.heads = nn.Linear(hidden, 3, bias=False)
        self.heads.weight.data *= 0.1

    def step(self, obs: Tensor, h: Tensor) -> tuple[Tensor, Tensor]:
        x, new = self.encoder(obs), []
        for layer, prev in zip(self.layers, h):
            candidate, z, p = gates(linear(x, layer.weight))
            new.append(prev + z * (candidate - prev))
            x = x + p * (new[-1] - x)
        return self.heads(x), torch.stack(new)

    def forward(self, obs: Tensor, h: Tensor, done: Tensor) -> Tensor:
        keep = torch.cat([torch.ones_like(done[:1]), ~done[:-1]])[..., None].float()
        x = self.encoder(obs)
        for layer, first in zip(self.layers, h):
            candidate, z, p = gates(linear(x, layer.weight))
            x = x + p * (scan((1 - z) * keep, z * candidate, first, False) - x)
        return self.heads(x)


def gates(y: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    hidden, gate, proj = y.chunk(3, -1)
    return torch.where(hidden >= 0, hidden + 0.5, hidden.sigmoid()), gate.sigmoid(), proj.sigmoid()


def log_prob(out: Tensor, action: Tensor) -> Tensor:
    margin = out[..., 1] - out[..., 0]
    return nn.functional.logsigmoid(torch.where(action, margin, -margin))


def act(
    policy: Policy, obs: Tensor, age: Tensor, h: Tensor, latest: Tensor, noise: Tensor, fresh: Tensor
) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
    out, h = policy.step(obs, h)
    action = noise < (out[:, 1] - out[:, 0]).sigmoid()
    new, length, done = env_step(obs, age, action, fresh)
    carry = new, torch.where(done, 0, length), h * (~done)[:, None].float(), torch.where(done, length, latest)
    return carry, (obs, action, log_prob(out, action), out[:, 2], done)


def ppo_loss(out: Tensor, action: Tensor, old_logp: Tensor, adv: Tensor, target: Tensor) -> Tensor:
    logp, other = log_prob(out, action), log_prob(out, ~action)
    ratio = (logp - old_logp).exp()
    adv = (adv - adv.mean()) / (adv.std(correction=0) + 1e-8)
    surrogate = -torch.minimum(ratio * adv, ratio.clamp(1 - CLIP, 1 + CLIP) * adv)
    entropy = -(logp.exp() * logp + other.exp() * other)
    return (surrogate + VF_COEF * 0.5 * (out[..., 2] - target) ** 2 - ENT_COEF * entropy).mean()


def loss(policy: Policy, h: Tensor, batch: list[Tensor]) -> Tensor:
    obs, action, old_logp, done, adv, target = batch
    return ppo_loss(policy(obs, h, done), action, old_logp, adv, target)


def advantages(value: Tensor, done: Tensor, bootstrap: Tensor) -> Tensor:
    discount = GAMMA * ~done
    delta = REWARD_SCALE + discount * torch.cat([value[1:], bootstrap[None]]) - value
    return scan(LAMBDA * discount, delta, torch.zeros_like(bootstrap), True)


class Trainer:
    def __init__(self, hidden: int, layers: int, lr: float) -> None:
        self.policy = Policy(hidden, layers)
        self.adam = torch.optim.Adam(self.policy.parameters(), lr, fused=True)
        self.act, self.loss = (torch.compile(f, fullgraph=True, dynamic=False) for f in (act, loss))
        age, latest = torch.zeros(ENVS).int(), torch.zeros(ENVS).int()
        self.carry = 0.1 * torch.rand(ENVS, 4) - 0.05, age, torch.zeros(layers, ENVS, hidden), latest

    def iteration(self) -> float:
        """One rollout and one epoch. Returns the mean return of each environment's latest finished episode."""
        first, rows = self.carry[2], []
        with torch.no_grad():
            for noise, fresh in zip(torch.rand(HORIZON, ENVS), 0.1 * torch.rand(HORIZON, ENVS, 4) - 0.05):
                self.carry, row = self.act(self.policy, *self.carry, noise, fresh)
                rows.append(row)
            obs, action, logp, value, done = map(torch.stack, zip(*rows))
            adv = advantages(value, done, self.policy.step(self.carry[0], self.carry[2])[0][:, 2])
        batch = obs, action, logp, done, adv, adv + value
        for envs in torch.randperm(ENVS).view(MINIBATCHES, -1):
            self.adam.zero_grad()
            self.loss(self.policy, first[:, envs], [x[:, envs] for x in batch]).backward()
            nn.utils.clip_grad_norm_(self.policy.parameters(), MAX_NORM)
            self.adam.step()
        latest = self.carry[3]
        return float(latest.sum() / (latest > 0).sum().clamp(min=1))


def tune_process() -> None:
    if DEVICE == "cuda":
        torch.set_default_device(DEVICE)
        torch.set_float32_matmul_precision("high")  # TF32, which is also JAX's default
    if platform.libc_ver()[0] == "glibc":  # reuse freed tensors' pages instead of faulting them in again
        m_trim_threshold, m_mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(m_trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(m_mmap_max, 0)
    # conda-forge links SLEEF separately, so Inductor's SIMD probe fails and it silently emits scalar code.
    if (sleef := Path(sys.prefix, "lib/libsleef.so")).exists():
        ctypes.CDLL(str(sleef), ctypes.RTLD_GLOBAL)
        inductor_config.cpp.vec_isa_ok = True


def main() -> None:
    options = arguments()
    tune_process()
    torch.manual_seed(options.seed)
    train(options, Trainer(options.hidden, options.layers, options.lr).iteration, torch.__version__)


if __name__ == "__main__":
    main()
