"""Records in rliable.json what rliable 1.2.0 makes of some scores: `python tests/report/record_rliable.py`.

A case has two methods, each with scores by task, seed and iteration. A seed that failed is null. Two bootstraps never
agree exactly, so an estimate is recorded as its value, a narrower interval than 95% and a wider one.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from rliable import library, metrics

ITERATIONS, RESAMPLES = 4, 10_000
FINAL_SIZES, CURVE_SIZES = (0.935, 0.965), (0.92, 0.98)  # over four standard errors either side of each end
WORST, SPAN = -20.0, 50.0  # what --normalize is given for task t: WORST, and WORST + SPAN * (t + 1)


def estimate(function: Callable, sizes: tuple[float, float], *scores: np.ndarray) -> list:
    """A row for each of the function's values: the value, and then the wide and narrow ends in rising order."""
    bootstrap = (library.StratifiedBootstrap if len(scores) == 1 else library.StratifiedIndependentBootstrap)(*scores)
    narrow = bootstrap.conf_int(function, RESAMPLES, "percentile", sizes[0])
    wide = bootstrap.conf_int(function, RESAMPLES, "percentile", sizes[1], reuse=True)
    return np.array([function(*scores), wide[0], narrow[0], narrow[1], wide[1]]).T.round(12).tolist()


def iqm_curve(scores: np.ndarray) -> np.ndarray:
    return np.array([metrics.aggregate_iqm(scores[..., i]) for i in range(scores.shape[-1])])


def probability(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.array([metrics.probability_of_improvement(first, second)])


def record(tasks: int, seeds: tuple[int, int], failed: int = 0, step: float = 0.01, minimize: bool = False) -> dict:
    """Scores are multiples of `step`, so a large one makes ties."""
    methods, finals = [], []
    for lead, count in enumerate(seeds):
        noise = np.random.standard_t(3, (count, tasks, ITERATIONS)) * (1 + np.arange(tasks))[:, None]
        scores = (np.round((noise + np.arange(ITERATIONS) + lead) / step) * step).round(2)
        scaled = (scores - WORST) / (SPAN * (1 + np.arange(tasks)))[:, None] if tasks > 1 else scores
        final = estimate(iqm_curve, FINAL_SIZES, scaled[..., -1:])[0]
        curve = estimate(iqm_curve, CURVE_SIZES, scaled)
        listed = [[None] * failed + task for task in scores.swapaxes(0, 1).tolist()]
        methods.append({"scores": listed, "iqm": final, "curve": curve})
        finals.append(-scores[..., -1] if minimize else scores[..., -1])
    beats = estimate(probability, FINAL_SIZES, *finals)[0]
    scales = {f"task{task}": [WORST, WORST + SPAN * (task + 1)] for task in range(tasks)}
    return {"minimize": minimize, "scales": scales, "methods": methods, "probability": beats}


if __name__ == "__main__":
    np.random.seed(0)  # rliable draws from NumPy's global generator
    cases = {
        "sizes that four does not divide": record(1, (7, 10)),
        "too few to trim": record(1, (3, 2)),
        "ties": record(1, (8, 13), step=2),
        "failed seeds, and lower is better": record(1, (5, 6), failed=2, minimize=True),
        "several tasks": record(3, (5, 6), failed=1, step=0.5),
    }
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(case, separators=(',', ':'))}" for name, case in cases.items())
    Path(__file__).with_name("rliable.json").write_text(f"{{\n{lines}\n}}\n")
