"""Layers that look back in time. PyTorch has none, so these follow docs/history.md.

They keep no window: each takes all the steps at once, under a mask.
"""

import torch
from kinds import Timeline, Windowed
from torch import Tensor, nn
from torch.nn import functional

TIMES = torch.arange(len(Timeline.steps))
AGES = TIMES[:, None] - TIMES  # of each step, as seen from each


def visible(window: int) -> Tensor:
    return (AGES >= 0) & (AGES < window) & (Timeline.episodes[:, None] == Timeline.episodes)


def as_remembered(x: Tensor) -> Tensor:
    """Steps of an earlier segment take no gradient."""
    return torch.where(Timeline.is_earlier[:, None], x.detach(), x)


def history(x: Tensor, window: int) -> Tensor:
    """[steps, window, features], with `present` for a last feature."""
    places = torch.stack([visible(window) & (AGES == age) for age in reversed(range(window))], 1)
    return places.double() @ functional.pad(as_remembered(x.flatten(1)), (0, 1), value=1)


class TimeAttention(nn.MultiheadAttention):  # type: ignore[misc]
    def __init__(self, width: int, window: int, heads: int, bias: bool = True) -> None:
        super().__init__(width, heads, bias=bias)
        self.position_bias = nn.Parameter(torch.zeros(window, heads))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = functional.linear(x, self.in_proj_weight, self.in_proj_bias).chunk(3, -1)
        parts = query, as_remembered(key), as_remembered(value)
        by_head = [part.unflatten(1, (self.num_heads, -1)).transpose(0, 1) for part in parts]
        window = len(self.position_bias)
        scores = self.position_bias.flip(0).T[:, AGES.clamp(0, window - 1)].masked_fill(~visible(window), -torch.inf)
        return self.out_proj(functional.scaled_dot_product_attention(*by_head, scores).transpose(0, 1).flatten(1))


class Gate(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_y, self.from_x, self.from_reset = (nn.Linear(width, n * width, bias=False) for n in (3, 2, 1))
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        (w_r, w_z, w_g), (u_r, u_z) = self.from_y.weight.chunk(3), self.from_x.weight.chunk(2)
        r = torch.sigmoid(y @ w_r.T + x @ u_r.T)
        z = torch.sigmoid(y @ w_z.T + x @ u_z.T - self.bias)
        return (1 - z) * x + z * torch.tanh(y @ w_g.T + self.from_reset(r * x))


class GatedTransformer(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, window: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.attention = TimeAttention(width, window, heads)
        self.linear1, self.linear2 = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.norm1, self.norm2, self.gate1, self.gate2 = (
            nn.LayerNorm(width),
            nn.LayerNorm(width),
            Gate(width),
            Gate(width),
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.gate1(x, self.attention(self.norm1(x)).relu())
        return self.gate2(x, self.linear2(self.linear1(self.norm2(x)).relu()).relu())


CASES = {
    "history": Windowed(
        "function(x) local past, present = history(x, 4); return concat{ past:flatten(2), present:reshape(4, 1) } end",
        lambda x: history(x, 4),
        [(2, 2)],
    ),
    "short_attention": Windowed(
        "TimeAttention(3, { window = 2, bias = false })", TimeAttention(3, 2, 1, False), [(3,)]
    ),
    "transformer": Windowed(
        "Sequential{ TimeAttention(4, { window = 9 }), GatedTransformer(4, { window = 3, heads = 2, hidden = 5 }) }",
        nn.Sequential(TimeAttention(4, 9, 1), GatedTransformer(4, 3, 2, 5)),
        [(4,)],
    ),
}
