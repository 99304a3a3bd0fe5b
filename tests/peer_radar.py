"""Checks `chirpwright detect` from outside: NumPy writes echoes in closed form, and reads back.

Usage: peer_radar.py PROGRAM [UNITTEST_ARGS...]
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

import h5py
import numpy as np

PROGRAM = ""
C = 299_792_458.0
RATE, PRF, CARRIER = 5e6, 10e3, 3e9
BANDWIDTH, LENGTH = 4e6, 12.8e-6
RADAR = ("--rate", "5MHz", "--prf", "10kHz", "--carrier", "3GHz")
PULSED = (*RADAR, "--waveform", "pulse.npy")
# Range, velocity and amplitude.
TARGETS = ((3010.0, 62.0, 1.0), (9120.0, -140.0, 0.7))

SIMULATION = """kind = "radar"
[radar]
frames = 2
pulses = 32
[[target]]
range = "8 km"
velocity = 140
rcs = 100
[cfar]
pfa = 1e-8
method = "greatest-of"
"""


def pulse(time):
    inside = (time >= 0) & (time < LENGTH)
    return inside * np.exp(1j * np.pi * BANDWIDTH / LENGTH * (time - LENGTH / 2) ** 2)


def noise(shape):
    generator = np.random.default_rng(1)
    return (generator.normal(size=shape) + 1j * generator.normal(size=shape)) / np.sqrt(2)


def echoes(time, pulse_time, targets, middle):
    """At `time` after a pulse that left at `pulse_time`."""
    total = 0
    for distance, velocity, amplitude in targets:
        delay = 2 * (distance + velocity * (pulse_time + time - middle)) / C
        total = total + amplitude * pulse(time - delay) * np.exp(-2j * np.pi * CARRIER * delay)
    return total


def burst(pulses=32, samples=500, channels=None):
    shape = (pulses, channels or 1, samples)
    starts = np.arange(pulses)[:, None, None] / PRF
    cube = echoes(np.arange(samples) / RATE, starts, TARGETS, starts.mean()) + noise(shape)
    return cube if channels else cube[:, 0]


def pairs(samples, dtype, scale=1, middle=0):
    parts = np.stack([samples.real, samples.imag], axis=-1) * scale + middle
    return (parts if np.dtype(dtype).kind == "f" else np.round(parts)).astype(dtype)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.save("pulse.npy", pulse(np.arange(64) / RATE))

    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def save_sigmf(self, data, datatype="cf32_le", captures=None, **fields):
        fields = {"datatype": datatype, "version": "1.2.0", "sample_rate": RATE} | fields
        captures = captures or [{"sample_start": 0, "frequency": CARRIER}]
        metadata = {
            "global": {f"core:{key}": value for key, value in fields.items() if value},
            "captures": [{f"core:{key}": value for key, value in c.items()} for c in captures],
            "annotations": [],
        }
        (self.folder / "in.sigmf-meta").write_text(json.dumps(metadata))
        data.tofile(self.folder / "in.sigmf-data")
        return "in.sigmf-meta"

    def call(self, *arguments, status=0):
        result = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def table(self, name):
        with (self.folder / name).open(newline="") as file:
            header, *rows = csv.reader(file)
        self.assertEqual(header[:3], ["range_m", "velocity_m_s", "snr_db"])
        return np.array([[float(cell or "nan") for cell in row] for row in rows]).reshape(
            -1, len(header)
        )

    def detect(self, *arguments):
        self.warnings = self.call("detect", *arguments, "--quiet", "-o", "found.csv").stderr
        return self.table("found.csv")

    def assert_finds(self, *arguments, targets=TARGETS, within=(6, 2)):
        found = self.detect(*arguments, "--pfa", "1e-9")
        self.assertEqual(len(found), len(targets), found)
        errors = np.abs(found[np.argsort(found[:, 0]), :2] - np.array(targets)[:, :2])
        self.assertTrue(np.all(errors < within), found)

    def assert_refused(self, message, *arguments, command="detect"):
        self.assertIn(message, self.call(command, *arguments, "-o", "no.h5", status=2).stderr)
        self.assertEqual([*self.folder.glob("no.h5"), *self.folder.glob("*.part")], [])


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


class Writing(Case):
    def simulate(self, *arguments):
        (self.folder / "sim.toml").write_text(SIMULATION)
        self.call("run", "sim.toml", "-o", "sim.csv", *arguments)
        return self.table("sim.csv")

    def test_maps_match_numpy(self):
        data = burst()
        plain = ("--set", "processing.range_window=none", "--set", "processing.doppler_window=none")
        found = self.detect(self.save("in.npy", data), *PULSED, *plain, "-o", "out.h5")
        taps = np.load(self.folder / "pulse.npy")
        profiles = np.array([np.correlate(row, taps, "valid") for row in data]) / np.sqrt(64)
        expected = np.abs(np.fft.fftshift(np.fft.ifft(profiles, axis=0, norm="ortho"), axes=0))
        with h5py.File(self.folder / "out.h5") as file:
            level = file["maps/0/level"]
            self.assertEqual(level.shape, (1, 1, 1, *expected.shape))
            np.testing.assert_allclose(10 ** (level[0, 0, 0] / 20), expected, atol=2e-3, rtol=1e-3)
            np.testing.assert_allclose(level.dims[4][0], np.arange(437) * C / 2 / RATE)
            velocities = np.arange(-16, 16) * C / CARRIER * PRF / 64
            np.testing.assert_allclose(level.dims[3][0], velocities, rtol=1e-4)
            np.testing.assert_array_equal(file["reports/snr_db"], found[:, 2])
            self.assertNotIn("recording/samples", file)
            self.assertEqual(tomllib.loads(file.attrs["scenario"])["kind"], "radar")
            file.visititems(
                lambda name, item: self.assertTrue(
                    isinstance(item, h5py.Group) or "units" in item.attrs, name
                )
            )
        self.assert_refused("holds results but no samples", "out.h5")
        (self.folder / "pulse.npy").unlink()
        os.environ["XDG_DATA_HOME"] = str(self.folder)
        self.addCleanup(os.environ.pop, "XDG_DATA_HOME")
        self.call("run", "out.h5", "-o", "again.csv")
        np.testing.assert_array_equal(self.table("again.csv"), found)

    def test_an_exported_simulation_gives_the_same_reports(self):
        settings = ("--set", "antenna.beams=2", "--set", "radar.prf=2kHz,2.3kHz,2.7kHz")
        outputs = ("-o", "sim.sigmf-meta", "-o", "sim.h5", "-o", "sim.npy")
        found = self.simulate(*settings, *outputs)
        self.assertGreater(len(found), 0)
        for name in ("sim.sigmf-meta", "sim.h5"):
            np.testing.assert_allclose(self.detect(name), found, rtol=1e-6, atol=1e-6)
            self.assertEqual(self.warnings, "")

        metadata = json.loads((self.folder / "sim.sigmf-meta").read_text())["global"]
        self.assertEqual([e["name"] for e in metadata["core:extensions"]], ["chirpwright"])
        shape = (
            2 * 3 * 32,
            metadata["chirpwright:samples_per_pulse"],
            metadata["core:num_channels"],
        )
        samples = np.fromfile(self.folder / "sim.sigmf-data", "<c8").reshape(shape)
        np.testing.assert_array_equal(np.load(self.folder / "sim.npy"), samples.transpose(0, 2, 1))
        with h5py.File(self.folder / "sim.h5") as file:
            np.testing.assert_array_equal(file["recording/samples"], samples.transpose(0, 2, 1))
            self.assertGreater(len(file["truth/range_m"]), 0)

    def test_a_copy_stands_in_for_its_recording(self):
        pairs(burst(samples=400).conj(), "<i2", 2000).tofile(self.folder / "in.cs16")
        given = ("in.cs16", *PULSED, "--samples", "400", "--set", "input.conjugate=true")
        found = self.detect(*given, "--products", "samples", "-o", "copy.h5")
        (self.folder / "in.cs16").unlink()
        self.call("run", "copy.h5", "-o", "again.csv")
        np.testing.assert_allclose(self.table("again.csv"), found, rtol=1e-5)

    def test_reports_are_printed_and_have_a_header_without_rows(self):
        given = ("detect", self.save("in.npy", burst()), *PULSED, "--pfa", "1e-9")
        self.assertRegex(self.call(*given).stdout, r"range_m +velocity_m_s +snr_db.*\n +30\d\d")
        self.assertTrue((self.folder / "in.png").exists())
        found = json.loads(self.call(*given, "--json").stdout)["found"]
        self.assertEqual([round(row["range_m"], -2) for row in found], [3000, 9100])
        name = self.save("in.npy", noise((32, 500)))
        self.assertEqual(len(self.detect(name, *PULSED, "--pfa", "1e-9", "-o", "none.h5")), 0)

    def test_a_product_is_written_or_refused(self):
        given = ("detect", self.save("in.npy", burst()), *PULSED, "--products")
        for product, name in (("maps", "out.npy"), ("reports,samples", "out.csv")):
            self.assertIn("can hold", self.call(*given, product, "-o", name, status=2).stderr)
            self.assertFalse((self.folder / name).exists())
        self.call(*given, "waveform", "-o", "out.npy")
        np.testing.assert_allclose(
            np.load(self.folder / "out.npy"), pulse(np.arange(64) / RATE), 1e-6
        )

    def test_what_is_too_large_is_refused_at_once(self):
        many = ("run", "example:detection-curve", "--set", "radar.frames=10000000")
        result = self.call(
            *many, "--set", "target=2", "--products", "truth", "-o", "a.csv", status=2
        )
        self.assertIn("20000000 rows", result.stderr)
        result = self.call(*many, "--set", "radar.pulses=16384", "-o", "a.h5", status=1)
        self.assertIn("GB free", result.stderr)

    def test_sigmf_names_no_folder(self):
        self.detect(self.save("in.npy", burst()), *PULSED, "-o", "out.sigmf-meta")
        self.assertNotIn(self.folder.name, (self.folder / "out.sigmf-meta").read_text())

    def test_neither_file_of_a_pair_is_overwritten(self):
        name = self.save_sigmf(burst().astype("c8"))
        before = (self.folder / name).read_text()
        self.assert_refused("would be overwritten", name, *PULSED, "-o", "in.sigmf-data")
        self.assert_refused("would be overwritten", "in.sigmf-data", *PULSED, "-o", name)
        self.assert_refused(
            "named twice", name, *PULSED, "-o", "a.sigmf-meta", "-o", "a.sigmf-data"
        )
        self.assertEqual((self.folder / name).read_text(), before)


class FirstFormat(Case):
    """format1/radar.h5 comes from the first program to write it. Never write it again."""

    dataset = Path(__file__).resolve().parent / "format1/radar.h5"

    def test_an_export_opens_whole_and_gives_the_same_result(self):
        with h5py.File(self.dataset) as old:
            (self.folder / "old.toml").write_text(old.attrs["scenario"])
            ways = (("run", "old.toml"), ("run", self.dataset), ("detect", self.dataset))
            for command, source in ways:
                self.call(command, source, "--products", "samples,maps,reports", "-o", "new.h5")
                with h5py.File(self.folder / "new.h5") as new:
                    self.assert_same(new, old)
                    if command == "run":
                        self.assert_holds(new.attrs["scenario"], old.attrs["scenario"])

    def assert_same(self, new, old):
        for name, tolerance in (
            ("recording/samples", 0.01),
            ("reports/range_m", 5),
            ("reports/velocity_m_s", 2),
        ):
            np.testing.assert_allclose(new[name], old[name], atol=tolerance, err_msg=name)
        for name in ("maps/0/level", "maps/1/level"):
            np.testing.assert_allclose(*(10 ** (f[name][()] / 20) for f in (new, old)), atol=0.05)

    def assert_holds(self, new, old):
        whole, part = tomllib.loads(new), tomllib.loads(old)
        for whole_target, target in zip(whole["target"], part.pop("target"), strict=True):
            self.assertEqual(whole_target | target, whole_target)
        for key, value in part.items():
            self.assertEqual(whole[key] | value if isinstance(value, dict) else value, whole[key])


if __name__ == "__main__":
    PROGRAM = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
