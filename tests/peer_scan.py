"""Focuses scans that scikit-rf, SciPy, h5py and NumPy wrote, and compares with direct sums.

Usage: peer_scan.py PROGRAM [UNITTEST_ARGS...]
"""

import json
import unittest

import h5py
import numpy as np
import scipy.io
from program_case import ProgramCase, main

try:
    import skrf
except ImportError:
    skrf = None

C = 299_792_458
F = np.linspace(8e9, 12e9, 65)
Y = np.linspace(-0.15, 0.15, 31)
RAIL = np.column_stack([0 * Y, Y, 0 * Y])
POINTS = {(0.8, 0.06, 0): 1, (1.1, -0.1, 0): 0.5j}
GRID = ("--spacing", "1cm", "--size", "48", "32", "--center", "0.95", "0", "--method", "exact")
BAND = ("--band", "8GHz", "12GHz")

PLANE_X, PLANE_Y = np.linspace(-0.06, 0.06, 13), np.linspace(-0.05, 0.05, 11)
PLANE = np.array([(x, y, 0.25) for y in PLANE_Y for x in PLANE_X])
BURIED = {(0.02, -0.03, 0): 1}
SLICE = ("--spacing", "5mm", "--size", "24", "24", "--center", "0", "0", "--depth", "0.25")


def echo(antennas, point, frequency=F):
    return np.exp(-4j * np.pi / C * np.outer(np.linalg.norm(antennas - point, axis=1), frequency))


def sweeps(antennas=RAIL, points=POINTS, frequency=F):
    return sum(value * echo(antennas, point, frequency) for point, value in points.items())


DATA = sweeps()
CLUTTER = 30 * np.exp(-2j * np.pi * F * 0.4e-9) + 5 * np.exp(-2j * np.pi * F * 6e-9)


def write_version_2(file, s, version):
    """scikit-rf does not write this version, but vouches for the file by reading it."""
    ports = s.shape[1]
    order = "[Two-Port Data Order] 12_21\n" if ports == 2 else ""
    header = (
        f"[Version] {version}\n# Hz S RI R 50\n[Number of Ports] {ports}\n{order}"
        f"[Number of Frequencies] {len(F)}\n[Reference]\n{'50 ' * ports}\n[Network Data]"
    )
    rows = np.column_stack([F, s.reshape(len(F), -1).view(float)])
    np.savetxt(file, rows, header=header, footer="[End]", comments="")
    np.testing.assert_allclose(skrf.Network(str(file)).s, s)


class ScanCase(ProgramCase):
    def focus(self, *arguments):
        self.report = json.loads(self.call("focus", *arguments, "-o", "out.h5", "--json").stdout)
        with h5py.File(self.folder / "out.h5") as file:
            return [file["image"][name][:] for name in ("samples", "x", "y")]

    def assert_image(self, *arguments, data=DATA, antennas=RAIL, frequency=F, grid=GRID, warns=0):
        image, x, y = self.focus(*arguments, *grid)
        direct = np.array(
            [[np.vdot(echo(antennas, (a, b, 0), frequency), data) for a in x[::3]] for b in y[::3]]
        )
        error = np.linalg.norm(image[::3, ::3] - direct / data.size)
        self.assertLess(error, 3e-3 * np.linalg.norm(direct / data.size))
        self.assertEqual(len(self.report["warnings"]), warns, self.report["warnings"])

    def assert_plane(self, *arguments, warns=0):
        self.assert_image(
            *arguments, data=sweeps(PLANE, BURIED), antennas=PLANE, grid=SLICE, warns=warns
        )

    def assert_peak(self, arguments, place, slack):
        image, x, y = self.focus(*arguments)
        row, column = np.unravel_index(np.abs(image).argmax(), image.shape)
        np.testing.assert_allclose((x[column], y[row]), place, atol=slack)
        return x, y

    def assert_refused(self, words, *arguments):
        self.assertIn(words, self.call("focus", *arguments, "-o", "no.h5", status=2).stderr)
        self.assertFalse((self.folder / "no.h5").exists())


