"""Times FastSAR beside Chirpwright: on the `factorized` workload, or from a CPHD file to HDF5.

fastsar_focus.py PROGRAM [--backend cpu|cuda] [--cphd FILE --spacing M --size NX NY]

Leave OMP_PROC_BIND unset: Chirpwright would inherit the one core that it binds Python to.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fastsar
import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LIGHT = 299_792_458.0
SIDE, SPACING = 4096, 0.5
STEP = LIGHT / SIDE
LOWEST = 9.6e9 - SIDE // 2 * STEP
CHECKED_PIXELS = 24


def median_seconds(work: Callable[[], object], repeat: int) -> float:
    """After one run that compiles and warms up."""
    work()
    seconds = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def direct_sum(samples: Array, antenna: Array, point: Array) -> complex:
    paths = 2 * (np.linalg.norm(antenna - point, axis=1) - np.linalg.norm(antenna, axis=1))
    # The frequency's index is split in two, which spares most of the exponentials.
    turns = paths[:, None] * STEP / LIGHT * np.arange(64)
    coarse = np.exp(2j * np.pi * (64 * turns + paths[:, None] * LOWEST / LIGHT))
    fine = samples.reshape(SIDE, 64, 64) @ np.exp(2j * np.pi * turns)[:, :, None]
    return complex(np.sum(coarse * fine[:, :, 0]))


def form_resident(former: fastsar.ImageFormer, samples: object) -> None:
    """Without the checks and the copy to the host that a call of the former adds."""
    image = former._form(samples)
    if not isinstance(image, np.ndarray):
        image.device.synchronize()


def compare_resident(options: argparse.Namespace) -> None:
    random = np.random.default_rng(1)
    samples = random.standard_normal((SIDE, 2 * SIDE), np.float32).view(np.complex64)
    antenna = np.array([-450e3, 0, 600e3]) + np.outer(
        1.5 * (np.arange(SIDE) - SIDE // 2), [0, 1, 0]
    )
    pixels = random.integers(SIDE, size=(CHECKED_PIXELS, 2))
    expected = np.array(
        [
            direct_sum(samples, antenna, np.array([x, y, 0]))
            for y, x in (pixels - SIDE // 2) * SPACING
        ]
    )
    resident = samples
    trials: list[dict[str, Any]] = [{"T": 32}, {"T": 16}, {"T": 32, "pmax": 0.3}]
    if options.backend == "cuda":
        import cupy

        resident = cupy.asarray(samples)
        trials.append({"precision": "float16"})
    command = [options.program, "bench", "factorized", "--backend", options.backend, "--json"]
    ours = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["results"][0]
    print(f"Chirpwright: {ours['seconds']:.4f} s at {20 * np.log10(ours['error']):.1f} dB")
    for trial in trials:
        grid = (SIDE, SIDE, SPACING, SPACING, (0, 1, 0), (1, 0, 0))
        former = fastsar.ImageFormer(
            antenna, LOWEST, STEP, SIDE, *grid, backend=options.backend, window=False, **trial
        )
        seconds = median_seconds(partial(form_resident, former, resident), options.repeat)
        found = former(samples)[pixels[:, 0], pixels[:, 1]]
        # Its scale is its own.
        scale = np.vdot(found, expected) / np.vdot(found, found)
        error = np.linalg.norm(scale * found - expected) / np.linalg.norm(expected)
        ratio = seconds / ours["seconds"]
        decibels = 20 * np.log10(error)
        print(f"FastSAR {trial}: {seconds:.4f} s at {decibels:.1f} dB, {ratio:.1f} times ours")


def compare_files(options: argparse.Namespace) -> None:
    width, height = options.size
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "image.h5"

        def ours() -> None:
            output.unlink(missing_ok=True)
            grid = ["--spacing", str(options.spacing), "--size", str(width), str(height)]
            command = [options.program, "focus", options.cphd, *grid, "--backend", options.backend]
            subprocess.run([*command, "-o", output, "--quiet"], check=True)

        def theirs() -> None:
            output.unlink(missing_ok=True)
            extent = (height * options.spacing, width * options.spacing)
            formed = fastsar.form_cphd(
                options.cphd,
                backend=options.backend,
                window=False,
                spacing=(options.spacing,) * 2,
                extent=extent,
            )
            with h5py.File(output, "w") as file:
                file["image"] = formed["image"]

        first = median_seconds(ours, options.repeat)
        print(f"Chirpwright, the whole command: {first:.2f} s", flush=True)
        second = median_seconds(theirs, options.repeat)
        print(
            f"FastSAR, already loaded and compiled: {second:.2f} s, {second / first:.1f} times ours"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--cphd")
    parser.add_argument("--spacing", type=float, default=0.3)
    parser.add_argument("--size", type=int, nargs=2, default=[12000, 9000])
    options = parser.parse_args()
    (compare_files if options.cphd else compare_resident)(options)


if __name__ == "__main__":
    main()
