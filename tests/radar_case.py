"""What the radar's checks from outside share: echoes in closed form, and calls of the program."""

import json

import numpy as np
from program_case import ProgramCase

C = 299_792_458.0
RATE, PRF, CARRIER = 5e6, 10e3, 3e9
BANDWIDTH, LENGTH = 4e6, 12.8e-6
RADAR = ("--rate", "5MHz", "--prf", "10kHz", "--carrier", "3GHz")
PULSED = (*RADAR, "--waveform", "pulse.npy")
# Range, velocity and amplitude.
TARGETS = ((3010.0, 62.0, 1.0), (9120.0, -140.0, 0.7))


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


class Case(ProgramCase):
    columns = ("range_m", "velocity_m_s", "snr_db")

    def setUp(self):
        super().setUp()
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
