"""Checks Chirpwright's files from outside, with h5py and the two sums of docs/files.md in NumPy.

Usage: peer_check.py PROGRAM [UNITTEST_ARGS...]
"""

import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

import h5py
import numpy as np
from program_case import assert_holds

PROGRAM = ""
C = 299_792_458.0
WGS84 = np.array([6378137.0, 6378137.0, 6378137.0 * (1 - 1 / 298.257223563)])
MINUS_60_DB = 1e-3
GRID = ("--spacing", "0.5", "--size", "15", "12", "--center", "1", "-1", "--window", "none")
POINT = np.array([2.0, -1.5, 0.0])


def relative_error(actual, expected):
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


def phasors(cube, points):
    """Yields m, n, q and exp(-j 2 pi f tau) as [point, frequency]."""
    for m, q in np.ndindex(cube["reference_delay"].shape):
        for n, tx in enumerate(cube["tx_position"][:, q]):
            path = sum(
                np.linalg.norm(points - end, axis=1) for end in (tx, cube["rx_position"][m, q])
            )
            tau = path / C - cube["reference_delay"][m, q]
            yield m, n, q, np.exp(-2j * np.pi * np.outer(tau, cube["frequency"]))


def model_sum(cube, position, reflectivity):
    samples = np.zeros((*cube["reference_delay"].shape, len(cube["frequency"])), complex)
    for m, n, q, phasor in phasors(cube, position):
        samples[m, q] += cube["waveform"][n] * (reflectivity @ phasor)
    return samples


def image_sum(cube, points):
    image = np.zeros(len(points), complex)
    for m, n, q, phasor in phasors(cube, points):
        image += phasor.conj() @ (cube["samples"][m, q] * cube["waveform"][n].conj())
    return image / (cube["reference_delay"].size * np.sum(np.abs(cube["waveform"]) ** 2.0))


def pixel_points(image, rows, columns, on_earth):
    x, y = image["x"][columns, None], image["y"][rows, None]
    points = image["origin"] + x * image["x_axis"] + y * image["y_axis"]
    normal = np.cross(image["x_axis"], image["y_axis"])
    for _ in range(4 if on_earth else 0):  # Newton's method along the normal
        excess = np.sum((points / WGS84) ** 2, axis=1) - 1
        points -= np.outer(excess / (2 * (points / WGS84**2) @ normal), normal)
    return points


def arrays(group):
    return {name: dataset[()] for name, dataset in group.items()}


def users_cube():
    """A unit point seen from 300 m, in numbers that float32 holds exactly."""
    track = np.stack([np.full(48, -250.0), np.arange(48) * 0.25 - 6, np.full(48, 160.0)], axis=1)
    delay = 2 * np.linalg.norm(track, axis=1) / C
    cube = {
        "frequency": (4500 + np.arange(65.0)) * 2**21,
        "tx_position": track[None],
        "rx_position": track[None],
        "reference_delay": delay[None].astype(np.float32).astype(float),
    }
    cube["samples"] = model_sum(cube | {"waveform": np.ones((1, 65))}, POINT[None], np.ones(1))
    return cube


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def chirpwright(self, *arguments, status=0):
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def open(self, name):
        return self.enterContext(h5py.File(self.folder / name))


