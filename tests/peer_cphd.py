"""Focuses CPHD files that sarkit writes, and has sarkit check the program's own."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pyproj
import sarkit.cphd as skcphd
import sarkit.verification
from cphd_files import LIGHT, POINTS, Channel, Site, to_geodetic, write
from program_case import ProgramCase, main

SIMULATION = (
    *("radar.pulses=96", "radar.prf=200", "radar.pulse_length=5us", "scene.pattern=points"),
    *("antenna.pointing=spotlight", "scene.point=1", "scene.point.1.x=12", "scene.point.1.y=-20"),
    *("image.width=24", "image.height=24", "image.spacing=2.5"),
)


class Image:
    def __init__(self, path, height=0.0):
        with h5py.File(path) as file:
            self.__dict__.update({name: data[()] for name, data in file["image"].items()})
        self.height = height

    def place(self, column, row):
        """Of pixels, which may be fractions."""
        x = self.x[0] + column * (self.x[1] - self.x[0])
        y = self.y[0] + row * (self.y[1] - self.y[0])
        point = self.origin + x * self.x_axis + y * self.y_axis
        drop = to_geodetic(point)[2] - self.height
        return point - drop * np.cross(self.x_axis, self.y_axis)

    def peak_near(self, point):
        """The latitude, longitude and amplitude of the highest peak within 4 m."""
        x, y = (point - self.origin) @ self.x_axis, (point - self.origin) @ self.y_axis
        near = np.hypot(self.x - x, self.y[:, None] - y) < 4
        row, column = np.unravel_index(np.argmax(abs(self.samples) * near), near.shape)

        def vertex(three):
            before, middle, after = np.log(abs(three))
            shift = (before - after) / (2 * (before + after - 2 * middle))
            return shift, np.exp((after - before) * shift / 4)

        across, gain_across = vertex(self.samples[row, column - 1 : column + 2])
        down, gain_down = vertex(self.samples[row - 1 : row + 2, column])
        latitude, longitude, _ = to_geodetic(self.place(column + across, row + down))
        return latitude, longitude, abs(self.samples[row, column]) * gain_across * gain_down

    def error(self, direct_sum, count=40):
        """In decibels, over the brightest pixels and some others."""
        order = np.argsort(abs(self.samples), axis=None)
        chosen = [*order[-4:], *np.random.default_rng(1).choice(order, count)]
        rows, columns = np.unravel_index(chosen, self.samples.shape)
        expected = [direct_sum(self.place(i, j)) for i, j in zip(columns, rows, strict=True)]
        difference = np.linalg.norm(self.samples[rows, columns] - expected)
        return 20 * np.log10(difference / np.linalg.norm(expected))


def sum_of(channels):
    """The mean of the samples between FX1 and FX2 of the normal vectors, focused onto a point."""

    def direct_sum(point):
        terms = []
        for channel in channels:
            pvp, frequencies = channel.pvp, channel.frequencies()
            used = (pvp["FX1"][:, None] <= frequencies) & (frequencies <= pvp["FX2"][:, None])
            used &= ((pvp["SIGNAL"] != 0) & np.isfinite(pvp["TxPos"][:, 0]))[:, None]
            terms.append((channel.signal * np.exp(2j * np.pi * channel.phases(point)))[used])
        return np.concatenate(terms).mean()

    return direct_sum


def settings(assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


class CphdCase(ProgramCase):
    def focus(self, *arguments, height=0.0, size=("160", "160")):
        grid = ("--spacing", "0.35", "--size", *size) if size else ()
        result = self.call("focus", *arguments, *grid, "-o", "image.h5", "--json")
        self.warnings = " ".join(json.loads(result.stdout)["warnings"])
        return Image(self.folder / "image.h5", height)

    def check_points(self, image, site, points=POINTS):
        for place in points:
            point = site.at(*place)
            latitude, longitude, amplitude = image.peak_near(point)
            true_latitude, true_longitude, _ = to_geodetic(point)
            ellipsoid = pyproj.Geod(ellps="WGS84")
            self.assertLess(
                ellipsoid.inv(longitude, latitude, true_longitude, true_latitude)[2], 0.03
            )
            self.assertAlmostEqual(amplitude, 1, delta=0.03)

    def check(self, channels, *arguments, used=None, **options):
        write(self.folder / "a.cphd", channels, **options)
        site = channels[0].site
        image = self.focus("a.cphd", *arguments, height=site.height)
        self.check_points(image, site)
        self.assertLess(image.error(sum_of(used or channels)), -58)
        return image


class Reading(CphdCase):
    def test_each_version_format_and_sign(self):
        for case in itertools.product(("1.0.1", "1.1.0"), ("CI2", "CI4", "CF8"), (-1, 1)):
            with self.subTest(case):
                options = dict(zip(("version", "number_format", "sign"), case, strict=True))
                self.check([Channel(samples=123).listen()], **options)
                self.assertEqual(self.warnings, "")

    def test_bistatic_with_default_options(self):
        channel = Channel(baseline=(1500.0, 300.0, -900.0)).listen()
        self.check([channel])
        image = self.focus("a.cphd", size=None)
        self.assertLess(image.error(sum_of([channel])), -58)
        self.assertGreater(image.peak_near(channel.site.at(*POINTS[1]))[2], 0.9)

    def test_high_site_on_either_surface(self):
        for planar in (True, False):
            self.check([Channel(Site(3200.0)).listen()], planar=planar)
            self.assertEqual(self.warnings, "")

    def test_changing_frequencies_and_reference_point(self):
        channel = Channel()
        swing = np.sin(np.arange(channel.vectors) / 9)
        channel.tune(9.5e9 + 5.3e6 * swing, 1.2e6 * (1 - 0.02 * swing))
        channel.pvp["SRPPos"] = channel.site.at(3 * swing, np.linspace(-9, 9, channel.vectors))
        self.check([channel.listen()], number_format="CI4", sign=1)

    def test_resampling_keeps_the_sum_at_every_saved_delay(self):
        random = np.random.default_rng(2)
        for earliest, latest in ((-3.3e-7, 3.3e-7), (-3.7e-7, 3.7e-7), (-1e-7, 5.8e-7)):
            channel = Channel(vectors=20)
            channel.tune(random.uniform(9.5e9, 9.51e9, 20), random.uniform(1.19e6, 1.22e6, 20))
            channel.pvp["TOA1"], channel.pvp["TOA2"] = earliest, latest
            channel.listen().signal = random.normal(size=(20, 256)).view(complex)
            write(self.folder / "a.cphd", [channel])
            self.call("focus", "a.cphd", "--products", "cube", "-o", "cube.h5")
            with h5py.File(self.folder / "cube.h5") as file:
                cube = {name: data[()] for name, data in file["cube"].items()}
            ranges = np.linalg.norm(channel.pvp["TxPos"] - channel.site.centre, axis=1)
            shift = (cube["reference_delay"][0] - 2 * ranges / LIGHT)[:, None]
            filtered = cube["samples"][0] * cube["waveform"].conj()
            filtered /= np.sum(abs(cube["waveform"]) ** 2)
            for delay in np.linspace(earliest, latest, 41):
                own = np.mean(
                    channel.signal * np.exp(2j * np.pi * channel.frequencies() * delay), 1
                )
                ours = np.sum(
                    filtered * np.exp(2j * np.pi * cube["frequency"] * (delay - shift)), 1
                )
                self.assertLess(np.linalg.norm(ours - own), 10 ** (-70 / 20) * np.linalg.norm(own))

    def test_bad_vectors_and_samples_outside_the_band(self):
        channel = Channel().listen()
        channel.pvp["FX1"], channel.pvp["FX2"] = channel.frequencies()[0, [5, -9]]
        channel.signal[:, :5] = channel.signal[:, -8:] = 40
        channel.pvp["TxPos"][[0, 1, 80]] = channel.signal[[0, 80]] = np.nan
        channel.pvp["SIGNAL"][[30, -1]], channel.signal[30] = 0, 1e6
        self.check([channel])
        self.assertRegex(self.warnings, "Left out 3 of the 160.*Left out 2 of the 160.*SIGNAL")

    def test_sign_override_and_capella(self):
        self.check([Channel().listen()], "--set", "cphd.sign=+1", sign=1, Global_SGN="-1")
        self.check([Channel().listen()], "--set", "cphd.sign=-1", Global_SGN="+1")
        self.check([Channel().listen()], Global_SGN="1", CollectionID_CollectorName="capella-6")
        self.assertIn("Capella", self.warnings)

    def test_unlisted_mode(self):
        self.check([Channel().listen()], CollectionID_RadarMode_ModeType="SLIDING SPOTLIGHT")
        self.assertIn("SLIDING SPOTLIGHT", self.call("info", "a.cphd").stdout)

    def test_troposphere(self):
        channel = Channel()
        channel.pvp["TDTropoSRP"] = np.linspace(2e-8, 2.001e-8, channel.vectors)
        self.check([channel.listen()])
        self.assertEqual(self.warnings, "")
        channel.signal *= np.exp(
            -2j * np.pi * channel.frequencies().T * channel.pvp["TDTropoSRP"]
        ).T
        write(self.folder / "a.cphd", [channel])
        override = ("--set", "cphd.troposphere=uncompensated")
        self.check_points(self.focus("a.cphd", *override), channel.site)
        write(self.folder / "a.cphd", [channel], CollectionID_CollectorName="Umbra-05")
        self.check_points(self.focus("a.cphd"), channel.site)
        vacuum = channel.pvp["RcvTime"] - channel.pvp["TDTropoSRP"]
        for times in (vacuum, channel.pvp["TxTime"] + 1e-4):
            channel.pvp["RcvTime"] = times
            write(self.folder / "a.cphd", [channel])
            self.check_points(self.focus("a.cphd"), channel.site)
            self.assertIn("troposphere", self.warnings)

    def test_channels(self):
        first, other = Channel().listen(), Channel(name="B", polarisation="VH").listen([(0.0, 0.0)])
        partners = (
            Channel(name="C", baseline=(5.0, 1.0, 4.0)),
            Channel(name="C", track=(10.0, 55.0), vectors=91),
            Channel(name="C", first_frequency=9.6541e9, samples=70),
        )
        for partner in partners:
            self.check([first, other, partner.listen()], used=[first, partner])
            self.assertRegex(self.warnings, '"A".*"C".*left out "B" .V:H.')
        for choice in ("B", "2"):
            image = self.focus("a.cphd", "--set", f"cphd.channel={choice}")
            self.check_points(image, other.site, [(0.0, 0.0)])
        for choice, problem in (("4", "no channel"), ("A,B", "differ in polarisation")):
            refused = self.call("focus", "a.cphd", "--set", f"cphd.channel={choice}", status=2)
            self.assertIn(problem, refused.stderr)
        self.check([first, Channel(name="L", first_frequency=1.2e9).listen()], used=[first])

    def test_a_split_aperture_joins_under_one_window(self):
        write(self.folder / "whole.cphd", [Channel(vectors=161).listen()])
        write(self.folder / "a.cphd", [Channel(vectors=81, track=(-40.0, 0.0)).listen()])
        write(self.folder / "b.cphd", [Channel(vectors=80, track=(0.5, 40.0)).listen()], sign=1)
        whole = self.focus("whole.cphd", "--window", "hann").samples
        parts = self.focus("a.cphd", "b.cphd", "--window", "hann").samples
        self.assertLess(np.linalg.norm(parts - whole), 1e-3 * np.linalg.norm(whole))
        write(self.folder / "b.cphd", [Channel(polarisation="HH").listen()])
        self.assertIn("polarisation", self.call("focus", "a.cphd", "b.cphd", status=2).stderr)

    def test_stripmap_has_even_gain_and_no_ghosts(self):
        # Each point is lit for 80 m of flight. Pulses 0.6 m apart would repeat it every 130 m.
        points = ((5.0, -100.0), (-12.0, 3.0), (14.0, 110.0))
        channel = Channel(vectors=701, track=(-210.0, 210.0))
        north = np.linspace(*channel.track, channel.vectors)
        channel.pvp["SRPPos"] = channel.site.at(0.0, north)
        lit = [channel.listen([p]).signal * (abs(north - p[1]) < 50)[:, None] for p in points]
        channel.signal = sum(lit)
        for planar in (True, False):
            strip = {"dwell": ([[10.0, 0.01]], [[0.8]]), "half_area": (30.0, 150.0)}
            mode = {"CollectionID_RadarMode_ModeType": "STRIPMAP"}
            write(self.folder / "a.cphd", [channel], planar=planar, **strip, **mode)
            image = self.focus("a.cphd", size=("120", "860"))
            self.check_points(image, channel.site, points)
            away = np.all([abs(image.y - y) > 12 for _, y in points], axis=0)
            self.assertLess(abs(image.samples[away]).max(), 0.03)
        exact, fast = (
            self.focus("a.cphd", "--method", method, "-o", "image.nitf", size=None).samples
            for method in ("exact", "factorized")
        )
        self.assertLess(np.linalg.norm(fast - exact), 1e-3 * np.linalg.norm(exact))
        with (self.folder / "image.nitf").open("rb") as file:
            checks = sarkit.verification.SicdConsistency.from_file(file)
            checks.check()
            self.assertEqual(checks.failures(omit_passed_sub=True), {})

    def test_the_benchmarks_collection(self):
        maker = Path(__file__).parent.parent / "peers" / "make_big_cphd.py"
        size = ("--pulses", "300", "--samples", "400", "--varying", "--format", "CI4")
        command = (sys.executable, maker, self.folder / "a.cphd", *size)
        options = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        image = self.focus("a.cphd", *options.split(), size=None)
        self.assertAlmostEqual(abs(image.samples[90 + 81, 160 + 144]), 1, delta=0.05)


class Writing(CphdCase):
    def check_consistency(self):
        with (self.folder / "a.cphd").open("rb") as file:
            checks = sarkit.verification.CphdConsistency.from_file(file, thorough=True)
            checks.check()
            self.assertEqual(checks.failures(omit_passed_sub=True), {})
            self.assertIn("check_refgeom", checks.passes())
            file.seek(0)
            return skcphd.Reader(file).metadata.xmltree

    def round_trip(self, *assignments):
        """Returns the XML. The simulation's cube gives the sum that the image must equal."""
        (self.folder / "sar.toml").write_text('kind = "sar"\n')
        outputs = ("-o", "a.cphd", "-o", "simulated.h5")
        self.call("run", "sar.toml", *settings((*SIMULATION, *assignments)), *outputs)
        with h5py.File(self.folder / "simulated.h5") as file:
            cube = {name: data[()] for name, data in file["cube"].items()}

        def direct_sum(point):
            tx, rx = (
                np.linalg.norm(cube[f"{end}_position"] - point, axis=-1) for end in ("tx", "rx")
            )
            delays = (tx[:, None] + rx) / LIGHT - cube["reference_delay"]
            focused = cube["samples"] * np.exp(2j * np.pi * delays[..., None] * cube["frequency"])
            waveform = cube["waveform"]
            return np.vdot(waveform, focused.mean(axis=(1, 2))) / np.vdot(waveform, waveform)

        grid = ("--spacing", "2.5", "--size", "24", "24")
        self.assertLess(self.focus("a.cphd", *grid, size=None).error(direct_sum, 8), -58)
        return self.check_consistency()

    def test_one_platform(self):
        aircraft = ("platform.path=straight", "radar.prf=2000")
        for assignments in ((), ("effects.motion=false", "platform.side=left"), aircraft):
            with self.subTest(assignments):
                xml = self.round_trip("satellite=1", *assignments)
                self.assertEqual(xml.findtext(".//{*}CollectType"), "MONOSTATIC")

    def test_formations(self):
        for bands in ("shared", "split"):
            with self.subTest(bands):
                xml = self.round_trip("satellite=2", f"radar.bands={bands}")
                self.assertEqual(xml.findtext(".//{*}NumCPHDChannels"), "4")
        xml = self.round_trip(
            "satellite=2", "satellite.2.transmits=false", "formation.spacing=50km"
        )
        self.assertEqual(xml.findtext(".//{*}CollectType"), "BISTATIC")

    def test_recordings(self):
        channels = [Channel(Site(800.0)), Channel(Site(800.0), "B", track=(-30.0, 50.0))]
        write(self.folder / "in.cphd", [channel.listen() for channel in channels], sign=1)
        self.call("focus", "in.cphd", "-o", "a.cphd")
        xml = self.check_consistency()
        # The first pulse left 9.6 s after the source's start.
        self.assertEqual(xml.findtext(".//{*}CollectionStart"), "2021-03-04T05:06:17.490000Z")
        self.assertLess(self.focus("a.cphd", height=800.0).error(sum_of(channels)), -58)
        write(self.folder / "in.cphd", [Channel().listen()])
        self.call("focus", "in.cphd", "--products", "cube", "-o", "cube.h5")
        self.call("focus", "cube.h5", "-o", "a.cphd")
        self.check_consistency()
        self.check_points(self.focus("a.cphd"), Site())
        with h5py.File(self.folder / "cube.h5", "r+") as file:
            file["cube"].attrs["frame"] = "local"
            for name in ("tx_position", "rx_position", "scene_center"):
                file["cube"][name][...] -= Site().centre
        self.assertIn(
            "on the Earth", self.call("focus", "cube.h5", "-o", "b.cphd", status=2).stderr
        )
        self.assertFalse((self.folder / "b.cphd").exists())


if __name__ == "__main__":
    main()
