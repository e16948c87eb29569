"""replay_messages.py CHECKPOINT MODEL: has two agents talk through their ONNX export, on the steps that a run kept.

It prints the largest difference from the trainer's values as JSON.
"""

import json
import sys

import numpy as np
import onnxruntime
from safetensors.numpy import load_file

kept, session = load_file(sys.argv[1]), onnxruntime.InferenceSession(sys.argv[2])
obs, values = kept["kept.fields.obs"][:, 0], kept["kept.fields.value"][:, 0]
given = {"obs": obs, "seat": np.arange(len(obs), dtype="f") % 2, "all_agents_1": np.zeros((len(obs), 2, 3), "f")}
(messages,) = session.run(["message_1"], given)
given["all_agents_1"] = messages.reshape(-1, 2, 3).repeat(2, 0)
print(json.dumps({"miss": float(np.abs(session.run(["value"], given)[0] - values).max())}))