class WrittenFiles(Case):
    def simulate(self, name, *settings):
        settings = ("radar.pulses=4", "scene.patches=25", *settings)
        self.chirpwright(
            "run", "example:dsar-benchmark", "-o", name, *(f"--set={s}" for s in settings)
        )
        return self.open(name)

    def test_cube_and_image_match_the_sums(self):
        file = self.simulate("out.h5")
        cube, scene, image = (arrays(file[name]) for name in ("cube", "scene", "image"))
        self.assertEqual(cube["samples"].shape, (3, 4, 19582))
        self.assertLess(relative_error(cube["samples"], model_sum(cube, **scene)), 1e-5)

        rows, columns = np.random.default_rng(1).integers(image["samples"].shape, size=(40, 2)).T
        points = pixel_points(image, rows, columns, file["cube"].attrs["frame"] == "earth")
        error = relative_error(image["samples"][rows, columns], image_sum(cube, points))
        self.assertLess(error, MINUS_60_DB)

    def test_file_describes_itself(self):
        file = self.simulate("out.h5")
        self.assertEqual((file.attrs["format"], file.attrs["format_version"]), ("chirpwright", 1))
        self.assertEqual(tomllib.loads(file.attrs["scenario"])["radar"]["pulses"], 4)
        self.assertIn(file.attrs["backend"], ("cpu", "cuda"))
        for group in file.values():
            for dataset in group.values():
                self.assertIn(dataset.dtype, (np.complex64, np.float64), dataset.name)
                self.assertIn(dataset.attrs["units"], ("1", "m", "s", "Hz"), dataset.name)
        self.assertEqual(file["cube/samples"].dims[2][0], file["cube/frequency"])
        scales = [dimension[0] for dimension in file["image/samples"].dims]
        self.assertEqual(scales, [file["image/y"], file["image/x"]])

    def test_echoes_are_the_inverse_transform(self):
        spectra = self.simulate("spectra.h5")["cube/samples"][()]
        echoes = self.simulate("echoes.h5", "export.domain=time")["cube/echoes"]
        expected = np.fft.fftshift(np.fft.ifft(np.fft.ifftshift(spectra, 2), norm="ortho"), 2)
        self.assertLess(relative_error(echoes[()], expected), 1e-6)
        self.assertEqual(echoes.dims[2][0].name, "/cube/time")


class FirstFormat(Case):
    """The files in format1/ come from the first program to write them. Never write them again."""

    scenario = Path(__file__).resolve().parent / "format1/scenario.toml"
    dataset = scenario.with_name("dataset.h5")

    def assert_same(self, new, old, name):
        error = relative_error(self.open(new)[name][()], self.open(old)[name][()])
        self.assertLess(error, MINUS_60_DB, name)

    def test_scenario_and_dataset_open_whole_and_give_the_same_result(self):
        for source in (self.scenario, self.dataset):
            self.chirpwright("run", source, "-o", f"{source.stem}.h5", "-o", "new.toml")
            texts = ((self.folder / "new.toml").read_bytes(), self.scenario.read_bytes())
            assert_holds(*(tomllib.loads(text.decode()) for text in texts))
            for name in ("cube/echoes", "image/samples", "image/x", "image/y"):
                self.assert_same(f"{source.stem}.h5", self.dataset, name)

    def test_the_cube_focuses_to_the_stored_image(self):
        image = tomllib.loads(self.scenario.read_bytes().decode())["image"]
        settings = (f"--set=image.{key}={str(value).lower()}" for key, value in image.items())
        self.chirpwright("focus", self.dataset, "-o", "new.h5", *settings)
        self.assert_same("new.h5", self.dataset, "image/samples")

    def test_a_dataset_without_copies_of_its_inputs_opens_as_its_cube(self):
        picture = self.folder / "a.pgm"
        picture.write_text("P2 2 1 255 255 9\n")
        settings = ("--set=scene.pattern=picture", "--set=scene.picture=a.pgm")
        self.chirpwright("run", self.scenario, "-o", "old.h5", *settings)
        with h5py.File(self.folder / "old.h5", "r+") as file:
            del file["inputs"]
        picture.write_text("P2 2 1 255 9 255\n")
        for command in ("run", "focus"):
            self.chirpwright(command, "old.h5", "-o", f"{command}.h5", "--set=image.spacing=9")
        self.assert_same("run.h5", "focus.h5", "image/samples")


