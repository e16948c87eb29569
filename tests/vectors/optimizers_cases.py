"""Each optimizer, beside PyTorch's."""

from typing import Any

import torch
from kinds import Descent
from torch import Tensor
from torch.optim import SGD, AdamW, RMSprop

NEWTON_SCHULZ = [
    (4.0848, -6.8946, 2.9270),
    (3.9505, -6.3029, 2.6377),
    (3.7418, -5.5913, 2.3037),
    (2.8769, -3.1427, 1.2046),
    (2.8366, -3.0525, 1.2012),
]


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """PyTorch's own has other coefficients, works in bf16 and takes only matrices."""

    def __init__(self, weights: list[Tensor], lr: float, momentum: float) -> None:
        super().__init__(weights, {})
        self.weights, self.lr, self.momentum = weights, lr, momentum
        self.averages = [torch.zeros_like(weight) for weight in weights]

    def step(self, closure: Any = None) -> Any:
        for weight, m in zip(self.weights, self.averages):
            assert weight.grad is not None
            m.mul_(self.momentum).add_(weight.grad)
            u = (weight.grad + self.momentum * m).reshape(len(weight) if weight.dim() > 1 else 1, -1)
            rows, columns = u.shape
            x = (u.T if rows > columns else u) / u.norm().clamp(min=1e-7)
            for a, b, c in NEWTON_SCHULZ:
                gram = x @ x.T
                x = a * x + (b * gram + c * gram @ gram) @ x
            weight.data -= self.lr * max(1, rows / columns) ** 0.5 * (x.T if rows > columns else x).reshape_as(weight)


SMALL = [(3,), (2, 4)]
RMSPROP = """Optimizer{ slots = function(shape) return { square = Var(shape) } end, update = function(weight, g, slots)
  slots.square:set(lerp(slots.square, g ^ 2, 0.1)) weight:set(weight - 0.05 * g / (sqrt(slots.square) + 1e-3)) end }"""

CASES = {
    "sgd": Descent("SGD()", lambda w: [SGD(w)], SMALL),
    "momentum": Descent(
        "SGD{ lr = 0.1, momentum = 0.8, max_grad_norm = 3 }", lambda w: [SGD(w, 0.1, 0.8)], SMALL, max_grad_norm=3
    ),
    "adam": Descent("Adam()", lambda w: [torch.optim.Adam(w)], SMALL),
    "adam_with_options": Descent(
        "Adam{ lr = 0.1, beta1 = 0.7, beta2 = 0.9, eps = 0.01, weight_decay = 0.2, max_grad_norm = 1 }",
        lambda w: [AdamW(w, 0.1, (0.7, 0.9), 0.01, 0.2)],
        SMALL,
        max_grad_norm=1,
    ),
    "muon": Descent(
        "Muon{ lr = 0.05, momentum = 0.8, max_grad_norm = 5 }",
        lambda w: [Muon(w, 0.05, 0.8)],
        [(7, 3), (2, 2, 3), (4,)],
        max_grad_norm=5,
    ),
    "rmsprop": Descent(RMSPROP, lambda w: [RMSprop(w, 0.05, 0.9, 1e-3)], SMALL),
    "groups": Descent(
        "ParamGroups{ { params = weights[3], optimizer = SGD{ lr = 0.5 } }, "
        "{ only = function(weight) return #weight.shape > 1 end, optimizer = SGD{ lr = 0.1, momentum = 0.5 } }, "
        "{ optimizer = Adam{ lr = 0.1 } }, max_grad_norm = 1 }",
        lambda w: [SGD([w[2]], 0.5), SGD([w[1]], 0.1, 0.5), torch.optim.Adam([w[0]], 0.1)],
        [*SMALL, (3, 2)],
        max_grad_norm=1,
    ),
}
