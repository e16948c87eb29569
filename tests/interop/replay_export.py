"""replay_export.py BEFORE AFTER FOLDER: plays the rollout that AFTER kept through the exports of BEFORE in FOLDER.

It prints the largest differences as JSON.
"""

import collections
import ctypes
import json
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
from safetensors.numpy import load_file

LAST_ACTION = "rollout.step.prev_action"

before, after, folder = load_file(sys.argv[1]), load_file(sys.argv[2]), sys.argv[3]
kept = {name.split(".")[-1]: rows for name, rows in after.items() if name.startswith("kept.")}
seats, steps = kept["value"].shape

onnx.checker.check_model(f"{folder}/policy.onnx", full_check=True)
session = onnxruntime.InferenceSession(f"{folder}/policy.onnx")
inputs = {port.name: port.shape[1:] for port in session.get_inputs()}
outputs = {port.name: port.shape[1:] for port in session.get_outputs()}
states = [name for name in inputs if f"next.{name}" in outputs]


def by_onnx(given):
    return dict(zip(outputs, session.run(None, given)))


with open(f"{folder}/step.c", "w") as source:
    source.write('#include "policy.h"\nvoid (*step)() = policy_step, (*reset)() = policy_reset;\n')
strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wdouble-promotion", "-Werror"]
subprocess.run(
    ["cc", "-std=c99", *strict, "-shared", "-fPIC", "step.c", "-o", "step.so", "-lm"], cwd=folder, check=True
)
library = ctypes.CDLL(f"{folder}/step.so")


def call(name, *arrays):
    function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays)).in_dll(library, name)
    function(*(array.ctypes.data for array in arrays))


def by_c(given):
    """The structs hold the same arrays, in the same order."""
    state = np.concatenate([given[name].reshape(seats, -1) for name in states] + [np.zeros((seats, 1), "f")], 1)
    sizes = [int(np.prod(shape)) for shape in outputs.values()]
    output = np.zeros((seats, sum(sizes[: len(sizes) - len(states)])), "f")
    for seat in range(seats):
        call("step", state[seat], *(np.array(given[name][seat]) for name in inputs if name not in states), output[seat])
    parts = np.split(np.concatenate([output, state], 1), np.cumsum(sizes), 1)
    return {name: part.reshape(seats, *shape) for (name, shape), part in zip(outputs.items(), parts)}


def log_prob(got, action):
    rows, deviations = np.arange(seats), (action[:, 2:] - got["mean"]) / np.exp(got["log_sigma"])
    discrete = got["logits"][rows, action[:, 0].astype(int)] + got["logits"][rows, 3 + action[:, 1].astype(int)]
    return discrete + (-0.5 * deviations**2 - got["log_sigma"] - 0.5 * np.log(2 * np.pi)).sum(1)


def replay(step):
    memory, running = {name: before[name] for name in states}, before["rollout.running"]
    draws, values, misses = np.random.default_rng(1), [], [0.0]
    for t in range(steps):
        given = {name: (rows.T * running).T.copy() for name, rows in memory.items()}
        given |= {name: kept[name][:, t] for name in inputs if name in kept}
        if "noise" in inputs:
            given["noise"] = draws.uniform(0.01, 0.99, (seats, *inputs["noise"])).astype("f")
        got = step(given)
        memory, running = {name: got[f"next.{name}"] for name in states}, 1 - kept["ended"][:, t]
        if LAST_ACTION in memory:  # the trainer sampled its own
            assert np.array_equal(memory[LAST_ACTION].clip(-1, [2, 1, 1, 1]), got["action"])
            memory[LAST_ACTION] = kept["action"][:, t]
        likeliest = [got["logits"][:, :3].argmax(1), got["logits"][:, 3:].argmax(1), *got["mean"].clip(-1, 1).T]
        assert np.array_equal(got["action"], np.stack(likeliest, 1))
        assert np.array_equal(np.isfinite(got["logits"]), given["legal"] != 0)
        misses += [got["value"] - kept["value"][:, t], log_prob(got, kept["action"][:, t]) - kept["log_prob"][:, t]]
        values += [np.nan_to_num(output, neginf=-1).ravel() for output in got.values()]
    misses += [memory[name] - after[name] for name in states if name != LAST_ACTION]
    return float(np.max([np.abs(miss).max() for miss in misses])), np.concatenate(values)


(onnx_miss, onnx_values), (c_miss, c_values) = replay(by_onnx), replay(by_c)
cleared = np.ones(sum(int(np.prod(inputs[name])) for name in states) + 1, "f")
call("reset", cleared)
assert not cleared[:-1].any()

weights = load_file(f"{folder}/policy.safetensors")
assert all(np.array_equal(tensor, before[name]) for name, tensor in weights.items())
results = {"onnx": onnx_miss, "c": c_miss, "between": float(np.abs(onnx_values - c_values).max())}
counts = {"resets": int(kept["ended"][:, :-1].sum()), "states": len(states), "weights": " ".join(sorted(weights))}
operators = collections.Counter(node.op_type for node in onnx.load(f"{folder}/policy.onnx").graph.node)
print(json.dumps(results | counts | {"inputs": " ".join(inputs), "operators": operators}))
