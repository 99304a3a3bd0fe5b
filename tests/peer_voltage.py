"""Searches voltages in which NumPy has dispersed a burst.

Usage: peer_voltage.py PROGRAM [UNITTEST_ARGS...]
"""

import csv
import sys
import unittest
from pathlib import Path

import numpy as np
import peer_check
from peer_check import Case

DISPERSION = 4148.808e12
CENTRE, RATE, SAMPLES = 800e6, 16e6, 1 << 21
DM, TIME, WIDTH = 100, 0.05, 20e-6


def voltages():
    """[time][polarization] of the upper sideband, with an offset and a strong tone."""
    random = np.random.default_rng(1)
    times = np.arange(SAMPLES)[:, None] / RATE

    def noise():
        return random.standard_normal((SAMPLES, 2, 2), np.float32).view(np.complex64)[..., 0]

    # The plasma's transfer function, with the burst's time taken at the middle of the band.
    offset = np.fft.fftfreq(SAMPLES, 1 / RATE)[:, None]
    plasma = np.exp(2j * np.pi * DISPERSION * DM * (1 / (CENTRE + offset) + offset / CENTRE**2))
    burst = 1.2 * noise() * (np.abs(times - TIME) < WIDTH / 2)
    burst = np.fft.ifft(np.fft.fft(burst, axis=0) * plasma, axis=0)
    tone = 10 * np.exp(2j * np.pi * 3.21e6 * times)
    return (8 * (noise() + burst + tone) + 0.5).astype(np.complex64)


class Voltages(Case):
    @classmethod
    def setUpClass(cls):
        cls.samples = voltages()

    def search(self, *arguments):
        self.chirpwright("search", *arguments, "--dm", "90", "110", "-o", "found.csv")
        with (self.folder / "found.csv").open() as file:
            return list(csv.DictReader(file))

    def check(self, *arguments):
        settings = ["--set", f"voltage.dm={DM}", "--set", "voltage.channels=64"]
        (found,) = self.search(*arguments, *settings, "--set", "voltage.average=2")
        top = CENTRE + RATE / 2 * 63 / 64
        # The radiometer equation gives 1.44 sqrt(2 x 16 MHz x 20 us) = 36.
        self.assertGreater(float(found["snr"]), 27)
        self.assertAlmostEqual(float(found["dm"]), DM, delta=0.05)
        arrival = TIME + DISPERSION * DM * (top**-2 - CENTRE**-2)
        self.assertAlmostEqual(float(found["time_s"]), arrival, delta=5e-6)

    def test_dada_in_the_lower_sideband(self):
        header = b"HDR_SIZE 4096\nFREQ 800\nBW -16\nTSAMP 0.0625\nNBIT 8\nNDIM 2\nNPOL 2\n"
        counts = self.samples.conj().view(np.float32).round().astype(np.int8)
        (self.folder / "a.dada").write_bytes(header.ljust(4096, b"\0") + counts.tobytes())
        self.check("a.dada")
        self.assertEqual(self.search("a.dada", "--set", "voltage.sideband=upper"), [])

    def test_npy(self):
        np.save(self.folder / "a.npy", self.samples)
        self.check("a.npy", "--set", "voltage.rate=16MHz", "--set", "voltage.frequency=800MHz")

    def test_raw_with_the_defaults(self):
        self.samples.tofile(self.folder / "a.bin")
        settings = ("format=cf32", "polarizations=2", "rate=16MHz", "frequency=800MHz", f"dm={DM}")
        (found,) = self.search("a.bin", *(f"--set=voltage.{setting}" for setting in settings))
        self.assertAlmostEqual(float(found["dm"]), DM, delta=0.5)


if __name__ == "__main__":
    peer_check.PROGRAM = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
