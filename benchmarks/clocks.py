"""Times a peer's call the way that gpulab times its own kernels."""

import functools
import statistics
import time
from collections.abc import Callable

import torch

Call = Callable[[], object]


@functools.cache
def flush_buffer() -> torch.Tensor:
    return torch.zeros(torch.cuda.get_device_properties(0).L2_cache_size, device="cuda")  # Four times L2.


def on_device(call: Call, samples: int = 25) -> float:
    """The median of event times, each queued behind a flush of L2 and a wait that hides Python."""
    begin, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)

    def sample() -> float:
        flush_buffer().amax()
        torch.cuda._sleep(400_000)
        begin.record()
        call()
        end.record()
        torch.cuda.synchronize()
        return float(begin.elapsed_time(end)) / 1000

    return after_warm_up(sample, samples)


def on_host(call: Call, samples: int = 7) -> float:
    """The median of the host's clock, with the GPU idle at both ends."""

    def sample() -> float:
        begin = time.perf_counter()
        call()
        torch.cuda.synchronize()
        return time.perf_counter() - begin

    return after_warm_up(sample, samples)


def after_warm_up(sample: Callable[[], float], samples: int) -> float:
    """A quarter of a second is as long as gpulab warms up, and long enough for a card to reach its power cap."""
    sample()
    begin = time.perf_counter()
    while time.perf_counter() - begin < 0.25:
        sample()
    return statistics.median(sample() for _ in range(samples))


@functools.cache
def bytes_per_second() -> float:
    """The memory's peak, from its clock and width. No real kernel quite reaches it."""
    card = torch.cuda.get_device_properties(0)
    return float(2 * card.memory_clock_rate * 1e3 * card.memory_bus_width / 8)


def flops_per_second(precision: str) -> float | None:
    """The peak at the top clock. None for tensor cores other than the A100's and Hopper's."""
    card = torch.cuda.get_device_properties(0)
    capability = card.major, card.minor
    lanes = 64 if capability <= (8, 0) else 128
    if precision and capability not in [(8, 0), (9, 0)]:
        return None
    times_float32 = {"": 1, "tf32": 8, "bf16": 16, "split": 16 / 3, "split-bf16": 16 / 3}[precision]
    return float(2 * lanes * times_float32 * card.multi_processor_count * card.clock_rate * 1e3)
