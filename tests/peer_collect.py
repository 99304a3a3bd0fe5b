"""A lunar recording made with NumPy alone, focused through the command line.

It shares no model with the program: light time is solved about the Earth for every sample, and
the chirps are not filtered.
"""

import functools
import json

import h5py
import numpy as np
from program_case import ProgramCase, main

C = 299_792_458.0
RADIUS = 1_737_400.0
SPIN = 2.6617e-6
CARRIER, BANDWIDTH, LENGTH, INTERVAL, RATE = 2.38e9, 1.5e6, 80e-6, 1.5e-3, 2.5e6
DURATION, DRIFT = 3.2, 4e-6
BEAM_ALONG, BEAM_ACROSS = 2.2, 8.0
CALIBRATION = 5.0
NORTH = np.array([0.0, 0.0, 1.0])


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def turn(v, axis, angle):
    angle = np.asarray(angle)[..., None]
    kept = (v @ axis)[..., None] * axis
    return kept + np.cos(angle) * (v - kept) + np.sin(angle) * np.cross(axis, v)


# In axes that are fixed to the stars and to the Earth's centre, and are the Moon's at time 0.
START = unit(np.array([1.0, 0.7, -0.3]))
POLE = unit(np.cross(START, NORTH + np.array([0.0, 0.2, 0.0])))
LOOK = -np.cos(0.75) * START - np.sin(0.75) * POLE


def moon(t):
    return turn(np.array([-3.8e8, 0.0, 1e7]), NORTH, 2.7e-6 * t)


def station(t):
    return turn(np.array([-5e6, 3e6, 2e6]), NORTH, 7.29e-5 * t)


def in_orbit(v, t):
    return turn(v, POLE, 9.25e-4 * t)


def receiver(t):
    return moon(t) + in_orbit((RADIUS + 52e3) * START, t)


def ground(place, t):
    return moon(t) + turn(place, NORTH, SPIN * t)


def moon_fixed(v, t):
    return turn(v, NORTH, -SPIN * t)


def light_time(source, place, t):
    delay = 0.0
    for _ in range(3):
        delay = np.linalg.norm(source(t - delay) - place, axis=-1) / C
    return delay


def direct_delay(t):
    return light_time(station, receiver(t), t)


def echo_delay(place, t):
    up = light_time(functools.partial(ground, place), receiver(t), t)
    return up + light_time(station, ground(place, t - up), t - up)


def gain(place, t):
    ray = ground(place, t) - receiver(t)
    distance = np.linalg.norm(ray, axis=-1)
    along = np.cross(POLE, START)
    result = 100e3 / distance
    for axis, width in ((along, BEAM_ALONG), (np.cross(LOOK, along), BEAM_ACROSS)):
        sine = np.sum(ray * in_orbit(axis, t), axis=-1) / distance
        result = result * np.sinc(0.443 * sine / np.sin(np.radians(width) / 2))
    return result


def under_beam(t, aside):
    origin = in_orbit((RADIUS + 52e3) * START, t)
    ray = in_orbit(unit(LOOK + aside * START), t)
    reach = -origin @ ray - np.sqrt((origin @ ray) ** 2 - origin @ origin + RADIUS**2)
    return moon_fixed(origin + reach * ray, t)


# Each with its cross-section and its (H, V): an odd bounce, and an even one.
POINTS = [
    (under_beam(1.5, 0.0), 1e4, np.array([1, 1j]) / np.sqrt(2)),
    (under_beam(1.7, 0.03), 4e4, np.array([1, -1j]) / np.sqrt(2)),
]


@functools.cache
def samples():
    """The station's pulses jitter, and some are left out."""
    random = np.random.default_rng(5)
    count = round(DURATION * RATE)
    stream = 20 * random.standard_normal((2, count, 2), np.float32).view(np.complex64)[..., 0]
    sent = np.arange(-1.3, DURATION - 1.2, INTERVAL)
    sent = (sent + random.uniform(-1e-6, 1e-6, sent.size))[random.random(sent.size) > 0.02, None]
    rate = RATE * (1 + DRIFT)

    def add(delay_at, amplitude_at, polarisation):
        middle = sent + delay_at(sent + delay_at(sent + 1.27))
        index = np.rint(middle * rate).astype(int) + np.arange(-101, 102)
        t = index / rate
        delay = delay_at(t)
        since = t - delay - sent
        wander = 2 * np.sin(3 * t) + 0.1 * np.sin(70 * t)
        turns = -0.5 * BANDWIDTH / LENGTH * since**2 - CARRIER * (delay + DRIFT * t) + wander
        values = amplitude_at(middle) * np.exp(2j * np.pi * turns)
        kept = (abs(since) < LENGTH / 2) & (index >= 0) & (index < count)
        stream[:, index[kept]] += polarisation[:, None] * values[kept]

    add(direct_delay, lambda _: 300, np.array([0.6, 0.8j]))
    for place, rcs, polarisation in POINTS:
        response = CALIBRATION * np.sqrt(rcs) * polarisation
        add(functools.partial(echo_delay, place), functools.partial(gain, place), response)
    return stream


