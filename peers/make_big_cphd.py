"""Writes an X-band spaceborne spotlight collection as CPHD 1.1.0, with NumPy alone.

The samples are noise and five unit points. It prints the `focus` options of the image that suits
the collection, and, on standard error, where in that image the points lie.
"""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# An XML element's children by name. A name may go on with attributes.
Tree = dict[str, Any]

LIGHT = 299_792_458.0
EQUATORIAL, ECCENTRICITY2 = 6_378_137.0, 6.69437999014e-3
LATITUDE, LONGITUDE = np.radians(37.8), np.radians(-117.6)
CARRIER, BANDWIDTH = 9.6e9, 600e6
SLANT_RANGE, INCIDENCE, SPEED = 700e3, np.radians(40), 7600.0
# Of the ground's spectrum, in range and in azimuth alike.
CELL = LIGHT / (2 * BANDWIDTH * np.sin(INCIDENCE))
SPACING = 0.3
# As shares of the image's width and height, from its centre.
POINTS = np.array([[0, 0], [-0.45, -0.45], [0.45, 0.45], [0.3, -0.2], [-0.15, 0.35]])
NOISE = 4.0
COUNTS_PER_UNIT = 1000.0
BLOCK = 32

VECTORS = ("TxPos", "TxVel", "RcvPos", "RcvVel", "SRPPos")
NAMES = (
    *("TxTime", "TxPos", "TxVel", "RcvTime", "RcvPos", "RcvVel", "SRPPos", "AmpSF", "aFDOP"),
    *("aFRR1", "aFRR2", "FX1", "FX2", "TOA1", "TOA2", "TDTropoSRP", "SC0", "SCSS"),
)
PVP = np.dtype([(name, ">f8", (3,) if name in VECTORS else ()) for name in NAMES])

EAST = np.array([-np.sin(LONGITUDE), np.cos(LONGITUDE), 0])
UP = np.array([EAST[1] * np.cos(LATITUDE), -EAST[0] * np.cos(LATITUDE), np.sin(LATITUDE)])
NORTH = np.cross(UP, EAST)
ACROSS_RADIUS = EQUATORIAL / np.sqrt(1 - ECCENTRICITY2 * np.sin(LATITUDE) ** 2)
ALONG_RADIUS = ACROSS_RADIUS**3 * (1 - ECCENTRICITY2) / EQUATORIAL**2
SCENE = ACROSS_RADIUS * UP * [1, 1, 1 - ECCENTRICITY2]
# The satellite flies north and looks east, so the image's x is east and its y is north.
MIDDLE = SCENE + SLANT_RANGE * (np.cos(INCIDENCE) * UP - np.sin(INCIDENCE) * EAST)


