"""Checks our SICD files with sarkit, and opens those that sarkit writes."""

import json
import os
from pathlib import Path

import h5py
import lxml.etree
import numpy as np
import numpy.polynomial.polynomial as npp
import sarkit.sicd as sksicd
import sarkit.verification
import sarkit.wgs84
from program_case import ProgramCase, main

C = 299_792_458.0
PLACE = (48.2, 11.3, 0.0)
POINT = """
kind = "sar"
format_version = 1
[radar]
pulses = 256
prf = "500 Hz"
[antenna]
pointing = "spotlight"
[effects]
thermal_noise = false
[scene]
pattern = "points"
[[scene.point]]
x = 21
y = -13
"""


def settings(text):
    return [word for setting in text.split() for word in ("--set", setting)]


def ground(east, north):
    """On the ellipsoid, some metres from PLACE."""
    near = sarkit.wgs84.geodetic_to_cartesian(PLACE)
    near = near + east * sarkit.wgs84.east(PLACE) + north * sarkit.wgs84.north(PLACE)
    return sarkit.wgs84.geodetic_to_cartesian(sarkit.wgs84.cartesian_to_geodetic(near) * [1, 1, 0])


def track(start, end, pulses=256):
    """A straight path between two places, east, north and up of PLACE."""
    axes = np.array([f(PLACE) for f in (sarkit.wgs84.east, sarkit.wgs84.north, sarkit.wgs84.up)])
    return ground(0, 0) + np.linspace(start, end, pulses) @ axes


def baseband_chip(xml, pixels, reach=16):
    """The pixels around the peak, less the spectrum's offset that the XML gives there."""
    peak = np.array(np.unravel_index(np.abs(pixels).argmax(), pixels.shape))
    first = np.maximum(peak - reach, 0)
    chip = pixels[first[0] : peak[0] + reach, first[1] : peak[1] + reach]
    grid = sksicd.ElementWrapper(xml.getroot())["Grid"]
    place = sksicd.rowcol_to_xrowycol(xml, peak)
    for axis, name in enumerate(("Row", "Col")):
        cycles = npp.polyval2d(*place, grid[name]["DeltaKCOAPoly"]) * grid[name]["SS"]
        turns = np.indices(chip.shape)[axis] * cycles
        chip = chip * np.exp(2j * np.pi * grid[name]["Sgn"] * turns)
    return first, chip


def refine(chip, factor=32):
    spectrum = np.fft.fftshift(np.fft.fft2(chip))
    padded = np.fft.ifft2(spectrum, [factor * side for side in chip.shape])
    return np.abs(padded) * factor**2, factor


class SicdCase(ProgramCase):
    def write_cube(self, tx, rx, points, bandwidth=300e6, name="cube.h5"):
        frequency = 9.6e9 + np.linspace(-0.5, 0.5, 256) * bandwidth

        def delay(point):
            return (np.linalg.norm(tx - point, axis=1) + np.linalg.norm(rx - point, axis=1)) / C

        reference = delay(ground(0, 0))
        samples = sum(
            np.exp(-2j * np.pi * np.outer(delay(point) - reference, frequency)) for point in points
        )
        with h5py.File(self.folder / name, "w") as file:
            cube = file.create_group("cube")
            cube.attrs["frame"] = "earth"
            cube["samples"] = samples[None].astype(np.complex64)
            cube["frequency"] = frequency
            cube["tx_position"], cube["rx_position"] = tx[None], rx[None]
            cube["reference_delay"] = reference[None]
            cube["scene_center"] = ground(0, 0)

    def read(self, name="out.nitf"):
        with (self.folder / name).open("rb") as file:
            checker = sarkit.verification.SicdConsistency.from_file(file)
            checker.check()
            failures = {
                check: [part["details"] for part in result["details"] if not part["passed"]]
                for check, result in checker.failures().items()
            }
            self.assertEqual(failures, {})
            self.assertGreater(len(checker.passes()), 40)
            file.seek(0)
            reader = sksicd.NitfReader(file)
            return reader.metadata.xmltree, reader.read_image()

    def assert_point(self, xml, pixels, truth):
        """The brightest point has the place, the spectrum and the widths that the XML gives."""
        grid = sksicd.ElementWrapper(xml.getroot())["Grid"]
        first, chip = baseband_chip(xml, pixels)
        fine, factor = refine(chip)
        top = np.array(np.unravel_index(fine.argmax(), fine.shape))
        place = sksicd.rowcol_to_xrowycol(xml, first + top / factor)
        height = sarkit.wgs84.cartesian_to_geodetic(truth)[2]
        found, _, success = sksicd.image_to_constant_hae_surface(
            xml, place, height, delta_hae_max=1e-3, nlim=10
        )
        self.assertTrue(success)
        spacing = max(grid["Row"]["SS"], grid["Col"]["SS"])
        self.assertLess(np.linalg.norm(found - truth), 0.12 * spacing)

        power = np.abs(np.fft.fft2(chip, (256, 256))) ** 2
        for axis, name in enumerate(("Row", "Col")):
            step, bandwidth = grid[name]["SS"], grid[name]["ImpRespBW"]
            profile = power.sum(axis=1 - axis) / power.sum()
            frequency = np.fft.fftfreq(256, step)
            self.assertLess(abs(profile @ frequency), 0.03 * bandwidth, name)
            self.assertGreater(profile[np.abs(frequency) < 0.55 * bandwidth].sum(), 0.95, name)
            cut = fine[:, top[1]] if axis == 0 else fine[top[0]]
            width = np.count_nonzero(cut > fine.max() / np.sqrt(2)) * step / factor
            self.assertAlmostEqual(width / grid[name]["ImpRespWid"], 1, delta=0.08, msg=name)
        return fine.max()


