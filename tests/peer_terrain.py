"""Checks terrain, maps and GeoTIFF against NumPy, pyproj and GDAL's programs.

Usage: peer_terrain.py PROGRAM
"""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import h5py
import numpy as np
import pyproj
from program_case import ProgramCase, main
from scipy.ndimage import map_coordinates

C = 299_792_458
DATA = Path(os.environ.get("CHIRPWRIGHT_TEST_DATA", "")) / "sar/dem"
BODIES = {"earth": "+datum=WGS84", "moon": "+R=1737400"}
# Of the cubes below, in ground range and across it.
CELL = 2.0

needs_data = unittest.skipUnless(DATA.is_dir(), "CHIRPWRIGHT_TEST_DATA is unset")


def cartesian(frame, longitude, latitude, height):
    convert = pyproj.Transformer.from_pipeline(f"+proj=cart {BODIES[frame]}")
    return np.stack(convert.transform(longitude, latitude, height), axis=-1)


def geodetic(frame, positions):
    convert = pyproj.Transformer.from_pipeline(f"+proj=cart {BODIES[frame]}")
    return convert.transform(*np.moveaxis(positions, -1, 0), direction="INVERSE")


def write_cube(path, frame, centre, points, **extras):
    """A radar 20 km away looks down at 45 degrees, and flies along a skew course."""
    up = np.array([0, 0, 1.0]) if frame == "local" else centre / np.linalg.norm(centre)
    across = np.cross(up, [0.3, 0.9, 0.4])
    across /= np.linalg.norm(across)
    along = np.cross(up, across)
    antenna = centre + 20e3 * (up - across) / np.sqrt(2)
    antenna = antenna + np.linspace(-600, 600, 256)[:, None] * along
    frequency = 1.25e9 + np.linspace(-53e6, 53e6, 256)
    reference = 2 * np.linalg.norm(antenna - centre, axis=1) / C
    tau = 2 * np.linalg.norm(antenna - points[:, None], axis=2) / C - reference
    with h5py.File(path, "w") as file:
        file["cube/samples"] = np.exp(-2j * np.pi * tau[..., None] * frequency).sum(0)[None]
        file["cube/frequency"] = frequency
        file["cube/tx_position"] = file["cube/rx_position"] = antenna[None]
        file["cube/reference_delay"] = reference[None]
        file["cube/scene_center"] = centre
        file["cube"].attrs["frame"] = frame
        for name, value in extras.items():
            if isinstance(value, np.ndarray):
                file["cube"][name] = value
            else:
                file["cube"].attrs[name] = value


def peaks(image, count):
    """The (column, row) of the strongest peaks, between pixels."""
    level = np.abs(image)
    assert level.max() > 0.9, f"a unit point reaches only {level.max()}"
    found = []
    for _ in range(count):
        row, column = np.unravel_index(level.argmax(), level.shape)
        # A quadratic through the 3 x 3 around it, since the peak may lie askew.
        y, x = np.mgrid[-1:2, -1:2].reshape(2, -1)
        terms = np.stack([x * x, x * y, y * y, x, y, np.ones(9)], axis=1)
        a, b, c, d, e, _ = np.linalg.lstsq(terms, level[row + y, column + x], rcond=None)[0]
        found.append(np.linalg.solve([[2 * a, b], [b, 2 * c]], [-d, -e]) + np.array([column, row]))
        level[max(row - 12, 0) : row + 12, max(column - 12, 0) : column + 12] = 0
    return np.array(found)


