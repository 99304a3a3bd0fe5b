"""Time the two radar workloads in SciPy and NumPy beside Chirpwright, on one and two threads.

    python3 peers/scipy_radar.py build/release/bin/chirpwright

SciPy is given every advantage: single precision, filters transformed beforehand, the fastest of
several methods for each stage, a whole stream for each thread, and no list of detections. Its error
is that of the powers in a few columns, against direct sums in double.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage
from threadpoolctl import threadpool_limits

STREAMS = 4
DOPPLERS = 128
BANK_TAPS = 11
TRAINING_CELLS = 5 * 13 - 3 * 5
FACTOR = 1e-6 ** (-1 / TRAINING_CELLS) - 1
CHECKED_COLUMNS = 16

Array = NDArray[Any]
Step = Callable[[Array], Array]

random = np.random.default_rng(1)


@dataclass
class Workload:
    samples: Array
    # Ways from one stream's samples to [filter][pulse][range], and from one filter's profiles to
    # its powers.
    compressors: dict[str, Step]
    doppler_filters: dict[str, list[Step]]
    takes_levels: bool
    # The first columns of the first map.
    expected: Array


def noise(*shape: int) -> Array:
    return random.standard_normal((*shape, 2), np.float32).view(np.complex64)[..., 0]


def median_seconds(work: Callable[[], object], repeat: int) -> float:
    seconds = []
    for _ in range(repeat + 1):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def squared_modulus(values: Array) -> Array:
    amplitudes: Array = np.abs(values)
    amplitudes *= amplitudes
    return amplitudes


def spectra_of(filters: Array, size: int) -> Array:
    """Of filters that correlate along their last axis."""
    return np.asarray(fft.ifft(filters, size, norm="forward"))


def segments_of(rows: Array, size: int, step: int, outputs: int) -> Array:
    missing = (outputs - 1) // step * step + size - rows.shape[-1]
    return sliding_window_view(np.pad(rows, ((0, 0), (0, missing))), size, axis=-1)[:, ::step]


def compressor(filters: Array, size: int, together: int) -> Step:
    """Overlap-save, for so many pulses together."""
    spectra = spectra_of(filters, size)[:, None, None]
    taps = filters.shape[-1]
    step = size - taps + 1

    def compress(samples: Array) -> Array:
        ranges = samples.shape[-1] - taps + 1
        segments = segments_of(samples, size, step, ranges)
        profiles = np.empty((len(filters), *segments.shape[:2], step), np.complex64)
        for first in range(0, len(samples), together):
            product = fft.fft(segments[first : first + together]) * spectra
            profiles[:, first : first + together] = fft.ifft(product, overwrite_x=True)[..., :step]
        return profiles.reshape(len(filters), len(samples), -1)[..., :ranges]

    return compress


def compressors(filters: Array, sizes: list[int]) -> dict[str, Step]:
    return {
        f"segments of {size}, {together} pulses together": compressor(filters, size, together)
        for size in sizes
        for together in (4, 8, 128)
    }


def direct_profiles(samples: Array, taps: Array, count: int) -> Array:
    windows = sliding_window_view(samples[:, : count + len(taps) - 1], len(taps), axis=-1)
    return np.asarray(windows @ taps.astype(np.complex128))


def in_strips(step: Step, width: int, overlap: int = 0) -> Step:
    """Works on a few ranges at a time, which stay in the cache."""

    def apply(rows: Array) -> Array:
        ranges = rows.shape[-1] - overlap
        powers = np.empty((DOPPLERS, ranges), np.float32)
        for first in range(0, ranges, width):
            powers[:, first : first + width] = step(rows[:, first : first + width + overlap])
        return powers

    return apply


def range_doppler() -> Workload:
    samples, filters = noise(STREAMS, 128, 9000), noise(1, 1000)
    window = np.hamming(128).astype(np.float32)[:, None]
    matrix = fft.fft(np.diag(window[:, 0]), axis=0)
    ways: dict[str, Step] = {
        "FFT": lambda rows: squared_modulus(fft.fft(rows * window, axis=0, overwrite_x=True)),
        "matrix product": lambda rows: squared_modulus(matrix @ rows),
    }
    for name, way in list(ways.items()):
        ways |= {f"{name}, strips of {width}": in_strips(way, width) for width in (248, 1000)}
    profiles = direct_profiles(samples[0], filters[0], CHECKED_COLUMNS)
    return Workload(
        samples,
        compressors(filters, [2048, 3072, 4096, 5000, 5120, 9000, 9216]),
        {name: [way] for name, way in ways.items()},
        takes_levels=False,
        expected=squared_modulus(fft.fft(profiles * window, axis=0)),
    )


def direct_bank(weights: Array, rows: Array) -> Array:
    shifted = sliding_window_view(rows, BANK_TAPS, axis=-1).transpose(0, 2, 1)
    return squared_modulus(weights.reshape(DOPPLERS, -1) @ shifted.reshape(weights[0].size, -1))


def spectral_bank(weights: Array, size: int) -> Step:
    """Chirpwright's own method: a matrix product for each frequency of short segments."""
    spectra = np.ascontiguousarray(spectra_of(weights, size).transpose(2, 0, 1))
    step = size - BANK_TAPS + 1

    def apply(rows: Array) -> Array:
        ranges = rows.shape[-1] - BANK_TAPS + 1
        segments = fft.fft(segments_of(rows, size, step, ranges).transpose(2, 0, 1), axis=0)
        sums = fft.ifft(spectra @ segments, axis=0, overwrite_x=True)[:step]
        return squared_modulus(sums).transpose(1, 2, 0).reshape(DOPPLERS, -1)[:, :ranges]

    return apply