class Writing(SicdCase):
    def simulate(self, text):
        (self.folder / "point.toml").write_text(POINT)
        self.call("run", "point.toml", "-o", "out.nitf", "-o", "out.h5", *settings(text))
        xml, pixels = self.read()
        with h5py.File(self.folder / "out.h5") as file:
            self.assert_point(xml, pixels, file["scene/position"][0])
        return xml

    def test_simulations(self):
        for text, kind, side in (
            ("", "MONOSTATIC", "R"),
            ("platform.side=left platform.pass=descending", "MONOSTATIC", "L"),
            ("platform.squint=30", "MONOSTATIC", "R"),
            ("image.range_window=taylor image.azimuth_window=hamming", "MONOSTATIC", "R"),
            ("antenna.pointing=stripmap radar.pulses=1024", "MONOSTATIC", "R"),
            ("satellite=3 radar.bands=split", "MONOSTATIC", "R"),
            ("satellite=2 satellite.2.transmits=false formation.spacing=300", "BISTATIC", "R"),
            ("platform.path=straight platform.side=left platform.squint=-20", "MONOSTATIC", "L"),
            ("scene.latitude=-71 scene.longitude=179.9999", "MONOSTATIC", "R"),
        ):
            with self.subTest(text):
                xml = self.simulate(text)
                self.assertEqual(xml.findtext("{*}CollectionInfo/{*}CollectType"), kind)
                self.assertEqual(xml.findtext("{*}SCPCOA/{*}SideOfTrack"), side)

    def test_examples(self):
        self.call("run", "example:dsar", "-o", "out.ntf", "--set", "scene.patches=64")
        self.assertEqual(self.read("out.ntf")[1].shape, (512, 512))
        self.call("run", "example:point", "-o", "out.nitf")
        self.read()

    def test_the_carrier_gives_back_the_image(self):
        path = track((-6000, -150, 4000), (-6000, 150, 4000))
        self.write_cube(path, path, [ground(7, -4)])
        size = ("--spacing", "0.3", "--size", "131", "90")
        self.call("focus", "cube.h5", "-o", "out.nitf", "-o", "out.h5", *size)
        xml, pixels = self.read()
        self.assertAlmostEqual(self.assert_point(xml, pixels, ground(7, -4)), 1, delta=0.02)
        grid = sksicd.ElementWrapper(xml.getroot())["Grid"]
        self.assertAlmostEqual(grid["Row"]["KCtr"], 2 * 9.6e9 / C * 6 / np.hypot(6, 4), delta=0.02)
        places = sksicd.rowcol_to_xrowycol(xml, np.stack(np.indices(pixels.shape), axis=-1))
        turns = places @ [-grid[name]["Sgn"] * grid[name]["KCtr"] for name in ("Row", "Col")]
        with h5py.File(self.folder / "out.h5") as file:
            image = file["image/samples"][...]
        np.testing.assert_allclose((pixels * np.exp(2j * np.pi * turns)).T, image, atol=1e-5)

    def test_a_spacing_that_does_not_suit_the_bandwidth(self):
        path = track((-6000, -150, 4000), (-6000, 150, 4000))
        self.write_cube(path, path, [ground(7, -4)])
        for spacing, size in ((0.1, 321), (0.36, 90), (0.9, 37)):
            with self.subTest(spacing):
                grid = ("--spacing", str(spacing), "--size", str(size), str(size))
                self.call("focus", "cube.h5", "-o", "out.nitf", "-o", "out.h5", *grid)
                xml, pixels = self.read()
                self.assertAlmostEqual(self.assert_point(xml, pixels, ground(7, -4)), 1, delta=0.02)
                step = float(xml.findtext("{*}Grid/{*}Row/{*}SS"))
                self.assertAlmostEqual(step * len(pixels), spacing * size, delta=step)
                with h5py.File(self.folder / "out.h5") as file:
                    self.assertEqual(file["image/samples"].shape, (size, size))

    def test_a_sheared_spectrum_may_wrap(self):
        path = track((-6100, -100, 4000), (-5900, 100, 4000))
        self.write_cube(path, path, [ground(0, 0)])
        self.call("focus", "cube.h5", "-o", "out.nitf", "--spacing", "0.5", "--size", "64", "64")
        xml, pixels = self.read()
        self.assertEqual(np.abs(pixels).argmax(), 32 * 64 + 32)
        bandwidth = float(xml.findtext("{*}Grid/{*}Row/{*}ImpRespBW"))
        self.assertAlmostEqual(bandwidth, 2 * 300e6 / C * 6 / np.hypot(6, 4), delta=0.05)

    def test_by_way_of_cphd(self):
        (self.folder / "point.toml").write_text(POINT)
        for text in ("", "satellite=2 satellite.2.transmits=false formation.spacing=300"):
            with self.subTest(text):
                self.call("run", "point.toml", "-o", "out.cphd", "-o", "out.h5", *settings(text))
                self.call("focus", "out.cphd", "-o", "out.nitf")
                with h5py.File(self.folder / "out.h5") as file:
                    self.assert_point(*self.read(), file["scene/position"][0])

    def test_bistatic_cubes(self):
        moving = track((-6000, -150, 4000), (-6000, 150, 4000))
        for name, tx, rx in (
            ("apart", moving, track((-3000, -4100, 2000), (-3050, -4000, 2000))),
            ("still transmitter", track((-2000, 3000, 600), (-2000, 3000, 600)), moving),
            ("still receiver", moving, track((-900, -100, 300), (-900, -100, 300))),
        ):
            with self.subTest(name):
                self.write_cube(tx, rx, [ground(7, -4)])
                self.call("focus", "cube.h5", "-o", "out.nitf")
                xml, pixels = self.read()
                self.assertEqual(xml.findtext("{*}CollectionInfo/{*}CollectType"), "BISTATIC")
                self.assert_point(xml, pixels, ground(7, -4))

    def test_images_far_from_the_scene_centre(self):
        """The last two lie to the side of the radar and behind it, so that the rows turn."""
        north = track((-6000, -150, 4000), (-6000, 150, 4000))
        slanted = track((-6100, -100, 4000), (-5900, 100, 4000))
        for path, x, y in ((north, 900, 700), (slanted, -6000, -7000), (north, -12000, 0)):
            with self.subTest(x=x):
                point = ground(x + 5, y - 3)
                self.write_cube(path, path, [point])
                where = ("--center", str(x), str(y), "--size", "120", "141")
                self.call("focus", "cube.h5", "-o", "out.nitf", *where)
                self.assert_point(*self.read(), point)

    def test_the_ground_falls_away_over_kilometres(self):
        """At 4 km it lies 1.3 m under the plane, which would misplace a point by three pixels."""
        for name, path in (
            ("broadside", track((-9e4, -1500, 2e5), (-9e4, 1500, 2e5))),
            ("squinted", track((-9e4 - 700, -1500, 2e5), (-9e4 + 700, 1500, 2e5))),
        ):
            with self.subTest(name):
                point = ground(0.3, 3900.2)
                self.write_cube(path, path, [point])
                size = ("--spacing", "0.55", "--size", "64", "14600")
                self.call("focus", "cube.h5", "-o", "out.nitf", *size)
                level = self.assert_point(*self.read(), point)
                self.assertAlmostEqual(level, 1, delta=0.02)


