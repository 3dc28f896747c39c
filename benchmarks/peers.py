"""What a user would run instead of gpulab. Each function returns the peer's name and its seconds."""

import itertools
from typing import Any

import numpy as np
import torch

from clocks import on_device, on_host

Timed = tuple[str, float]
Parameters = dict[str, Any]


def on(variant: str, *shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, dtype=dtype, device=variant.split("/")[0])


def clocked(variant: str, call: Any) -> float:
    return on_host(call, 5) if variant.startswith("cpu/") else on_device(call)


def conv2d(p: Parameters, variant: str) -> Timed:
    """The faster of the two memory layouts. It is spared the bias, which gpulab adds."""
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = variant.endswith("tf32")
    padding = p["kernel"] // 2 if p["padding"] == "same" else 0

    def in_layout(layout: torch.memory_format) -> float:
        images = on(variant, p["batch"], p["channels"], p["height"], p["width"]).to(memory_format=layout)
        filters = on(variant, p["filters"], p["channels"], p["kernel"], p["kernel"]).to(memory_format=layout)
        return clocked(variant, lambda: torch.conv2d(images, filters, None, p["stride"], padding))

    seconds = min(in_layout(torch.channels_last), in_layout(torch.contiguous_format))
    return "PyTorch on " + ("oneDNN" if variant.startswith("cpu/") else "cuDNN"), seconds


def reduce(p: Parameters, variant: str) -> Timed:
    return "PyTorch", clocked(variant, on(variant, p["n"], dtype=torch.float64).sum)


def axpy(p: Parameters, variant: str) -> Timed:
    x = on(variant, p["n"], dtype=torch.float64)
    y, out = x.clone(), x.clone()
    return "PyTorch", clocked(variant, lambda: torch.add(y, x, alpha=p["a"], out=out))


def mlp(p: Parameters, variant: str) -> Timed:
    """With bias and ReLU fused. It is spared the softmax, and the conversion of its input."""
    torch.backends.cuda.matmul.allow_tf32 = variant.endswith("tf32")
    dtype = torch.bfloat16 if variant.endswith("bf16") else torch.float32
    device = variant.split("/")[0]
    layers = [
        ((0.088 * on("cuda/", outputs, inputs)).to(device, dtype).T, torch.zeros(outputs, dtype=dtype, device=device))
        for inputs, outputs in itertools.pairwise(p["widths"])
    ]
    batch = on(variant, p["batch"], p["widths"][0], dtype=dtype).abs()

    def step() -> torch.Tensor:
        values = batch
        for layer in layers:
            values = (torch.addmm if layer is layers[-1] else torch._addmm_activation)(layer[1], values, layer[0])
        return values

    seconds = on_host(step, 1) if device == "cpu" else on_device(step)
    return "PyTorch" + (", float32" if variant == "cuda/split" else ""), seconds


def transfer(p: Parameters, variant: str) -> Timed:
    host = on("cpu/", *p["shape"], dtype=torch.float64)
    source = host.pin_memory() if variant == "cuda/pinned" else host
    target = host.cuda()
    return "PyTorch", on_host(lambda: target.copy_(source))


def matmul(p: Parameters, variant: str) -> Timed:
    tf32 = variant == "cuda/mma" and p["dtype"] == "float32"
    torch.backends.cuda.matmul.allow_tf32 = tf32
    dtype = getattr(torch, p["dtype"])
    a, b, c = (on(variant, p[sides[0]], p[sides[1]], dtype=dtype) for sides in ["mk", "kn", "mn"])
    name = "PyTorch" if variant.startswith("cpu/") else "PyTorch on cuBLAS"
    return name + (", TF32" if tf32 else ""), clocked(variant, lambda: torch.mm(a, b, out=c))


def transpose(p: Parameters, variant: str) -> Timed:
    x, y = on(variant, p["rows"], p["columns"]), on(variant, p["columns"], p["rows"])
    if variant.startswith("cuda/"):
        return "a plain copy", on_device(lambda: y.view(-1).copy_(x.view(-1)))

    import cv2

    return "OpenCV", on_host(lambda: cv2.transpose(x.numpy(), y.numpy()), 3)


def histogram(p: Parameters, variant: str) -> Timed:
    """On the GPU, the peer only reads the bytes and adds them up."""
    values = torch.randint(256, (p["n"],), dtype=torch.uint8, device=variant.split("/")[0])
    if variant.startswith("cuda/"):
        return "PyTorch's sum", on_device(values.view(torch.float64).sum)

    import cv2

    rows = values.numpy().reshape(1024, -1)
    return "OpenCV", on_host(lambda: cv2.calcHist([rows], [0], None, [256], [0, 256]), 3)


def scan(p: Parameters, variant: str) -> Timed:
    x, y = on(variant, p["n"]), on(variant, p["n"])
    return "PyTorch", clocked(variant, lambda: torch.cumsum(x, 0, out=y))


def stencil(p: Parameters, variant: str) -> Timed:
    """No kernel that takes one step for each trip through memory can beat a copy for each step."""
    plates = [on(variant, p["height"], p["width"]) for _ in range(2)]

    def copies() -> object:
        return [plates[i % 2].copy_(plates[1 - i % 2]) for i in range(p["steps"])]

    return "a copy a step", on_host(copies, 1) if variant.startswith("cpu/") else on_device(copies, 5)


def hue(p: Parameters, variant: str) -> Timed:
    """On the GPU nothing can beat a copy. On the CPU, OpenCV's 8-bit HSV is fast, though levels off."""
    pixels = torch.randint(256, (p["batch"] * p["height"], p["width"], 3), dtype=torch.uint8)
    if variant.startswith("cuda/"):
        source, target = pixels.cuda(), pixels.cuda()
        return "a plain copy", on_device(lambda: target.copy_(source))

    import cv2

    levels = np.arange(256)
    turned = np.stack([(levels + round(256 * p["delta"])) % 256, levels, levels], -1).astype(np.uint8)[None]

    def turn() -> object:
        hsv = cv2.cvtColor(pixels.numpy(), cv2.COLOR_RGB2HSV_FULL)
        return cv2.cvtColor(cv2.LUT(hsv, turned), cv2.COLOR_HSV2RGB_FULL)

    return "OpenCV, 8-bit", on_host(turn)
