"""Reads the lunar processor's files with h5py, PROJ and GDAL, and kills it halfway."""

import json
import shutil
import signal
import subprocess
import time
import unittest

import h5py
import numpy as np
import pyproj
from program_case import ProgramCase, main

SCENARIO = """
kind = "lunar"
collect = {duration = 3, latitude = -31, longitude = 12}
station.pulse_interval = "3 ms"
receiver = {beam_along = 0.5, beam_across = 2.5}
scene = {surface = "uniform", patch_area = 4000}
point = [{along = 700, across = -900, rcs = 1e6}]
"""
RADIUS = 1737400
LAYERS = ("s1", "s2", "s3", "s4", "same_sense", "opposite_sense", "cpr")


class Lunar(ProgramCase):
    def setUp(self):
        super().setUp()
        (self.folder / "moon.toml").write_text(SCENARIO)

    def read(self, name):
        arrays = {}
        with h5py.File(self.folder / name) as file:
            for group in {"maps", "images"} & set(file):
                arrays |= {f"{group}/{key}": values[...] for key, values in file[group].items()}
        return arrays

    def record(self, *settings):
        self.call("run", "moon.toml", "--products", "recording", "-o", "raw.h5", *settings)

    def leftovers(self):
        return [path for path in self.folder.iterdir() if path.suffix in (".resume", ".part")]

    def interrupt(self, command, how):
        """Sends the signal once a strip is on the disk."""
        with subprocess.Popen(
            [self.program, *command], cwd=self.folder, stderr=subprocess.DEVNULL
        ) as process:
            while not any(path.stat().st_size > 1_000_000 for path in self.folder.glob("*.resume")):
                self.assertIsNone(process.poll())
                time.sleep(0.001)
            process.send_signal(how)
        self.assertEqual(process.returncode, 130 if how == signal.SIGINT else -how)

    def test_maps_are_the_images_stokes_parameters_averaged(self):
        self.call("run", "moon.toml", "--products", "maps,images", "-o", "out.h5")
        out = self.read("out.h5")
        h, v = out["images/h"], out["images/v"]
        np.testing.assert_allclose(np.diff(out["images/x"]), 4)
        np.testing.assert_allclose(np.diff(out["images/y"]), 20)
        np.testing.assert_allclose(
            out["images/x"].reshape(-1, 25).mean(1), out["maps/x"], atol=1e-6
        )

        def looks(values):
            return values.reshape(len(out["maps/y"]), 5, -1, 25).mean((1, 3))

        total = looks(abs(h) ** 2 + abs(v) ** 2)
        whole = np.isfinite(total)
        self.assertGreater(whole.mean(), 0.8)
        # Near the ends the area that a pixel sums changes within a cell.
        whole &= abs(out["maps/x"]) < 1500
        same, opposite = looks(abs(h + 1j * v) ** 2) / 2, looks(abs(h - 1j * v) ** 2) / 2
        for key, power in {
            "s2": looks(abs(h) ** 2 - abs(v) ** 2),
            "s3": looks(2 * (h * v.conj()).real),
            "s4": opposite - same,
            "same_sense": same,
            "opposite_sense": opposite,
        }.items():
            share = out[f"maps/{key}"] / out["maps/s1"]
            np.testing.assert_allclose(share[whole], (power / total)[whole], atol=0.01, err_msg=key)
        np.testing.assert_allclose(out["maps/cpr"][whole], (same / opposite)[whole], rtol=0.03)

        power = np.nan_to_num(abs(h) ** 2 + abs(v) ** 2)
        j, i = np.unravel_index(power.argmax(), power.shape)
        self.assertEqual((out["images/x"][i], out["images/y"][j]), (700, -900))
        self.assertAlmostEqual(power[j, i] / 1e6, 1, delta=0.05)
        self.assertIn("100 m x 100 m", self.call("info", "out.h5").stdout)

    def test_proj_puts_the_cells_at_their_latitudes_and_longitudes(self):
        for heading in (0, 75, 90, 200):
            self.call("run", "moon.toml", "--set", f"orbit.heading={heading}", "--set",
                      "image.spacing=100", "-o", "out.h5")  # fmt: skip
            out = self.read("out.h5")
            with h5py.File(self.folder / "out.h5") as file:
                self.assertEqual(file.attrs["format_version"], 1)
                projection = pyproj.Proj(file["projection"].attrs["crs"])
            places = projection(*np.meshgrid(out["maps/x"], out["maps/y"]), inverse=True)
            *_, apart = pyproj.Geod(a=RADIUS, b=RADIUS).inv(
                *places, out["maps/longitude"], out["maps/latitude"]
            )
            self.assertLess(apart.max(), 0.1)
            np.testing.assert_allclose(projection(0, 0, inverse=True), (12, -31), atol=1e-3)

    @unittest.skipUnless(shutil.which("gdallocationinfo"), "GDAL's programs are absent")
    def test_gdal_finds_the_maps_values_by_latitude_and_longitude(self):
        self.call("run", "moon.toml", "--set", "orbit.heading=200", "-o", "out.h5", "-o", "out.tif")
        out = self.read("out.h5")
        for cell in ((10, 7), (30, 40)):
            place = [str(out[f"maps/{key}"][cell]) for key in ("longitude", "latitude")]
            values = subprocess.check_output(
                ["gdallocationinfo", "-valonly", "-l_srs", f"+proj=longlat +R={RADIUS}", "out.tif",
                 *place], cwd=self.folder, text=True,
            )  # fmt: skip
            expected = [out[f"maps/{key}"][cell] for key in LAYERS]
            np.testing.assert_allclose(np.array(values.split(), float), expected, rtol=1e-6)

    def test_a_recording_focuses_as_its_simulation_does(self):
        self.record()
        self.call("run", "moon.toml", "-o", "direct.h5")
        self.call("focus", "raw.h5", "-o", "recorded.h5")
        direct, recorded = self.read("direct.h5"), self.read("recorded.h5")
        np.testing.assert_allclose(recorded["maps/s1"], direct["maps/s1"], rtol=0.01)
        self.call("info", "raw.h5")

    def test_it_resumes_after_a_kill_but_not_on_other_samples(self):
        self.record("--set", "collect.duration=12")
        options = ["--memory", "16MiB", "--products", "maps,images", "--json", "-o"]
        command = ["focus", "raw.h5", *options, "out.h5"]
        self.call("focus", "raw.h5", *options, "unbroken.h5")
        for how in (signal.SIGKILL, signal.SIGINT):
            self.interrupt(command, how)
            self.assertFalse((self.folder / "out.h5").exists())
            self.assertIn("resumed", json.loads(self.call(*command).stdout)["figures"])
            np.testing.assert_equal(self.read("out.h5"), self.read("unbroken.h5"))
            self.assertEqual(self.leftovers(), [])
            (self.folder / "out.h5").unlink()

        self.interrupt(command, signal.SIGKILL)
        self.record("--set", "collect.duration=12", "--set", "seed=2")
        self.assertNotIn("resumed", json.loads(self.call(*command).stdout)["figures"])
        self.assertEqual(self.leftovers(), [])


if __name__ == "__main__":
    main()
