#include "core/radar/run/score.hpp"

#include "core/radar/run/picture.hpp"
#include "core/run/blocks.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// Below this, the frames that saw a target are its lucky ones.
constexpr double reliableProbability = 0.9;

} // namespace

void Score::Tally::add(const Detection& detection, const Kinematics& error) {
    ++hits;
    snr += fromDecibels(detection.snr);
    squaredRangeError += error.range * error.range;
    squaredVelocityError += error.velocity * error.velocity;
    report = kinematicsOf(detection);
    time = detection.time;
}

void Score::Tally::addErrorsTo(std::vector<Figure>& figures) const {
    if (hits > 0) {
        figures.push_back(
            {"range_error", "RMS range error", std::sqrt(squaredRangeError / hits), "m"});
        figures.push_back({"velocity_error", "RMS velocity error",
                           std::sqrt(squaredVelocityError / hits), "m/s"});
    }
}

Score::Score(const Setup& setup)
    : setup_(&setup), gate_(setup.design), targets_(setup.study->targets()) {}

/// Each detection, the strongest first, takes the nearest target that is still free.
void Score::addFrame(std::span<const Detection> detections) {
    ++frames_;
    if (detections.empty()) {
        return;
    }
    std::vector<std::pair<std::size_t, Kinematics>> free;
    for (std::size_t target = 0; target < targets_.size(); ++target) {
        if (const Truth truth = setup_->study->truth(target, detections.front().time);
            truth.range > 0) {
            free.emplace_back(target, kinematicsOf(truth));
        }
    }
    for (const Detection& detection : detections) {
        const auto distance = [&](const auto& target) {
            return gate_.distance(kinematicsOf(detection), target.second);
        };
        const auto nearest = std::ranges::min_element(free, {}, distance);
        if (nearest == free.end() || distance(*nearest) >= 1) {
            ++falseReports_;
            continue;
        }
        const Kinematics error = gate_.error(kinematicsOf(detection), nearest->second);
        targets_[nearest->first].add(detection, error);
        all_.add(detection, error);
        free.erase(nearest);
    }
}

Measurement Score::measure(std::size_t target, const Outlook& outlook) const {
    const Tally& tally = targets_[target];
    Measurement result{fmt::format("Target {}", target + 1), 0, 0, {}};
    result.figures.push_back({"detection_probability", "Detection probability",
                              tally.hits / frames_, "", outlook.probability});
    if (tally.hits == 0) {
        result.notes.push_back(
            outlook.snr > 0 ? fmt::format("Not detected. Theory gives it an SNR of {:.1f} dB.",
                                          toDecibels(outlook.snr))
                            : "Not detected. It lies outside the maps, or has no echo.");
        return result;
    }
    const Truth truth = setup_->study->truth(target, tally.time);
    result.figures.push_back({"snr", "SNR", toDecibels(tally.snr / tally.hits), "dB"});
    if (outlook.snr > 0) {
        result.figures.back().predicted = toDecibels(outlook.snr);
    }
    const auto label = [&](const char* name) {
        return frames_ > 1 ? fmt::format("{} when last seen", name) : name;
    };
    result.figures.push_back({"range", label("Range"), tally.report.range, "m", truth.range});
    result.figures.push_back(
        {"velocity", label("Velocity"), tally.report.velocity, "m/s", truth.velocity});
    if (frames_ > 1) {
        tally.addErrorsTo(result.figures);
    }
    const Kinematics reach = gate_.reach(kinematicsOf(truth));
    if (std::abs(tally.report.range - truth.range) > reach.range ||
        std::abs(tally.report.velocity - truth.velocity) > reach.velocity) {
        result.notes.emplace_back("Its report is folded. More pulse rates would unfold it.");
    }
    if (frames_ > 1 && tally.hits < reliableProbability * frames_) {
        result.notes.emplace_back("The SNR is that of the frames that saw it, and so reads high.");
    }
    return result;
}

void Score::addTo(Report& report, const MapIndex& shown, std::size_t frames,
                  const RunContext& context) const {
    const std::vector<Outlook> outlooks = outlooksOf(*setup_, context, frames);
    const auto targets = static_cast<double>(outlooks.size());
    double probability = 0;
    for (std::size_t target = 0; target < outlooks.size(); ++target) {
        throwIfStopped(context);
        probability += outlooks[target].probability / targets;
        Measurement& measured = report.targets.emplace_back(measure(target, outlooks[target]));
        const Marker::Place place = placeOf(*setup_, shown, target);
        measured.x = place.x;
        measured.y = place.y;
        if (setup_->hasClutter && targets_[target].hits < reliableProbability * frames_) {
            measured.notes.emplace_back("Theory leaves out the clutter.");
        }
    }
    std::vector<Figure>& figures = report.figures;
    if (targets > 0) {
        figures.push_back({"detection_probability", "Detection probability",
                           all_.hits / (targets * frames_), "", probability});
    }
    all_.addErrorsTo(figures);
    figures.push_back({"false_reports", "False reports", falseReports_, ""});
    if (falseAlarms_.cells > 0) {
        Figure count{"false_alarms", "Crossings clear of targets", falseAlarms_.crossings, ""};
        Figure rate{"false_alarm_rate", "False-alarm rate",
                    falseAlarms_.crossings / falseAlarms_.cells, ""};
        // The rate that is asked for is that of noise.
        if (setup_->hasClutter) {
            rate.label += ", with clutter";
        } else {
            count.predicted = falseAlarms_.cells * setup_->falseAlarmRate;
            rate.predicted = setup_->falseAlarmRate;
        }
        figures.insert(figures.end(), {count, rate});
    }
}

Listing truthListing(const Setup& setup, std::size_t frames) {
    const Sensor& sensor = setup.design.sensor;
    Listing listing{"Truth",
                    {{"range_m", "Range", "m"},
                     {"velocity_m_s", "Velocity", "m/s"},
                     {"snr_db", "SNR", "dB"},
                     {"frame", "Frame", ""},
                     {"time_s", "Time", "s"},
                     {"azimuth_deg", "Azimuth", "deg"},
                     {"acceleration_m_s2", "Acceleration", "m/s²"},
                     {"target", "Target", ""}}};
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double time = middleOfFrame(sensor, frame);
        for (std::size_t target = 0; target < setup.study->targets(); ++target) {
            double snr = 0;
            for (std::size_t stream = 0; stream < sensor.bursts() * sensor.channels; ++stream) {
                const Exposure exposure = setup.study->exposure(
                    target, frame, stream / sensor.channels, stream % sensor.channels);
                snr = std::max(snr, exposure.snr);
            }
            const Truth truth = setup.study->truth(target, time);
            listing.rows.push_back({truth.range, truth.velocity, snr > 0 ? toDecibels(snr) : NAN,
                                    static_cast<double>(frame + 1), time, truth.azimuth / degree,
                                    truth.acceleration, static_cast<double>(target + 1)});
        }
    }
    return listing;
}

} // namespace cw::radar