@unittest.skipIf(skrf is None, "scikit-rf is not installed")
class Touchstone(ScanCase):
    def write(self, names, data=DATA, folder="scan", ports=1, at=(0, 0), **style):
        """The other parameters hold noise."""
        (self.folder / folder).mkdir(exist_ok=True)
        random = np.random.default_rng(1)
        frequency = skrf.Frequency.from_f(F, unit="Hz")
        frequency.unit = style.get("unit", "GHz")
        for name, sweep in zip(names, data, strict=True):
            s = random.standard_normal((len(F), ports, ports, 2)) @ [1e-3, 1e-3j]
            s[:, at[0], at[1]] = sweep
            file = self.folder / folder / f"{name}.s{ports}p"
            if "version" in style:
                write_version_2(file.with_suffix(".ts"), s, style["version"])
            else:
                network = skrf.Network(frequency=frequency, s=s)
                network.write_touchstone(str(file), form=style.get("form", "ri"))

    def numbered(self):
        return [f"sweep{i + 1}" for i in range(len(Y))]

    def test_every_form_unit_and_version(self):
        for number, options in enumerate(
            [
                {"form": "ri", "unit": "Hz"},
                {"form": "ma", "unit": "MHz", "ports": 2, "at": (1, 0)},
                {"form": "db", "unit": "kHz", "ports": 2},
                {"ports": 2, "at": (1, 0), "version": "2.0"},
                {"ports": 5, "at": (1, 0), "form": "db"},
            ]
        ):
            with self.subTest(options):
                self.write(self.numbered(), folder=str(number), **options)
                self.assert_image(str(number), "--step", "1cm")

    def test_a_chosen_parameter_of_files_in_the_order_of_a_shell(self):
        self.write(self.numbered(), ports=4, at=(2, 3), version="2.0")
        files = sorted(str(file) for file in (self.folder / "scan").iterdir())
        self.assert_image(*files, "--length", "0.3", "--parameter", "s34")
        self.assert_refused('no "S55"', "scan", "--step", "1cm", "--parameter", "S55")

    def test_positions_in_names_need_no_options(self):
        self.write([f"x_{1000 * y:.0f}mm" for y in Y])
        self.assert_image("scan")
        x, y = self.assert_peak(["scan"], (0.8, 0.06), 0.01)
        self.assertTrue(0 < x[0] < 0.1 and 1.2 < x[-1] < 2.4 and y[0] < -0.15 and y[-1] > 0.15)
        self.call("focus", "scan/")
        self.assertTrue((self.folder / "scan.png").exists())

    def test_omega_k_takes_rounded_positions_as_even(self):
        antennas = RAIL * 0.73
        self.write([f"{1000 * y:.0f}mm" for y in antennas[:, 1]], sweeps(antennas))
        self.assert_peak(("scan", "--method", "omega-k"), (0.8, 0.06), 0.01)
        self.assertIn("from even steps", self.report["warnings"][0])

    def test_a_table_of_uneven_positions(self):
        uneven = RAIL + np.random.default_rng(2).uniform(-3e-3, 3e-3, RAIL.shape) * (0, 1, 0)
        names = [f"take {chr(97 + i % 26)}{i * 7 % 31}" for i in range(len(Y))]
        self.write(names, sweeps(uneven))
        rows = [f"{name}.s1p,{100 * y}" for name, y in zip(names, uneven[:, 1], strict=True)]
        (self.folder / "scan/positions.csv").write_text("\n".join(["File,X (cm)", *rows[::-1]]))
        self.assert_image("scan", data=sweeps(uneven), antennas=uneven)

    def test_a_missing_file_leaves_a_gap(self):
        self.write(self.numbered())
        self.assert_refused("--step", "scan")
        (self.folder / "scan/sweep9.s1p").unlink()
        data, antennas = np.delete(DATA, 8, 0), np.delete(RAIL, 8, 0)
        self.assert_image("scan", "--step", "1cm", data=data, antennas=antennas, warns=1)

    def test_backgrounds(self):
        self.write(self.numbered(), DATA + CLUTTER)
        self.write(["empty"], [CLUTTER])
        self.assert_refused("empty.s1p: is not named like", "scan", "--step", "1cm")
        self.assert_image("scan", "--step", "1cm", "--background", "scan/empty.s1p")
        room = sweeps(points={(0.9, 0, 0): 20})
        self.write(self.numbered(), DATA + room, folder="full")
        self.write(self.numbered(), room, folder="room")
        self.assert_image("full", "--step", "1cm", "--background", "room")
        changes = DATA + room - (DATA + room).mean(0)
        self.assert_image("full", "--step", "1cm", "--background", "mean", data=changes)

    def test_planes(self):
        data = sweeps(PLANE, BURIED)
        self.write([f"x{100 * x:.0f}cm_y{100 * y:.0f}cm" for x, y, _ in PLANE], data)
        self.assert_plane("scan")
        winding = data.reshape(11, 13, -1).copy()
        winding[1::2] = winding[1::2, ::-1]
        self.write(map(str, range(len(PLANE))), winding.reshape(data.shape), folder="winding")
        self.assert_plane("winding", "--step", "1cm", "--rows", "11", "--serpentine")


