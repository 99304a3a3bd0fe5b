"""Focuses rails that h5py wrote by omega-k, and compares the images with NumPy's direct sum."""

import h5py
import numpy as np
from program_case import ProgramCase, main

SPEED_OF_LIGHT = 299_792_458.0
FREQUENCY = np.linspace(8e9, 12e9, 201)
POINTS = np.array([[0.0, 0.0, 0.0], [0.3, -0.2, 0.0], [-0.42, 0.36, 0.0]])
FOCUS = ("focus", "rail.h5", "--method", "omega-k", "--window", "none", "-o", "image.h5")


def phasors(antenna, reference, point):
    delay = 2 * np.linalg.norm(antenna - point, axis=-1) / SPEED_OF_LIGHT - reference
    return np.exp(2j * np.pi * delay[:, None] * FREQUENCY)


class OmegaK(ProgramCase):
    def write(self, antenna, reference):
        samples = sum(phasors(antenna, reference, point).conj() for point in POINTS)
        with h5py.File(self.folder / "rail.h5", "w") as file:
            file["cube/samples"] = samples[None].astype(np.complex64)
            file["cube/frequency"] = FREQUENCY
            file["cube/tx_position"] = file["cube/rx_position"] = antenna[None]
            file["cube/reference_delay"] = reference[None]
        return samples

    def check(self, start, end, follows_center, *grid):
        antenna = np.linspace(start, end, 181)
        reference = follows_center * 2 * np.linalg.norm(antenna, axis=-1) / SPEED_OF_LIGHT
        samples = self.write(antenna, reference)
        self.call(*FOCUS, *grid)
        with h5py.File(self.folder / "image.h5") as file:
            image, x, y = (file["image"][name][...] for name in ("samples", "x", "y"))
        brightest = np.argsort(np.abs(image), axis=None)[-20:]
        anywhere = np.random.default_rng(1).integers(image.size, size=60)
        rows, columns = np.unravel_index(np.r_[brightest, anywhere], image.shape)
        expected = [
            np.mean(samples * phasors(antenna, reference, [x[i], y[j], 0]))
            for j, i in zip(rows, columns, strict=True)
        ]
        error = np.linalg.norm(image[rows, columns] - expected) / np.linalg.norm(expected)
        self.assertLess(error, 1e-3)

    def test_rail_along_x_with_the_default_grid(self):
        self.check([-0.9, -3.46, 0], [0.9, -3.46, 0], False)

    def test_raised_rail_that_runs_backwards_along_y(self):
        grid = ("--spacing", "0.006", "--size", "201", "180", "--center", "0.02", "0.01")
        self.check([2, 1.2, 1], [2, -0.6, 1], True, *grid)

    def test_curved_track_is_refused(self):
        x = np.linspace(-0.9, 0.9, 181)
        self.write(np.c_[x, 0.01 * x**2 - 3, 0 * x], 0 * x)
        self.assertIn("--method factorized", self.call(*FOCUS, status=2).stderr)
        self.assertFalse((self.folder / "image.h5").exists())


if __name__ == "__main__":
    main()
