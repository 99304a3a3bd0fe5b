#include "core/sar/cphd/view_angles.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/sicd/nitf.hpp"
#include "core/sar/sicd/plan.hpp"
#include "core/scenario/words.hpp"

namespace cw::sar::sicd {
namespace {

/// In the order of Taper.
constexpr std::array windowNames{"UNIFORM", "TAYLOR", "HAMMING", "HANNING", "BLACKMAN"};

void addImageData(XmlElement data, const Plan& plan) {
    const auto addSize = [&](XmlElement parent) {
        nga::addCount(parent, "NumRows", plan.row.values.count);
        nga::addCount(parent, "NumCols", plan.column.values.count);
    };
    data.add("PixelType", "RE32F_IM32F");
    addSize(data);
    nga::addCount(data, "FirstRow", 0);
    nga::addCount(data, "FirstCol", 0);
    addSize(data.add("FullImage"));
    const XmlElement center = data.add("SCPPixel");
    center.add("Row", std::abs(std::round(plan.row.values.start / plan.row.values.step)));
    center.add("Col", std::abs(std::round(plan.column.values.start / plan.column.values.step)));
}

void addGeoData(XmlElement data, const Plan& plan) {
    constexpr std::array names{"1:FRFC", "2:FRLC", "3:LRLC", "4:LRFC"};
    data.add("EarthModel", "WGS_84");
    nga::addEarthPoint(data, "SCP", plan.projection.center);
    const XmlElement corners = data.add("ImageCorners");
    for (std::size_t i = 0; i < names.size(); ++i) {
        nga::addLatLon(corners, "ICP", plan.corners.at(i)).with("index", names.at(i));
    }
}

/// The band that the whole image occupies. One that wraps is given as all that the pixels hold.
std::pair<double, double> occupied(const Direction& direction, const Plan& plan) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const Vec3 corner : plan.cornerPlaces()) {
        least = std::min(least, direction.offset(corner.x, corner.y) - direction.bandwidth / 2);
        most = std::max(most, direction.offset(corner.x, corner.y) + direction.bandwidth / 2);
    }
    const double nyquist = 0.5 / direction.values.step;
    return std::max(-least, most) > nyquist ? std::pair(-nyquist, nyquist) : std::pair(least, most);
}

void addDirection(XmlElement element, const Direction& direction, Vec3 axis, const Plan& plan) {
    const auto [least, most] = occupied(direction, plan);
    nga::addXyz(element, "UVectECF", axis);
    element.add("SS", direction.values.step);
    element.add("ImpRespWid", direction.width);
    // Backprojection's phase grows with range, so the usual forward transform finds the carrier.
    element.add("Sgn", "-1");
    element.add("ImpRespBW", direction.bandwidth);
    element.add("KCtr", direction.carrier);
    element.add("DeltaK1", least);
    element.add("DeltaK2", most);
    nga::addPolynomial(element, "DeltaKCOAPoly", direction.offset);
    if (direction.window) {
        const XmlElement type = element.add("WgtType");
        type.add("WindowName", windowNames.at(static_cast<std::size_t>(*direction.window)));
        if (direction.window == Taper::taylor) {
            type.add("Parameter", "5").with("name", "NBAR");
            type.add("Parameter", "-35").with("name", "SLL");
        }
    }
    if (direction.window != Taper::none && !direction.weights.empty()) {
        const XmlElement weights = element.add("WgtFunct").with("size", direction.weights.size());
        for (std::size_t i = 0; i < direction.weights.size(); ++i) {
            weights.add("Wgt", direction.weights[i]).with("index", i + 1);
        }
    }
}

void addGrid(XmlElement grid, const Plan& plan) {
    grid.add("ImagePlane", "GROUND");
    grid.add("Type", "PLANE");
    nga::addPolynomial(grid, "TimeCOAPoly", plan.projection.time);
    addDirection(grid.add("Row"), plan.row, plan.projection.rowAxis, plan);
    addDirection(grid.add("Col"), plan.column, plan.projection.columnAxis, plan);
}