def counts():
    return np.rint(np.stack([samples().real, samples().imag], axis=-1)).astype(np.int16)


class Collect(ProgramCase):
    def write(self, data, positions=np.float64, **storage):
        t = np.arange(-4.0, 9.0, 2.0)
        with h5py.File(self.folder / "pass.h5", "w") as file:
            group = file.create_group("collect")
            group.create_dataset("samples", data=data, **storage)
            group["time"] = t
            for name, body in (("station", station), ("receiver", receiver)):
                group[f"{name}_position"] = moon_fixed(body(t) - moon(t), t).astype(positions)
            group["boresight"] = moon_fixed(in_orbit(LOOK, t), t)
            group.attrs.update(
                carrier=CARRIER,
                bandwidth=BANDWIDTH,
                pulse_length=LENGTH,
                pulse_interval=INTERVAL,
                sample_rate=RATE,
                sweep="down",
                beam_along=BEAM_ALONG,
                beam_across=BEAM_ACROSS,
                calibration=CALIBRATION,
            )

    def focus(self, *options):
        outputs = ("-o", "out.h5", "--products", "images", "--json")
        result = self.call("focus", "pass.h5", *outputs, *options)
        return json.loads(result.stdout)

    def test_points_focus_where_they_are(self):
        self.write(counts())
        report = self.focus("--set", "image.spacing_along=1", "--size", "1000", "400")
        drift = report["figures"]["clock_drift_ppm"]["value"]
        self.assertAlmostEqual(drift, 1e6 * DRIFT, delta=0.2)
        with h5py.File(self.folder / "out.h5") as file:
            origin, x_axis, y_axis = (
                file["projection"][name][...].ravel() for name in ("origin", "x_axis", "y_axis")
            )
            x, y, h, v = (file["images"][name][...] for name in "xyhv")
        power = np.nan_to_num(abs(h) ** 2 + abs(v) ** 2)
        for place, rcs, polarisation in POINTS:
            along = RADIUS * np.arctan2(place @ x_axis, place @ unit(origin))
            across = RADIUS * np.arctanh(unit(place) @ y_axis)
            near = (abs(x - along) < 100) & (abs(y - across) < 500)[:, None]
            j, i = np.unravel_index(np.argmax(power * near), power.shape)
            self.assertAlmostEqual(x[i], along, delta=1)
            self.assertAlmostEqual(y[j], across, delta=20)
            self.assertAlmostEqual(10 * np.log10(power[j, i] / rcs), 0, delta=0.5)
            self.assertLess(abs(v[j, i] / h[j, i] - polarisation[1] / polarisation[0]), 0.01)

    def test_storage_changes_nothing(self):
        images = []
        as_complex = counts().astype(np.float32).view(np.complex64)[..., 0]
        unsigned = (counts().astype(np.int32) + 32768).astype(">u2")
        for data, storage in (
            (counts(), {}),
            (as_complex, {}),
            (unsigned, {"chunks": (1, 1 << 18, 2), "compression": "gzip", "compression_opts": 1}),
        ):
            self.write(data, **storage)
            self.focus("--size", "100", "40")
            with h5py.File(self.folder / "out.h5") as file:
                images.append(file["images/h"][...])
        self.assertGreater(abs(images[0]).max(), 1)
        for image in images[1:]:
            np.testing.assert_allclose(image, images[0], atol=1e-4)

    def test_mistakes_are_named(self):
        short = counts()[:, :500_000]
        holed = short.astype(np.float32)
        holed[1, 1234, 0] = np.nan
        for data, positions, message in (
            (short[0], np.float64, "[2, samples, 2]"),
            (short, np.float32, "single precision"),
            (short[..., ::-1], np.float64, "order of I and Q"),
            (holed, np.float64, "[1, 1234] is not a finite number"),
        ):
            self.write(data, positions)
            self.assertIn(message, self.call("focus", "pass.h5", "-o", "out.h5", status=2).stderr)
            self.assertFalse((self.folder / "out.h5").exists())


if __name__ == "__main__":
    main()
