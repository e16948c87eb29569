"""Tabula from Python: train a spec, play its policy in this process, and step its C environments.

run = tabula_rl.train("gym", env="CartPole-v1", steps=100_000)
action, state = tabula_rl.load(run).predict(observation)
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .command import Error
    from .envs import VectorEnv, make_vec
    from .policy import Policy, load
    from .runs import Run, Sweep
    from .training import evaluate, sweep, train

__all__ = ["Error", "Policy", "Run", "Sweep", "VectorEnv", "evaluate", "load", "make_vec", "sweep", "train"]

# The `tabula` command starts through this package, and should not wait for NumPy or Gymnasium.
_MODULES = {
    "command": ("Error",),
    "envs": ("VectorEnv", "make_vec"),
    "policy": ("Policy", "load"),
    "runs": ("Run", "Sweep"),
    "training": ("evaluate", "sweep", "train"),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
