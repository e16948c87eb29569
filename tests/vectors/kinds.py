"""The kinds of case, run in PyTorch as harness.lua runs them in Tabula."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

ENVS, STEPS, EPISODE_STARTS, DESCENT_STEPS = 3, 5, (0, 2), 4

Shape = tuple[int, ...]


def pattern(name: str, shape: Sequence[int]) -> Tensor:
    salt = 0
    for byte in name.encode():
        salt = (salt * 3 + byte) % 101
    i = torch.arange(math.prod(shape), dtype=torch.float64)
    return ((((i % 97) ** 2 + i * (salt + 1) + salt) % 101 - 50.5) / 64).reshape(*shape)


def lua_shapes(shapes: Sequence[Shape]) -> str:
    return str([list(shape) for shape in shapes]).replace("[", "{").replace("]", "}")


def tabula_name(name: str) -> str:
    """Positions in a Sequential count from 1."""
    return ".".join(str(int(word) + 1) if word.isdigit() else word for word in name.split("."))


@dataclass
class Function:
    """A layer or a function, in Lua and in PyTorch. Its outputs and all its gradients are recorded."""

    lua: str
    layer: Callable[..., object]
    shapes: Sequence[Shape]
    call: Callable[..., Tensor] | None = None  # of the layer and the inputs, if a plain call will not do

    table = "functions"

    def fields(self) -> str:
        return f"layer = {self.lua}, shapes = {lua_shapes(self.shapes)}"

    def outputs(self, inputs: list[Tensor]) -> Tensor:
        results, state = [], None
        for step in range(STEPS):
            given = [x[step] for x in inputs]
            if isinstance(self.layer, nn.RNNCellBase):
                state = self.layer(*given, None if step in EPISODE_STARTS else state)
                y = state[0] if isinstance(state, tuple) else state
            else:
                y = self.call(self.layer, *given) if self.call else self.layer(*given)
            assert isinstance(y, Tensor)
            results.append(y.flatten())
        return torch.stack(results)

    def record(self, name: str) -> dict[str, Tensor]:
        leaves = {f"input{i}": pattern(f"input{i}", (STEPS, *shape)) for i, shape in enumerate(self.shapes, 1)}
        inputs = [leaf.requires_grad_() for leaf in leaves.values()]
        for key, parameter in self.layer.double().named_parameters() if isinstance(self.layer, nn.Module) else ():
            key = f"layer.{tabula_name(key)}"
            parameter.data, leaves[key] = pattern(key, parameter.shape), parameter
        y = self.outputs(inputs)
        leaves["output"] = pattern("output", y.shape).requires_grad_()
        (y * leaves["output"]).sum().backward()
        return {f"gradient.functions.{name}.{key}": x.grad for key, x in leaves.items() if x.grad is not None}


@dataclass
class BatchNorm(Function):
    """Where the policy runs it, it applies the statistics that earlier iterations left. Those are recorded too."""

    only_trains: bool = False
    channels_last: bool = False

    def fields(self) -> str:
        return super().fields() + ", only_trains = true" * self.only_trains

    def outputs(self, inputs: list[Tensor]) -> Tensor:
        assert isinstance(self.layer, nn.Module)
        batch = torch.cat(inputs * ENVS).movedim(-1 if self.channels_last else 1, 1)
        self.layer(batch)
        applied = copy.deepcopy(dict(self.layer.named_buffers()))
        y = self.layer(batch)
        if not self.only_trains:
            y = torch.func.functional_call(self.layer.eval(), applied, batch)
        return y[:STEPS].movedim(1, -1 if self.channels_last else 1).flatten(1)

    def record(self, name: str) -> dict[str, Tensor]:
        assert isinstance(self.layer, nn.Module)
        rows = super().record(name)
        return rows | {f"functions.{name}.layer.{key}": buffer for key, buffer in self.layer.named_buffers()}


class Timeline:
    """The steps of the third segment of 7, after the two of its first episode that were in the segment before."""

    steps = torch.arange(12, 21) % STEPS
    is_earlier = torch.arange(len(steps)) < 2
    episodes = torch.isin(steps, torch.tensor(EPISODE_STARTS)).cumsum(0)


class Windowed(Function):
    """A layer that takes all of the Timeline at once."""

    table = "sequences"

    def outputs(self, inputs: list[Tensor]) -> Tensor:
        y = self.layer(*(x[Timeline.steps] for x in inputs))
        assert isinstance(y, Tensor)
        own = y.flatten(1)[~Timeline.is_earlier]
        return own.new_zeros(STEPS, own.shape[1]).index_add(0, Timeline.steps[~Timeline.is_earlier], own)


@dataclass
class Descent:
    """Optimizers, as functions of the list `weights`. The weights are recorded after a few steps."""

    lua: str
    optimizers: Callable[[list[Tensor]], list[torch.optim.Optimizer]]
    shapes: Sequence[Shape]
    max_grad_norm: float = math.inf

    table = "descents"

    def fields(self) -> str:
        return f"optimizer = function(weights) return {self.lua} end, shapes = {lua_shapes(self.shapes)}"

    def record(self, name: str) -> dict[str, Tensor]:
        weights = [pattern(f"weight{i}", shape).requires_grad_() for i, shape in enumerate(self.shapes, 1)]
        optimizers = self.optimizers(weights)
        for _ in range(DESCENT_STEPS):
            for i, weight in enumerate(weights, 1):
                weight.grad = None
                ((weight - pattern(f"target{i}", weight.shape)) ** 2).sum().backward()
            nn.utils.clip_grad_norm_(weights, self.max_grad_norm)
            for optimizer in optimizers:
                optimizer.step()
        return {f"descents.{name}.weights.{i}": weight.detach() for i, weight in enumerate(weights, 1)}