def norm(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def orbit(time: Array) -> tuple[Array, Array]:
    """Positions and velocities on a circle, in seconds from the middle of the aperture."""
    radius = norm(MIDDLE)
    outward = MIDDLE / radius
    forward = NORTH - (NORTH @ outward) * outward
    forward /= norm(forward)
    angle = (SPEED / radius * time)[:, None]
    return (
        radius * (np.cos(angle) * outward + np.sin(angle) * forward),
        SPEED * (np.cos(angle) * forward - np.sin(angle) * outward),
    )


def delay(pvp: Array, point: Array) -> Array:
    return np.asarray((norm(pvp["TxPos"] - point) + norm(pvp["RcvPos"] - point)) / LIGHT)


def make_pvps(options: argparse.Namespace) -> Array:
    duration = LIGHT / CARRIER / (2 * CELL) * SLANT_RANGE / SPEED
    time = np.linspace(-duration / 2, duration / 2, options.pulses)
    pvp = np.zeros(options.pulses, PVP)
    pvp["TxTime"] = time + duration / 2
    pvp["TxPos"], pvp["TxVel"] = orbit(time)
    pvp["RcvPos"], pvp["SRPPos"] = pvp["TxPos"], SCENE
    for _ in range(3):
        pvp["RcvPos"], pvp["RcvVel"] = orbit(time + delay(pvp, SCENE))
    pvp["RcvTime"] = pvp["TxTime"] + delay(pvp, SCENE)
    pvp["AmpSF"] = 1 / COUNTS_PER_UNIT if options.format == "CI4" else 1
    # As a radar does that keeps its band fixed on the ground.
    stretch = norm(pvp["TxPos"] - SCENE) / SLANT_RANGE if options.varying else 1
    pvp["SC0"] = pvp["FX1"] = stretch * (CARRIER - BANDWIDTH / 2)
    pvp["SCSS"] = stretch * BANDWIDTH / options.samples
    pvp["FX2"] = pvp["SC0"] + (options.samples - 1) * pvp["SCSS"]
    pvp["TOA2"] = 0.4 * options.samples / BANDWIDTH
    pvp["TOA1"] = -pvp["TOA2"]
    return pvp


def to_xml(tree: Tree) -> str:
    return "".join(
        f"<{name}>{to_xml(value) if isinstance(value, dict) else value}</{name.split()[0]}>"
        for name, value in tree.items()
    )


def xyz(vector: Array) -> Tree:
    return dict(zip("XYZ", vector.tolist(), strict=False))


def lat_lon(x: float, y: float) -> Tree:
    return {
        "Lat": np.degrees(LATITUDE + y / ALONG_RADIUS),
        "Lon": np.degrees(LONGITUDE + x / (ACROSS_RADIUS * np.cos(LATITUDE))),
    }


def scene_coordinates(size: Array) -> Tree:
    x, y = size * SPACING / 2
    corners = enumerate([(-x, -y), (-x, y), (x, y), (x, -y)], 1)
    return {
        "EarthModel": "WGS_84",
        "IARP": {"ECF": xyz(SCENE), "LLH": lat_lon(0, 0) | {"HAE": 0}},
        "ReferenceSurface": {"Planar": {"uIAX": xyz(EAST), "uIAY": xyz(NORTH)}},
        "ImageArea": {"X1Y1": {"X": -x, "Y": -y}, "X2Y2": {"X": x, "Y": y}},
        "ImageAreaCornerPoints": {f'IACP index="{i}"': lat_lon(*corner) for i, corner in corners},
        "ImageGrid": {
            "IARPLocation": {"Line": size[0] // 2, "Sample": size[1] // 2},
            "IAXExtent": {"LineSpacing": SPACING, "FirstLine": 0, "NumLines": size[0]},
            "IAYExtent": {"SampleSpacing": SPACING, "FirstSample": 0, "NumSamples": size[1]},
        },
    }


def monostatic_geometry(vector: Array) -> Tree:
    position = (vector["TxPos"] + vector["RcvPos"]) / 2
    velocity = (vector["TxVel"] + vector["RcvVel"]) / 2
    sight = position - SCENE
    normal = np.cross(velocity, sight)

    def between(a: Array, b: Array) -> float:
        return float(np.degrees(np.arctan2(norm(np.cross(a, b)), a @ b)))

    def bearing(direction: Array) -> float:
        return float(np.degrees(np.arctan2(direction @ EAST, direction @ NORTH)) % 360)

    return {
        "ARPPos": xyz(position),
        "ARPVel": xyz(velocity),
        "SideOfTrack": "R",
        "SlantRange": norm(sight),
        "GroundRange": norm(SCENE) * np.radians(between(position, SCENE)),
        "DopplerConeAngle": between(velocity, -sight),
        "GrazeAngle": 90 - between(sight, UP),
        "IncidenceAngle": between(sight, UP),
        "AzimuthAngle": bearing(sight),
        "TwistAngle": between(normal, np.cross(UP, sight)) - 90,
        "SlopeAngle": between(normal, UP),
        "LayoverAngle": bearing(-normal),
    }


def channel(pvp: Array, varying: bool) -> Tree:
    fixed = "false" if varying else "true"
    low, high = pvp["FX1"].min(), pvp["FX2"].max()
    return {
        **{"RefChId": "VV", "FXFixedCPHD": fixed, "TOAFixedCPHD": "true", "SRPFixedCPHD": "true"},
        "Parameters": {
            **{"Identifier": "VV", "RefVectorIndex": len(pvp) // 2},
            **{"FXFixed": fixed, "TOAFixed": "true", "SRPFixed": "true"},
            "Polarization": {"TxPol": "V", "RcvPol": "V"},
            **{"FxC": (low + high) / 2, "FxBW": high - low, "TOASaved": 2 * pvp["TOA2"][0]},
            "DwellTimes": {"CODId": "all", "DwellId": "all"},
        },
    }


def metadata(options: argparse.Namespace, pvp: Array, size: Array) -> str:
    meeting = pvp["TxTime"] + norm(pvp["TxPos"] - SCENE) / LIGHT
    dwell = {"CODTime": (meeting[0] + meeting[-1]) / 2, "DwellTime": meeting[-1] - meeting[0]}
    dwells: Tree = {}
    for name, value in dwell.items():
        polynomial = {'Coef exponent1="0" exponent2="0"': value}
        dwells[f"Num{name}s"] = 1
        dwells[name] = {"Identifier": "all", f'{name}Poly order1="0" order2="0"': polynomial}
    sizes = [3 if name in VECTORS else 1 for name in NAMES]
    tree = {
        "CollectionID": {
            **{"CollectorName": "Synthetic", "CoreName": "Benchmark", "CollectType": "MONOSTATIC"},
            "RadarMode": {"ModeType": "SPOTLIGHT"},
            **{"Classification": "UNCLASSIFIED", "ReleaseInfo": "UNRESTRICTED"},
        },
        "Global": {
            **{"DomainType": "FX", "SGN": -1},
            "Timeline": {
                "CollectionStart": "2024-01-01T00:00:00Z",
                **{"TxTime1": pvp["TxTime"][0], "TxTime2": pvp["TxTime"][-1]},
            },
            "FxBand": {"FxMin": pvp["FX1"].min(), "FxMax": pvp["FX2"].max()},
            "TOASwath": {"TOAMin": pvp["TOA1"][0], "TOAMax": pvp["TOA2"][0]},
        },
        "SceneCoordinates": scene_coordinates(size),
        "Data": {
            "SignalArrayFormat": options.format,
            **{"NumBytesPVP": PVP.itemsize, "NumCPHDChannels": 1},
            "Channel": {
                **{"Identifier": "VV", "NumVectors": len(pvp), "NumSamples": options.samples},
                **{"SignalArrayByteOffset": 0, "PVPArrayByteOffset": 0},
            },
            "NumSupportArrays": 0,
        },
        "Channel": channel(pvp, options.varying),
        "PVP": {
            name: {
                **{"Offset": sum(sizes[:i]), "Size": sizes[i]},
                "Format": "X=F8;Y=F8;Z=F8;" if name in VECTORS else "F8",
            }
            for i, name in enumerate(NAMES)
        },
        "Dwell": dwells,
        "ReferenceGeometry": {
            "SRP": {"ECF": xyz(SCENE), "IAC": xyz(np.zeros(3))},
            "ReferenceTime": meeting[len(pvp) // 2],
            **{f"SRP{name}": value for name, value in dwell.items()},
            "Monostatic": monostatic_geometry(pvp[len(pvp) // 2]),
        },
    }
    return to_xml({'CPHD xmlns="http://api.nsgreg.nga.mil/schema/cphd/1.1.0"': tree})


def signal(options: argparse.Namespace, pvp: Array, places: Array, seed: int) -> bytes:
    """Each point's ramp of phase is a coarse one times a fine one, which saves most sines."""
    x, y = places.T
    drop = x**2 / (2 * ACROSS_RADIUS) + y**2 / (2 * ALONG_RADIUS)
    points = SCENE + np.outer(x, EAST) + np.outer(y, NORTH) - np.outer(drop, UP)
    step = pvp["SCSS"][:, None, None]
    coarse = pvp["SC0"][:, None, None] + step * np.arange(0, options.samples, 128)[:, None]
    parts = np.random.default_rng(seed).standard_normal((len(pvp), 2 * options.samples), np.float32)
    parts *= NOISE
    for point in points:
        slope = -2j * np.pi * (delay(pvp, point) - delay(pvp, SCENE))[:, None, None]
        ramps = [np.exp(slope * f).astype(np.complex64) for f in (coarse, step * np.arange(128))]
        parts += (ramps[0] * ramps[1]).reshape(len(pvp), -1).view(np.float32)[:, : parts.shape[1]]
    if options.format == "CI4":
        counts: Array = np.rint(parts * COUNTS_PER_UNIT).clip(-32767, 32767)
        return counts.astype(">i2").tobytes()
    return parts.astype(">f4").tobytes()


def write(options: argparse.Namespace, size: Array, places: Array) -> None:
    pvp = make_pvps(options)
    xml = metadata(options, pvp, size).encode()
    row_bytes = options.samples * int(options.format[2])
    header, offsets, offset = "CPHD/1.1.0\n", {}, 1024
    for name, count in {"XML": len(xml), "PVP": pvp.nbytes, "SIGNAL": len(pvp) * row_bytes}.items():
        header += f"{name}_BLOCK_SIZE := {count}\n{name}_BLOCK_BYTE_OFFSET := {offset}\n"
        offsets[name] = offset
        offset += (count // 64 + 2) * 64
    header += "CLASSIFICATION := UNCLASSIFIED\nRELEASE_INFO := UNRESTRICTED\n\f\n"

    def put(first: int, content: bytes) -> None:
        with options.file.open("r+b") as file:
            file.seek(first)
            file.write(content)

    def put_block(first: int) -> None:
        content = signal(options, pvp[first : first + BLOCK], places, first)
        put(offsets["SIGNAL"] + first * row_bytes, content)

    options.file.write_bytes(header.encode())
    put(offsets["XML"], xml + b"\f\n")
    put(offsets["PVP"], pvp.tobytes())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(put_block, range(0, len(pvp), BLOCK)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--pulses", type=int, default=15000)
    parser.add_argument("--samples", type=int, default=15000)
    parser.add_argument("--format", choices=["CF8", "CI4"], default="CF8")
    parser.add_argument("--varying", action="store_true", help="change SC0 and SCSS with the pulse")
    options = parser.parse_args()
    size = np.array([options.samples * 4 // 5, options.pulses * 3 // 5])
    places = np.round(POINTS * size) * SPACING
    write(options, size, places)
    print("unit points at x, y:", *(f"({x:.1f}, {y:.1f})" for x, y in places), file=sys.stderr)
    print(f"--spacing {SPACING} --size {size[0]} {size[1]}")


if __name__ == "__main__":
    main()
