"""Reads the radar's files back with h5py and NumPy.

Usage: peer_radar_outputs.py PROGRAM [UNITTEST_ARGS...]
"""

import json
import os
import tomllib
from pathlib import Path

import h5py
import numpy as np
from program_case import assert_holds, main
from radar_case import CARRIER, PRF, PULSED, RATE, C, Case, burst, noise, pairs, pulse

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
    """Never write the files in format1 again.

    Both hold one scenario. The clutter in radar.h5 is another draw than the simulator's, so only
    radar_simulated.h5 pins the simulation.
    """

    folder_of_format = Path(__file__).resolve().parent / "format1"

    def test_an_export_opens_whole_and_gives_the_same_result(self):
        dataset = self.folder_of_format / "radar.h5"
        with (
            h5py.File(dataset) as old,
            h5py.File(self.folder_of_format / "radar_simulated.h5") as simulated,
        ):
            (self.folder / "old.toml").write_text(old.attrs["scenario"])
            ways = (("run", "old.toml"), ("run", dataset), ("detect", dataset))
            for command, source in ways:
                self.call(command, source, "--products", "samples,maps,reports", "-o", "new.h5")
                with h5py.File(self.folder / "new.h5") as new:
                    self.assert_same(new, simulated if command == "run" else old)
                    if command == "run":
                        assert_holds(*(tomllib.loads(f.attrs["scenario"]) for f in (new, old)))

    def assert_same(self, new, old):
        for name, tolerance in (
            ("recording/samples", 0.01),
            ("reports/range_m", 5),
            ("reports/velocity_m_s", 2),
        ):
            np.testing.assert_allclose(new[name], old[name], atol=tolerance, err_msg=name)
        for name in ("maps/0/level", "maps/1/level"):
            np.testing.assert_allclose(*(10 ** (f[name][()] / 20) for f in (new, old)), atol=0.05)


if __name__ == "__main__":
    main()
