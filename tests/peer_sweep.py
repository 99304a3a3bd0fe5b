"""Checks a sweep's outputs from outside, with h5py and Python's csv module.

Usage: peer_sweep.py PROGRAM [UNITTEST_ARGS...]
"""

import csv
import sys
import tomllib
import unittest
from pathlib import Path

import numpy as np
import peer_check
from peer_check import Case, arrays


def blocks(image, side=8):
    rows, columns = image.shape
    return image.reshape(rows // side, side, columns // side, side).mean(axis=(1, 3))


def nearest(axis, value):
    return np.argmin(np.abs(axis - value))


class Datasets(Case):
    def sweep(self, scenario, options):
        self.chirpwright("sweep", scenario, "-o", "out.h5", *options.split())
        return self.open("out.h5")

    def test_layout_and_table_agree(self):
        file = self.sweep(
            "example:training",
            "--set platform.path=orbit --vary platform.look_angle=30,80,40 "
            "--vary image.range_window=none,hann -o out.csv",
        )
        self.assertEqual(file.attrs["format"], "chirpwright-sweep")
        self.assertEqual(file.attrs["format_version"], 1)
        self.assertEqual(tomllib.loads(file.attrs["scenario"])["scene"]["pattern"], "landscape")
        for name, dtype in (("image/samples", np.complex64), ("truth/brightness", np.float32)):
            stack = file[name]
            self.assertEqual((stack.shape, stack.chunks), ((4, 128, 128), (1, 128, 128)))
            self.assertEqual(stack.dtype, dtype)
            self.assertEqual(stack.dims[2][0], file["image/x"])
        self.assertEqual(list(file["values/image.range_window"].asstr()), ["none", "hann"] * 2)
        self.assertEqual(list(file["point"]), [0, 1, 4, 5])
        self.assertEqual(list(file["skipped/point"]), [2, 3])

        with (self.folder / "out.csv").open(encoding="utf-8-sig", newline="") as text:
            rows = list(csv.DictReader(text))
        self.assertEqual(rows[2]["problem"], file["skipped/reason"].asstr()[0])
        levels = [float(rows[point]["peak_level (dB)"]) for point in file["point"]]
        self.assertEqual(levels, list(file["metrics/peak_level"]))
        peaks = 20 * np.log10(np.abs(file["image/samples"]).max(axis=(1, 2)))
        np.testing.assert_allclose(peaks, levels, atol=1e-4)
        means = 10 * np.log10((np.abs(file["image/samples"]) ** 2).mean(axis=(1, 2)))
        np.testing.assert_allclose(means, file["metrics/mean_level"], atol=1e-4)

    def test_true_brightness_lines_up_with_each_image(self):
        file = self.sweep("example:training", "--vary seed=1:4 --set scene.random_points=0")
        seen = [np.sqrt(blocks(np.abs(image) ** 2)).ravel() for image in file["image/samples"]]
        true = [np.sqrt(blocks(truth)).ravel() for truth in file["truth/brightness"]]
        likeness = np.corrcoef(seen, true)[:4, 4:]
        self.assertGreater(likeness.diagonal().min(), 0.9)
        self.assertLess(likeness[~np.eye(4, dtype=bool)].max(), 0.7)

    def test_targets_lie_where_the_table_says_on_a_shared_grid(self):
        (self.folder / "a.toml").write_text(
            'kind = "sar"\n'
            "radar = { pulses = 256, prf = 500, pulse_length = 2e-6 }\n"
            'antenna.pointing = "spotlight"\n'
            "effects.thermal_noise = false\n"
            'scene = { pattern = "blank", size = 120, random_points = 2, point = [{}] }\n'
        )
        file = self.sweep(
            "a.toml",
            "--vary radar.bandwidth=50MHz,150MHz --count 3 --draw scene.point.1.x=70:120 "
            "--draw scene.point.1.rcs=100:1000:log",
        )
        x, y, images = (file["image"][name][()] for name in ("x", "y", "samples"))
        targets = arrays(file["truth/targets"])
        self.assertEqual(list(targets["sample"]), list(np.repeat(range(6), 3)))
        np.testing.assert_array_equal(targets["x"][::3], file["values/scene.point.1.x"])
        for sample, east, north, rcs in zip(
            *(targets[name] for name in ("sample", "x", "y", "rcs")), strict=True
        ):
            cell = (sample, nearest(y, north), nearest(x, east))
            self.assertAlmostEqual(np.abs(images[cell]) / np.sqrt(rcs), 0.9, delta=0.25)
            area = (x[1] - x[0]) * (y[1] - y[0])
            self.assertAlmostEqual(file["truth/brightness"][cell] * area / rcs, 1, places=4)

    def test_a_sample_is_reproduced_by_a_single_run(self):
        file = self.sweep("example:training", "--count 3 --draw platform.look_angle=25:40")
        (self.folder / "base.toml").write_text(file.attrs["scenario"])
        settings = [f"--set={key}={values[2]}" for key, values in file["values"].items()]
        self.chirpwright("run", "base.toml", "--products=image", "-o", "one.h5", *settings)
        single = self.open("one.h5")["image/samples"][()]
        self.assertLess(peer_check.relative_error(file["image/samples"][2], single), 1e-5)

    def test_the_dataset_holds_each_file_that_a_point_reads(self):
        pictures = {name: f"P2 2 1 255 255 {len(name)}\n" for name in ("a.pgm", "bb.pgm")}
        for name, text in pictures.items():
            (self.folder / name).write_text(text)
        file = self.sweep(
            "example:training",
            "--set scene.pattern=picture --set scene.picture=unread.pgm --products metrics "
            "--vary scene.picture=a.pgm,bb.pgm --count 2",
        )
        self.assertEqual(list(file["inputs"]), ["scene.picture", "scene.picture.2"])
        copies = {c.attrs["path"]: (255 * c[()]).round().tolist() for c in file["inputs"].values()}
        self.assertEqual(copies, {name: [[255, len(name)]] for name in pictures})
        self.assertEqual(set(file["values/scene.picture"].asstr()), set(copies))


if __name__ == "__main__":
    peer_check.PROGRAM = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
