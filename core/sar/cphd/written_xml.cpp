// The XML of the CPHD files that we write, in the order of the schema.

#include "core/sar/cphd/cphd_file.hpp"
#include "core/sar/cphd/view_angles.hpp"
#include "core/sar/cphd/written_channels.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/imaging.hpp"

#include <limits>

namespace cw::sar::cphd {
namespace {

/// The members of WrittenVector, and their sizes in words.
constexpr std::array<std::pair<const char*, int>, 17> layout{{{"TxTime", 1},
                                                              {"TxPos", 3},
                                                              {"TxVel", 3},
                                                              {"RcvTime", 1},
                                                              {"RcvPos", 3},
                                                              {"RcvVel", 3},
                                                              {"SRPPos", 3},
                                                              {"aFDOP", 1},
                                                              {"aFRR1", 1},
                                                              {"aFRR2", 1},
                                                              {"FX1", 1},
                                                              {"FX2", 1},
                                                              {"TOA1", 1},
                                                              {"TOA2", 1},
                                                              {"TDTropoSRP", 1},
                                                              {"SC0", 1},
                                                              {"SCSS", 1}}};
static_assert(sizeof(WrittenVector) == 27 * wordBytes);

void addXy(XmlElement parent, std::string_view name, AreaPoint point) {
    const XmlElement element = parent.add(name);
    element.add("X", point.x);
    element.add("Y", point.y);
}

double referenceTime(const WrittenVector& vector) {
    return vector.txTime + distance(vector.txPosition, vector.srp) / speedOfLight;
}

/// From the receiver to the transmitter, at its nearest while the echo is on its way.
double separation(const WrittenVector& vector) {
    const Vec3 flown = vector.txPosition + (vector.rxTime - vector.txTime) * vector.txVelocity;
    return std::min(distance(vector.rxPosition, vector.txPosition),
                    distance(vector.rxPosition, flown));
}

std::string_view polarisationOf(const std::string& name) {
    constexpr std::array<std::string_view, 8> listed{"X", "Y", "V", "H", "S", "E", "RHC", "LHC"};
    const auto* found = std::ranges::find(listed, name);
    return found == listed.end() ? "UNSPECIFIED" : *found;
}

void addPlatform(XmlElement element, const nga::PlatformView& view) {
    element.add("SideOfTrack", view.looksLeft ? "L" : "R");
    element.add("SlantRange", view.slantRange);
    element.add("GroundRange", view.groundRange);
    element.add("DopplerConeAngle", view.dopplerCone);
    element.add("GrazeAngle", view.angles.graze);
    element.add("IncidenceAngle", 90 - view.angles.graze);
    element.add("AzimuthAngle", view.angles.azimuth);
}

void addSlantPlane(XmlElement element, const nga::SlantAngles& angles) {
    element.add("TwistAngle", angles.twist);
    element.add("SlopeAngle", angles.slope);
    element.add("LayoverAngle", angles.layover);
}

void addMonostatic(XmlElement element, const WrittenVector& vector) {
    const Vec3 position = 0.5 * (vector.txPosition + vector.rxPosition);
    const Vec3 velocity = 0.5 * (vector.txVelocity + vector.rxVelocity);
    const nga::PlatformView view = nga::viewFrom(position, velocity, vector.srp);
    nga::addXyz(element, "ARPPos", position);
    nga::addXyz(element, "ARPVel", velocity);
    addPlatform(element, view);
    addSlantPlane(element, view.angles);
}

void addBistatic(XmlElement element, const WrittenVector& v) {
    const nga::BistaticView view =
        nga::viewFrom(v.txPosition, v.txVelocity, v.rxPosition, v.rxVelocity, v.srp);
    element.add("AzimuthAngle", view.angles.azimuth);
    element.add("AzimuthAngleRate", view.azimuthRate);
    element.add("BistaticAngle", view.bistaticAngle);
    element.add("BistaticAngleRate", view.bistaticAngleRate);
    element.add("GrazeAngle", view.angles.graze);
    addSlantPlane(element, view.angles);
    const auto addEnd = [&](const char* name, double time, Vec3 position, Vec3 velocity) {
        const XmlElement platform = element.add(name);
        platform.add("Time", time);
        nga::addXyz(platform, "Pos", position);
        nga::addXyz(platform, "Vel", velocity);
        addPlatform(platform, nga::viewFrom(position, velocity, v.srp));
    };
    addEnd("TxPlatform", v.txTime, v.txPosition, v.txVelocity);
    addEnd("RcvPlatform", v.rxTime, v.rxPosition, v.rxVelocity);
}

class Author {
public:
    Author(const WrittenChannels& channels, const Subject& subject)
        : channels_(channels), subject_(subject), collection_(subject.collection),
          surface_(imageSurface(collection_)),
          reference_(*std::ranges::max_element(
              channels.all(), {}, [&](const auto& one) { return separation(middleOf(one)); })) {
        surface_.origin = surface_.at(0, 0);
    }

