"""CPHD files that sarkit writes, of unit points at known latitudes and longitudes."""

import dataclasses
import datetime

import lxml.etree
import numpy as np
import pyproj
import sarkit.cphd as skcphd

LIGHT = 299_792_458.0
GEODETIC = pyproj.Transformer.from_crs("EPSG:4979", "EPSG:4978")
LATITUDE, LONGITUDE = -33.9, 151.2
# Metres east and north of the scene's centre.
POINTS = ((9.0, -14.0), (-21.0, 6.0))
HALF_AREA = 40.0


def to_earth(latitude, longitude, height):
    return np.stack(GEODETIC.transform(latitude, longitude, height), axis=-1)


def to_geodetic(positions):
    return GEODETIC.transform(*np.moveaxis(positions, -1, 0), direction="INVERSE")


def unit(vector):
    return vector / np.linalg.norm(vector)


def delay(pvp, points):
    """[..., vector]"""
    ends = (pvp["TxPos"], pvp["RcvPos"])
    return sum(np.linalg.norm(end - points, axis=-1) for end in ends) / LIGHT


@dataclasses.dataclass
class Site:
    height: float = 0.0

    def __post_init__(self):
        self.centre = to_earth(LATITUDE, LONGITUDE, self.height)
        self.up = unit(to_earth(LATITUDE, LONGITUDE, self.height + 1e3) - self.centre)
        self.east = unit(np.cross([0, 0, 1], self.up))
        self.north = np.cross(self.up, self.east)

    def at(self, east, north, up=0.0):
        terms = zip((east, north, up), (self.east, self.north, self.up), strict=True)
        return self.centre + sum(np.multiply.outer(size, axis) for size, axis in terms)


@dataclasses.dataclass
class Channel:
    """An aircraft flies north at 100 m/s and looks east."""

    site: Site = dataclasses.field(default_factory=Site)
    name: str = "A"
    polarisation: str = "VV"
    vectors: int = 160
    samples: int = 128
    first_frequency: float = 9.5e9
    # Metres north of the scene's centre, at the first and the last vector.
    track: tuple = (-40.0, 40.0)
    # From the transmitter: east, north and up.
    baseline: tuple = (0.0, 0.0, 0.0)

    def __post_init__(self):
        vectors = ("TxPos", "TxVel", "RcvPos", "RcvVel", "SRPPos")
        scalars = "TxTime RcvTime AmpSF aFDOP aFRR1 aFRR2 FX1 FX2 TOA1 TOA2 TDTropoSRP SC0 SCSS"
        # The positions come last, unlike in the standard's table.
        fields = [(name, "f8") for name in scalars.split()] + [("SIGNAL", "i8")]
        pvp = self.pvp = np.zeros(self.vectors, fields + [(name, "3f8") for name in vectors])
        north = np.linspace(*self.track, self.vectors)
        pvp["TxTime"] = 10 + north / 100
        pvp["TxPos"] = self.site.at(-4000.0, north, 3000.0)
        pvp["RcvPos"] = pvp["TxPos"] + self.site.at(*self.baseline) - self.site.centre
        pvp["TxVel"] = pvp["RcvVel"] = 100 * self.site.north
        pvp["SRPPos"] = self.site.centre
        pvp["AmpSF"] = pvp["SIGNAL"] = 1
        self.tune(self.first_frequency, 1.2e6)
        pvp["TOA1"], pvp["TOA2"] = -3.3e-7, 3.3e-7

    def tune(self, first, step):
        self.pvp["SC0"] = self.pvp["FX1"] = first
        self.pvp["SCSS"] = step
        self.pvp["FX2"] = self.frequencies()[:, -1]

    def frequencies(self):
        return self.pvp["SC0"][:, None] + self.pvp["SCSS"][:, None] * np.arange(self.samples)

    def phases(self, point):
        """In turns."""
        delays = delay(self.pvp, point) - delay(self.pvp, self.pvp["SRPPos"])
        return self.frequencies() * delays[:, None]

    def listen(self, points=POINTS):
        """The signal with SGN = -1, as the standard's model has it."""
        pvp = self.pvp
        pvp["RcvTime"] = pvp["TxTime"] + delay(pvp, pvp["SRPPos"]) + pvp["TDTropoSRP"]
        self.signal = sum(np.exp(-2j * np.pi * self.phases(self.site.at(*p))) for p in points)
        return self

    def stored(self, number_format, sign):
        """Sets AmpSF, and rounds the signal as the file holds it."""
        peak = {"CI2": 120, "CI4": 30000, "CF8": 0.01}[number_format]
        self.pvp["AmpSF"] = np.linspace(2, 3, self.vectors) / peak
        values = self.signal / self.pvp["AmpSF"][:, None]
        values = values.conj() if sign > 0 else values
        array = np.zeros(values.shape, skcphd.binary_format_string_to_dtype(number_format))
        if number_format == "CF8":
            array[:] = values
        else:
            values = values.round()
            array["real"], array["imag"] = values.real, values.imag
            self.signal = (values.conj() if sign > 0 else values) * self.pvp["AmpSF"][:, None]
        return array