class UsersFiles(Case):
    def write(self, changes, frame=None, version=None):
        """A change is an array, arguments for create_dataset, or None to leave a dataset out."""
        with h5py.File(self.folder / "in.h5", "w") as file:
            for name, value in (users_cube() | changes).items():
                if value is not None:
                    options = value if isinstance(value, dict) else {"data": value}
                    file.create_dataset(f"cube/{name}", **options)
            if frame is not None:
                file["cube"].attrs["frame"] = frame
            if version is not None:
                file.attrs["format_version"] = version

    def focus(self):
        self.chirpwright("focus", "in.h5", *GRID, "-o", "out.h5")
        with h5py.File(self.folder / "out.h5") as file:
            self.assertNotIn("cube/samples", file)
            return arrays(file["image"])

    def assert_refused(self, message):
        done = self.chirpwright("focus", "in.h5", *GRID, "-o", "out.h5", status=2)
        self.assertIn(message, done.stderr)
        self.assertIn("in.h5", done.stderr)
        self.assertNotIn("HDF5-DIAG", done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["in.h5"])

    def test_minimal_file_focuses(self):
        self.write({})
        image = self.focus()
        rows, columns = np.indices(image["samples"].shape).reshape(2, -1)
        points = pixel_points(image, rows, columns, on_earth=False)
        expected = image_sum(users_cube() | {"waveform": np.ones((1, 65))}, points)
        self.assertLess(relative_error(image["samples"].ravel(), expected), MINUS_60_DB)
        np.testing.assert_allclose(points[np.argmax(np.abs(image["samples"]))], POINT)

    def test_storage_does_not_change_the_image(self):
        cube = users_cube()
        samples = cube["samples"]
        echoes = np.fft.fftshift(np.fft.ifft(np.fft.ifftshift(samples, 2), norm="ortho"), 2)
        time = (np.arange(65) - 32) / (65 * 2**21)
        variants = {
            "complex64": ({"samples": samples.astype(np.complex64)},),
            "big-endian": (
                {name: a.astype(a.dtype.newbyteorder(">")) for name, a in cube.items()},
            ),
            "float32": ({name: a.astype("f4") for name, a in cube.items() if name != "samples"},),
            "chunked": ({"samples": {"data": samples, "chunks": (1, 7, 16)}},),
            "gzip": (
                {
                    name: {"data": a, "compression": "gzip", "shuffle": True}
                    for name, a in cube.items()
                },
            ),
            "integers": ({"waveform": np.ones((1, 65), int), "scene_center": [0, 0, 0]},),
            "fast time": ({"samples": None, "echoes": echoes, "time": time},),
            "variable string": ({}, "local", 1),
            "fixed string": ({}, np.bytes_("local")),
            "padded string": ({}, np.array([b"local"], "S12")),
        }
        self.write({})
        expected = self.focus()["samples"]
        for name, variant in variants.items():
            with self.subTest(name):
                self.write(*variant)
                self.assertLess(relative_error(self.focus()["samples"], expected), 1e-5)

    def test_bad_datasets_are_named(self):
        cube = users_cube()
        samples, frequency, track = cube["samples"], cube["frequency"], cube["tx_position"]
        holed = samples.copy()
        holed[0, 40, 7] = np.nan
        cases = [
            ("samples", None, "is missing"),
            ("samples", samples[0], "has shape [48, 65]; store it as [receiver, pulse, frequency]"),
            ("samples", holed, "is NaN or infinite at [0, 40, 7]"),
            ("samples", samples[:, :0], "has 1 antenna(s), 0 pulse(s)"),
            ("samples", samples.view([("re", float), ("im", float)]), "does not hold complex"),
            ("samples", {"shape": samples.shape, "dtype": "c8"}, "has shape [1, 48, 65], but not"),
            (
                "samples",
                {"shape": (1, 2**40, 65), "dtype": "c8", "chunks": True},
                "has shape [1, 1",
            ),
            ("samples", np.zeros((5000, 1, 65), "c8"), "has 5000 antenna(s)"),
            ("samples", {"data": samples, "compression": "lzf"}, "is compressed with 'lzf'"),
            ("frequency", frequency[::-1], "does not ascend"),
            ("frequency", frequency + 1e5 * (np.arange(65) == 9), "is not uniform: index 9"),
            ("frequency", frequency - frequency[32], "runs from -"),
            ("frequency", frequency / 1e9, "runs from 9.4"),
            ("frequency", frequency[1:], "has shape [64]"),
            ("tx_position", track.transpose(0, 2, 1), "has shape [1, 3, 48]"),
            ("tx_position", (track * 3e3).astype("f4"), "is float32"),
            ("rx_position", track + np.inf, "is NaN or infinite at [0, 0, 0]"),
            ("reference_delay", None, "is missing"),
            ("reference_delay", np.full((1, 48), b"text"), "does not hold real numbers"),
            ("waveform", np.zeros((1, 65), "c8"), "is zero throughout"),
            ("beams", np.zeros((1, 48, 3, 3)), "holds no beam at [0, 0]"),
            ("image_area", np.full((4, 3), 1e11), "reaches over 10,000 km"),
        ]
        for name, value, message in cases:
            with self.subTest(f"{name} {message}"):
                self.write({name: value})
                self.assert_refused(f"/cube/{name} {message}")

    def test_half_written_samples_are_refused(self):
        self.write({"samples": {"shape": (1, 48, 65), "dtype": "c8", "chunks": (1, 8, 65)}})
        with h5py.File(self.folder / "in.h5", "a") as file:
            file["cube/samples"][:, :40] = 1
        self.assert_refused("not all of it was written")

    def test_a_virtual_cube_needs_its_sources(self):
        samples = users_cube()["samples"]
        with h5py.File(self.folder / "part.h5", "w") as file:
            file["samples"] = samples
        self.write({"samples": None})
        layout = h5py.VirtualLayout(samples.shape, samples.dtype)
        layout[:] = h5py.VirtualSource("part.h5", "samples", samples.shape)
        with h5py.File(self.folder / "in.h5", "a") as file:
            file.create_virtual_dataset("cube/samples", layout)
        subprocess.run([PROGRAM, "info", "--quiet", self.folder / "in.h5"], check=True)
        (self.folder / "part.h5").unlink()
        self.assert_refused("draws on part.h5, which is missing")

    def test_a_linked_cube_needs_its_file(self):
        with h5py.File(self.folder / "part.h5", "w") as file:
            file["samples"] = users_cube()["samples"]
        self.write({"samples": None})
        with h5py.File(self.folder / "in.h5", "a") as file:
            file["cube/samples"] = h5py.ExternalLink("part.h5", "samples")
        self.focus()
        (self.folder / "out.h5").unlink()
        (self.folder / "part.h5").unlink()
        self.assert_refused("/cube/samples draws on part.h5, which is missing")

    def test_gaps_in_other_files_are_not_read_as_zeros(self):
        samples = users_cube()["samples"]
        raw = self.folder / "raw.bin"
        self.write({"samples": {"data": samples, "external": [(raw, 0, h5py.h5f.UNLIMITED)]}})
        self.focus()
        (self.folder / "out.h5").unlink()
        raw.write_bytes(raw.read_bytes()[:-1])
        done = self.chirpwright("info", "in.h5", status=2)
        self.assertIn("raw.bin, which is cut off", done.stderr)
        raw.unlink()

        self.write({"samples": None, "half": samples[:, :24]})
        layout = h5py.VirtualLayout(samples.shape, samples.dtype)
        layout[:, :24] = h5py.VirtualSource(".", "cube/half", samples[:, :24].shape)
        with h5py.File(self.folder / "in.h5", "a") as file:
            file.create_virtual_dataset("cube/samples", layout)
        self.assert_refused("its sources do not fill it")

    def test_bad_conventions_are_named(self):
        shifted = {"samples": None, "echoes": users_cube()["samples"], "time": np.arange(65) * 1e-8}
        cases = {
            "has the frame 'mars'": ({}, "mars"),
            "/cube/scene_center is missing": ({}, "earth"),
            "/cube/scene_center lies 0 km": ({"scene_center": [48.1, 11.6, 0]}, "earth"),
            "has format_version 2": ({}, None, 2),
            "/cube/time is 0 s at index 0": (shifted,),
        }
        for message, case in cases.items():
            with self.subTest(message):
                self.write(*case)
                self.assert_refused(message)


if __name__ == "__main__":
    PROGRAM = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
