"""Records what PyTorch computes, in float64: `python tests/vectors/record.py [GROUP...]`.

A group is a module GROUP_cases.py with a dictionary CASES. It becomes GROUP.json, which holds the cases in Lua and the
buffers that a checkpoint must then have. agreement_test.c lists the groups, and runs each as one spec: pattern.lua, the
cases, and then harness.lua or updates.lua.
"""

import importlib
import json
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def record(group: str) -> None:
    cases = importlib.import_module(f"{group}_cases").CASES
    lines = [f"{table} = {{}}" for table in sorted({case.table for case in cases.values()})]
    rows = []
    for name, case in cases.items():
        lines.append(f"{case.table}.{name} = {{ {case.fields()} }}")
        for row, tensor in case.record(name).items():
            values = [round(value, 7) for value in tensor.flatten().tolist()]
            rows.append(f"  {json.dumps(row)}: {json.dumps([list(tensor.shape), values], separators=(',', ':'))}")
    spec, expected = json.dumps(lines, indent=2), ",\n".join(rows)
    (FOLDER / f"{group}.json").write_text(f'{{"spec": {spec}, "rows": {{\n{expected}\n}}}}\n')


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    for chosen in sys.argv[1:] or [path.name.removesuffix("_cases.py") for path in FOLDER.glob("*_cases.py")]:
        record(chosen)
