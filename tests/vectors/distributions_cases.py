"""Each distribution, beside PyTorch's: a log-probability, the entropy, the KL to another, and the mode."""

from collections.abc import Callable

import torch
from kinds import Function
from torch import Tensor
from torch.distributions import (
    Categorical,
    Distribution,
    Independent,
    Normal,
    TanhTransform,
    TransformedDistribution,
    kl_divergence,
)

Parts = list[Distribution]


def gaussian(mean: Tensor, log_sigma: Tensor) -> Distribution:
    return Independent(Normal(mean, log_sigma.exp()), 1)


def masked(logits: Tensor) -> Distribution:
    """The second choice is illegal. With an infinite logit, PyTorch's KL would have a NaN gradient."""
    return Categorical(logits=logits.masked_fill(torch.arange(len(logits)) == 1, -1e9))


def measures(parts: Parts, others: Parts, actions: list[Tensor]) -> Tensor:
    each = [
        torch.stack([part.log_prob(action), part.entropy(), kl_divergence(part, other)])
        for part, other, action in zip(parts, others, actions, strict=True)
    ]
    return torch.cat([torch.stack(each).sum(0), *(part.mode.flatten() for part in parts)])


def case(
    lua: tuple[str, str], make: Callable[[Tensor], Parts], act: Callable[[Tensor], list[Tensor]], sizes: tuple[int, int]
) -> Function:
    """`lua` has the distribution, made from `x`, and the action, made from `a`. `sizes` are theirs."""
    return Function(
        f"function(p, q, a) local function make(x) return {lua[0]} end; local pi = make(p); "
        f"return concat{{ pi:log_prob({lua[1]}), pi:entropy(), pi:kl(make(q)), pi:mode() }} end",
        lambda p, q, a: measures(make(p), make(q), act(a)),
        [sizes[:1], sizes[:1], sizes[1:]],
    )


def squashed(x: Tensor, noise: Tensor, action: Tensor) -> Tensor:
    mean, log_sigma = x.chunk(2)
    pi = TransformedDistribution(gaussian(mean, log_sigma), TanhTransform())
    drawn = (mean + log_sigma.exp() * noise).tanh()
    return torch.cat([drawn, torch.stack([pi.log_prob(drawn), pi.log_prob(action)]), mean.tanh()])


CASES = {
    "squashed": Function(
        "function(x, noise, a) local pi = TanhGaussian(x:chunk(2)); local drawn, log_prob = pi:rsample(noise); "
        "return concat{ drawn, log_prob, pi:log_prob(a), pi:mode() } end",
        squashed,
        [(4,), (2,), (2,)],
    ),
    "categorical": case(
        ("Categorical(3 * x)", "floor(3 * a + 2.5)"),
        lambda x: [Categorical(logits=3 * x)],
        lambda a: [(3 * a[0] + 2.5).floor().long()],
        (5, 1),
    ),
    "masked": case(
        ("Categorical(where(arange(4):eq(1), -math.huge, x))", "3 * a:gt(0)"),
        lambda x: [masked(x)],
        lambda a: [3 * (a[0] > 0)],
        (4, 1),
    ),
    "gaussian": case(("Gaussian(x:chunk(2))", "a"), lambda x: [gaussian(*x.chunk(2))], lambda a: [a], (6, 3)),
    "gaussian_of_one_sigma": case(
        ("Gaussian(x:split{ 2, 1 })", "a"), lambda x: [gaussian(x[:2], x[2])], lambda a: [a], (3, 2)
    ),
    "heads": case(
        ("Joint{ Categorical(x:slice(1, 2)), Categorical(x:slice(3, 3)) }", "a:gt(0)"),
        lambda x: [Categorical(logits=x[:2]), Categorical(logits=x[2:])],
        lambda a: list((a > 0).long()),
        (5, 2),
    ),
    "mixed": case(
        (
            "Joint{ Categorical(x:slice(1, 3)), Gaussian(x:slice(4, 2), x:slice(6, 2)) }",
            "concat{ a:slice(1, 1):gt(0), a:slice(2, 2) }",
        ),
        lambda x: [Categorical(logits=x[:3]), gaussian(x[3:5], x[5:])],
        lambda a: [(a[0] > 0).long(), a[1:]],
        (7, 3),
    ),
}