void addPosition(XmlElement position, const Paths& paths) {
    nga::addPolynomial(position, "ARPPoly", paths.reference);
    if (paths.isBistatic()) {
        nga::addPolynomial(position, "GRPPoly", paths.ground);
        nga::addPolynomial(position, "TxAPCPoly", paths.transmitter);
        const XmlElement receivers = position.add("RcvAPC").with("size", "1");
        nga::addPolynomial(receivers, "RcvAPCPoly", paths.receiver);
        receivers.at("RcvAPCPoly").with("index", "1");
    }
}

/// One end's, as the standard names it.
std::string polarisation(const std::string& name) {
    constexpr std::array listed{"V", "H", "X", "Y", "S", "E", "RHC", "LHC"};
    return std::ranges::count(listed, name) > 0 ? name : "UNKNOWN";
}

std::string polarisations(const Circumstances& circumstances) {
    const std::string both = polarisation(circumstances.txPolarisation) + ':' +
                             polarisation(circumstances.rxPolarisation);
    return both.find("UNKNOWN") == std::string::npos ? both : "UNKNOWN";
}

void addBand(XmlElement element, const char* least, const char* most,
             const Collection& collection) {
    const FrequencyBand band = occupiedBand(collection);
    const Axis& frequency = collection.frequency;
    const double lowest = frequency.at(band.first);
    element.add(least, std::max(lowest - frequency.step / 2, lowest / 2));
    element.add(most, frequency.at(band.first + band.count - 1) + frequency.step / 2);
}

void addRadar(XmlElement radar, const Collection& collection, bool isBistatic) {
    addBand(radar.add("TxFrequency"), "Min", "Max", collection);
    radar.add("TxPolarization", polarisation(collection.circumstances.txPolarisation));
    // The receivers count as one, as their path does.
    const XmlElement channel =
        radar.add("RcvChannels").with("size", "1").add("ChanParameters").with("index", "1");
    channel.add("TxRcvPolarization", polarisations(collection.circumstances));
    if (isBistatic) {
        channel.add("RcvAPCIndex", "1");
    }
    radar.add("Parameter", std::to_string(collection.transmitters)).with("name", "Transmitters");
    radar.add("Parameter", std::to_string(collection.receivers)).with("name", "Receivers");
}

void addFormation(XmlElement formation, const Plan& plan, const Subject& subject, Method method) {
    const Collection& collection = subject.collection;
    const XmlElement channels = formation.add("RcvChanProc");
    nga::addCount(channels, "NumChanProc", 1);
    nga::addCount(channels, "ChanIndex", 1);
    formation.add("TxRcvPolarizationProc", polarisations(collection.circumstances));
    formation.add("TStartProc", plan.timeline.time.front());
    formation.add("TEndProc", plan.timeline.time.back());
    addBand(formation.add("TxFrequencyProc"), "MinProc", "MaxProc", collection);
    formation.add("ImageFormAlgo", "OTHER");
    formation.add("STBeamComp", "NO");
    formation.add("ImageBeamComp", "NO");
    formation.add("AzAutofocus", subject.settings.corrections.empty() ? "NO" : "GLOBAL");
    formation.add("RgAutofocus", "NO");
    const XmlElement processing = formation.add("Processing");
    processing.add("Type", method == Method::omegaK ? "Omega-k" : "Backprojection");
    processing.add("Applied", "true");
    processing.add("Parameter", fields().image.method.choices.at(static_cast<std::size_t>(method)))
        .with("name", "Method");
    processing.add("Parameter", plan.resamples ? "true" : "false")
        .with("name", "ResampledFromEllipsoid");
}