class Terrain(ProgramCase):
    def setUp(self):
        super().setUp()
        module = Path(self.program).with_name("chirpwright-maps.so")
        if not (module.exists() and shutil.which("gdalinfo")):
            self.skipTest("GDAL or the module for maps is absent")

    def gdal(self, *command, text=""):
        return subprocess.run(
            [str(part) for part in command],
            cwd=self.folder,
            input=text,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def read_raster(self, name):
        info = json.loads(self.gdal("gdalinfo", "-json", name))
        self.gdal("gdal_translate", "-of", "ENVI", name, "raw.bin")
        kind = {"CFloat32": np.complex64, "Float32": np.float32}[info["bands"][0]["type"]]
        return np.fromfile(self.folder / "raw.bin", kind).reshape(info["size"][::-1]), info

    def write_dem(self, name, heights, corner, step, *options):
        """`corner` is the outer one at the lower left, and the rows of `heights` run down."""
        header = f"ncols {heights.shape[1]}\nnrows {heights.shape[0]}\n"
        header += f"xllcorner {corner[0]}\nyllcorner {corner[1]}\ncellsize {step}"
        np.savetxt(self.folder / "dem.asc", heights, "%.4f", header=header, comments="")
        self.gdal("gdal_translate", *options, "dem.asc", name)

    def focus(self, *settings, size=384):
        options = [part for setting in settings for part in ("--set", setting)]
        grid = ("--spacing", "0.5", "--size", str(size), str(size))
        return self.call("focus", "cube.h5", *grid, *options, "-o", "out.tif", "-o", "out.h5")

    def check_places(self, frame, points):
        """That GDAL finds the peaks of out.tif at the points' latitudes and longitudes."""
        image, _ = self.read_raster("out.tif")
        pixels = "".join(f"{x + 0.5} {y + 0.5}\n" for x, y in peaks(image, len(points)))
        globe = f"+proj=longlat {BODIES[frame]}"
        lines = self.gdal("gdaltransform", "-t_srs", globe, "out.tif", text=pixels).splitlines()
        places = np.array([line.split() for line in lines], float)
        found = cartesian(frame, places[:, 0], places[:, 1], np.zeros(len(points)))
        longitude, latitude, height = geodetic(frame, points)
        truth = cartesian(frame, longitude, latitude, 0 * height)
        miss = np.linalg.norm(found[:, None] - truth, axis=2).min(0).max()
        self.assertLess(miss, 0.1 * CELL)

    def pixels_of(self, frame):
        """The position of every pixel of out.h5, as docs/files.md gives it."""
        with h5py.File(self.folder / "out.h5") as file:
            image = file["image"]
            height = image["height"][()].astype(float)
            crs = pyproj.CRS(image.attrs["crs"])
            convert = pyproj.Transformer.from_crs(
                crs, f"+proj=longlat {BODIES[frame]}", always_xy=True
            )
            place = convert.transform(*np.meshgrid(image["map_x"][()], image["map_y"][()]))
            return cartesian(frame, *place, height), image["samples"][()]

    @needs_data
    def test_points_on_lola_terrain(self):
        lola = 0.5 * np.fromfile(DATA / "ldem_4.img", "<i2").reshape(720, 1440)
        for longitude, latitude, crs in (
            (201.4, 5.3, ""),
            (201.4, 5.3, "utm"),
            (0, -43.2, "+proj=longlat +R=1737400"),
            (180, 61, "+proj=longlat +R=1737400"),
            (130, -89.5, "+proj=stere +lat_0=-90 +R=1737400"),
        ):
            with self.subTest(longitude=longitude, crs=crs):
                east = longitude + np.array([0, 1.7e-3, -1.5e-3]) / np.cos(np.radians(latitude))
                north = latitude + np.array([0, 1.1e-3, -0.9e-3])
                posts = [(89.875 - north) * 4, (east - 0.125) * 4]
                height = map_coordinates(lola, posts, order=1, mode="grid-wrap")
                points = cartesian("moon", east, north, height)
                write_cube(self.folder / "cube.h5", "moon", points[0], points)
                dem = f"terrain.file={DATA / 'ldem_4.img'}"
                self.focus(dem, f"map.crs={crs}")
                self.check_places("moon", points)

    @needs_data
    def test_points_on_the_san_andreas_model(self):
        dem = DATA / "SanAnd_dem.tif"
        heights, info = self.read_raster(dem)
        west, step, _, north, _, _ = info["geoTransform"]
        # Posts about the steepest place, whose heights no interpolation changes.
        row, column = np.unravel_index(np.abs(np.diff(heights))[9:-9, 9:-9].argmax(), (234, 89))
        rows, columns = row + 9 + np.array([0, 2, -1]), column + 9 + np.array([0, 1, -2])
        place = west + (columns + 0.5) * step, north - (rows + 0.5) * step
        points = cartesian("earth", *place, heights[rows, columns].astype(float))
        self.assertGreater(np.ptp(heights[rows, columns]), 2 * CELL)
        centre = cartesian("earth", place[0][0], place[1][0], float(heights[rows[0], columns[0]]))
        write_cube(self.folder / "cube.h5", "earth", centre, points)
        for crs in ("", "utm", "EPSG:4326", "EPSG:2229"):
            with self.subTest(crs=crs):
                result = self.focus(f"terrain.file={dem}", f"map.crs={crs}")
                self.assertIn("above the ellipsoid", result.stderr)
                self.check_places("earth", points)

    def test_hdf5_places_every_pixel(self):
        """The direct sum at the positions that the file states gives its samples."""
        y, x = np.mgrid[:40, :40]
        counts = np.round(900 + 300 * np.sin(x / 3) * np.cos(y / 4))
        packed = (
            "-ot",
            "Int16",
            "-a_scale",
            "0.1",
            "-a_offset",
            "700",
            "-mo",
            "AREA_OR_POINT=Point",
        )
        self.write_dem("dem.tif", counts, (499800, 5e6), 10, "-a_srs", "EPSG:32632", *packed)
        to_globe = pyproj.Transformer.from_crs(32632, 4326, always_xy=True)
        point = cartesian("earth", *to_globe.transform(500005, 5000195), 700 + counts[20, 20] / 10)
        write_cube(self.folder / "cube.h5", "earth", point, point[None])
        self.focus("terrain.file=dem.tif", "map.crs=EPSG:4326", size=48)
        self.check_places("earth", point[None])
        positions, samples = self.pixels_of("earth")
        with h5py.File(self.folder / "cube.h5") as file:
            cube = {name: values[()] for name, values in file["cube"].items()}
        ranges = np.linalg.norm(positions[::5, ::5, None] - cube["tx_position"][0], axis=3)
        tau = 2 * ranges / C - cube["reference_delay"][0]
        direct = (
            cube["samples"][0] * np.exp(2j * np.pi * tau[..., None] * cube["frequency"])
        ).mean((2, 3))
        self.assertLess(np.abs(samples[::5, ::5] - direct).max(), 3e-3)
        np.testing.assert_array_equal(self.read_raster("out.tif")[0], samples[::-1])

    def test_level_ground_high_up_and_far_from_the_centre(self):
        for frame in BODIES:
            with self.subTest(frame=frame):
                centre = cartesian(frame, 179.9995, -33.0, 4000.0)
                points = cartesian(frame, [180.0003], [-33.0004], [4000.0])
                write_cube(self.folder / "cube.h5", frame, centre, points)
                self.focus("terrain.height=4 km", "map.samples=amplitude")
                self.check_places(frame, points)
        # A corner 6 km away is 14 m from where it would be on the Moon's own surface.
        self.call(
            "focus",
            "cube.h5",
            "--set",
            "terrain.height=4000",
            "--spacing",
            "100",
            "--size",
            "90",
            "90",
            "-o",
            "out.tif",
            "-o",
            "out.h5",
        )
        with h5py.File(self.folder / "out.h5") as file:
            image = {name: values[()] for name, values in file["image"].items()}
        plane = image["origin"] + image["x"][0] * image["x_axis"] + image["y"][-1] * image["y_axis"]
        up = np.cross(image["x_axis"], image["y_axis"])
        corner = plane + (np.sqrt(1741400**2 - plane @ plane + (plane @ up) ** 2) - plane @ up) * up
        globe = "+proj=longlat +R=1737400"
        place = self.gdal("gdaltransform", "-t_srs", globe, "out.tif", text="0.5 0.5").split()
        found = cartesian("moon", float(place[0]), float(place[1]), 4000.0)
        self.assertLess(np.linalg.norm(found - corner), 1e-3)

    def test_the_local_frame(self):
        y, x = np.mgrid[95:-100:-10, -95:100:10]
        self.write_dem("dem.tif", 0.3 * x - 0.2 * y + 12, (-100, -100), 10)
        write_cube(self.folder / "cube.h5", "local", np.zeros(3), np.array([[31.0, -22, 25.7]]))
        self.focus("terrain.file=dem.tif")
        image, info = self.read_raster("out.tif")
        left, step, _, top, _, _ = info["geoTransform"]
        place = [left, top] + (peaks(image, 1)[0] + 0.5) * [step, -step]
        self.assertLess(np.hypot(*(place - [31, -22])), 0.1 * CELL)
        self.assertIn("lacks about", self.focus("terrain.file=dem.tif", size=500).stderr)
        for setting, words in (
            ("map.crs=utm", "local frame"),
            ("image.center_x=5km", "no heights"),
        ):
            options = ("--set", "terrain.file=dem.tif", "--set", setting)
            self.assertIn(words, self.call("focus", "cube.h5", *options, status=2).stderr)

    def test_the_image_area_sets_the_grid_and_is_kept(self):
        extras = {
            "image_area": np.array([[-20.0, 10, 5], [90, 10, 5], [90, 70, 5], [-20, 70, 5]]),
            "aperture_starts": np.array([100]),
            "pulse_time": np.arange(256) / 100,
            "beams": np.tile([[0, 0, -1.0], [0, 0, 0], [0, 0, 0]], (1, 256, 1, 1)),
            "ground_height": 5.0,
            "start_time": [1.7e9, 0.123456789],
            "classification": "UNCLASSIFIED",
        }
        write_cube(
            self.folder / "cube.h5",
            "local",
            np.array([0, 0, 5.0]),
            np.array([[80.0, 60, 5]]),
            **extras,
        )
        result = self.call("focus", "cube.h5", "--products", "cube,image", "-o", "out.h5")
        self.assertEqual(result.stderr, "")
        with h5py.File(self.folder / "out.h5") as file:
            for name, value in extras.items():
                kept = file["cube"][name] if name in file["cube"] else file["cube"].attrs[name]
                np.testing.assert_array_equal(kept, value)
            x, y = file["image/x"][()], file["image/y"][()]
        self.assertTrue(-24 < x[0] <= -20 and 90 <= x[-1] < 94 and y[0] <= 10 and y[-1] >= 70)
        write_cube(
            self.folder / "cube.h5",
            "local",
            np.zeros(3),
            np.zeros((1, 3)),
            image_area=100 * extras["image_area"],
        )
        self.assertIn("only part of", self.call("focus", "cube.h5").stderr)

    def simulate_ridge(self, slope, *settings):
        """A ridge 60 m high runs north. An aircraft sees it from the west, at 45 degrees."""
        east = np.arange(-400, 401, 2.0)
        ridge = np.tile(np.maximum(60 - slope * np.abs(east), 0), (101, 1))
        crs = "+proj=tmerc +lat_0=40 +lon_0=20 +datum=WGS84"
        self.write_dem("dem.tif", ridge, (-401, -101), 2, "-a_srs", crs)
        (self.folder / "ridge.toml").write_text(
            'kind = "sar"\nformat_version = 1\n'
            'radar = {bandwidth = "150 MHz", pulses = 256, prf = "500 Hz"}\n'
            'antenna = {pointing = "spotlight"}\n'
            'platform = {path = "straight", height = "20 km", speed = 600,'
            " heading = 0, look_angle = 45}\n"
            'scene = {pattern = "random", size = "400 m"}\n'
            "effects = {thermal_noise = false, antenna_patterns = false}\n"
            'terrain = {file = "dem.tif", datum = "ellipsoid", interpolation = "linear"}\n'
            'image = {spacing = 1, width = 400, height = 160, range_window = "taylor"}\n'
        )
        options = [part for setting in settings for part in ("--set", setting)]
        result = self.call("run", "ridge.toml", *options, "--json", "-o", "out.h5")
        with h5py.File(self.folder / "out.h5") as file:
            x, power = file["image/x"][()], (np.abs(file["image/samples"][()]) ** 2).mean(0)
        return lambda low, high: power[(x > low) & (x < high)].mean(), json.loads(result.stdout)

    # The level is the crest's, so the plain appears 60 m farther away than it is.

    def test_foreshortening(self):
        power, _ = self.simulate_ridge(0.5, "terrain.focus_on=level")
        plain = power(-130, -70)
        # 120 m of slope fill 60 m of the image and show 1.5 times the area; behind, 180 m and 0.5.
        self.assertAlmostEqual(power(-55, -5) / plain, 1.5 / 0.5, delta=0.35)
        self.assertAlmostEqual(power(10, 170) / plain, 0.5 / 1.5, delta=0.04)

    def test_layover_and_shadow(self):
        power, _ = self.simulate_ridge(3, "terrain.focus_on=level")
        plain = power(-130, -10)
        # The near face runs backwards from 0 to 40, over the plain. The shadow ends at 60 + 60.
        self.assertAlmostEqual(power(4, 36) / plain, 1 + 4 / 2, delta=0.4)
        self.assertLess(power(45, 115) / plain, 0.01)
        self.assertAlmostEqual(power(124, 150) / plain, 1, delta=0.15)
        power, _ = self.simulate_ridge(3)
        self.assertLess(power(24, 55) / plain, 0.01)
        self.assertAlmostEqual(power(64, 90) / plain, 1, delta=0.15)

    def test_simulated_points_appear_where_theory_says(self):
        points = ("scene.pattern=points", "scene.point.1.x=-70", "scene.point.1.y=20")
        for setting, shift in (("terrain.focus_on=level", 35), ("map.crs=utm", 0)):
            _, report = self.simulate_ridge(0.5, *points, setting)
            figures = report["targets"][0]["figures"]
            self.assertAlmostEqual(figures["error_x"]["value"], shift, delta=0.2)
            for name in ("error_x", "error_y", "range_width", "azimuth_width", "level"):
                self.assertAlmostEqual(
                    figures[name]["value"], figures[name]["predicted"], delta=0.05
                )


if __name__ == "__main__":
    main()