def describe_scene(site, half, planar):
    surface = {"Planar": {"uIAX": site.east, "uIAY": site.north}}
    if not planar:
        east, north = (
            np.radians(np.array(to_geodetic(site.at(*step))[:2]) - (LATITUDE, LONGITUDE))
            for step in ((1.0, 0.0), (0.0, 1.0))
        )
        surface = {"HAE": {"uIAXLL": east, "uIAYLL": north}}
    x, y = half
    corners = np.array([site.at(*corner) for corner in ((-x, -y), (-x, y), (x, y), (x, -y))])
    return {
        "EarthModel": "WGS_84",
        "IARP": {"ECF": site.centre, "LLH": [LATITUDE, LONGITUDE, site.height]},
        "ReferenceSurface": surface,
        "ImageArea": {"X1Y1": [-x, -y], "X2Y2": [x, y]},
        "ImageAreaCornerPoints": np.stack(to_geodetic(corners)[:2], axis=-1),
    }


def describe_channels(root, channels, arrays):
    signal_byte = pvp_byte = 0
    for channel, array in zip(channels, arrays, strict=True):
        place = {"SignalArrayByteOffset": signal_byte, "PVPArrayByteOffset": pvp_byte}
        size = {"NumVectors": channel.vectors, "NumSamples": channel.samples}
        root["Data"].add("Channel", {"Identifier": channel.name} | size | place)
        signal_byte += array.nbytes
        pvp_byte += channel.pvp.nbytes
        parameters = {
            "Identifier": channel.name,
            "RefVectorIndex": channel.vectors // 2,
            "Polarization": dict(zip(("TxPol", "RcvPol"), channel.polarisation, strict=True)),
            "DwellTimes": {"CODId": "all", "DwellId": "all"},
        }
        root["Channel"].add("Parameters", parameters)
    for name, (dtype, offset) in channels[0].pvp.dtype.fields.items():
        root["PVP"][name] = {"Offset": offset // 8, "Size": dtype.itemsize // 8, "dtype": dtype}


def write(path, channels, version="1.1.0", number_format="CF8", sign=-1, planar=True, **changes):
    """`changes` are values in the XML, by their path with underscores for slashes."""
    namespace = f"http://api.nsgreg.nga.mil/schema/cphd/{version}"
    root = skcphd.ElementWrapper(lxml.etree.Element(f"{{{namespace}}}CPHD"))
    root["CollectionID"] = {
        "CollectorName": "Test",
        "CoreName": "Points",
        "CollectType": "BISTATIC" if any(channels[0].baseline) else "MONOSTATIC",
        "RadarMode": {"ModeType": "SPOTLIGHT"},
        "Classification": "UNCLASSIFIED",
        "ReleaseInfo": "UNRESTRICTED",
    }
    start = datetime.datetime(2021, 3, 4, 5, 6, 7, 890000, datetime.UTC)
    root["Global"] = {"DomainType": "FX", "SGN": sign, "Timeline": {"CollectionStart": start}}
    half = changes.pop("half_area", (HALF_AREA, HALF_AREA))
    root["SceneCoordinates"] = describe_scene(channels[0].site, half, planar)
    root["Data"] = {"SignalArrayFormat": number_format, "NumBytesPVP": channels[0].pvp.itemsize}
    root["Channel"]["RefChId"] = channels[0].name
    arrays = [channel.stored(number_format, sign) for channel in channels]
    describe_channels(root, channels, arrays)
    centre, length = changes.pop("dwell", ([[10.0]], [[0.8]]))
    root["Dwell"].add("CODTime", {"Identifier": "all", "CODTimePoly": np.array(centre)})
    root["Dwell"].add("DwellTime", {"Identifier": "all", "DwellTimePoly": np.array(length)})
    for place, value in changes.items():
        root.elem.find("{*}" + place.replace("_", "/{*}")).text = value
    metadata = skcphd.Metadata(xmltree=root.elem.getroottree())
    with path.open("wb") as file, skcphd.Writer(file, metadata) as writer:
        for channel, array in zip(channels, arrays, strict=True):
            pvp = np.zeros(channel.vectors, skcphd.get_pvp_dtype(metadata.xmltree))
            for name in pvp.dtype.names:
                pvp[name] = channel.pvp[name]
            writer.write_signal(channel.name, array)
            writer.write_pvp(channel.name, pvp)
