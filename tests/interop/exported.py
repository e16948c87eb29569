"""The actions that a folder's exported policy, which has no state, gives for a batch of observations."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

PLAYER = """#include <stdio.h>
#include "policy.h"
int main(void) {
    policy_state state;
    policy_output output;
    for (float obs[POLICY_OBS_SIZE]; fread(obs, sizeof obs, 1, stdin); fwrite(output.action, sizeof output.action, 1, stdout))
        policy_step(&state, obs, &output);
}
"""


def by_onnx(folder: str, observations: Any) -> Any:
    return onnxruntime.InferenceSession(f"{folder}/policy.onnx").run(["action"], {"obs": observations})[0]


def by_c(folder: str, observations: Any) -> Any:
    Path(folder, "play.c").write_text(PLAYER)
    subprocess.run(["cc", "-std=c99", "play.c", "-o", "play", "-lm"], cwd=folder, check=True)
    played = subprocess.run(f"{folder}/play", input=observations.tobytes(), capture_output=True, check=True)
    return np.frombuffer(played.stdout, np.float32).reshape(len(observations), -1)
