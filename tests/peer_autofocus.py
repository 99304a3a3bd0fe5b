"""Autofocus of cubes that NumPy wrote, with errors that the program never saw."""

import json
import os
import unittest
from pathlib import Path

import h5py
import numpy as np
from program_case import ProgramCase, main
from scipy.io import loadmat

C = 299792458.0
DATA = os.environ.get("CHIRPWRIGHT_TEST_DATA", "")


def write_cube(path, samples, frequency, tx, rx):
    with h5py.File(path, "w") as file:
        file["cube/samples"] = samples.astype(np.complex64)
        file["cube/frequency"] = frequency
        file["cube/tx_position"] = tx
        file["cube/rx_position"] = rx
        file["cube/reference_delay"] = (
            np.linalg.norm(tx[0], axis=-1) + np.linalg.norm(rx, axis=-1)
        ) / C


def smooth_error(pulses, rms, seed):
    """Legendre terms from the second up, which have no mean and no trend."""
    weights = np.r_[0, 0, np.random.default_rng(seed).normal(size=7)]
    error = np.polynomial.legendre.legval(np.linspace(-1, 1, pulses), weights)
    return error * rms / error.std()


def white_error(pulses, seed):
    return np.random.default_rng(seed).uniform(-np.pi, np.pi, pulses)


def gotcha():
    files = sorted(Path(DATA, "sar/gotcha").glob("*.mat"))
    parts = [loadmat(file, simplify_cells=True)["data"] for file in files]
    track = np.concatenate([np.stack([p["x"], p["y"], p["z"]], -1) for p in parts]).astype(float)
    band = parts[0]["freq"].astype(float)
    samples = np.concatenate([p["fp"].T for p in parts])
    return samples[None], np.linspace(band[0], band[-1], band.size), track[None], track[None]


def airborne(points, leads=(0,), noise=0.0):
    """One transmitter, and a receiver at each lead along its track."""
    frequency = np.linspace(9.4e9, 9.8e9, 128)
    track = np.stack([np.full(192, -4e3), np.linspace(-90, 90, 192), np.full(192, 3e3)], -1)
    rx = np.stack([track + np.array([0, lead, 0]) for lead in leads])
    random = np.random.default_rng(1)
    shape = (len(leads), 192, 128)
    samples = noise * (random.normal(size=shape) + 1j * random.normal(size=shape))
    for x, y, amplitude in points:
        path = sum(
            np.linalg.norm(end - np.array([x, y, 0]), axis=-1) - np.linalg.norm(end, axis=-1)
            for end in (track, rx)
        )
        samples += amplitude * np.exp(-2j * np.pi * frequency * path[..., None] / C)
    return samples, frequency, track[None], rx


SCATTERED = [(-12, 7, 1), (-5, -9, 0.8j), (0, 2, -0.9), (6, 11, 0.6), (13, -4, 0.7j)]


class Autofocus(ProgramCase):
    def focus(self, cube, error=0.0, method="pga", size="192"):
        """The image's amplitudes and the figures, with `error` radians in each pulse."""
        samples, *rest = cube
        turns = np.exp(1j * np.asarray(error))[..., None]
        write_cube(self.folder / "cube.h5", samples * turns, *rest)
        options = f"--autofocus {method} --spacing 0.2 --size {size} {size} --window none"
        result = self.call("focus", "cube.h5", *options.split(), "-o", "image.h5", "--json")
        with h5py.File(self.folder / "image.h5") as file:
            return np.abs(file["image/samples"][...]), json.loads(result.stdout)["figures"]

    def assert_restored(self, image, clean, pixels):
        """As bright and as sharp, and within so many pixels of its place."""
        self.assertGreater(image.max(), 0.9 * clean.max())
        self.assertGreater((image**4).sum(), 0.9 * (clean**4).sum())
        peaks = [np.unravel_index(one.argmax(), one.shape) for one in (image, clean)]
        self.assertLessEqual(np.abs(np.subtract(*peaks)).max(), pixels)

    @unittest.skipUnless(DATA, "CHIRPWRIGHT_TEST_DATA is unset")
    def test_gotcha_is_restored(self):
        cube = gotcha()
        clean, _ = self.focus(cube, method="none", size="512")
        for name, error, pixels in (
            ("none", 0.0, 0),
            ("smooth", smooth_error(469, 10, 1), 0),
            ("white", white_error(469, 2), 1),
        ):
            with self.subTest(name):
                image, _ = self.focus(cube, error, size="512")
                self.assert_restored(image, clean, pixels)

    def test_points_in_noise_are_restored(self):
        cube = airborne(SCATTERED, noise=2)
        clean, _ = self.focus(cube, method="none")
        image, figures = self.focus(cube, smooth_error(192, 5, 3))
        self.assert_restored(image, clean, 0)
        self.assertAlmostEqual(figures["autofocus_rms"]["value"], np.degrees(5), delta=5)
        self.assert_restored(self.focus(cube, white_error(192, 4))[0], clean, 3)

    def test_a_trend_is_told_from_the_ranges(self):
        cube = airborne(SCATTERED)
        clean, _ = self.focus(cube, method="none")
        error = smooth_error(192, 4, 5) + np.linspace(-30, 30, 192)
        self.assert_restored(self.focus(cube, error)[0], clean, 1)

    def test_a_sharp_image_is_left_alone(self):
        grid = [(x, y, 1) for x in (-8, 0, 8) for y in (-8, 0, 8)]
        for name, cube in (
            ("grid", airborne(grid)),
            ("two at one range", airborne([(0, 0, 1), (0, 5, 0.35)])),
            ("noise", airborne([], noise=1)),
            ("nothing", airborne([])),
        ):
            with self.subTest(name):
                clean, _ = self.focus(cube, method="none")
                np.testing.assert_allclose(self.focus(cube)[0], clean, atol=0.01 * clean.max())

    def test_receivers_with_their_own_clocks(self):
        cube = airborne(SCATTERED, leads=(0, 12, -20), noise=1)
        clean, _ = self.focus(cube, method="none")
        pulse = np.arange(192) - 96
        clocks = np.radians([0 * pulse, 100 + 4.0 * pulse, -140 - 1.5 * pulse])
        image, figures = self.focus(cube, -clocks, "satellites")
        self.assert_restored(image, clean, 0)
        for key, value, delta in (
            ("2_phase_offset", 100, 2),
            ("2_phase_rate", 4, 0.03),
            ("3_phase_offset", -140, 2),
            ("3_phase_rate", -1.5, 0.03),
        ):
            self.assertAlmostEqual(figures["satellite_" + key]["value"], value, delta=delta)


if __name__ == "__main__":
    main()
