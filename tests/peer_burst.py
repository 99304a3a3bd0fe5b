"""Checks the search for bursts from outside, with NumPy, h5py and sigpyproc.

Usage: peer_burst.py PROGRAM [UNITTEST_ARGS...]
"""

import importlib.util
import struct
import tomllib
import unittest
from pathlib import Path

import h5py
import numpy as np
from program_case import ProgramCase, main

K = 4148.808
SAMPLE_TIME, SAMPLES, START_MJD = 1e-3, 12000, 60000.25
MEGAHERTZ = 1500.0 - 2.0 * np.arange(128)
# The first sample at the top of the band, DM, width in samples, and S/N.
BURSTS = ((2000, 150.0, 4, 40.0), (6141, 420.0, 16, 25.0), (9000, 60.0, 2, 18.0))

SIMULATION = """kind = "burst"
[telescope]
channels = 64
sample_time = "1 ms"
duration = "6 s"
[[burst]]
time = 2.5
dm = 200
width = "8 ms"
snr = 40
"""


def delays(dm, megahertz=MEGAHERTZ, sample_time=SAMPLE_TIME):
    return np.rint(K * dm * (megahertz**-2 - megahertz[0] ** -2) / sample_time).astype(int)


def dedispersed(spectra, shifts):
    """[channel, sample], with unit noise."""
    rows = (spectra - spectra.mean(axis=1, keepdims=True)) / spectra.std(axis=1, keepdims=True)
    return np.array([np.roll(row, -shift) for row, shift in zip(rows, shifts, strict=True)])


def boxcar_snr(rows, first, width):
    return rows[:, first : first + width].sum() / np.sqrt(len(rows) * width)


def spectra_with_bursts():
    spectra = np.random.default_rng(5).normal(size=(len(MEGAHERTZ), SAMPLES))
    for first, dm, width, snr in BURSTS:
        for row, shift in zip(spectra, delays(dm), strict=True):
            row[first + shift : first + shift + width] += snr / np.sqrt(len(spectra) * width)
    return np.rint(100 + spectra * np.linspace(6, 12, len(spectra))[:, None])


def filterbank(spectra):
    def word(text):
        return struct.pack("<i", len(text)) + text.encode()

    whole = {"data_type": 1, "nchans": len(spectra), "nbits": 8, "nifs": 1}
    real = {"fch1": 1500.0, "foff": -2.0, "tsamp": SAMPLE_TIME, "tstart": START_MJD}
    header = word("HEADER_START") + word("source_name") + word("three bursts")
    header += b"".join(word(key) + struct.pack("<i", value) for key, value in whole.items())
    header += b"".join(word(key) + struct.pack("<d", value) for key, value in real.items())
    return header + word("HEADER_END") + spectra.T.astype(np.uint8).tobytes()


class Case(ProgramCase):
    columns = ("snr", "dm", "time_s", "width_s")


