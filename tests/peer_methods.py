"""Checks the choice of method, and its tolerance, on measured data and against NumPy.

Usage: peer_methods.py PROGRAM [UNITTEST_ARGS...]
"""

import json
import os
import unittest
from pathlib import Path

import h5py
import numpy as np
from program_case import ProgramCase, main

LIGHT = 299_792_458.0
DATA = os.environ.get("CHIRPWRIGHT_TEST_DATA")


def decibels(found, expected):
    return 20 * np.log10(np.linalg.norm(found - expected) / np.linalg.norm(expected))


class Methods(ProgramCase):
    def focus(self, *arguments):
        """The method that was used, and the image."""
        report = self.call("focus", *map(str, arguments), "-o", "image.h5", "--json").stdout
        with h5py.File(self.folder / "image.h5") as file:
            return json.loads(report)["figures"]["method"]["value"], file["image/samples"][...]

    @unittest.skipUnless(DATA, "CHIRPWRIGHT_TEST_DATA is not set")
    def test_gotcha_is_the_same_by_either_method(self):
        files = sorted(Path(DATA, "sar/gotcha").glob("*.mat"))
        grids = (
            ("--spacing", 0.2, "--size", 512, 512),
            ("--size", 200, 300, "--center", 30, -30),
            (),
        )
        for grid in grids:
            method, exact = self.focus(*files, *grid, "--method", "exact")
            self.assertEqual(method, "exact")
            method, factorized = self.focus(*files, *grid, "--method", "factorized")
            self.assertEqual(method, "factorized")
            self.assertLess(decibels(factorized, exact), -60)

    def test_the_default_meets_each_tolerance_on_staggered_bistatic_pulses(self):
        random = np.random.default_rng(5)
        time = np.cumsum(random.choice([0.8e-3, 1e-3, 1.3e-3], 1500))[:, None] - 0.75
        tx = np.array([-9e3, -2e3, 5e3]) + time * [10, 180, 0] + time**2 * [1, 0, -0.5]
        rx = np.array([-3e3, 2.5e3, 2e3]) + time * [50, 60, 1]
        frequency = 9.5e9 + 1e6 * np.arange(200)
        samples = random.normal(size=(len(time), len(frequency), 2)) @ [1, 1j]
        reference = np.linalg.norm(tx, axis=1) + np.linalg.norm(rx, axis=1)
        with h5py.File(self.folder / "cube.h5", "w") as file:
            file["cube/samples"] = samples[None].astype(np.complex64)
            file["cube/frequency"] = frequency
            file["cube/tx_position"], file["cube/rx_position"] = tx[None], rx[None]
            file["cube/reference_delay"] = reference[None] / LIGHT

        def pixel(row, column):
            point = np.array([column - 200, row - 200, 0]) * 0.5
            path = np.linalg.norm(tx - point, axis=1) + np.linalg.norm(rx - point, axis=1)
            return np.mean(
                samples * np.exp(2j * np.pi * np.outer(path - reference, frequency) / LIGHT)
            )

        rows, columns = random.integers(400, size=(2, 40))
        expected = np.array(list(map(pixel, rows, columns)))
        for tolerance, options in (
            (-60, ()),
            (-40, ("--tolerance", -40)),
            (-72, ("--tolerance=-72dB",)),
        ):
            method, image = self.focus("cube.h5", "--spacing", 0.5, "--size", 400, 400, *options)
            self.assertEqual(method, "factorized")
            self.assertLess(decibels(image[rows, columns], expected), tolerance)
        self.assertEqual(self.focus("cube.h5", "--size", 64, 64)[0], "exact")


if __name__ == "__main__":
    main()
