"""Time the two radar workloads in cupyx.signal and PyTorch beside Chirpwright, on one GPU.

    python3 peers/gpu_radar.py build/release/bin/chirpwright

The peers are given every advantage: the best FFT size, filters transformed beforehand, no wrap at
the edges of the CFAR and no list of detections. Errors are those of the powers in one stream,
against the same chain in double.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cupy
import cupyx.signal
import torch
from torch import Tensor
from torch.nn import functional

STREAMS = 64
DOPPLERS = 128
GUARD = (1, 2)
REACH = (2, 6)
TRAINING_CELLS = 5 * 13 - 3 * 5
FALSE_ALARM_RATE = 1e-6
FACTOR = FALSE_ALARM_RATE ** (-1 / TRAINING_CELLS) - 1


def noise(*shape: int) -> Tensor:
    return torch.randn(shape, dtype=torch.complex64, device="cuda")


def median_seconds(work: Callable[[], object], repeat: int) -> float:
    seconds = []
    for _ in range(repeat + 3):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[3:])


def error_of(actual: Tensor, expected: Tensor) -> float:
    return float(torch.linalg.norm(actual - expected) / torch.linalg.norm(expected))


def crossings(power: Tensor) -> Tensor:
    def box(half: tuple[int, int]) -> Tensor:
        size = (2 * half[0] + 1, 2 * half[1] + 1)
        return functional.avg_pool2d(power, size, stride=1, padding=half, divisor_override=1)

    return power > FACTOR * (box(REACH) - box(GUARD))


def squared_modulus(values: Tensor) -> Tensor:
    return values.real.square() + values.imag.square()


def range_doppler_power(samples: Tensor, spectrum: Tensor, window: Tensor) -> Tensor:
    profiles = torch.fft.ifft(torch.fft.fft(samples, len(spectrum)) * spectrum)[..., :8001]
    return squared_modulus(torch.fft.fft(profiles * window[:, None], dim=-2))


def range_doppler_in_cupy(samples: Tensor, pulse: Tensor, window: Tensor) -> list[cupy.ndarray]:
    rows = cupy.from_dlpack(samples.flatten(0, 1))
    profiles = cupyx.signal.pulse_compression(rows, cupy.from_dlpack(pulse), nfft=9216)[:, :8001]
    weights = cupy.from_dlpack(window)
    training = (REACH[0] - GUARD[0], REACH[1] - GUARD[1])
    powers = []
    for stream in cupy.split(profiles, len(samples)):
        power = cupy.abs(cupyx.signal.pulse_doppler(stream * weights[:, None])) ** 2
        cupyx.signal.ca_cfar(power, GUARD, training, FALSE_ALARM_RATE)
        powers.append(power)
    return powers


def range_doppler(repeat: int) -> dict[str, tuple[float, float]]:
    samples, pulse = noise(STREAMS, 128, 9000), noise(1000) / 1000**0.5
    window = torch.hamming_window(128, device="cuda")
    spectrum = torch.fft.fft(pulse.cdouble(), 9216).conj().resolve_conj()
    expected = range_doppler_power(samples[0].cdouble(), spectrum, window)
    in_cupy = partial(range_doppler_in_cupy, samples, pulse, window)
    peers = {
        f"cupyx.signal {cupy.__version__}": (
            median_seconds(in_cupy, repeat),
            error_of(torch.from_dlpack(in_cupy()[0]), expected),
        )
    }
    arguments = (samples, spectrum.cfloat(), window)
    for name, power in variants(range_doppler_power).items():
        peers[name] = time_in_torch(partial(power, *arguments), expected, False, repeat)
    return peers


def bank_power(samples: Tensor, spectra: Tensor, weights: Tensor) -> Tensor:
    """A real convolution along range, whose channels are both parts of every pulse."""
    spectrum = torch.fft.fft(samples, spectra.shape[-1])
    profiles = torch.fft.ifft(spectrum[:, None] * spectra[:, None])[..., :5000]
    channels = torch.view_as_real(profiles).permute(0, 3, 1, 2, 4).flatten(2).to(weights.dtype)
    image = channels[:, None].permute(0, 3, 1, 2)
    parts = functional.conv2d(image, weights, padding=(0, 5), groups=len(spectra))
    parts = parts.reshape(len(samples), len(spectra), 2, DOPPLERS, -1).to(samples.real.dtype)
    return parts.square().sum(2)


def doppler_bank(repeat: int) -> dict[str, tuple[float, float]]:
    samples, pulses = noise(STREAMS, 40, 5749), noise(5, 750) / 750**0.5
    spectra = torch.fft.fft(pulses.cdouble(), 6144).conj().resolve_conj()
    bank = noise(5, DOPPLERS, 40, 11) / 440**0.5
    to_real = torch.stack([bank.real, -bank.imag], 3)
    to_imaginary = torch.stack([bank.imag, bank.real], 3)
    weights = torch.stack([to_real, to_imaginary], 1).reshape(-1, 80, 1, 11)
    weights = weights.contiguous(memory_format=torch.channels_last)
    expected = bank_power(samples[:1].cdouble(), spectra, weights.double())[0]
    peers = {}
    for name, power in variants(bank_power).items():
        for precision, typed in {"TF32": weights, "half": weights.half()}.items():
            work = partial(power, samples, spectra.cfloat(), typed)
            peers[f"{name}, {precision}"] = time_in_torch(work, expected, True, repeat)
    return peers


def variants(function: Callable[..., Tensor]) -> dict[str, Callable[..., Tensor]]:
    name = f"PyTorch {torch.__version__}"
    return {name: function, f"{name}, compiled": torch.compile(function, dynamic=False)}


def time_in_torch(
    power_of: Callable[[], Tensor], expected: Tensor, takes_levels: bool, repeat: int
) -> tuple[float, float]:
    def detect(power: Tensor) -> tuple[Tensor, Tensor | None]:
        return crossings(power), 10 * power.log10() if takes_levels else None

    def with_detector(detector: Callable[..., object]) -> float:
        return median_seconds(lambda: detector(power_of()), repeat)

    seconds = min(map(with_detector, (detect, torch.compile(detect, dynamic=False))))
    return seconds, error_of(power_of()[0], expected)


def main() -> None:
    parser = argparse.ArgumentParser(description="cupyx.signal and PyTorch beside Chirpwright")
    parser.add_argument("program", type=Path)
    parser.add_argument("--repeat", type=int, default=21)
    args = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = True

    for name, time_peers in {"range-doppler": range_doppler, "doppler-bank": doppler_bank}.items():
        command = [args.program, "bench", name, "--json", "--backend", "cuda"]
        command += ["--repeat", str(args.repeat)]
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        ours = json.loads(printed)["results"][0]
        print(f"{name} on {ours['device']}")
        print(f"  Chirpwright: {ours['seconds'] * 1e3:.2f} ms, error {ours['error']:.1e}")
        for peer, (seconds, error) in time_peers(args.repeat).items():
            print(
                f"  {peer}: {seconds * 1e3:.2f} ms, error {error:.1e}, "
                f"{seconds / ours['seconds']:.1f} times as long"
            )


if __name__ == "__main__":
    main()
