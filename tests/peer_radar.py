"""Checks `chirpwright detect` from outside, on echoes that NumPy writes in closed form.

Usage: peer_radar.py PROGRAM [UNITTEST_ARGS...]
"""

import os
import unittest
from pathlib import Path

import h5py
import numpy as np
from program_case import main
from radar_case import (
    CARRIER,
    PRF,
    PULSED,
    RADAR,
    RATE,
    TARGETS,
    C,
    Case,
    burst,
    echoes,
    noise,
    pairs,
    pulse,
)


class Reading(Case):
    def test_numpy_arrays(self):
        flat, cube = burst(), burst(channels=3)
        arrays = {
            "complex128": flat,
            "big-endian": flat.astype(">c8"),
            "Fortran": np.asfortranarray(cube),
            "int16 pairs": pairs(cube, "i2", 1000),
            "half pairs in Fortran's order": np.asfortranarray(pairs(flat, "f2")),
            "one frame": cube[None],
            "stream": flat.ravel(),
            "huge": flat * 1e200,
            "tiny": (flat * 1e-30).astype("c8"),
        }
        for name, array in arrays.items():
            with self.subTest(name):
                self.assert_finds(self.save("in.npy", array), *PULSED)
        self.assert_finds(self.save("in.npy", cube.T), *PULSED, "--axes", "sample,channel,pulse")
        self.assert_finds(self.save("in.npy", flat.conj()), *PULSED, "--set", "input.conjugate=1")

    def test_raw_samples(self):
        flat = burst(samples=400)
        formats = {
            "cu8": pairs(flat, "u1", 20, 127.5),
            "cs8": pairs(flat, "i1", 20),
            "cs16": pairs(flat, "<i2", 2000),
            "cf16": pairs(flat, "<f2"),
            "cf32": pairs(flat, "<f4"),
        }
        for name, array in formats.items():
            with self.subTest(name):
                array.tofile(self.folder / f"in.{name}")
                self.assert_finds(f"in.{name}", *PULSED, "--samples", "400")
        data = pairs(burst(samples=400, channels=2).transpose(0, 2, 1), "<i2", 2000)
        (self.folder / "in.bin").write_bytes(b"header!" + data.tobytes())
        layout = ("--format", "cs16", "--channels", "2", "--header-bytes", "7")
        self.assert_finds("in.bin", *PULSED, *layout, "--samples", "400")
        self.assert_refused("give --format", "in.bin", *PULSED)
        self.assert_refused("102407 bytes do not divide", "in.bin", *PULSED, "--format", "cs16")
        self.assert_refused("12800 samples do not divide into pulses of 500", "in.cs8", *PULSED)
        self.assert_refused("pulses of 401", "in.cs8", *PULSED, "--samples", "401")

    def test_sigmf(self):
        given = ("--prf", "10e3", "--waveform", "pulse.npy")
        data = pairs(burst(channels=2).transpose(0, 2, 1), ">i2", 2000)
        self.assert_finds(self.save_sigmf(data, "ci16_be", num_channels=2), *given)
        self.assertEqual(self.warnings, "")
        stream = burst().astype("c8").ravel()
        self.assert_refused("--rate", self.save_sigmf(stream, sample_rate=None), *given)
        self.assert_refused("do not divide", self.save_sigmf(stream[:-7]), *given)
        self.assert_finds("in.sigmf-data", *given, "--continuous")

    def test_sigmf_with_a_capture_for_each_pulse(self):
        data = burst(samples=400).astype("c8")
        captures = [
            {"sample_start": 400 * q, "global_index": 2**60 + 500 * q, "frequency": CARRIER}
            for q in range(32)
        ]
        self.assert_finds(self.save_sigmf(data, captures=captures), "--waveform", "pulse.npy")
        captures[9]["frequency"] += 1e6
        self.assert_refused("retuned at sample 3600", self.save_sigmf(data, captures=captures))
        del captures[9]
        self.assert_refused("lost samples", self.save_sigmf(data, captures=captures), *PULSED)

    def test_pulses_that_begin_between_samples(self):
        prf = 9.7e3
        time = np.arange(int(32.4 * RATE / prf)) / RATE
        starts = np.floor(time * prf) / prf
        targets = ((3010.0, 62.0, 4.0),)
        stream = echoes(time - starts, starts, targets, 15.5 / prf) + noise(time.shape)
        name = self.save_sigmf(stream.astype("c8"))
        self.assert_finds(name, "--prf", "9.7kHz", "--waveform", "pulse.npy", targets=targets)

    def test_several_pulse_rates_unfold_a_velocity(self):
        prfs, targets = (10e3, 8.7e3, 11.3e3), ((5000.0, 620.0, 1.0),)
        steps = np.repeat(1 / np.array(prfs), 32)
        starts = (np.cumsum(steps) - steps)[:, None]
        data = echoes(np.arange(400) / RATE, starts, targets, steps.sum() / 2) + noise((96, 400))
        given = (self.save("in.npy", data), *PULSED, "--prf", "10kHz,8.7kHz,11.3kHz")
        self.assert_refused("give --pulses", *given)
        self.assert_finds(*given, "--pulses", "32", targets=targets)

    def test_hdf5(self):
        cube = burst(channels=2)
        counts = pairs(cube, ">i2", 1000).view([("real", ">i2"), ("imag", ">i2")])[..., 0]
        turned = pairs(cube, "f4")[..., ::-1].copy().view([("Im", "f4"), ("Re", "f4")])[..., 0]
        layouts = {
            "plain": {"data": cube},
            "compressed": {"data": cube.astype("c8"), "chunks": (5, 1, 99), "compression": "gzip"},
            "real and imag": {"data": counts},
            "imaginary first": {"data": turned},
            "half pairs": {"data": pairs(cube, "f2"), "chunks": True},
        }
        for name, layout in layouts.items():
            with self.subTest(name):
                with h5py.File(self.folder / "in.h5", "w") as file:
                    file.create_dataset("run/iq", **layout)
                    file["run/time"] = np.arange(500.0)
                self.assert_finds("in.h5", *PULSED)
        with h5py.File(self.folder / "in.h5", "a") as file:
            file["other"] = np.zeros((32, 500))
            file.attrs["sample_rate"] = RATE
            file["run"].attrs["prf"] = int(PRF)
            file["run/iq"].attrs["carrier"] = CARRIER
            file["run/waveform"] = pulse(np.arange(64) / RATE)
        self.assert_refused("could be /other or /run/iq; give --dataset", "in.h5")
        self.assert_finds("in.h5", "--dataset", "run/iq")
        self.assert_refused("chirpwright detect", "in.h5", command="focus")

    def test_a_mat_file(self):
        with h5py.File(self.folder / "in.mat", "w", userblock_size=512) as file:
            file["x"] = burst().view([("real", "f8"), ("imag", "f8")])
            file["prf"] = [[PRF]]
        with (self.folder / "in.mat").open("r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file")
        self.assert_finds("in.mat", "--rate", "5e6", "--carrier", "3e9", "--waveform", "pulse.npy")
        self.assertIn("32 pulses x 500 samples", self.call("info", "in.mat").stdout)

    def test_a_waveform_keeps_its_leading_zeros(self):
        padded = np.concatenate([np.zeros(10), pulse(np.arange(490) / RATE)])
        np.savetxt(self.folder / "late.csv", pairs(padded, "f8"), delimiter=",", header="i,q")
        nearer = [(distance - 10 * C / 2 / RATE, velocity) for distance, velocity, _ in TARGETS]
        name = self.save("in.npy", burst())
        self.assert_finds(name, *RADAR, "--waveform", "late.csv", targets=nearer)

    def test_dechirped_sweeps(self):
        targets = ((12.0, 4.0), (31.0, -7.0))
        time = (np.arange(256) - 127.5) / 5e6 + (np.arange(64)[:, None] - 31.5) * 1e-4
        radar = ("--rate", "5e6", "--prf", "1e4", "--carrier", "77GHz")
        for slope, part in ((5e12, np.asarray), (-5e12, np.asarray), (5e12, np.real)):
            with self.subTest(slope=slope, part=part):
                frequency = 77e9 + slope * (np.arange(256) - 127.5) / 5e6
                beats = sum(np.exp(4j * np.pi * frequency * (r + v * time) / C) for r, v in targets)
                name = self.save("in.npy", part(beats + 2 * noise(time.shape)))
                sweep = ("--slope", f"{slope / 1e12}MHz/us")
                self.assert_finds(name, *radar, *sweep, targets=targets, within=(0.06, 0.05))

    @unittest.skipUnless(os.environ.get("CHIRPWRIGHT_TEST_DATA"), "needs measured data")
    def test_the_measured_frame(self):
        data = np.load(Path(os.environ["CHIRPWRIGHT_TEST_DATA"]) / "radar/doppler_example_1.npy")
        name = self.save("in.npy", pairs(data, "u2").view("i2"))
        radar = ("--rate", "2.5MHz", "--prf", str(1 / 184e-6), "--carrier", "77.4201GHz")
        bins = self.detect(name, *radar, "--slope", "60e12")[:, :2] / [0.048794, 0.082207]
        for target in ((60, 7), (60.5, -6), (60.5, -10), (107, 0)):
            self.assertLess(np.abs(bins - target).max(axis=1).min(), 1, target)

    def test_what_is_missing_or_wrong_is_named(self):
        data = burst()
        name = self.save("in.npy", data)
        self.assert_refused("sample rate, the pulse rate (PRF) or the carrier", name)
        self.assert_refused("or add --carrier", name, *RADAR[:4])
        self.assert_refused("--slope or --waveform, not both", name, *PULSED, "--slope", "1e12")
        self.assert_refused("has 64 samples", self.save("short.npy", data[:, :50]), *PULSED)
        self.assert_refused("is for raw files", name, *PULSED, "--format", "cs16")
        self.assert_refused("holds no samples", self.save("empty.npy", data[:0]), *PULSED)
        self.assert_refused("cannot be read", "absent.npy", *PULSED)
        self.assert_refused("with no separator", name, *RADAR[:2], *RADAR[4:], "--prf", "10,500")
        self.assert_refused("too little to resolve any range", name, *RADAR, "--slope", "60")
        self.assert_refused("too much for the carrier", name, *RADAR, "--slope", "60GHz/us")
        data[17, 301] = np.nan
        self.assert_refused("pulse 17, channel 0, sample 301", self.save("in.npy", data), *PULSED)
        with h5py.File(self.folder / "cube.h5", "w") as file:
            file["cube/samples"] = np.ones((1, 32, 64), "c8")
        self.assert_refused("use `chirpwright focus`", "cube.h5", *PULSED)


if __name__ == "__main__":
    main()