class Searching(Case):
    spectra = spectra_with_bursts()

    def search(self, *arguments):
        (self.folder / "in.fil").write_bytes(filterbank(self.spectra))
        self.call("search", "in.fil", "--dm", "0", "600", "-o", "out.csv", *arguments)
        return self.table("out.csv")

    def test_the_table_has_what_numpy_measures(self):
        found = self.search()
        self.assertEqual(len(found), len(BURSTS), found)
        for row, (first, dm, width, _) in zip(found, BURSTS, strict=True):
            snr = boxcar_snr(dedispersed(self.spectra, delays(dm)), first, width)
            self.assertAlmostEqual(row[0] / snr, 1, delta=0.06)
            self.assertLessEqual(abs(delays(row[1])[-1] - delays(dm)[-1]), 1 + width / 3)
            self.assertAlmostEqual(
                row[2] / SAMPLE_TIME, first + (width - 1) / 2, delta=0.6 + width / 6
            )
            self.assertAlmostEqual(row[3] / SAMPLE_TIME / width, 1, delta=0.3)
        np.testing.assert_allclose(found[:, 6], START_MJD + found[:, 2] / 86400, rtol=0, atol=1e-10)

    def test_heimdall_and_presto_files_say_the_same(self):
        snr, dm, time, width = self.search("-o", "out.cand", "-o", "out.singlepulse").T[:4]
        cand = np.loadtxt(self.folder / "out.cand", delimiter="\t", ndmin=2).T
        self.assertEqual(len(cand), 9)
        np.testing.assert_allclose(cand[[0, 2, 5]], [snr, time, dm], rtol=1e-5)
        np.testing.assert_allclose(cand[1], time / SAMPLE_TIME, atol=0.501)
        np.testing.assert_allclose(cand[3], np.log2(width / SAMPLE_TIME), atol=0.5)
        np.testing.assert_array_equal(np.argsort(cand[4]), np.argsort(dm))
        self.assertTrue(np.all((cand[6] > 0) & (cand[7] <= cand[1]) & (cand[1] <= cand[8])), cand)

        text = (self.folder / "out.singlepulse").read_text().splitlines()
        self.assertEqual(text[0], "# DM      Sigma      Time (s)     Sample    Downfact")
        pulses = np.loadtxt(text, ndmin=2).T
        np.testing.assert_allclose(pulses[:3], [dm, snr, time], atol=0.0051)
        np.testing.assert_allclose(pulses[3:], [cand[1], width / SAMPLE_TIME], atol=1e-6)

    def test_cutouts_hold_the_dedispersed_data(self):
        found = self.search("-o", "out.h5", "--set", "clean.zero_dm=false")
        with h5py.File(self.folder / "out.h5") as file:
            self.assertEqual(tomllib.loads(file.attrs["scenario"])["kind"], "burst")
            self.assertEqual(file["search"].attrs["dispersion_constant"], K)
            self.assertEqual(file["observation"].attrs["target"], "three bursts")
            np.testing.assert_allclose(file["observation/frequency"], MEGAHERTZ * 1e6)
            for name, column in zip(self.columns, found.T, strict=False):
                np.testing.assert_array_equal(file["candidates"][name], column)
            file.visititems(
                lambda name, item: self.assertTrue(
                    isinstance(item, h5py.Group) or "units" in item.attrs, name
                )
            )
            for number, row in enumerate(found, 1):
                self.assert_shows(file[f"cutouts/{number}"], *row[:4])
        self.call("run", "out.h5", "-o", "again.csv")
        np.testing.assert_array_equal(self.table("again.csv"), found)
        self.assertIn("Candidates", self.call("info", "out.h5").stdout)

    def assert_shows(self, cutout, snr, dm, time, width):
        picture = cutout["dedispersed"]
        hertz, seconds = (axis[0][()] for axis in picture.dims)
        step = round((seconds[1] - seconds[0]) / SAMPLE_TIME)
        first = round(seconds[0] / SAMPLE_TIME - (step - 1) / 2)
        rows = dedispersed(self.spectra, delays(dm))[::-1, first : first + step * len(seconds)]
        cells = rows.reshape(len(hertz), -1, len(seconds), step)
        expected = cells.sum(axis=(1, 3)) / np.sqrt(cells[0, :, 0].size)
        self.assertLess(np.std(picture - expected), 0.25)
        np.testing.assert_allclose(hertz, 1e6 * MEGAHERTZ[::-1].reshape(len(hertz), -1).mean(1))

        plane = cutout["dm_time"]
        row, column = np.unravel_index(np.argmax(plane), plane.shape)
        self.assertAlmostEqual(plane[row, column] / snr, 1, delta=0.15)
        self.assertAlmostEqual(plane.dims[1][0][column], time, delta=width)
        self.assertLessEqual(abs(delays(plane.dims[0][0][row] - dm)[-1]), 1 + width / SAMPLE_TIME)

    def test_verdicts_reach_the_files(self):
        verdicts = "output.verdicts=[2.0015, 150, -1], [9.0005, 60, 1]"
        outputs = ("-o", "out.cand", "-o", "out.h5", "--set", "output.cutouts=1")
        found = self.search("--set", verdicts, *outputs)
        np.testing.assert_array_equal(found[:, -1], [-1, 0, 1])
        self.assertEqual(len(np.loadtxt(self.folder / "out.cand")), 2)
        with h5py.File(self.folder / "out.h5") as file:
            self.assertEqual(list(file["cutouts"]), ["3"])