class Arrays(ScanCase):
    def test_mat_files_in_either_orientation(self):
        for contents in (
            {"S21": DATA, "freq": F, "x": Y},
            {"echo": DATA.T.astype(np.complex64), "f_GHz": F / 1e9, "pos_mm": 1000 * Y, "c": C},
            {"scan": {"s": DATA[::-1, ::-1], "frequency": F[::-1], "positions": RAIL[::-1]}},
        ):
            with self.subTest(list(contents)):
                scipy.io.savemat(self.folder / "a.mat", contents, do_compression="c" in contents)
                self.assert_image("a.mat")

    def test_mat_version_7_3(self):
        with h5py.File(self.folder / "a.mat", "w", userblock_size=512) as file:
            file["data"] = np.rec.fromarrays([DATA.real, DATA.imag], names="real,imag")
            file["f"], file["x"] = F[None], Y[None]
            for dataset in file.values():
                dataset.attrs["MATLAB_class"] = np.bytes_("double")
        with (self.folder / "a.mat").open("r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
        self.assert_image("a.mat")

    def test_what_a_mat_file_leaves_open(self):
        contents = {"data": DATA + CLUTTER, "empty": 0 * DATA + CLUTTER, "f": F / 1e9, "x": 1e3 * Y}
        scipy.io.savemat(self.folder / "a.mat", contents)
        given = ["a.mat"]
        for option in (("--dataset", "data"), BAND, ("--unit", "mm")):
            self.assert_refused(option[0], *given)
            given += option
        self.assert_image(*given, "--background", "a.mat", "--set", "background.dataset=empty")

    def test_npy(self):
        np.save(self.folder / "a.npy", DATA)
        axes = ("--axes", "position,frequency")
        self.assert_refused("--band", "a.npy", "--step", "1cm", *axes)
        self.assert_refused("--axes position,frequency", "a.npy", *BAND, "--step", "1cm")
        self.assert_image("a.npy", *BAND, "--step", "1cm", *axes)
        np.save(self.folder / "a.npy", np.stack([DATA.T.real, DATA.T.imag], -1))
        self.assert_image("a.npy", *BAND, "--step", "1cm", "--axes", "frequency,position")
        np.save(self.folder / "y.npy", Y)
        self.assert_image("a.npy", *BAND, "--positions", "y.npy")

    def test_csv_layouts(self):
        pairs = np.ascontiguousarray(DATA.T).view(float)
        polar = np.stack([20 * np.log10(abs(DATA.T)), np.angle(DATA.T, deg=True)], -1)
        long = np.column_stack(
            [np.repeat(Y, len(F)), np.tile(F, len(Y)), DATA.reshape(-1, 1).view(float)]
        )
        step = ("--step", "1cm")
        for header, table, options in (
            ("", DATA, (*BAND, *step, "--axes", "position,frequency")),
            ("", np.column_stack([F, DATA.T]), step),
            ("", np.column_stack([F, pairs]), step),
            ("", np.block([[0, F], [Y[:, None], DATA]]), ()),
            ("freq," + ",".join(map(str, Y)), np.column_stack([F, DATA.T]), ()),
            (
                "x (mm)," + ",".join(f"{f / 1e9} GHz" for f in F),
                np.column_stack([1e3 * Y, DATA]),
                (),
            ),
            (
                "Frequency (MHz)," + ",".join(f"dB {i},deg {i}" for i in range(len(Y))),
                np.column_stack([F / 1e6, polar.reshape(len(F), -1)]),
                step,
            ),
            ("x_m,freq_hz,re,im", np.random.default_rng(3).permutation(long), ()),
        ):
            with self.subTest(header[:20], options=options):
                np.savetxt(self.folder / "a.csv", table, delimiter=",", header=header, comments="")
                self.assert_image("a.csv", *options)

    def test_a_csv_file_for_each_sweep(self):
        (self.folder / "scan").mkdir()
        for y, sweep in zip(Y, DATA, strict=True):
            table = np.column_stack([F, 0 * F, 1 + 0 * F, sweep.real, sweep.imag])
            header = "Freq(Hz),S11 Real,S11 Imag,S21 Real,S21 Imag"
            np.savetxt(self.folder / f"scan/pos_{y:.3f}.csv", table, delimiter=",", header=header)
        self.assert_image("scan")

    def test_a_delay_a_permittivity_and_the_cube_that_they_give(self):
        data = sweeps(frequency=1.5 * F)
        scipy.io.savemat(
            self.folder / "a.mat", {"s": data * np.exp(-2j * np.pi * F * 7e-9), "f": F}
        )
        options = ("a.mat", "--step", "1cm", "--delay", "7ns", "--permittivity", "2.25")
        self.assert_image(*options, data=data, frequency=1.5 * F)
        self.call("focus", *options, *GRID, "--products", "cube", "-o", "cube.h5")
        (self.folder / "a.mat").unlink()
        self.assert_image("cube.h5", data=data, frequency=1.5 * F)
        self.call("run", "cube.h5", "-o", "again.h5")
        with h5py.File(self.folder / "again.h5") as again, h5py.File(self.folder / "out.h5") as out:
            np.testing.assert_allclose(again["image/samples"], out["image/samples"], atol=2e-3)

    def test_traces_in_time(self):
        time, along = np.arange(400) * 0.1e-9, np.linspace(0, 2, 81)
        delay = 3e-9 + 2 * np.hypot(along - 1.2, 0.7) * 3 / C
        phase = (np.pi * 500e6 * (time - delay[:, None])) ** 2
        traces = 100 + 1000 * (1 - 2 * phase) * np.exp(-phase)
        scipy.io.savemat(self.folder / "a.mat", {"b": traces.T, "t_ns": 1e9 * time, "x": along})
        np.save(self.folder / "a.npy", traces.astype(np.int16))
        ground = ("--delay", "3ns", "--permittivity", "9")
        self.assert_peak(("a.mat", *ground), (0.7, 1.2), 0.01)
        steps = ("--length", "2", "--start", "0", "--axes", "position,time")
        self.assert_refused("--rate", "a.npy", *steps)
        self.assert_peak(("a.npy", "--rate", "10GHz", *steps, *ground), (0.7, 1.2), 0.01)

    def test_a_plane_and_its_volume(self):
        cube = sweeps(PLANE, BURIED).reshape(11, 13, -1)
        contents = {"s": cube.transpose(2, 1, 0), "f": F, "x": PLANE_X, "y": PLANE_Y}
        scipy.io.savemat(self.folder / "a.mat", contents)
        self.assert_plane("a.mat")
        self.assert_peak(["a.mat"], (0.02, -0.03), 0.004)
        self.assertAlmostEqual(self.report["figures"]["depth"]["value"], 0.25, delta=0.004)
        self.call("focus", "a.mat", *SLICE, "--products", "volume", "-o", "volume.h5")
        self.assertIn("x 24 x 24", self.call("info", "volume.h5").stdout)
        with h5py.File(self.folder / "volume.h5") as file:
            volume, depth, y, x = (
                file["volume"][name][:] for name in ("samples", "depth", "y", "x")
            )
        row, column = np.abs(y + 0.03).argmin(), np.abs(x - 0.02).argmin()
        direct = [np.vdot(echo(PLANE, (0.02, -0.03, 0.25 - d)), cube) / cube.size for d in depth]
        np.testing.assert_allclose(volume[:, row, column], direct, atol=0.03)


if __name__ == "__main__":
    main()
