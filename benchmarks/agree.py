#!/usr/bin/env python3
"""Checks every variant of the course workloads against PyTorch in float64, at the classic presets.

    benchmarks/agree.py [--gpulab COMMAND] [WORKLOAD ...]

gpulab's own check may sample a large result, and uses gpulab's references. This compares every element, with
neither. It needs PyTorch, and about 6 GB in the temporary folder. Without a GPU it checks the CPU's variants.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Of the relative L2 error, for variants that round their factors to a narrower type.
NARROW_BOUNDS = {"tf32": 2**-9, "bf16": 2**-7}


@dataclass
class Case:
    inputs: Callable[[], dict[str, Any]]
    # Takes the run's parameters and the inputs, whose floats are float64.
    expected: Callable[..., Any]
    # Of the relative L2 error.
    bound: float


def diffuse(parameters: Any, u: Any) -> Any:
    for _ in range(parameters["steps"]):
        inner = u[1:-1, 1:-1]
        inner += parameters["rate"] * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * inner)
    return u


CASES = {
    "matmul": Case(lambda: {name: torch.randn(4096, 4096) for name in "ab"}, lambda _, a, b: a @ b, 1e-5),
    "transpose": Case(lambda: {"x": torch.randn(8192, 8192)}, lambda _, x: x.T, 0),
    "histogram": Case(lambda: {"x": torch.randint(256, (2**28,), dtype=torch.uint8)}, lambda _, x: x.bincount(), 0),
    "scan": Case(lambda: {"x": torch.rand(2**27)}, lambda _, x: x.cumsum(0), 1e-5),
    "stencil": Case(lambda: {"u": torch.rand(8192, 8192)}, diffuse, 1e-5),
}


def run_gpulab(command: list[str], workload: str, inputs: dict[str, Any], folder: Path) -> Any:
    """Leaves each variant's output in `folder`. A wrong result makes gpulab fail, and this with it."""
    arguments = ["run", workload, "--preset=classic", "--once", "--run-slow", "--json=-", f"--outputs={folder}"]
    for name, values in inputs.items():
        numpy.save(folder / name, values.numpy())
        arguments.append(f"--input={name}={folder / name}.npy")
    return json.loads(subprocess.run(command + arguments, stdout=subprocess.PIPE, check=True).stdout)["runs"][0]


def disagreements(command: list[str], workload: str, folder: Path) -> int:
    case = CASES[workload]
    inputs = case.inputs()
    run = run_gpulab(command, workload, inputs, folder)
    wide = {name: (x.double() if x.is_floating_point() else x).to(DEVICE) for name, x in inputs.items()}
    expected = case.expected(run["parameters"], **wide).double()
    count = 0
    for measurement in run["measurements"]:
        row = f"{workload:10} {measurement['variant']:18}"
        if measurement["status"] != "ok":
            print(row, measurement["status"], flush=True)
            continue
        (path,) = folder.glob(measurement["variant"].replace("/", "-") + ".*.npy")
        error = float(torch.from_numpy(numpy.load(path)).to(DEVICE).double().sub_(expected).norm() / expected.norm())
        bound = NARROW_BOUNDS.get(measurement["precision"], case.bound)
        known_limit = measurement["check"]["verdict"] == "expected-failure"
        verdict = "agrees" if error <= bound else "a known limit" if known_limit else "DISAGREES"
        print(row, f"{error:.1e} of at most {bound:.1e}: {verdict}", flush=True)
        count += verdict == "DISAGREES"
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpulab", default="build/bin/gpulab", type=shlex.split, metavar="COMMAND")
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.workloads) - set(CASES):
        parser.error(f"there is no workload {unknown.pop()!r}; use {', '.join(CASES)}")
    torch.manual_seed(0)
    count = 0
    for workload in arguments.workloads or CASES:
        with tempfile.TemporaryDirectory() as folder:
            count += disagreements(arguments.gpulab, workload, Path(folder))
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
