#!/usr/bin/env python3
"""Times gpulab and its peers in turn on this machine, and prints Markdown tables.

    benchmarks/compare.py [--gpulab COMMAND] [classic] [shapes] [products] [repeat]

It needs a GPU, PyTorch 2.9 or later, and OpenCV for Python.
"""

import argparse
import json
import shlex
import statistics
import subprocess
from dataclasses import dataclass
from typing import Any

import torch

import clocks
import peers


@dataclass
class Case:
    """A workload's classic preset, with `settings` laid over it."""

    workload: str
    variants: str
    settings: str = ""
    with_transfers: bool = False


def layer(settings: str) -> Case:
    return Case("conv2d", "cuda/tuned", settings)


def resnet(side: int, channels: int) -> str:
    """One of the 3x3 layers of ResNet, at a batch of 32."""
    return f"batch=32 height={side} width={side} channels={channels} filters={channels} kernel=3 padding=same"


CLASSIC = [
    Case("hue", "cpu/tuned,cuda/tuned"),
    Case("conv2d", "cpu/tuned,cuda/tuned,cuda/split,cuda/tuned-tf32,cuda/cudnn"),
    Case("conv2d", "cuda/split,cuda/tuned-tf32", resnet(56, 64)),
    Case("reduce", "cpu/tuned,cuda/tuned,cuda/cub", with_transfers=True),
    Case("axpy", "cpu/tuned,cuda/tuned"),
    Case("mlp", "cpu/onednn,cuda/tuned,cuda/cublas,cuda/split,cuda/cublas-tf32,cuda/cublas-bf16"),
    Case("transfer", "cuda/staged,cuda/pinned", "shape=2^26"),
    Case("matmul", "cpu/onednn,cuda/tuned,cuda/split,cuda/mma"),
    Case("matmul", "cuda/mma,cuda/wgmma", "dtype=bfloat16"),
    Case("transpose", "cpu/tuned,cuda/tuned"),
    Case("histogram", "cpu/tuned,cuda/tuned,cuda/cub"),
    Case("scan", "cpu/tuned,cuda/tuned,cuda/cub"),
    Case("stencil", "cuda/tuned"),
]

SHAPES = [
    Case("hue", "cuda/tuned", "width=255 height=257"),
    Case("hue", "cuda/tuned", "batch=1 height=4000 width=6001"),
    layer("kernel=3"),
    layer("kernel=3 filters=31"),
    layer("kernel=3 channels=1 filters=67"),
    layer("kernel=9 filters=127 height=25 width=25"),
    layer("kernel=5 channels=1 filters=6"),
    layer("kernel=9 channels=4 filters=40"),
    layer("kernel=3 channels=4 filters=33 height=97 width=83 batch=37"),
    layer("kernel=4 channels=2 filters=1"),
    layer("kernel=3 filters=128 height=33 width=35"),
    layer("kernel=9 channels=4 filters=69 batch=222 height=25 width=25"),
    layer("kernel=9 channels=4 filters=83 batch=221 height=32 width=32"),
    layer("kernel=5 batch=1 height=1080 width=1920 filters=16"),
    layer("kernel=5 channels=1 batch=512 height=28 width=28"),
    layer("batch=32 height=224 width=224 filters=64 stride=2 padding=same"),
    layer(resnet(56, 64)),
]

PRODUCTS = [
    *(Case("conv2d", "cuda/split,cuda/tuned-tf32", resnet(*size)) for size in [(28, 128), (14, 256), (7, 512)]),
    *(
        Case("matmul", variants, f"m={m} n={n} k={k} dtype={dtype}")
        for m, n, k in [(4097, 4095, 4099), (1024, 1024, 1024), (65536, 128, 512), (256, 256, 65536)]
        for dtype, variants in [("float32", "cuda/tuned,cuda/split"), ("bfloat16", "cuda/wgmma")]
    ),
]

REPEATED = [
    Case("hue", "cuda/tuned"),
    Case("conv2d", "cuda/tuned,cuda/tuned-tf32"),
    Case("reduce", "cuda/tuned"),
    Case("axpy", "cuda/tuned"),
    Case("mlp", "cuda/cublas,cuda/cublas-bf16"),
]


def run_gpulab(command: list[str], case: Case) -> Any:
    """The run from gpulab's results file. A wrong result makes gpulab fail, and this with it."""
    options = [f"--set={setting}" for setting in case.settings.split()]
    arguments = ["run", case.workload, "--preset=classic", f"--variant={case.variants}", "--json=-", *options]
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


def compare(command: list[str], cases: list[Case]) -> None:
    print_row("workload", "variant", "ours", "peer", "peer's time", "ratio", "share of the floor")
    print_row(*["---"] * 7)
    for case in cases:
        run = run_gpulab(command, case)
        for measurement in run["measurements"]:
            variant = measurement["variant"]
            both = case.with_transfers and variant == "cuda/tuned"
            for clock in ["kernel", "end_to_end"] if both else ["kernel"]:
                ours = measurement[clock]["median"]
                peer, theirs = getattr(peers, case.workload)(run["parameters"], variant, clock)
                has_floor = variant.startswith("cuda/") and clock == "kernel" and case.workload != "transfer"
                print_row(
                    f"{case.workload} {run['summary'] if case.settings else ''}".strip(),
                    f"`{variant}`" + (", from the host" if clock == "end_to_end" else ""),
                    readable(ours),
                    peer,
                    readable(theirs),
                    f"{theirs / ours:.2f}×",
                    share_of_floor(measurement, run["parameters"].get("dtype", "")) if has_floor else "",
                )


def repeat(command: list[str]) -> None:
    print_row("workload", "variant", "median of five separate runs", "slowest over fastest")
    print_row(*["---"] * 4)
    for case in REPEATED:
        for same in zip(*(run_gpulab(command, case)["measurements"] for _ in range(5)), strict=True):
            times = [measurement["kernel"]["median"] for measurement in same]
            spread = f"{max(times) / min(times) - 1:.1%}"
            print_row(case.workload, f"`{same[0]['variant']}`", readable(statistics.median(times)), spread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpulab", default="build/bin/gpulab", type=shlex.split, metavar="COMMAND")
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="classic, shapes, products or repeat; default: all")
    arguments = parser.parse_args()
    tables = {
        "classic": lambda: compare(arguments.gpulab, CLASSIC),
        "shapes": lambda: compare(arguments.gpulab, SHAPES),
        "products": lambda: compare(arguments.gpulab, PRODUCTS),
        "repeat": lambda: repeat(arguments.gpulab),
    }
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"there is no table {unknown.pop()!r}; use {', '.join(tables)}")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, {torch.get_num_threads()} CPU threads")
    for name in arguments.tables or tables:
        print()
        tables[name]()


if __name__ == "__main__":
    main()
