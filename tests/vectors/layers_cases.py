"""Each layer, beside PyTorch's."""

import torch
from kinds import BatchNorm, Function
from torch import Tensor, nn


class Residual(nn.Module):  # type: ignore[misc]
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.layer(x))


class MinGRU(nn.RNNCellBase):  # type: ignore[misc]
    """PyTorch has none, so this follows docs/specs.md."""

    def __init__(self, width: int) -> None:
        nn.Module.__init__(self)
        self.gates = nn.Linear(width, 3 * width, bias=False)

    def forward(self, x: Tensor, state: tuple[Tensor, Tensor] | None) -> tuple[Tensor, Tensor]:
        u, g, p = self.gates(x).chunk(3)
        h = torch.lerp(state[1] if state else 0 * x, torch.where(u >= 0, u + 0.5, u.sigmoid()), g.sigmoid())
        return torch.lerp(x, h, p.sigmoid()), h


def attend(layer: nn.MultiheadAttention, x: Tensor, score: Tensor | None = None) -> Tensor:
    return layer(x, x, x, key_padding_mask=None if score is None else score < score.mean())[0]


def wrapped(lua: str, arguments: str) -> str:
    """The layer `lua`, called with `arguments` in place of (x, y)."""
    return (
        f"(function(layer) local call = getmetatable(layer).__call; return setmetatable(layer, "
        f"{{ __call = function(self, x, y) return call(self, {arguments}) end }}) end)({lua})"
    )


shared = nn.Linear(3, 3)

CASES = {
    "linear": Function("Linear(4)", nn.Linear(3, 4), [(2, 3)]),
    "layer_norm": Function("LayerNorm()", nn.LayerNorm(5), [(2, 5)]),
    "rms_norm": Function("RMSNorm({ eps = 0.01 })", nn.RMSNorm(5, eps=0.01), [(2, 5)]),
    "rms_norm_of_small_values": Function(
        wrapped("RMSNorm({ elementwise_affine = false })", "x / 1024"),
        nn.RMSNorm(3, eps=torch.finfo(torch.float32).eps, elementwise_affine=False),
        [(3,)],
        lambda layer, x: layer(x / 1024),
    ),
    "group_norm": Function("GroupNorm(2)", nn.GroupNorm(2, 4), [(4, 2, 3)], lambda layer, x: layer(x[None])),
    "group_norm_of_frames": Function(
        "GroupNorm(1, { axis = -2, bias = false })", nn.GroupNorm(1, 2, bias=False), [(2, 2, 3)]
    ),
    "batch_norm": BatchNorm("BatchNorm()", nn.BatchNorm2d(2), [(2, 2, 3)], only_trains=True),
    "batch_norm_in_a_policy": BatchNorm("BatchNorm()", nn.BatchNorm1d(3, momentum=None), [(3,)]),
    "batch_norm_of_entities": BatchNorm(
        "BatchNorm({ axis = -1, momentum = false, affine = false, eps = 0.01 })",
        nn.BatchNorm1d(3, momentum=None, affine=False, eps=0.01),
        [(2, 3)],
        only_trains=True,
        channels_last=True,
    ),
    "permute": Function(
        "function(x) return x:permute(3, 1, 2):cumsum(2) end", lambda x: x.permute(2, 0, 1).cumsum(1), [(2, 3, 2)]
    ),
    "gru": Function("GRU(4)", nn.GRUCell(3, 4), [(3,)]),
    "lstm": Function("LSTM(4)", nn.LSTMCell(3, 4), [(3,)]),
    "lstm_without_bias": Function("LSTM(2, { bias = false })", nn.LSTMCell(3, 2, bias=False), [(3,)]),
    "min_gru": Function("MinGRU(3)", MinGRU(3), [(3,)]),
    "conv": Function("Conv2d(3, 3)", nn.Conv2d(2, 3, 3), [(2, 4, 5)]),
    "conv_strided": Function(
        "Conv2d(2, { 3, 2 }, { stride = { 2, 1 }, padding = { 1, 2 } })",
        nn.Conv2d(2, 2, (3, 2), stride=(2, 1), padding=(1, 2)),
        [(2, 5, 3)],
    ),
    "conv_of_frames": Function(
        "Conv2d(2, 2, { stride = 2, bias = false })", nn.Conv2d(1, 2, 2, stride=2, bias=False), [(2, 1, 3, 4)]
    ),
    "conv_with_many_long_windows": Function(
        wrapped("Conv2d(1, 3, { padding = 1 })", "x * (arange(29) - 14):reshape(29, 1, 1) / 64"),
        nn.Conv2d(29, 1, 3, padding=1),
        [(11, 6)],
        lambda layer, x: layer(x * (torch.arange(29) - 14).reshape(29, 1, 1) / 64),
    ),
    "conv_dilated": Function(
        "Conv2d(2, 2, { stride = 2, padding = 1, dilation = { 2, 3 } })", nn.Conv2d(1, 2, 2, 2, 1, (2, 3)), [(1, 4, 5)]
    ),
    "max_pool_with_ties": Function(
        "function(x) return MaxPool2d(3, { stride = 2, padding = 1 })(x - detach(x) + floor(x)) end",
        nn.MaxPool2d(3, 2, 1),
        [(2, 4, 5)],
        lambda layer, x: layer(x - x.detach() + x.floor()),
    ),
    "max_pool_overhanging": Function(
        "MaxPool2d(2, { dilation = { 2, 1 }, ceil_mode = true })",
        nn.MaxPool2d(2, dilation=(2, 1), ceil_mode=True),
        [(2, 1, 4, 3)],
    ),
    "avg_pool": Function(
        "AvgPool2d(3, { stride = 2, padding = 1, ceil_mode = true })", nn.AvgPool2d(3, 2, 1, True), [(1, 4, 5)]
    ),
    "avg_pool_without_padding": Function(
        "AvgPool2d({ 2, 3 }, { padding = 1, count_include_pad = false })",
        nn.AvgPool2d((2, 3), padding=1, count_include_pad=False),
        [(2, 3, 4)],
    ),
    "embedding": Function(
        wrapped("Embedding(5, 3)", "floor(3 * x + 2.5)"),
        nn.Embedding(5, 3),
        [(2, 2)],
        lambda layer, x: layer((3 * x + 2.5).floor().long()),
    ),
    "attention": Function("Attention(4, { heads = 2 })", nn.MultiheadAttention(4, 2), [(3, 4)], attend),
    "masked_attention": Function(
        wrapped("Attention(3, { bias = false })", "x, y:ge(y:mean(-1))"),
        nn.MultiheadAttention(3, 1, bias=False),
        [(4, 3), (4,)],
        attend,
    ),
    "residual": Function(
        "Residual(Sequential{ Linear(5), gelu, Linear(3) })",
        Residual(nn.Sequential(nn.Linear(3, 5), nn.GELU(), nn.Linear(5, 3))),
        [(3,)],
    ),
    "shared": Function(
        "(function(layer) return Sequential{ layer, tanh, function(x) return layer(x) end } end)(Linear(3))",
        nn.Sequential(shared, nn.Tanh(), shared),
        [(3,)],
    ),
}