def doppler_bank() -> Workload:
    """The pulses are not shifted against each other, which spares SciPy a little work."""
    samples, filters = noise(STREAMS, 40, 5749), noise(5, 750)
    bank = noise(5, DOPPLERS, 40, BANK_TAPS)
    overlap = BANK_TAPS - 1

    def padded(step: Step) -> Step:
        return lambda rows: step(np.pad(rows, ((0, 0), (0, overlap))))

    ways = {"direct": [in_strips(partial(direct_bank, group), 500, overlap) for group in bank]}
    for size in (32, 40, 64, 128):
        ways[f"segments of {size}"] = whole = [spectral_bank(group, size) for group in bank]
        width = 24 * (size - overlap)
        ways[f"segments of {size}, strips"] = [in_strips(way, width, overlap) for way in whole]
    profiles = direct_profiles(samples[0], filters[0], CHECKED_COLUMNS + overlap)
    return Workload(
        samples,
        compressors(filters, [2048, 3328, 4096, 5760, 6144]),
        {name: [padded(step) for step in steps] for name, steps in ways.items()},
        takes_levels=True,
        expected=direct_bank(bank[0], profiles),
    )


def cfar_by_filters(power: Array) -> Array:
    def box(rows: int, columns: int) -> Array:
        means = ndimage.uniform_filter(power, (rows, columns), mode=("wrap", "constant"))
        return np.asarray(means * (rows * columns * FACTOR))

    return power > box(5, 13) - box(3, 5)


def cfar_by_slices(together: int, power: Array) -> Array:
    """Adds shifted copies of so many rows together, each time doubling the cells in a sum."""
    padded = np.pad(np.concatenate([power[-2:], power, power[:2]]), ((0, 0), (6, 6)))
    crossings = np.empty(power.shape, bool)
    for first in range(0, DOPPLERS, together):
        rows = padded[first : first + together + 4]
        outer = rows[:-4] + rows[4:]
        whole = outer + rows[1:-3]
        whole += rows[2:-2]
        whole += rows[3:-1]
        twos = whole[:, :-1] + whole[:, 1:]
        fours = twos[:, :-2] + twos[:, 2:]
        sums = fours[:, :-9] + fours[:, 9:]
        twos = outer[:, 4:-5] + outer[:, 5:-4]
        sums += twos[:, :-3]
        sums += twos[:, 2:-1]
        sums += outer[:, 8:-4]
        sums *= FACTOR
        np.greater(rows[2:-2, 6:-6], sums, out=crossings[first : first + together])
    return crossings


def fastest(ways: dict[str, Step], values: Array) -> str:
    name = min(ways, key=lambda way: median_seconds(partial(ways[way], values), 5))
    print(f"  SciPy's fastest of {len(ways)} ways: {name}")
    return name


def best_chain(workload: Workload) -> tuple[Callable[[Array], None], float]:
    """What processes a stream, and its error."""
    compress = workload.compressors[fastest(workload.compressors, workload.samples[0])]
    profiles = compress(workload.samples[0])[0]
    firsts = {name: steps[0] for name, steps in workload.doppler_filters.items()}
    doppler_filters = workload.doppler_filters[fastest(firsts, profiles)]
    power = doppler_filters[0](profiles)
    detectors: dict[str, Step] = {"uniform filters": cfar_by_filters}
    detectors |= {f"slices of {rows} rows": partial(cfar_by_slices, rows) for rows in (4, 8, 128)}
    detect = detectors[fastest(detectors, power)]

    def process(samples: Array) -> None:
        for doppler_filter, rows in zip(doppler_filters, compress(samples), strict=True):
            powers = doppler_filter(rows)
            detect(powers)
            if workload.takes_levels:
                np.log10(powers, out=powers)
                powers *= 10

    difference = power[:, :CHECKED_COLUMNS] - workload.expected
    return process, float(np.linalg.norm(difference) / np.linalg.norm(workload.expected))


def compare(program: Path, name: str, workload: Workload, repeat: int) -> None:
    print(name)
    process, error = best_chain(workload)
    for threads in (1, 2):
        command = [str(program), "bench", name, "--json", "--backend", "cpu"]
        command += ["--threads", str(threads), "--repeat", str(repeat)]
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        ours = json.loads(printed)["results"][0]
        with ThreadPoolExecutor(threads) as pool:
            seconds = median_seconds(lambda: list(pool.map(process, workload.samples)), repeat)
        print(
            f"  {ours['device']}: Chirpwright {ours['seconds'] * 1e3:.1f} ms, "
            f"error {ours['error']:.1e}; SciPy {scipy.__version__} {seconds * 1e3:.1f} ms, "
            f"error {error:.1e}, {seconds / ours['seconds']:.1f} times as long"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="SciPy beside Chirpwright, on the CPU")
    parser.add_argument("program", type=Path)
    parser.add_argument("--repeat", type=int, default=11)
    args = parser.parse_args()
    with threadpool_limits(1):
        compare(args.program, "range-doppler", range_doppler(), args.repeat)
        compare(args.program, "doppler-bank", doppler_bank(), args.repeat)


if __name__ == "__main__":
    main()