    void write(XmlElement root) const {
        // One antenna's phase centres may be this far apart.
        const bool bistatic = separation(middleOf(reference_)) > 0.1;
        Circumstances circumstances = collection_.circumstances;
        if (circumstances.mode.empty() && subject_.simulation != nullptr) {
            const bool stares = subject_.scenario.word(fields().antenna.pointing) == "spotlight";
            circumstances.mode = stares ? "SPOTLIGHT" : "STRIPMAP";
        }
        // It is also a line of the header.
        std::ranges::replace_if(
            circumstances.classification, [](unsigned char c) { return c < ' '; }, ' ');
        const XmlElement about =
            nga::addCollectionInfo(root, "CollectionID", circumstances, bistatic);
        about.add("ReleaseInfo",
                  subject_.simulation != nullptr ? "UNRESTRICTED" : "AS THE SOURCE DATA");
        about.add("Parameter", "true").with("name", skirtsParameter);
        addGlobal(root.add("Global"));
        addScene(root.add("SceneCoordinates"));
        addData(root.add("Data"));
        addChannels(root.add("Channel"));
        addLayout(root.add("PVP"));
        addDwells(root.add("Dwell"));
        addGeometry(root.add("ReferenceGeometry"), bistatic);
    }

private:
    [[nodiscard]] WrittenVector middleOf(const WrittenChannel& channel) const {
        return channels_.vector(channel, channel.pulses.count / 2);
    }

    /// When the first and the last pulse meet the scene.
    [[nodiscard]] std::pair<double, double> dwellOf(const WrittenChannel& channel) const {
        return {referenceTime(channels_.vector(channel, 0)),
                referenceTime(channels_.vector(channel, channel.pulses.count - 1))};
    }

    [[nodiscard]] AreaPoint locate(Vec3 position) const {
        const Vec3 offset = position - surface_.origin;
        return {dot(offset, surface_.xAxis), dot(offset, surface_.yAxis)};
    }

    /// Around the outer edges of the image's pixels.
    [[nodiscard]] Area imageArea() const {
        const ImageGrid& grid = subject_.settings.grid;
        const AreaPoint half{grid.x.step / 2, grid.y.step / 2};
        const Area pixels{AreaPoint{grid.x.start, grid.y.start} - half,
                          AreaPoint{grid.x.last(), grid.y.last()} + half};
        constexpr double far = std::numeric_limits<double>::infinity();
        Area area{{far, far}, {-far, -far}};
        for (const AreaPoint corner : pixels.corners()) {
            const AreaPoint point = locate(subject_.settings.positionAt(corner.x, corner.y));
            area = {{std::min(area.low.x, point.x), std::min(area.low.y, point.y)},
                    {std::max(area.high.x, point.x), std::max(area.high.y, point.y)}};
        }
        return area;
    }

    void addGlobal(XmlElement global) const {
        std::vector<double> times;
        std::vector<double> edges;
        for (const WrittenChannel& channel : channels_.all()) {
            const WrittenVector first = channels_.vector(channel, 0);
            times.push_back(first.txTime);
            times.push_back(channels_.vector(channel, channel.pulses.count - 1).txTime);
            edges.insert(edges.end(), first.band.begin(), first.band.end());
        }
        const auto addLimits = [](XmlElement element, const char* low, const char* high,
                                  std::span<const double> values) {
            element.add(low, std::ranges::min(values));
            element.add(high, std::ranges::max(values));
        };
        global.add("DomainType", "FX");
        global.add("SGN", "-1");
        const XmlElement timeline = global.add("Timeline");
        timeline.add("CollectionStart", nga::formatDateTime(channels_.start()));
        addLimits(timeline, "TxTime1", "TxTime2", times);
        addLimits(global.add("FxBand"), "FxMin", "FxMax", edges);
        addLimits(global.add("TOASwath"), "TOAMin", "TOAMax", middleOf(reference_).savedDelays);
    }

    void addScene(XmlElement scene) const {
        scene.add("EarthModel", "WGS_84");
        nga::addEarthPoint(scene, "IARP", surface_.origin);
        const XmlElement plane = scene.add("ReferenceSurface").add("Planar");
        nga::addXyz(plane, "uIAX", surface_.xAxis);
        nga::addXyz(plane, "uIAY", surface_.yAxis);
        const Area area = imageArea();
        const XmlElement bounds = scene.add("ImageArea");
        addXy(bounds, "X1Y1", area.low);
        addXy(bounds, "X2Y2", area.high);
        const XmlElement corners = scene.add("ImageAreaCornerPoints");
        std::size_t index = 0;
        for (const AreaPoint corner : area.corners()) {
            nga::addLatLon(corners, "IACP", toGeodetic(wgs84, surface_.at(corner.x, corner.y)))
                .with("index", ++index);
        }
        addGrid(scene.add("ImageGrid"), area);
    }

    void addGrid(XmlElement grid, const Area& area) const {
        const XmlElement origin = grid.add("IARPLocation");
        const auto addAxis = [&](const char* extent, const std::string& name, double low,
                                 double high, std::size_t count) {
            const double spacing = (high - low) / static_cast<double>(count);
            origin.add(name, -low / spacing - 0.5);
            const XmlElement element = grid.add(extent);
            element.add(name + "Spacing", spacing);
            element.add("First" + name, "0");
            nga::addCount(element, "Num" + name + "s", count);
        };
        addAxis("IAXExtent", "Line", area.low.x, area.high.x, subject_.settings.grid.x.count);
        addAxis("IAYExtent", "Sample", area.low.y, area.high.y, subject_.settings.grid.y.count);
    }

