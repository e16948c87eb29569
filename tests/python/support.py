"""What the Python tests share."""

import contextlib
import pathlib
import re
import sys
import time

import tabula_rl

ROOT = pathlib.Path(__file__).resolve().parents[2]
SMALL = {"envs": 8, "horizon": 16, "minibatch": 64, "hidden": 8}


def main(tests):
    tests[sys.argv[1]]()
    print("it passed")


@contextlib.contextmanager
def raises(*parts, kind=tabula_rl.Error):
    try:
        yield
    except kind as error:
        assert all(part in str(error) for part in parts), str(error)
    else:
        raise AssertionError(f"nothing was raised, where {parts} was expected")


def wait_for(condition):
    """The runner's time limit ends a test in which it never holds."""
    while not condition():
        time.sleep(0.02)


def processes_here():
    found = set()
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").resolve(strict=True) == pathlib.Path.cwd():
                found.add(process.name)
    return found


EARLIER = processes_here()


def children():
    """The processes that have begun in the test's folder and still run, whoever their parent now is."""
    return processes_here() - EARLIER


def example(page, heading):
    """The first block of Python under a heading."""
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text().partition(heading)[2], re.DOTALL)[1]