/// What the reference point and a bistatic pair's ends have in common, with a prefix for the
/// reference point's vectors.
nga::SlantAngles addView(XmlElement element, const std::string& prefix, const Platform& platform,
                         const std::vector<Vec3>& path, Vec3 center) {
    const nga::PlatformView view = nga::viewFrom(platform.position, platform.velocity, center);
    element.add(prefix.empty() ? "Time" : "SCPTime", platform.time);
    nga::addXyz(element, prefix + "Pos", platform.position);
    nga::addXyz(element, prefix + "Vel", platform.velocity);
    nga::addXyz(element, prefix + "Acc", evaluate(derivative(derivative(path)), platform.time));
    element.add("SideOfTrack", view.looksLeft ? "L" : "R");
    element.add("SlantRange", view.slantRange);
    element.add("GroundRange", view.groundRange);
    element.add("DopplerConeAng", view.dopplerCone);
    element.add("GrazeAng", view.angles.graze);
    element.add("IncidenceAng", 90 - view.angles.graze);
    return view.angles;
}

void addCenterOfAperture(XmlElement element, const Projection& projection) {
    const Paths& paths = projection.paths;
    const Vec3 center = projection.center;
    const double time = projection.time(0, 0);
    const nga::SlantAngles angles =
        addView(element, "ARP", paths.referenceAt(time), paths.reference, center);
    element.add("TwistAng", angles.twist);
    element.add("SlopeAng", angles.slope);
    element.add("AzimAng", angles.azimuth);
    element.add("LayoverAng", angles.layover);
    if (!paths.isBistatic()) {
        return;
    }
    const auto [tx, rx] = paths.endsAt(time);
    const nga::BistaticView view =
        nga::viewFrom(tx.position, tx.velocity, rx.position, rx.velocity, center);
    const XmlElement bistatic = element.add("Bistatic");
    bistatic.add("BistaticAng", view.bistaticAngle);
    bistatic.add("BistaticAngRate", view.bistaticAngleRate);
    const auto addEnd = [&](const char* name, const Platform& end, const std::vector<Vec3>& path) {
        const XmlElement platform = bistatic.add(name);
        platform.add("AzimAng", addView(platform, "", end, path, center).azimuth);
    };
    addEnd("TxPlatform", tx, paths.transmitter);
    addEnd("RcvPlatform", rx, paths.receiver);
}

Circumstances circumstancesOf(const Subject& subject) {
    Circumstances known = subject.collection.circumstances;
    if (known.mode.empty() && subject.simulation != nullptr &&
        subject.scenario.word(fields().antenna.pointing) == "stripmap") {
        known.mode = "STRIPMAP";
    }
    return known;
}

} // namespace

std::string describePlan(const Plan& plan, const Subject& subject, Method method, Instant created) {
    const Timeline& timeline = plan.timeline;
    const XmlDocument document("SICD", writtenNamespace);
    const XmlElement root = document.root();
    const XmlElement info = nga::addCollectionInfo(root, "CollectionInfo", circumstancesOf(subject),
                                                   timeline.paths.isBistatic());
    if (!timeline.assumption.empty()) {
        info.add("Parameter", trimmed(timeline.assumption)).with("name", "Assumed");
    }
    const XmlElement creation = root.add("ImageCreation");
    creation.add("Application", "Chirpwright " CHIRPWRIGHT_VERSION);
    creation.add("DateTime", nga::formatDateTime(created));
    addImageData(root.add("ImageData"), plan);
    addGeoData(root.add("GeoData"), plan);
    addGrid(root.add("Grid"), plan);
    const XmlElement times = root.add("Timeline");
    times.add("CollectStart", nga::formatDateTime(timeline.start));
    times.add("CollectDuration", timeline.end);
    addPosition(root.add("Position"), timeline.paths);
    addRadar(root.add("RadarCollection"), subject.collection, timeline.paths.isBistatic());
    addFormation(root.add("ImageFormation"), plan, subject, method);
    addCenterOfAperture(root.add("SCPCOA"), plan.projection);
    return document.toString();
}

} // namespace cw::sar::sicd
