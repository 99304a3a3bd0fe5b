"""Feeds `decode` samples made with NumPy, and reads its files with h5py and csv.

Usage: peer_transponder.py PROGRAM [UNITTEST_ARGS...]
"""

import csv
import json
import signal
import subprocess
import tomllib
import wave
from pathlib import Path

import h5py
import numpy as np
from program_case import ProgramCase, assert_holds, main


def with_parity(text):
    remainder = int(text, 16) << 24
    for bit in range(4 * len(text) + 23, 23, -1):
        if remainder >> bit & 1:
            remainder ^= 0x1FFF409 << (bit - 24)
    return f"{text}{remainder:06x}"


# Worked examples of "The 1090 Megahertz Riddle", and addresses that look like numbers.
MESSAGES = (
    "8d4840d6202cc371c32ce0576098",
    "8d40621d58c386435cc412692ad6",
    "8d40621d58c382d690c8ac2863a7",
    "8d485020994409940838175b284f",
    with_parity("5d1e5000"),
    with_parity("5d000123"),
    with_parity("914840d6202cc371c32ce0"),
)
LINES = [f"*{text};" for text in MESSAGES]
FIRST, STEP = 1e-3, 2.0003e-3


def samples(rate, offset=0.0, seconds=0.1):
    """Each sample is the mean over its own time, with noise 25 dB below the pulses."""
    fine = np.zeros(round(seconds * rate) * 16)
    for number, text in enumerate(MESSAGES):
        bits = f"{int(text, 16):0{4 * len(text)}b}"
        for chip in [0, 2, 7, 9] + [16 + 2 * i + (bit == "0") for i, bit in enumerate(bits)]:
            start = FIRST + number * STEP + chip * 0.5e-6
            fine[round(start * rate * 16) : round((start + 0.5e-6) * rate * 16)] = 0.4
    pulses = fine.reshape(-1, 16).mean(1)
    noise = np.random.default_rng(1).normal(scale=0.016, size=(len(pulses), 2)) @ [1, 1j]
    turns = (offset + 40e3) / rate * np.arange(len(pulses))
    return (pulses * np.exp(2j * np.pi * turns) + noise).astype(np.complex64)


def stored(values, name):
    parts = values.view(np.float32)
    return {
        "cu8": np.rint(127.5 + 127.5 * parts).astype("u1"),
        "cs8": np.rint(127 * parts).astype("i1"),
        "cs16": np.rint(32767 * parts).astype("<i2"),
        "cf32": parts,
    }[name].tobytes()


class Case(ProgramCase):
    def rows(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))