    void addData(XmlElement data) const {
        const std::size_t samples = collection_.frequency.count;
        data.add("SignalArrayFormat", "CF8");
        nga::addCount(data, "NumBytesPVP", sizeof(WrittenVector));
        nga::addCount(data, "NumCPHDChannels", channels_.all().size());
        for (const WrittenChannel& channel : channels_.all()) {
            const XmlElement array = data.add("Channel");
            array.add("Identifier", channel.identifier);
            nga::addCount(array, "NumVectors", channel.pulses.count);
            nga::addCount(array, "NumSamples", samples);
            nga::addCount(array, "SignalArrayByteOffset",
                          channel.firstVector * samples * sizeof(Complex));
            nga::addCount(array, "PVPArrayByteOffset", channel.firstVector * sizeof(WrittenVector));
        }
        data.add("NumSupportArrays", "0");
    }

    void addChannels(XmlElement element) const {
        const bool oneBand = std::ranges::all_of(channels_.all(), [&](const auto& channel) {
            return middleOf(channel).band == middleOf(reference_).band;
        });
        element.add("RefChId", reference_.identifier);
        element.add("FXFixedCPHD", oneBand ? "true" : "false");
        element.add("TOAFixedCPHD", "true");
        element.add("SRPFixedCPHD", "true");
        for (const WrittenChannel& channel : channels_.all()) {
            addParameters(element.add("Parameters"), channel);
        }
    }

    void addParameters(XmlElement parameters, const WrittenChannel& channel) const {
        parameters.add("Identifier", channel.identifier);
        nga::addCount(parameters, "RefVectorIndex", channel.pulses.count / 2);
        for (const char* name : {"FXFixed", "TOAFixed", "SRPFixed"}) {
            parameters.add(name, "true");
        }
        const XmlElement polarisation = parameters.add("Polarization");
        polarisation.add("TxPol", polarisationOf(collection_.circumstances.txPolarisation));
        polarisation.add("RcvPol", polarisationOf(collection_.circumstances.rxPolarisation));
        const WrittenVector vector = middleOf(channel);
        parameters.add("FxC", (vector.band[0] + vector.band[1]) / 2);
        parameters.add("FxBW", vector.band[1] - vector.band[0]);
        parameters.add("TOASaved", vector.savedDelays[1] - vector.savedDelays[0]);
        const XmlElement dwell = parameters.add("DwellTimes");
        dwell.add("CODId", channel.identifier);
        dwell.add("DwellId", channel.identifier);
    }

    static void addLayout(XmlElement element) {
        int offset = 0;
        for (const auto& [name, words] : layout) {
            const XmlElement parameter = element.add(name);
            parameter.add("Offset", offset);
            parameter.add("Size", words);
            parameter.add("Format", words == 1 ? "F8" : "X=F8;Y=F8;Z=F8;");
            offset += words;
        }
    }

    /// Every pixel takes every pulse, as in our own image.
    void addDwells(XmlElement element) const {
        for (const std::string name : {"CODTime", "DwellTime"}) {
            nga::addCount(element, "Num" + name + "s", channels_.all().size());
            for (const WrittenChannel& channel : channels_.all()) {
                const auto [first, last] = dwellOf(channel);
                const double value = name == "CODTime" ? (first + last) / 2 : last - first;
                const XmlElement one = element.add(name);
                one.add("Identifier", channel.identifier);
                nga::addPolynomial(one, name + "Poly", nga::Polynomial2{{{value}}});
            }
        }
    }

    void addGeometry(XmlElement geometry, bool bistatic) const {
        const WrittenVector vector = middleOf(reference_);
        const XmlElement srp = geometry.add("SRP");
        nga::addXyz(srp, "ECF", vector.srp);
        nga::addXyz(srp, "IAC",
                    locate(vector.srp) +
                        Vec3{0, 0, dot(vector.srp - surface_.origin, surface_.up())});
        const auto [first, last] = dwellOf(reference_);
        geometry.add("ReferenceTime", referenceTime(vector));
        geometry.add("SRPCODTime", (first + last) / 2);
        geometry.add("SRPDwellTime", last - first);
        if (bistatic) {
            addBistatic(geometry.add("Bistatic"), vector);
        } else {
            addMonostatic(geometry.add("Monostatic"), vector);
        }
    }

    const WrittenChannels& channels_;
    const Subject& subject_;
    const Collection& collection_;
    /// Its origin is the IARP.
    Surface surface_;
    /// The pair that is farthest apart.
    const WrittenChannel& reference_;
};

} // namespace

XmlDocument describeInXml(const WrittenChannels& channels, const Subject& subject) {
    XmlDocument document("CPHD", "http://api.nsgreg.nga.mil/schema/cphd/1.1.0");
    Author(channels, subject).write(document.root());
    return document;
}

} // namespace cw::sar::cphd
