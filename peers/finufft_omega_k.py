"""Time omega-k on FINUFFT and SciPy, or on cuFINUFFT and CuPy, beside Chirpwright.

    python3 peers/finufft_omega_k.py build/release/bin/chirpwright [--backend cuda]

The peer is given every advantage. Its phases, filters and points are tabulated beforehand, whereas
Chirpwright works them out as it goes; rows at opposite wavenumbers share their points; and the
fastest of several forms and settings is reported, for each of a few bounds on the error, which are
all above Chirpwright's. Both take one thread of the CPU, which should be idle.
"""

import argparse
import importlib
import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft

SPEED_OF_LIGHT = 299_792_458.0
SPACING = 0.0375
CHECKED_PIXELS = 64
LARGEST_ERRORS = (1e-3, 1e-4, 3e-5)
# Cells at each end of a row's grid, for the taps that wrap round.
GUARD = 8

# NumPy's or CuPy's.
Array = Any
# From the filtered spectrum, as [sign of ku, |ku|, frequency], to the image.
Migration = Callable[[Array], Array]


class Device:
    """The libraries of one back end."""

    def __init__(self, backend: str) -> None:
        self.is_gpu = backend == "cuda"
        self.xp = importlib.import_module("cupy" if self.is_gpu else "numpy")
        self.fft = importlib.import_module("cupyx.scipy.fft" if self.is_gpu else "scipy.fft")
        self.nufft = importlib.import_module("cufinufft" if self.is_gpu else "finufft")
        self.spread_only = {"gpu_spreadinterponly" if self.is_gpu else "spreadinterponly": 1}
        self.methods: list[dict[str, int]] = (
            [{"gpu_method": 1, "gpu_sort": 0}, {"gpu_method": 2}, {"gpu_method": 3}]
            if self.is_gpu
            else [{"nthreads": 1, "spread_sort": 0, "showwarn": 0}]
        )
        # CuPy transposes for `fft`, and gives cuFFT the strides for `fftn`.
        self.is_strided = False

    def along_track(self, values: Array, is_inverse: bool) -> Array:
        if self.is_strided:
            transform = self.fft.ifftn if is_inverse else self.fft.fftn
            return transform(values, axes=(0,), overwrite_x=is_inverse, norm=norm(is_inverse))
        transform = self.fft.ifft if is_inverse else self.fft.fft
        return transform(values, axis=0, overwrite_x=is_inverse, norm=norm(is_inverse))

    def seconds(self, work: Callable[[], object], repeat: int) -> float:
        clock = time.perf_counter if self.is_gpu else time.process_time
        times = []
        for _ in range(repeat + 1):
            start = clock()
            work()
            if self.is_gpu:
                self.xp.cuda.runtime.deviceSynchronize()
            times.append(clock() - start)
        return statistics.median(times[1:])


def norm(is_inverse: bool) -> str:
    """What leaves a transform unscaled."""
    return "forward" if is_inverse else "backward"