def example_xml(version):
    folder = os.environ.get("CHIRPWRIGHT_TEST_DATA")
    return folder and Path(folder) / f"sar/sicd/example-sicd-{version}.xml"


class Reading(SicdCase):
    def write(self, xml, pixels, name="in.nitf"):
        security = {"security": {"clas": "U"}}
        metadata = sksicd.NitfMetadata(
            xmltree=xml,
            file_header_part={"ostaid": "test"} | security,
            im_subheader_part={"isorce": "test", "icom": ["A comment"]} | security,
            de_subheader_part=security,
        )
        with (self.folder / name).open("wb") as file, sksicd.NitfWriter(file, metadata) as writer:
            writer.write_image(pixels)

    def exported(self, name):
        self.call("run", name, "-o", "back.h5")
        with h5py.File(self.folder / "back.h5") as file:
            return file["image/samples"][...].T

    def assert_place(self, name, xml):
        """The middle pixel lies where sarkit projects it."""
        data = sksicd.ElementWrapper(xml.getroot())["ImageData"]
        middle = [data[f"First{part}"] + data[f"Num{part}s"] // 2 for part in ("Row", "Col")]
        height = float(xml.findtext("{*}GeoData/{*}SCP/{*}LLH/{*}HAE"))
        expected, _, _ = sksicd.image_to_constant_hae_surface(
            xml, sksicd.rowcol_to_xrowycol(xml, middle), height, delta_hae_max=1e-3, nlim=10
        )
        figures = json.loads(self.call("run", name, "--json").stdout)["figures"]
        place = [figures[key]["value"] for key in ("latitude", "longitude")] + [height]
        found = sarkit.wgs84.geodetic_to_cartesian(place)
        self.assertLess(np.linalg.norm(found - expected), 0.02)

    def test_each_type_of_pixel(self):
        path = track((-6000, -150, 4000), (-6000, 150, 4000))
        self.write_cube(path, path, [ground(0, 0)])
        self.call("focus", "cube.h5", "-o", "out.nitf", "--spacing", "0.3", "--size", "37", "21")
        xml, _ = self.read()
        data = sksicd.ElementWrapper(xml.getroot())["ImageData"]
        first, second = np.random.default_rng(1).integers(0, 256, (2, 37, 21))
        table = np.linspace(0, 3, 256) ** 2
        polar = np.exp(2j * np.pi * second / 256)
        for kind, parts, amplitudes, expected in (
            ("RE32F_IM32F", None, None, (first - 0.5j * second).astype(np.complex64)),
            ("RE16I_IM16I", (-100 * first, second), None, -100 * first + 1j * second),
            ("AMP8I_PHS8I", (first, second), None, first * polar),
            ("AMP8I_PHS8I", (first, second), table, table[first] * polar),
        ):
            with self.subTest(kind):
                data["PixelType"] = kind
                if amplitudes is not None:
                    data["AmpTable"] = amplitudes
                dtype = sksicd.PIXEL_TYPES[kind]["dtype"]
                self.write(xml, np.rec.fromarrays(parts, dtype=dtype) if parts else expected)
                np.testing.assert_allclose(self.exported("in.nitf"), expected, rtol=1e-6, atol=1e-6)

    def test_corners_of_polar_format_images(self):
        for version in ("1.3.0", "1.4.0"):
            with self.subTest(version):
                if not example_xml(version):
                    self.skipTest("CHIRPWRIGHT_TEST_DATA is unset")
                xml = lxml.etree.parse(example_xml(version))
                data = sksicd.ElementWrapper(xml.getroot())["ImageData"]
                data["PixelType"], data["NumRows"], data["NumCols"] = "RE32F_IM32F", 20, 30
                self.write(xml, np.ones((20, 30), np.complex64))
                self.assert_place("in.nitf", xml)

    def test_a_real_image(self):
        if not example_xml("1.4.0"):
            self.skipTest("CHIRPWRIGHT_TEST_DATA is unset")
        name = example_xml("1.4.0").with_name("sicd_50x50.nitf").resolve()
        with name.open("rb") as file:
            reader = sksicd.NitfReader(file)
            np.testing.assert_array_equal(self.exported(name), reader.read_image())
        self.assert_place(name, reader.metadata.xmltree)
        self.assert_place("back.h5", reader.metadata.xmltree)

    def test_an_image_from_h5py(self):
        pixels = np.arange(12).reshape(3, 4) * (1 + 2j)
        with h5py.File(self.folder / "own.h5", "w") as file:
            file["image/samples"] = pixels
        np.testing.assert_array_equal(self.exported("own.h5").T, pixels)
        with h5py.File(self.folder / "own.h5", "a") as file:
            file["image/x"], file["image/y"] = [0, 2, 4, 6], [5.0, 4.0, 3.0]
        np.testing.assert_array_equal(self.exported("own.h5").T, pixels[::-1])

    def test_two_passes_interfere_alike_in_both_formats(self):
        points = [ground(east, north) for east, north in ((5, 3), (-8, 6), (2, -9))]
        for name, height in (("a", 4000), ("b", 4003)):
            path = track((-6000, -150, height), (-6000, 150, height))
            self.write_cube(path, path, points)
            size = ("--spacing", "0.3", "--size", "96", "96")
            self.call("focus", "cube.h5", "-o", f"{name}.nitf", "-o", f"{name}.h5", *size)
        results = []
        for ending in ("h5", "nitf"):
            self.call("run", f"a.{ending}", f"b.{ending}", "-o", "both.h5")
            with h5py.File(self.folder / "both.h5") as file:
                results.append(file["image/interferogram"][...])
                brightest = np.unravel_index(np.abs(results[-1]).argmax(), (96, 96))
                self.assertGreater(file["image/coherence"][brightest], 0.99)
        # Backprojection leaves no phase to points that lie on the ground.
        self.assertLess(abs(np.angle(results[0][brightest])), 0.05)
        self.assertLess(np.linalg.norm(results[1] - results[0]), 1e-3 * np.linalg.norm(results[0]))


if __name__ == "__main__":
    main()