class Decoding(Case):
    def test_every_format_and_rate_gives_the_lines(self):
        for name, rate in (("cu8", 2e6), ("cs8", 2.4e6), ("cs16", 10e6), ("cf32", 3.3e6)):
            with self.subTest(name):
                (self.folder / "in.dat").write_bytes(stored(samples(rate), name))
                done = self.call("decode", "in.dat", "--rate", str(rate), "--format", name)
                self.assertEqual(done.stdout.split(), LINES)

    def test_the_table_says_what_was_sent(self):
        (self.folder / "in.bin").write_bytes(stored(samples(2.4e6), "cu8"))
        self.call("decode", "in.bin", "-o", "a.csv", "-o", "b.csv", "--products=replies,aircraft")
        rows = self.rows("a.csv")
        self.assertEqual(list(rows[0])[:4], ["time_s", "kind", "hex", "icao"])
        self.assertEqual([(r["kind"], r["hex"]) for r in rows], [("mode_s", m) for m in MESSAGES])
        times = [float(row["time_s"]) for row in rows]
        np.testing.assert_allclose(times, FIRST + STEP * np.arange(len(rows)), atol=0.4e-6)
        self.assertEqual(rows[0]["callsign"], "KLM1023")
        self.assertEqual([row["latitude_deg"] for row in rows[1:3]], ["", "52.257202"])
        self.assertEqual((rows[2]["altitude_ft"], rows[3]["climb_ft_min"]), ("38000", "-832"))
        self.assertEqual(
            [row["icao"] for row in self.rows("b.csv")],
            ["4840D6", "40621D", "485020", "1E5000", "000123", "~4840D6"],
        )

    def test_sigmf_gives_its_rate_and_tuning(self):
        np.save(self.folder / "in.npy", samples(4e6))
        self.assertEqual(self.call("decode", "in.npy").stdout.split(), LINES)
        (self.folder / "in.sigmf-data").write_bytes(stored(samples(12e6, 3e6), "cs16"))
        metadata = {
            "global": {"core:datatype": "ci16_le", "core:sample_rate": 12e6},
            "captures": [{"core:sample_start": 0, "core:frequency": 1087e6}],
        }
        (self.folder / "in.sigmf-meta").write_text(json.dumps(metadata))
        self.assertEqual(self.call("decode", "in.sigmf-meta").stdout.split(), LINES)
        self.assertIn("Transponders", self.call("info", "in.sigmf-meta").stdout)

    def test_a_pipe_answers_at_once_and_an_interrupt_keeps_its_files(self):
        data = stored(samples(2.4e6), "cu8")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": self.folder}
        with subprocess.Popen([self.program, "decode", "-", "--quiet"], **pipes) as running:
            running.stdin.write(data)
            running.stdin.flush()
            self.assertEqual([running.stdout.readline().decode().strip() for _ in LINES], LINES)
        self.assertEqual(running.returncode, 0)

        command = "decode - --rate 2.4MHz --quiet -o a.avr -o a.sigmf-meta -o a.toml"
        with subprocess.Popen([self.program, *command.split()], **pipes) as running:
            # More than a pipe holds, so the first have been read when this returns.
            running.stdin.write(8 * data)
            running.stdin.flush()
            running.send_signal(signal.SIGINT)
            self.assertEqual(running.wait(60), 0)
        self.assertEqual((self.folder / "a.avr").read_text().split()[: len(LINES)], LINES)
        self.assertEqual((self.folder / "a.sigmf-data").read_bytes()[: len(data)], data)
        written = json.loads((self.folder / "a.sigmf-meta").read_text())["global"]
        self.assertEqual((written["core:datatype"], written["core:sample_rate"]), ("cu8", 2.4e6))
        scenario = tomllib.loads((self.folder / "a.toml").read_text())
        self.assertEqual(scenario["input"]["files"], ["-"])

    def test_wav_gives_its_rate_and_format(self):
        for name, width in (("cu8", 1), ("cs16", 2)):
            with wave.open(str(self.folder / "in.wav"), "wb") as file:
                file.setparams((2, width, 3_300_000, 0, "NONE", ""))
                file.writeframes(stored(samples(3.3e6), name))
            self.assertEqual(self.call("decode", "in.wav").stdout.split(), LINES)
        # As a recorder leaves it that was stopped, and with a chunk of an odd length.
        whole = (self.folder / "in.wav").read_bytes()
        chunks = b"auxi\1\0\0\0..data\0\0\0\0"
        (self.folder / "in.wav").write_bytes(whole[:36] + chunks + whole[44:])
        self.assertEqual(self.call("decode", "in.wav").stdout.split(), LINES)
        (self.folder / "in.wav").write_bytes(whole[:36])
        self.assertIn('no "data" chunk', self.call("decode", "in.wav", status=2).stderr)

    def test_misread_samples_are_refused_with_the_mend(self):
        words = stored(samples(2.4e6), "cs16")
        # The messages come only in the fifth of the stretches that are tried.
        late = bytes(4 * 64 * 2**17) + words
        for data, options, mend in (
            (words, "", "--rate 2.4MHz --format cs16"),
            (late, "--format=cs16 --rate=2MHz", "--rate 2.4MHz"),
            (words[1:], "--format=cs16", "tail -c +4"),
            (
                stored(samples(8e6, -2e6), "cs16"),
                "--format=cs16 --rate=8MHz --set=input.frequency=1088MHz",
                "input.frequency=1092MHz",
            ),
        ):
            with self.subTest(mend):
                (self.folder / "in.bin").write_bytes(data)
                done = self.call("decode", "in.bin", *options.split(), "-o", "a.csv", status=2)
                self.assertIn(mend, done.stderr)
                self.assertFalse((self.folder / "a.csv").exists())

    def test_a_copy_never_loses_the_signal(self):
        for scale, status, words in ((1e-5, 2, "vanish"), (1, 0, ""), (1e3, 2, "clip")):
            (scale * samples(2.4e6)).astype(np.complex64).tofile(self.folder / "in.cf32")
            done = self.call("decode", "in.cf32", "-o", "a.cs16", status=status)
            self.assertIn(words, done.stderr)
        self.assertEqual(self.call("decode", "a.cs16").stdout.split(), LINES)
        with (self.folder / "a.cs16").open("rb") as file:
            command = [self.program, "decode", "-", "-o", file.name]
            done = subprocess.run(command, stdin=file, capture_output=True, text=True, check=False)
        self.assertIn("is an input", done.stderr)

    def test_a_quiet_pipe_needs_no_rate_until_messages_show_another(self):
        quiet = b"\x80" * (2 * 512 * 2**17)
        for data, status in ((quiet, 0), (quiet + stored(samples(2.4e6), "cu8"), 2)):
            command = [self.program, "decode", "-", "--quiet"]
            done = subprocess.run(command, input=data, capture_output=True, check=False)
            self.assertEqual((done.returncode, done.stdout), (status, b""))
        self.assertIn(b"--rate 2.4MHz", done.stderr)

    def test_an_empty_pipe_is_refused(self):
        done = subprocess.run(
            [self.program, "decode", "-"], input="", capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("standard input: ended before its first sample", done.stderr)


class Datasets(Case):
    def test_dataset_and_table_agree(self):
        short = ("--set=simulation.duration=2", "--set=traffic.stray_mode_ac=1500")
        self.call("run", "example:adsb", *short, "-o", "a.h5", "-o", "a.csv", "-o", "a.png")
        rows = self.rows("a.csv")
        self.assertGreater(len(rows), 1024)
        with h5py.File(self.folder / "a.h5") as file:
            self.assertEqual(file.attrs["format"], "chirpwright")
            self.assertEqual(set(file["replies"]), set(rows[0]))
            for name, column in file["replies"].items():
                cells = [row[name] for row in rows]
                self.assertIn("units", column.attrs)
                if column.dtype == float:
                    np.testing.assert_array_equal(column, [float(c or "nan") for c in cells])
                else:
                    self.assertEqual(list(column.asstr()), cells)
            self.assertLessEqual(set(file["aircraft/icao"]), set(file["truth/icao"]))
            self.assertEqual(file["reception"].attrs["sample_rate"], 2.4e6)


class FirstFormat(Case):
    """This file of format1 comes from the first program to write one. Never write it again."""

    def test_an_export_opens_whole_and_gives_the_same_results(self):
        dataset = Path(__file__).resolve().parent / "format1" / "transponder.h5"
        self.call("run", dataset, "-o", "new.h5")
        with h5py.File(dataset) as old, h5py.File(self.folder / "new.h5") as new:
            old.visit(lambda item: self.assertIn(item, new))
            assert_holds(*(tomllib.loads(f.attrs["scenario"]) for f in (new, old)))
            self.assertLessEqual(set(old["replies/hex"]), set(new["replies/hex"]))
            for name in ("aircraft/icao", "aircraft/latitude_deg", "truth/latitude_deg"):
                np.testing.assert_array_equal(new[name], old[name])


if __name__ == "__main__":
    main()