class Scan:
    """The geometry of app/bench/omega_k_workload.cpp, with wavenumbers in turns per metre."""

    def __init__(self, device: Device) -> None:
        xp = device.xp
        self.device = device
        self.side = side = 4096 if device.is_gpu else 2048
        self.across = (xp.arange(side) - side // 2) * SPACING
        self.range = 7 * SPACING * side
        self.k = 2 * (8e9 + 4e9 / side * xp.arange(side)) / SPEED_OF_LIGHT
        parts = np.random.default_rng(1).standard_normal((side, 2 * side), np.float32)
        self.samples = xp.asarray(parts.view(np.complex64))
        self.reference = xp.hypot(self.across, self.range)[:, None]
        self.intake = xp.exp(-2j * np.pi * self.reference * self.k).astype(np.complex64)

        width, nearest = side * SPACING, self.range - side * SPACING / 2
        tangent = width / nearest
        fresnel = np.sqrt((1 + tangent**2) ** 1.5 / (2 * np.pi * float(self.k[0]) * nearest))
        period = width + (tangent + 8.5 * fresnel) * (nearest + width)
        self.size = 2 * scipy.fft.next_fast_len(int(period / SPACING / 2) + 1, real=True)
        self.half = self.size // 2
        ku = xp.arange(self.half)[:, None] / (self.size * SPACING)
        kr = xp.sqrt(self.k**2 - ku**2)
        fade = xp.clip((tangent + 7.5 * fresnel - ku / kr) / (6 * fresnel), 0, 1)
        gain = fade**2 * (3 - 2 * fade) * self.k / kr**1.5 / (self.size * SPACING * side**2)
        self.filter = (gain * xp.exp(2j * np.pi * (kr * self.range + 0.125))).astype(np.complex64)
        # Of a row's grid, in [0, 1).
        self.points = kr * SPACING % 1
        self.depth_gains = xp.sqrt(self.range + self.across).astype(np.float32)
        self.padded = xp.zeros((self.size, side), np.complex64)
        self.rows = xp.zeros((self.size, side), np.complex64)

    def focus(self, migrate: Migration, filtered: Array) -> Array:
        """The image, as [x, y]. `filtered` is room in the precision that the migration takes."""
        xp = self.device.xp
        xp.multiply(self.samples, self.intake, out=self.padded[: self.side])
        spectrum = self.device.along_track(self.padded, is_inverse=False)
        xp.multiply(spectrum[: self.half], self.filter, out=filtered[0])
        xp.multiply(spectrum[: self.half : -1], self.filter[1:], out=filtered[1, 1:])
        return migrate(filtered)

    def finish(self, pieces: list[Array], gains: Array) -> Array:
        """From rows of depths, which come in pieces as [sign of ku, |ku|, depth]."""
        multiply, first = self.device.xp.multiply, 0
        for piece in pieces:
            depths = slice(first, first + piece.shape[2])
            multiply(piece[0], gains[depths], out=self.rows[: self.half, depths])
            multiply(piece[1, 1:], gains[depths], out=self.rows[: self.half : -1, depths])
            first = depths.stop
        self.rows[self.half] = 0
        return self.device.along_track(self.rows, is_inverse=True)[: self.side]

    def direct_sums(self, pixels: Array) -> Array:
        xp = self.device.xp
        sums = xp.zeros(len(pixels), np.complex128)
        for i, (x, y) in enumerate(pixels.tolist()):
            ranges = xp.hypot(self.across - self.across[x], self.range + self.across[y])[:, None]
            # A phase is that of its run of 64 frequencies, plus that of its place in the run.
            turn = 2j * np.pi * (ranges - self.reference)
            runs = self.samples.reshape(self.side, -1, 64)
            within = runs @ xp.exp(turn * (self.k[:64] - self.k[0]))[:, :, None]
            sums[i] = (within[:, :, 0] * xp.exp(turn * self.k[::64])).sum() / self.side**2
        return sums


def row_by_row(scan: Scan, options: dict[str, Any]) -> tuple[Migration, Array]:
    xp = scan.device.xp
    plan = scan.device.nufft.Plan(1, (scan.side,), 2, isign=1, dtype="complex64", **options)
    angles = (2 * np.pi * (scan.points - xp.rint(scan.points))).astype(np.float32)
    pairs = xp.zeros((scan.half, 2, scan.side), np.complex64)
    depths = xp.zeros_like(pairs)

    def migrate(_: Array) -> Array:
        for row in range(scan.half):
            plan.setpts(angles[row])
            plan.execute(pairs[row], out=depths[row])
        return scan.finish([depths.swapaxes(0, 1)], scan.depth_gains)

    return migrate, pairs.swapaxes(0, 1)


def one_long_spread(scan: Scan, options: dict[str, Any]) -> tuple[Migration, Array]:
    """All rows' grids lie end to end. Only double can tell places on so long a grid."""
    device, xp = scan.device, scan.device.xp
    cells = int(options["upsampfac"] * scan.side)
    pitch = cells + 2 * GUARD

    def spreader(places: Array, signs: int) -> Array:
        plan = device.nufft.Plan(
            1, (len(places) * pitch,), signs, dtype="complex128", **options, **device.spread_only
        )
        cell = places + GUARD + pitch * xp.arange(len(places))[:, None]
        plan.setpts((2 * np.pi * cell / (len(places) * pitch) - np.pi).ravel())
        return plan

    # The kernel's response, measured on points at several fractions of a cell.
    places = xp.arange(8)[:, None] / 8
    taps = spreader(places, 1).execute(xp.ones(8, np.complex128)).reshape(8, pitch)[:, : 3 * GUARD]
    offsets = (xp.arange(3 * GUARD) - GUARD - places).ravel()
    modes = (xp.arange(scan.side) - scan.side // 2)[:, None] / cells
    response = xp.cos(2 * np.pi * modes * offsets) @ taps.real.ravel() / 8
    gains = (scan.depth_gains / response).astype(np.float32)
    plan = spreader(scan.points * cells, 2)
    grids = xp.zeros((2, scan.half, pitch), np.complex128)

    def migrate(filtered: Array) -> Array:
        plan.execute(filtered.reshape(2, -1), out=grids.reshape(2, -1))
        grids[..., GUARD : 2 * GUARD] += grids[..., -GUARD:]
        grids[..., -2 * GUARD : -GUARD] += grids[..., :GUARD]
        folded = grids[..., GUARD:-GUARD].astype(np.complex64)
        depths = device.fft.ifft(folded, overwrite_x=True, norm=norm(is_inverse=True))
        return scan.finish([depths[..., -scan.side // 2 :], depths[..., : scan.side // 2]], gains)

    return migrate, xp.zeros((2, scan.half, scan.side), np.complex128)


def two_dimensional(scan: Scan, options: dict[str, Any]) -> tuple[Migration, Array]:
    """One transform gives the image. The filter's rows are shifted to its middle by a phase."""
    xp = scan.device.xp
    shape = (2, scan.half, scan.side)
    along = 2 * np.pi * xp.arange(scan.half)[:, None] / scan.size * xp.array([[[1]], [[-1]]])
    deep = 2 * np.pi * (scan.points - xp.rint(scan.points))
    shift = xp.exp(1j * along * (scan.side // 2)).astype(np.complex64)
    plan = scan.device.nufft.Plan(1, (scan.side,) * 2, 1, isign=1, dtype="complex64", **options)
    plan.setpts(*(xp.broadcast_to(a, shape).astype(np.float32).ravel() for a in (along, deep)))

    def migrate(filtered: Array) -> Array:
        filtered *= shift
        image = plan.execute(filtered.ravel())
        image *= scan.depth_gains
        return image

    return migrate, xp.zeros(shape, np.complex64)


def trials(scan: Scan, repeat: int) -> Iterator[tuple[float, float, str]]:
    """The seconds, the error and the name of each form and setting."""
    device, xp = scan.device, scan.device.xp
    pixels = xp.asarray(np.random.default_rng(2).integers(scan.side, size=(CHECKED_PIXELS, 2)))
    expected = scan.direct_sums(pixels)
    forms = (row_by_row, one_long_spread, two_dimensional)
    for form, method, oversampling, tolerance in itertools.product(
        forms, device.methods, (1.25, 2.0), (1e-3, 1e-4, 1e-5)
    ):
        options = {"eps": tolerance, "upsampfac": oversampling, **method}
        try:
            focus = partial(scan.focus, *form(scan, options))
            for is_strided in (False, True) if device.is_gpu else (False,):
                device.is_strided = is_strided
                actual = focus()[pixels[:, 0], pixels[:, 1]]
                error = float(xp.linalg.norm(actual - expected) / xp.linalg.norm(expected))
                # On a GPU, row by row is too slow to be worth many runs.
                runs = 1 if device.is_gpu and form is row_by_row else repeat
                name = f"{form.__name__} {options}{', strided' if device.is_strided else ''}"
                yield device.seconds(focus, runs), error, name
        except RuntimeError as refusal:
            print(f"  {form.__name__} {options}: {refusal}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Omega-k on FINUFFT beside Chirpwright")
    parser.add_argument("program", type=Path)
    parser.add_argument("--backend", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()

    command = [args.program, "bench", "omega-k", "--json", "--backend", args.backend]
    command += ["--threads", "1"] if args.backend == "cpu" else []
    printed = subprocess.run([*command, "--repeat", "9"], check=True, capture_output=True).stdout
    ours = json.loads(printed)["results"][0]
    print(f"Chirpwright: {1e3 * ours['seconds']:.2f} ms, error {ours['error']:.1e}")
    device = Device(args.backend)
    results = []
    for seconds, error, name in trials(Scan(device), args.repeat):
        print(f"  {1e3 * seconds:8.2f} ms, error {error:.1e}: {name}", flush=True)
        results.append((seconds, error, name))
    for largest in LARGEST_ERRORS:
        if accurate := [result for result in results if result[1] <= largest]:
            seconds, error, name = min(accurate)
            print(
                f"{device.nufft.__name__} {device.nufft.__version__}: {1e3 * seconds:.2f} ms, "
                f"{seconds / ours['seconds']:.1f} times as long, error {error:.1e}: {name}"
            )


if __name__ == "__main__":
    main()
