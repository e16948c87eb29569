"""PPO with the transformer of tests/bench/transformer.lua, in PyTorch, with oneDNN's matmuls and torch.compile.

Acting keeps keys and values in rings. Training takes a window's worth of queries at a time, with the keys in their reach.
"""

# The framework is not installed for linting, so its decorators and classes have no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import torch
from peer import HORIZON, MAX_NORM, TRANSFORMER, arguments, train
from torch import Tensor, nn
from torch_ppo import advantages, env_step, linear, log_prob, ppo_loss, tune_process

ENVS, WIDTH, BLOCKS, HEADS, WINDOW, MINIBATCHES, EPOCHS, LR = TRANSFORMER
DEPTH = WIDTH // HEADS


class Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight) + self.bias


def in_reach(ring: Tensor, own: Tensor) -> Tensor:
    """[env, head, chunk, 2 * WINDOW, depth]: each chunk's own steps, after those of the chunk before."""
    return torch.cat([torch.cat([ring[:, :, None], own[:, :, :-1]], 2), own], 3)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.project, self.out = Linear(WIDTH, 3 * WIDTH), Linear(WIDTH, WIDTH)
        self.up, self.down = Linear(WIDTH, 4 * WIDTH), Linear(4 * WIDTH, WIDTH)
        self.position = nn.Parameter(torch.zeros(HEADS, WINDOW))

    def finish(self, x: Tensor, mixed: Tensor) -> Tensor:
        x = x + self.out(mixed)
        return x + self.down(self.up(self.norm2(x)).relu())

    def step(self, x: Tensor, age: Tensor, keys: Tensor, values: Tensor, slot: Tensor) -> Tensor:
        q, k, v = self.project(self.norm1(x)).view(len(x), -1, 1, DEPTH).chunk(3, 1)
        keys.index_copy_(2, slot, k)
        values.index_copy_(2, slot, v)
        ages = (slot - torch.arange(WINDOW)) % WINDOW
        scores = (q * keys).sum(-1) * DEPTH**-0.5 + self.position[:, ages]
        shares = torch.where(ages <= age[:, None, None], scores, -1e30).softmax(-1)
        return self.finish(x, (shares[..., None] * values).sum(2).view_as(x))

    def forward(self, x: Tensor, age: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        ages = WINDOW + torch.arange(WINDOW)[:, None] - torch.arange(2 * WINDOW)
        present = (ages >= 0) & (ages <= age.clamp(max=WINDOW - 1).view(len(x), 1, -1, WINDOW, 1))
        q, k, v = self.project(self.norm1(x)).view(len(x), -1, WINDOW, 3, HEADS, DEPTH).permute(3, 0, 4, 1, 2, 5)
        bias = self.position @ (torch.arange(WINDOW)[:, None] == ages.ravel()).float()
        scores = q @ in_reach(keys, k).mT * DEPTH**-0.5 + bias.view(HEADS, 1, *ages.shape)
        mixed = torch.where(present, scores, -1e30).softmax(-1) @ in_reach(values, v)
        return self.finish(x, mixed.permute(0, 2, 3, 1, 4).reshape(x.shape))


class Policy(nn.Module):
    """Outputs [..., 3]: two logits and the value. It takes one step at the rings' `slot`, or else whole segments."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.norm, self.heads = nn.Linear(4, WIDTH), nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.heads.weight.data *= 0.1

    def forward(self, obs: Tensor, age: Tensor, rings: list[Tensor], slot: Tensor | None = None) -> Tensor:
        x = self.encoder(obs)
        for block, keys, values in zip(self.blocks, rings[::2], rings[1::2]):
            x = block(x, age, keys, values) if slot is None else block.step(x, age, keys, values, slot)
        return self.heads(self.norm(x))


def act(
    policy: Policy, rings: list[Tensor], carry: tuple[Tensor, ...], slot: Tensor, noise: Tensor, fresh: Tensor
) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
    obs, age, latest = carry
    out = policy(obs, age, rings, slot)
    action = noise < (out[:, 1] - out[:, 0]).sigmoid()
    new, length, done = env_step(obs, age, action, fresh)
    carry = new, torch.where(done, 0, length), torch.where(done, length, latest)
    return carry, (obs.clone(), age.clone(), action, log_prob(out, action), out[:, 2], done)


def loss(policy: Policy, rings: list[Tensor], batch: list[Tensor]) -> Tensor:
    obs, age, *rest = batch
    return ppo_loss(policy(obs, age, rings), *rest)


class Trainer:
    def __init__(self) -> None:
        self.policy = Policy()
        self.adam = torch.optim.Adam(self.policy.parameters(), LR, fused=True)
        self.act, self.loss = (torch.compile(f, fullgraph=True, dynamic=False) for f in (act, loss))
        self.rings = [torch.zeros(ENVS, HEADS, WINDOW, DEPTH) for _ in range(2 * BLOCKS)]
        self.carry = 0.1 * torch.rand(ENVS, 4) - 0.05, torch.zeros(ENVS).int(), torch.zeros(ENVS).int()

    def iteration(self) -> float:
        first, rows = [ring.clone() for ring in self.rings], []
        slots = torch.arange(HORIZON + 1)[:, None] % WINDOW
        noises, starts = torch.rand(HORIZON + 1, ENVS), 0.1 * torch.rand(HORIZON + 1, ENVS, 4) - 0.05
        with torch.no_grad():
            for t in range(HORIZON):
                self.carry, row = self.act(self.policy, self.rings, self.carry, slots[t], noises[t], starts[t])
                rows.append(row)
            *fields, value, done = map(torch.stack, zip(*rows))
            bootstrap = self.act(self.policy, self.rings, self.carry, slots[-1], noises[-1], starts[-1])[1][4]
            adv = advantages(value, done, bootstrap)
        batch = [x.transpose(0, 1).contiguous() for x in (*fields, adv, adv + value)]
        for envs in torch.cat([torch.randperm(ENVS).view(MINIBATCHES, -1) for _ in range(EPOCHS)]):
            self.adam.zero_grad()
            self.loss(self.policy, [ring[envs] for ring in first], [x[envs] for x in batch]).backward()
            nn.utils.clip_grad_norm_(self.policy.parameters(), MAX_NORM)
            self.adam.step()
        latest = self.carry[2]
        return float(latest.sum() / (latest > 0).sum().clamp(min=1))


def main() -> None:
    options = arguments()
    tune_process()
    torch.manual_seed(options.seed)
    train(options, Trainer().iteration, torch.__version__, ENVS * HORIZON)


if __name__ == "__main__":
    main()
