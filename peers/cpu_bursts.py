"""Time the burst workloads in sigpyproc and NumPy beside Chirpwright, on one core.

    python3 peers/cpu_bursts.py build/release/bin/chirpwright

The peers are given every advantage: data that are already centred and in their best layout, sweeps
that wrap round so that nothing overlaps, and no list of hits. sigpyproc only dedisperses, and its
time is scaled from a few trials. NumPy runs a binary tree in 16-bit integers, and then boxcars.
Each must recover a pulse.
"""

import argparse
import json
import subprocess
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numba
import numpy as np
from scipy_radar import Array, median_seconds
from sigpyproc.kernels import dedispersion

SAMPLES = 16384
PULSE = 1000


@dataclass
class Workload:
    name: str
    channels: int
    bottom_mhz: float
    top_mhz: float
    sample_time: float
    highest_dm: float
    trials: int | None

    def delays(self) -> Array:
        """Of each channel, for a DM of 1."""
        width = (self.top_mhz - self.bottom_mhz) / self.channels
        inverse = (self.top_mhz - (np.arange(self.channels) + 0.5) * width) ** -2.0
        return np.asarray(4148.808 * (inverse - inverse[0]) / self.sample_time)

    def dms(self) -> Array:
        every_sample = round(self.delays()[-1] * self.highest_dm) + 1
        return np.linspace(0, self.highest_dm, self.trials or every_sample)


WORKLOADS = [
    Workload("burst-l-band", 4096, 1200, 1600, 64e-6, 1000, 2048),
    Workload("burst-full", 4096, 1200, 1600, 64e-6, 1000, None),
    Workload("burst-low-band", 768, 40, 85, 5.24288e-3, 100, 4096),
]


def tree(rows: Array, delays: Array, dms: Array) -> tuple[Array, Array]:
    """A series for each sweep of whole samples that the DMs need, and which one each DM takes."""
    if len(rows) == 1:
        return rows, np.zeros(len(dms), int)
    span = delays[-1] - delays[0]
    sweeps, taken = np.unique(np.round(dms * span), return_inverse=True)
    own = sweeps / span
    half = len(rows) // 2
    upper, of_upper = tree(rows[:half], delays[:half], own)
    lower, of_lower = tree(rows[half:], delays[half:], own)
    lags = np.round(own * (delays[half] - delays[0])).astype(int) % SAMPLES
    sums = np.empty((len(own), SAMPLES), rows.dtype)
    for out, i, j, lag in zip(sums, of_upper, of_lower, lags.tolist(), strict=True):
        np.add(upper[i, : SAMPLES - lag], lower[j, lag:], out=out[: SAMPLES - lag])
        np.add(upper[i, SAMPLES - lag :], lower[j, :lag], out=out[SAMPLES - lag :])
    return sums, taken


def best_boxcar(series: Array) -> float:
    """Over the widths 1, 2, 3, 4, 6 and so on to 48."""
    best = float(series.max())
    for width in (1, 2, 4, 8, 16):
        twice = series[:, width:] + series[:, :-width]
        thrice = twice[:, width:] + series[:, : -2 * width]
        best = max(best, twice.max() / (2 * width) ** 0.5, thrice.max() / (3 * width) ** 0.5)
        series = twice
    return best


def numpy_seconds(workload: Workload) -> float:
    """For one sample."""
    delays, dms = workload.delays(), workload.dms()
    rows = np.random.default_rng(1).integers(-4, 5, (workload.channels, SAMPLES), np.int16)
    arrivals = PULSE + np.round(delays * dms[len(dms) // 3]).astype(int)
    for offset in range(4):
        rows[np.arange(workload.channels), (arrivals + offset) % SAMPLES] += 2

    def search() -> None:
        series = tree(rows, delays, dms)[0]
        best = max(best_boxcar(series[i : i + 4]) for i in range(0, len(series), 4))
        if best < 0.7 * 4 * workload.channels:
            raise RuntimeError("NumPy lost the pulse")

    return median_seconds(search, 1) / SAMPLES


def sigpyproc_seconds(workload: Workload) -> float:
    """For one sample, by the faster of its two transforms."""
    dms = workload.dms()
    delays = np.round(np.outer(dms[:16], workload.delays())).astype(np.int32)
    count = SAMPLES + int(delays.max())
    spectra = np.random.default_rng(1).integers(1, 100, (count, workload.channels), np.uint8)
    spectra[PULSE + delays[-1], np.arange(workload.channels)] += 100
    series = np.zeros((len(delays), SAMPLES), np.float32)
    rows = np.ascontiguousarray(spectra.T, np.float32)
    ways = (
        partial(
            dedispersion.dedisperse_many, spectra.ravel(), series, delays, workload.channels, count
        ),
        partial(dedispersion.dmt_block_valid, rows, -delays),
    )
    seconds = min(median_seconds(way, 3) for way in ways)
    if series[-1].argmax() != PULSE:
        raise RuntimeError("sigpyproc lost the pulse")
    return seconds / SAMPLES * len(dms) / len(delays)


def main() -> None:
    parser = argparse.ArgumentParser(description="sigpyproc and NumPy beside Chirpwright")
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program
    numba.set_num_threads(1)
    for workload in WORKLOADS:
        command = [str(program), "bench", workload.name, "--json", "--backend", "cpu"]
        command += ["--threads", "1", "--repeat", "3"]
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        ours = len(workload.dms()) / json.loads(printed)["results"][0]["rate"]
        print(f"{workload.name}: Chirpwright {ours * 1e6:.1f} us a sample")
        for peer, measure in (("sigpyproc", sigpyproc_seconds), ("numpy", numpy_seconds)):
            theirs = measure(workload)
            print(
                f"  {peer} {version(peer)}: {theirs * 1e6:.1f} us, "
                f"{theirs / ours:.1f} times as long"
            )


if __name__ == "__main__":
    main()