class Simulating(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "sim.toml").write_text(SIMULATION)

    def test_an_exported_simulation_gives_the_same_candidates(self):
        self.call("run", "sim.toml", "-o", "sim.csv", "-o", "sim.fil")
        self.call("search", "sim.fil", "-o", "found.csv")
        self.assertEqual(len(self.table("sim.csv")), 1)
        np.testing.assert_allclose(
            self.table("found.csv")[:, :4], self.table("sim.csv")[:, :4], rtol=1e-4
        )

    @unittest.skipUnless(importlib.util.find_spec("sigpyproc"), "./run-tests installs sigpyproc")
    def test_sigpyproc_finds_the_simulated_burst(self):
        from sigpyproc.readers import FilReader

        for bits, name in ((8, "uint8"), (32, "float32")):
            only = ("--products", "samples", "--set", f"telescope.sample_type={name}")
            self.call("run", "sim.toml", *only, "-o", "sim.fil")
            file = FilReader(str(self.folder / "sim.fil"))
            header = file.header
            self.assertEqual((header.nbits, header.nchans, header.nsamples), (bits, 64, 6000))
            self.assertEqual((header.fch1, header.foff, header.tsamp), (1596.875, -6.25, 1e-3))
            rows = dedispersed(file.read_block(0, 6000).data, header.get_dmdelays(200))
            series = np.convolve(rows.sum(axis=0), np.ones(11), "same") / np.sqrt(64 * 11)
            self.assertAlmostEqual(np.argmax(series), 2500, delta=1)
            self.assertAlmostEqual(series.max(), 40, delta=4)

    def test_a_sweep_stacks_cutouts_with_their_truth(self):
        draws = ("--draw", "burst.1.dm=100:400", "--draw", "burst.1.width=4ms:30ms")
        unfiltered = ("--set", "clean.zero_dm=false")
        self.call("sweep", "sim.toml", "--count", "3", *draws, *unfiltered, "-o", "set.h5")
        with h5py.File(self.folder / "set.h5") as file:
            images, masks = file["image/samples"][()].real, file["truth/brightness"][()] > 0
            self.assertEqual(images.shape, (3, 64, 128))
            np.testing.assert_array_equal(file["metrics/completeness"], 1)
            np.testing.assert_allclose(file["truth/targets/dm"], file["values/burst.1.dm"])
            np.testing.assert_allclose(file["truth/targets/x"], 0, atol=1)
        for image, mask in zip(images, masks, strict=True):
            self.assertAlmostEqual(image[mask].sum() / np.sqrt(mask.sum()), 38, delta=5)
            self.assertAlmostEqual(image[~mask].std(), 1, delta=0.06)


class FirstFormat(Case):
    """format1/burst.h5 comes from the first program to write it. Never write it again."""

    dataset = Path(__file__).resolve().parent / "format1/burst.h5"

    def test_an_export_opens_and_gives_the_same_result(self):
        self.call("run", self.dataset, "-o", "new.h5")
        with h5py.File(self.dataset) as old, h5py.File(self.folder / "new.h5") as new:
            old.visit(lambda name: self.assertIn(name, new))
            for name, tolerance in (("snr", 2), ("dm", 3), ("time_s", 2e-3), ("verdict", 0)):
                column = f"candidates/{name}"
                np.testing.assert_allclose(new[column], old[column], atol=tolerance, err_msg=name)


if __name__ == "__main__":
    main()
