"""DQN, SAC and TD3 in PyTorch, on the minibatches of updates.lua. Their weights are recorded after four updates."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from kinds import EPISODE_STARTS, pattern, tabula_name
from torch import Tensor, nn
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution
from torch.nn import functional

UPDATES, HORIZON, ROWS, LR, TAU = 4, 4, 5, 0.25, 0.25
ATOMS = torch.linspace(-2, 2, 5, dtype=torch.float64)
LUA_ATOMS = "atoms = Atoms{ count = 5, low = -2, high = 2 }, "


@dataclass
class Minibatch:
    rows: Tensor

    def __post_init__(self) -> None:
        self.obs, self.next_obs = (pattern("obs", (ROWS, 3))[self.rows], 2 * pattern("next_obs", (ROWS, 3))[self.rows])
        self.choice, self.action = (self.rows % 3, (1.5 * pattern("action", (ROWS, 2))[self.rows]).clamp(-1, 1))
        self.reward = 2 * pattern("reward", (ROWS,))[self.rows]
        self.discount = torch.tensor([0.9, 0, 0.125, 0.81, 0.9], dtype=torch.float64)[self.rows]
        self.weight = torch.tensor([1, 0.5, 0.25, 1, 0.75], dtype=torch.float64)[self.rows]


def minibatches() -> Iterator[tuple[int, Minibatch]]:
    for number in range(1, UPDATES + 1):
        yield (number, Minibatch(torch.arange((number - 1) * HORIZON, number * HORIZON) % ROWS))


def linear(name: str, inputs: int, outputs: int) -> nn.Module:
    layer = nn.Linear(inputs, outputs, dtype=torch.float64)
    layer.weight.data = pattern(name, (outputs, inputs))
    nn.init.zeros_(layer.bias)
    return layer


def mlp(name: str, inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(linear(name, inputs, 4), nn.Tanh(), linear(f"{name}.head", 4, outputs))


def descend(module: nn.Module, loss: Tensor) -> None:
    optimizer = torch.optim.SGD(module.parameters(), LR)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def follow(twin: nn.Module, module: nn.Module, tau: float) -> None:
    for moving, leading in zip(twin.parameters(), module.parameters(), strict=True):
        moving.data.lerp_(leading.data, tau)


def named(prefix: str, module: nn.Module) -> dict[str, Tensor]:
    return {f"{prefix}.{tabula_name(key)}": weight.detach() for key, weight in module.named_parameters()}


def expected(output: Tensor, atoms: bool) -> Tensor:
    return output.softmax(-1) @ ATOMS if atoms else output[..., 0]


def projected(logits: Tensor, reward: Tensor, discount: Tensor) -> Tensor:
    """Algorithm 1 of Bellemare et al., with the mass of an exact hit kept."""
    place = (reward[:, None] + discount[:, None] * ATOMS).clamp(-2, 2) + 2
    below, chances = place.floor().clamp(max=len(ATOMS) - 2), logits.softmax(-1)
    shares = torch.zeros_like(chances).scatter_add(1, below.long(), chances * (below + 1 - place))
    return shares.scatter_add(1, below.long() + 1, chances * (place - below))


def by_row(b: Minibatch, priority: Tensor) -> Tensor:
    return torch.zeros(ROWS, dtype=torch.float64).index_add(0, b.rows, priority.detach())


@dataclass
class Dqn:
    double: bool = False
    dueling: bool = False
    masks: bool = False
    atoms: bool = False

    table = "updates"

    def fields(self) -> str:
        flags = "".join(f"{flag} = true, " for flag in ("dueling", "masks") if getattr(self, flag))
        options = f"double = {str(self.double).lower()}, target_update_interval = 3, reward_scale = 0.75"
        return f"algorithm = 'DQN', {flags}{LUA_ATOMS * self.atoms}options = {{ {options} }}"

    def outputs(self, network: nn.Module, obs: Tensor) -> Tensor:
        """[rows, actions, atoms or 1]"""
        x: Tensor = network(obs).reshape(len(obs), 3 + self.dueling, -1)
        return x[:, :1] + x[:, 1:] - x[:, 1:].mean(1, keepdim=True) if self.dueling else x

    def record(self, name: str) -> dict[str, Tensor]:
        network = mlp("network", 3, (3 + self.dueling) * (len(ATOMS) if self.atoms else 1))
        target, each = copy.deepcopy(network), torch.arange(HORIZON)
        for number, b in minibatches():
            with torch.no_grad():
                q = expected(self.outputs(network if self.double else target, b.next_obs), self.atoms)
                best = (q.masked_fill(b.next_obs < -0.81, -torch.inf) if self.masks else q).argmax(-1)
                later = self.outputs(target, b.next_obs)[each, best]
            output = self.outputs(network, b.obs)[each, b.choice]
            if self.atoms:
                wanted = projected(later, 0.75 * b.reward, b.discount)
                priority = losses = functional.cross_entropy(output, wanted, reduction="none")
            else:
                wanted = 0.75 * b.reward + b.discount * later[:, 0]
                losses = functional.huber_loss(output[:, 0], wanted, reduction="none")
                priority = (output[:, 0] - wanted).abs()
            descend(network, (b.weight * losses).mean())
            if number % 3 == 0:
                follow(target, network, 1)
        return named(f"updates.{name}.network", network) | {f"updates.{name}.priority": by_row(b, priority)}


class Memory(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = linear("mix", 5, 4)

    def forward(self, step: int, state: Tensor) -> Tensor:
        return torch.tanh(self.mix(torch.cat([torch.tensor([step]), state])))


class RecurrentDqn:
    """Double DQN on clock.h: one run an iteration, from the memory that acting left, with one step of burn-in."""

    table = "updates"

    def fields(self) -> str:
        options = "double = true, length = 4, burn_in = 1, batch_size = 8, target_update_interval = 24"
        return f"algorithm = 'DQN', options = {{ {options} }}"

    def states(self, memory: nn.Module, steps: list[int], state: Tensor) -> list[Tensor]:
        found = []
        for position, step in enumerate(steps):
            state = state.detach() if position == 1 else state
            state = memory(step, 0 * state if step in EPISODE_STARTS else state)
            found.append(state)
        return found

    def record(self, name: str) -> dict[str, Tensor]:
        network = nn.ModuleList([Memory(), linear("network.head", 4, 2)])
        target, stored = copy.deepcopy(network), torch.zeros(4, dtype=torch.float64)
        for number, b in minibatches():
            steps, losses = b.rows.tolist(), []
            states, target_states = (self.states(network[0], steps, stored), self.states(target[0], steps, stored))
            for step, state, target_state in list(zip(steps, states, target_states, strict=True))[1:]:
                q, following = network[1](state), (step + 1) % ROWS
                best = network[1](network[0](following, state)).argmax()
                later = target[1](target[0](following, target_state))[best] * (following not in EPISODE_STARTS)
                losses.append(functional.huber_loss(q.max(), (0.25 * step * q.argmax() + 0.9 * later).detach()))
            stored = states[-1].detach()
            descend(network, torch.stack(losses).mean())
            if number % 3 == 0:
                follow(target, network, 1)
        return named("rollout.network", network)


@dataclass
class Critics:
    atoms: bool

    def __post_init__(self) -> None:
        self.online = nn.ModuleList(mlp(name, 5, len(ATOMS) if self.atoms else 1) for name in ("first", "second"))
        self.targets = copy.deepcopy(self.online)

    def least(self, networks: nn.ModuleList, obs: Tensor, action: Tensor) -> Tensor:
        first, second = (network(torch.cat([obs, action], -1)) for network in networks)
        return torch.where((expected(second, self.atoms) < expected(first, self.atoms))[:, None], second, first)

    def learn(self, b: Minibatch, reward: Tensor, next_action: Tensor) -> None:
        later = self.least(self.targets, b.next_obs, next_action).detach()
        outputs = [network(torch.cat([b.obs, b.action], -1)) for network in self.online]
        if self.atoms:
            wanted = projected(later, reward.detach(), b.discount)
            priorities = losses = torch.stack([functional.cross_entropy(x, wanted, reduction="none") for x in outputs])
        else:
            misses = torch.stack(outputs)[..., 0] - (reward.detach() + b.discount * later[:, 0])
            losses, priorities = misses**2, misses.abs()
        descend(self.online, (b.weight * losses).mean())
        self.priority = by_row(b, priorities.mean(0))

    def rows(self, name: str, actor: nn.Module) -> dict[str, Tensor]:
        rows = named(f"updates.{name}.network", actor) | named(f"updates.{name}.options.critics", self.online)
        return rows | {f"updates.{name}.priority": self.priority}


@dataclass
class Sac:
    atoms: bool = False

    table = "updates"

    def fields(self) -> str:
        return f"algorithm = 'SAC', {LUA_ATOMS * self.atoms}options = {{ tau = {TAU}, alpha = 0.5 }}"

    def draw(self, actor: nn.Module, obs: Tensor) -> tuple[Tensor, Tensor]:
        mean, log_sigma = actor(obs).chunk(2, -1)
        pi = TransformedDistribution(Independent(Normal(mean, log_sigma.exp()), 1), TanhTransform())
        action = (mean + log_sigma.exp() * obs[:, :2]).tanh()
        return action, pi.log_prob(action)

    def record(self, name: str) -> dict[str, Tensor]:
        actor, critics = mlp("network", 3, 4), Critics(self.atoms)
        log_alpha = torch.tensor(0.5, dtype=torch.float64).log().requires_grad_()
        for _, b in minibatches():
            alpha, (next_action, next_log_prob) = (log_alpha.exp().item(), self.draw(actor, b.next_obs))
            critics.learn(b, b.reward - b.discount * alpha * next_log_prob, next_action)
            follow(critics.targets, critics.online, TAU)
            action, log_prob = self.draw(actor, b.obs)
            worth = expected(critics.least(critics.online, b.obs, action), self.atoms)
            descend(actor, (alpha * log_prob - worth).mean())
            log_alpha.data -= 0.125 * torch.autograd.grad(-log_alpha.exp() * (log_prob.mean().item() - 2), log_alpha)[0]
        return critics.rows(name, actor) | {f"updates.{name}.train.log_alpha": log_alpha.detach()}


@dataclass
class Td3:
    """With no noise on the next action, which is random."""

    atoms: bool = False

    table = "updates"

    def fields(self) -> str:
        return f"algorithm = 'TD3', {LUA_ATOMS * self.atoms}options = {{ tau = {TAU}, target_policy_noise = 0 }}"

    def record(self, name: str) -> dict[str, Tensor]:
        actor, critics = mlp("network", 3, 2), Critics(self.atoms)
        target = copy.deepcopy(actor)
        for number, b in minibatches():
            critics.learn(b, b.reward, target(b.next_obs).tanh())
            if number % 2 == 0:
                output = critics.online[0](torch.cat([b.obs, actor(b.obs).tanh()], -1))
                descend(actor, -expected(output, self.atoms).mean())
                follow(target, actor, TAU)
                follow(critics.targets, critics.online, TAU)
        return critics.rows(name, actor)


CASES = {
    "dqn": Dqn(),
    "dueling": Dqn(double=True, dueling=True, masks=True),
    "rainbow": Dqn(double=True, dueling=True, atoms=True),
    "recurrent": RecurrentDqn(),
    "sac": Sac(),
    "td3": Td3(),
    "td3_atoms": Td3(atoms=True),
}
