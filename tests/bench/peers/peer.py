"""What the peers share: the workload of specs/yardstick.lua, the command line and the timing loop."""

import argparse
import json
import os
import resource
import time
from collections.abc import Callable

ENVS, HORIZON, MINIBATCHES, MAX_STEPS = 1024, 64, 8, 500
GAMMA, LAMBDA, CLIP, VF_COEF, ENT_COEF, MAX_NORM = 0.99, 0.95, 0.2, 0.5, 0.01, 0.5
REWARD_SCALE = 0.05  # keeps value targets near 1; reported returns are unscaled

# Of tests/bench/transformer.lua: environments, width, blocks, heads, window, minibatches an epoch, epochs and lr.
TRANSFORMER = 128, 128, 2, 4, 32, 4, 2, 3e-4

# Of tests/bench/vision.lua, for each network: environments, horizon, minibatch and epochs.
VISION = {"nature": (32, 32, 256, 4), "impala": (32, 16, 256, 3)}

# A variable, since JAX must know it before the module's functions are defined.
DEVICE = os.environ.get("PEER_DEVICE", "cpu")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Trains on $PEER_DEVICE, cpu or cuda, and prints one line of JSON.")
    parser.add_argument("--seconds", type=float, default=10, help="stop this long after the first iteration")
    parser.add_argument("--goal", type=float, default=float("inf"), help="or stop at this mean return")
    parser.add_argument("--started", type=float, default=time.monotonic(), help="when the process was launched")
    parser.add_argument("--hidden", type=int, default=64)
    parser.add_argument("--layers", type=int, default=2)
    parser.add_argument("--lr", type=float, default=3e-3)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def train(options: argparse.Namespace, iterate: Callable[[], float], version: str, steps: int = ENVS * HORIZON) -> None:
    """`iterate` runs an iteration to its end, and gives the mean return of each environment's latest episode."""
    times: list[float] = []
    returns: list[float] = []
    while len(times) < 2 or (times[-1] - times[0] < options.seconds and returns[-1] < options.goal):
        returns.append(iterate())
        times.append(time.monotonic() - options.started)
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    facts = {"steps_per_iteration": steps, "peak_rss_mb": peak_mib, "version": version}
    print(json.dumps({"times": times, "returns": returns, **facts}))
