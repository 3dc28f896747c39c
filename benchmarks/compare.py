#!/usr/bin/env python3
"""Times gpulab and its peers in turn on this machine, and prints the table of docs/performance.md.

    benchmarks/compare.py [--gpulab COMMAND] [WORKLOAD ...]

It needs a GPU, PyTorch 2.9 or later, and OpenCV for Python.
"""

import argparse
import json
import shlex
import statistics
import subprocess
from dataclasses import dataclass, field
from typing import Any

import torch

import clocks
import peers

# Another shape is a loss if its ratio is under this share of the classic one.
LEAST_SHARE = 0.8


@dataclass
class Case:
    """A workload's classic preset, with `settings` laid over it."""

    workload: str
    # These variants are run five times, and at the other `shapes`.
    own: str
    others: str = ""
    settings: str = ""
    shapes: list[str] = field(default_factory=list)


def resnet(side: int, channels: int, kernel: int = 3) -> str:
    """One of ResNet's layers, at a batch of 32."""
    return f"batch=32 height={side} width={side} channels={channels} filters={channels} kernel={kernel} padding=same"


PRODUCTS = [
    f"m={m} n={n} k={k}"
    for m, n, k in [
        (4097, 4095, 4099),
        (3000, 3000, 3000),
        (1024, 1024, 1024),
        (65536, 128, 512),
        (256, 256, 65536),
        (129, 8192, 4096),
        (32, 4096, 4096),
    ]
]

CASES = [
    Case("hue", "cuda/tuned", "cpu/tuned", shapes=["width=255 height=257", "batch=1 height=4000 width=6001"]),
    Case(
        "conv2d",
        "cuda/tuned,cuda/split,cuda/tuned-tf32",
        "cpu/tuned,cuda/cudnn",
        shapes=[
            "batch=32 height=224 width=224 filters=64 stride=2 padding=same",
            "kernel=5 batch=1 height=1079 width=1921 filters=31",
            "kernel=9 channels=4 filters=83 batch=221 height=32 width=32",
        ],
    ),
    Case(
        "conv2d",
        "cuda/split,cuda/tuned-tf32",
        "cuda/tuned",
        resnet(56, 64),
        [
            resnet(28, 128),
            resnet(14, 256),
            resnet(14, 256) + " batch=128",
            resnet(7, 512),
            resnet(7, 512) + " batch=1",
            resnet(56, 256, 1) + " filters=64",
            resnet(7, 512, 1) + " filters=2048",
        ],
    ),
    Case("reduce", "", "cpu/tuned,cuda/tuned"),
    Case("axpy", "", "cpu/tuned,cuda/tuned"),
    Case("mlp", "cuda/tuned,cuda/split", "cpu/onednn,cuda/cublas,cuda/cublas-tf32,cuda/cublas-bf16"),
    Case("transfer", "", "cuda/staged,cuda/pinned", "shape=2^26"),
    Case("matmul", "cuda/tuned,cuda/split", "cpu/onednn,cuda/mma", shapes=PRODUCTS),
    Case("matmul", "cuda/wgmma", "cuda/mma", "dtype=bfloat16", PRODUCTS),
    Case("transpose", "cuda/tuned", "cpu/tuned", shapes=["rows=8193 columns=8191", "rows=2^20 columns=64"]),
    Case("histogram", "cuda/tuned", "cpu/tuned,cuda/cub", shapes=["fill=one-value"]),
    Case("scan", "cuda/tuned", "cpu/tuned,cuda/cub", shapes=["n=100000007"]),
    Case("stencil", "cuda/tuned", "cpu/tuned", shapes=["height=8191 width=8193"]),
]


def run_gpulab(command: list[str], workload: str, variants: str, settings: str) -> Any:
    """The run from gpulab's results file. A wrong result makes gpulab fail, and this with it."""
    chosen = dict(setting.split("=") for setting in settings.split())
    options = [f"--set={key}={value}" for key, value in chosen.items()]
    arguments = ["run", workload, "--preset=classic", f"--variant={variants.strip(',')}", "--json=-", *options]
    return json.loads(subprocess.run(command + arguments, stdout=subprocess.PIPE, check=True).stdout)["runs"][0]


def readable(seconds: float) -> str:
    scale, unit = next(pair for pair in [(1, "s"), (1e-3, "ms"), (0, "µs")] if seconds >= pair[0])
    return f"{seconds / (scale or 1e-6):#.3g}".rstrip(".") + f" {unit}"


def share_of_floor(measurement: Any, dtype: str) -> str:
    """The floor is the longer of two times: for the bytes at the memory's peak, and for the arithmetic."""
    moving = measurement["bytes"] / clocks.bytes_per_second()
    peak = clocks.flops_per_second("bf16" if dtype == "bfloat16" else measurement.get("precision", ""))
    if peak is None:
        return ""
    computing = measurement["flops"] / peak
    share = max(moving, computing) / measurement["kernel"]["median"]
    return f"{share:.0%} ({'memory' if moving > computing else 'arithmetic'})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_comparison(run: Any, measurement: Any, ours: float, classic: float = 0, spread: str = "") -> float:
    """Returns the ratio. With a `classic` one, this is another shape."""
    variant = measurement["variant"]
    peer, theirs = getattr(peers, run["workload"])(run["parameters"], variant)
    ratio: float = theirs / ours
    has_floor = variant.startswith("cuda/") and run["workload"] != "transfer"
    print_row(
        f"– {run['summary']}" if classic else f"**{run['workload']}** {run['summary']}",
        f"`{variant}`",
        readable(ours),
        f"{peer}, {readable(theirs)}",
        f"{ratio:.2f}×" + (" **loss**" if ratio < LEAST_SHARE * classic else ""),
        share_of_floor(measurement, run["parameters"].get("dtype", "")) if has_floor else "",
        spread,
    )
    return ratio


def timed_in(run: Any) -> list[Any]:
    """Leaves out what this GPU cannot run."""
    return [measurement for measurement in run["measurements"] if measurement["status"] == "ok"]


def compare(command: list[str], case: Case) -> None:
    first = run_gpulab(command, case.workload, f"{case.others},{case.own}", case.settings)
    runs = [first, *(run_gpulab(command, case.workload, case.own, case.settings) for _ in range(4) if case.own)]
    ratios = {}
    for measurement in timed_in(first):
        variant = measurement["variant"]
        times = [m["kernel"]["median"] for run in runs for m in timed_in(run) if m["variant"] == variant]
        spread = f"{max(times) / min(times) - 1:.1%}" if len(times) > 1 else ""
        ratios[variant] = print_comparison(first, measurement, statistics.median(times), spread=spread)
    for shape in case.shapes:
        run = run_gpulab(command, case.workload, case.own, f"{case.settings} {shape}")
        for measurement in timed_in(run):
            print_comparison(run, measurement, measurement["kernel"]["median"], ratios[measurement["variant"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpulab", default="build/bin/gpulab", type=shlex.split, metavar="COMMAND")
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    arguments = parser.parse_args()
    known = list(dict.fromkeys(case.workload for case in CASES))
    if unknown := set(arguments.workloads) - set(known):
        parser.error(f"there is no workload {unknown.pop()!r}; use {', '.join(known)}")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, {torch.get_num_threads()} CPU threads\n")
    print_row("work", "variant", "ours", "peer", "ratio", "share of the floor", "spread")
    print_row(*["---"] * 7)
    for case in CASES:
        if case.workload in (arguments.workloads or known):
            compare(arguments.gpulab, case)


if __name__ == "__main__":
    main()
