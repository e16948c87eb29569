"""PPO with the networks of tests/bench/vision.lua, in PyTorch: channels last, and oneDNN's matmuls.

The images are drawn once, so that the environment costs nothing, and they stay bytes until the network takes them.
"""

# The framework is not installed for linting, so its decorators and classes have no types.
# mypy: allow-untyped-decorators, allow-subclassing-any

import sys

import torch
from peer import DEVICE, MAX_NORM, VISION, arguments, train
from torch import Tensor, nn
from torch_ppo import advantages, log_prob, ppo_loss, tune_process
from torch_transformer import Linear

NETWORK = sys.argv.pop(1)
ENVS, HORIZON, MINIBATCH, EPOCHS = VISION[NETWORK]
LR = 2.5e-4


class Residual(nn.Sequential):
    def __init__(self, channels: int) -> None:
        first, second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))
        super().__init__(nn.ReLU(), first, nn.ReLU(inplace=True), second)

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def stage(inputs: int, channels: int) -> nn.Module:
    first = nn.Conv2d(inputs, channels, 3, padding=1)
    return nn.Sequential(first, nn.MaxPool2d(3, 2, 1), Residual(channels), Residual(channels))


def network() -> tuple[tuple[int, int, int], nn.Module]:
    """An image's shape, and what gives two logits and the value."""
    relu = nn.ReLU(inplace=True)
    if NETWORK == "nature":
        shape, features, width = (4, 84, 84), 3136, 512
        layers = [nn.Conv2d(4, 32, 8, 4), relu, nn.Conv2d(32, 64, 4, 2), relu, nn.Conv2d(64, 64, 3)]
    else:
        shape, features, width = (3, 64, 64), 2048, 256
        layers = [stage(3, 16), stage(16, 32), stage(32, 32)]
    heads = nn.Linear(width, 3)
    heads.weight.data *= 0.1
    model = nn.Sequential(*layers, relu, nn.Flatten(), Linear(features, width), relu, heads)
    return shape, model.to(memory_format=torch.channels_last)


def act(policy: nn.Module, obs: Tensor, noise: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    out = policy(obs / 255)
    action = noise < (out[:, 1] - out[:, 0]).sigmoid()
    return action, log_prob(out, action), out[:, 2]


def loss(policy: nn.Module, obs: Tensor, batch: list[Tensor]) -> Tensor:
    return ppo_loss(policy(obs / 255), *batch)


class Trainer:
    def __init__(self) -> None:
        (channels, height, width), self.policy = network()
        self.adam = torch.optim.Adam(self.policy.parameters(), LR, fused=True)
        eager = NETWORK == "impala" and DEVICE == "cpu"  # there it measured a third slower compiled
        self.act, self.loss = (torch.compile(f, fullgraph=True, dynamic=False, disable=eager) for f in (act, loss))
        self.frames = torch.randint(256, (HORIZON + 1, ENVS, height, width, channels), dtype=torch.uint8)

    def iteration(self) -> float:
        with torch.no_grad():
            steps = zip(self.frames.permute(0, 1, 4, 2, 3), torch.rand(HORIZON + 1, ENVS))
            action, logp, value = map(torch.stack, zip(*(self.act(self.policy, *step) for step in steps)))
            adv = advantages(value[:-1], torch.zeros(HORIZON, ENVS, dtype=torch.bool), value[-1])
        obs, *batch = (x[:HORIZON].flatten(0, 1) for x in (self.frames, action, logp, adv, adv + value[:-1]))
        for rows in torch.cat([torch.randperm(ENVS * HORIZON).view(-1, MINIBATCH) for _ in range(EPOCHS)]):
            self.adam.zero_grad()
            self.loss(self.policy, obs[rows].permute(0, 3, 1, 2), [x[rows] for x in batch]).backward()
            nn.utils.clip_grad_norm_(self.policy.parameters(), MAX_NORM)
            self.adam.step()
        return float(adv.mean())


def main() -> None:
    options = arguments()
    tune_process()
    torch.manual_seed(options.seed)
    train(options, Trainer().iteration, torch.__version__, ENVS * HORIZON)


if __name__ == "__main__":
    main()
