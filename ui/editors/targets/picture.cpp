#include "ui/editors/targets/picture.hpp"

#include "core/radar/fields.hpp"

namespace cw::ui::targets {
namespace {

using radar::fields;

/// Each curve costs a series of Qt Charts, and more than these would blot the picture out.
constexpr std::size_t mostPaths = 64;
constexpr double mostBands = 48;
constexpr int pathSteps = 16;

double ordinateOf(const radar::Truth& truth, Ordinate ordinate) {
    return ordinate == Ordinate::velocity ? truth.velocity : truth.azimuth / degree;
}

Curve band(const char* label, const QRectF& area) {
    return {label,
            {area.left(), area.right()},
            {area.top(), area.top()},
            Curve::Style::band,
            {area.bottom(), area.bottom()}};
}

void addTargets(const radar::Study& study, Ordinate ordinate, std::vector<Curve>& curves) {
    const auto add = [&](Curve& curve, std::size_t target, double time) {
        const radar::Truth truth = study.truth(target, time);
        curve.x.push_back(truth.range);
        curve.y.push_back(ordinateOf(truth, ordinate));
    };
    Curve starts{"Targets", {}, {}, Curve::Style::points};
    for (std::size_t target = 0; target < study.targets(); ++target) {
        add(starts, target, 0);
    }
    curves.push_back(std::move(starts));
    const double duration = study.sensor().timeOf(study.sensor().frames, 0, 0);
    for (std::size_t target = 0; target < std::min(study.targets(), mostPaths); ++target) {
        Curve& path = curves.emplace_back(Curve{"Targets", {}, {}});
        for (int step = 0; step <= pathSteps; ++step) {
            add(path, target, duration * step / pathSteps);
        }
    }
}

/// The ranges whose echoes fall between one pulse's map and the next one's.
void addBlindRanges(const Survey& survey, const QRectF& extent, std::vector<Curve>& curves) {
    const std::vector<double>& prfs = survey.study.sensor().prfs;
    const auto share = mostBands / static_cast<double>(prfs.size());
    for (const double prf : prfs) {
        const double interval = speedOfLight / (2 * prf);
        const double last = std::min(survey.study.lastRange(), interval);
        const double count = extent.right() / interval + 1;
        for (int n = 0; n < count && count < share + 2; ++n) {
            const double from = std::max(0.0, last + (n - 1) * interval);
            const double to = survey.study.sensor().firstRange + n * interval;
            if (from < to && from < extent.right()) {
                curves.push_back(
                    band("Blind ranges", {from, extent.top(), to - from, extent.height()}));
            }
        }
    }
}

/// The velocities that fold onto what stands still. Only the ground or an MTI hides them.
void addBlindSpeeds(const Survey& survey, const QRectF& extent, std::vector<Curve>& curves) {
    const radar::LayerFields& ground = fields().clutter.ground;
    const bool hasGround = survey.scenario.flag(ground.present);
    if (!hasGround && survey.scenario.word(fields().processing.mti) == "none") {
        return;
    }
    const radar::Sensor& sensor = survey.study.sensor();
    const auto share = mostBands / static_cast<double>(sensor.bursts());
    for (std::size_t burst = 0; burst < sensor.bursts(); ++burst) {
        const double fold = survey.fold(burst);
        // A windowed main lobe reaches two cells to each side.
        const double half = 2 * fold / static_cast<double>(sensor.pulses) +
                            (hasGround ? 3 * survey.scenario.quantity(ground.spread) : 0);
        const double folds = (extent.bottom() + half) / fold;
        const int last = 2 * folds < share ? static_cast<int>(folds) : 0;
        for (int n = -last; n <= last; ++n) {
            curves.push_back(
                band("Blind speeds", {extent.left(), n * fold - half, extent.width(), 2 * half}));
        }
    }
}

/// Each between its half-power edges.
void addBeams(const Survey& survey, const QRectF& extent, std::vector<Curve>& curves) {
    // Even when it is empty, it takes the colour that means "blind" in the other picture.
    Curve& jammer = curves.emplace_back();
    if (survey.scenario.flag(fields().jammer.active)) {
        const double azimuth = survey.scenario.quantity(fields().jammer.azimuth);
        jammer = {"Jammer", {0, extent.right()}, {azimuth, azimuth}, Curve::Style::dashed};
    }
    const double width = survey.study.beamwidth() / degree;
    for (const double axis : survey.study.sensor().beamAzimuths) {
        curves.push_back(
            band("Beams", {extent.left(), axis / degree - width / 2, extent.width(), width}));
    }
}

} // namespace

double Survey::fold(std::size_t burst) const {
    return study.sensor().wavelength() * study.sensor().prfs[burst] / 2;
}

QRectF extentOf(const Survey& survey, Ordinate ordinate) {
    const radar::Study& study = survey.study;
    double nearest = study.sensor().firstRange;
    double farthest = study.lastRange();
    double reach = 0;
    for (std::size_t burst = 0; burst < study.sensor().bursts(); ++burst) {
        reach = std::max(reach, survey.fold(burst) / 2);
    }
    if (ordinate == Ordinate::azimuth) {
        reach = (study.sensor().beamAzimuths.back() + 0.6 * study.beamwidth()) / degree;
        if (survey.scenario.flag(fields().jammer.active)) {
            reach = std::max(reach, std::abs(survey.scenario.quantity(fields().jammer.azimuth)));
        }
    }
    for (std::size_t target = 0; target < study.targets(); ++target) {
        const radar::Truth truth = study.truth(target, 0);
        nearest = std::min(nearest, truth.range);
        farthest = std::max(farthest, truth.range);
        reach = std::max(reach, std::abs(ordinateOf(truth, ordinate)));
    }
    return {nearest, -reach, std::max(farthest - nearest, 1e-6 * farthest), 2 * reach};
}

Plot pictureOf(const Survey& survey, Ordinate ordinate, const QRectF& extent) {
    Plot plot{{}, {"Range", "m"}, {"Velocity", "m/s"}, {}};
    addTargets(survey.study, ordinate, plot.curves);
    if (ordinate == Ordinate::velocity) {
        addBlindRanges(survey, extent, plot.curves);
        addBlindSpeeds(survey, extent, plot.curves);
    } else {
        plot.y = {"Azimuth", "deg"};
        addBeams(survey, extent, plot.curves);
    }
    return plot;
}

} // namespace cw::ui::targets
