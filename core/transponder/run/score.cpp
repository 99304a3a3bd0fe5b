#include "core/transponder/run/score.hpp"

#include "core/transponder/messages/plan.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

constexpr double mostDelay = 1e-6;
constexpr double snrStep = 2;

bool saysTheSame(const Reply& a, const Reply& b) {
    return a.mode == b.mode &&
           (a.mode == Mode::s ? std::ranges::equal(a.message(), b.message()) : a.code == b.code);
}

} // namespace

void Score::count(const Awaited& awaited) {
    const TrueReply& truth = awaited.truth;
    if (truth.aircraft < 0) {
        return;
    }
    const Reply& reply = truth.judged.reply;
    OfMode& mode = modes_.at(static_cast<std::size_t>(reply.mode));
    const double read = awaited.wasRead ? 1 : 0;
    if (truth.gains.sum * truth.gains.sum >= 0.5) {
        mode.yield.add(read);
    }
    if (reply.snr >= 0) {
        mode.yieldBySnr[static_cast<int>(std::lround(reply.snr / snrStep))].add(read);
    }
}

void Score::advance(double start, double end) {
    constexpr double stride = 0.25;
    while (true) {
        for (; !awaited_.empty() && awaited_.front().truth.judged.reply.time < start;
             awaited_.pop_front()) {
            count(awaited_.front());
        }
        if (awaitedUntil_ >= end) {
            return;
        }
        for (const TrueReply& truth :
             trueReplies(*simulation_, awaitedUntil_, awaitedUntil_ + stride)) {
            awaited_.push_back({truth});
        }
        awaitedUntil_ += stride;
    }
}

void Score::add(const HeardReply& heard) {
    const Reply& reply = heard.judged.reply;
    advance(reply.time - mostDelay, reply.time + mostDelay);
    for (auto& [truth, wasRead] : awaited_) {
        const Reply& sent = truth.judged.reply;
        if (sent.time > reply.time + mostDelay) {
            break;
        }
        if (!wasRead && saysTheSame(sent, reply)) {
            wasRead = true;
            if (truth.aircraft >= 0 && !std::isnan(heard.latitude)) {
                const Whereabouts place = whereaboutsOf(*simulation_, truth.aircraft, sent.time);
                const double miss = distanceBetween({place.latitude, place.longitude},
                                                    {heard.latitude, heard.longitude});
                positionError_.add(miss * miss);
            }
            return;
        }
    }
    ++modes_.at(static_cast<std::size_t>(reply.mode)).invented;
}

void Score::add(const Sighting& sighting) {
    constexpr double rangeGate = 300;
    const double azimuthGate = simulation_->interrogator.value_or(Interrogator()).beamwidth / 2;
    double least = 1;
    std::optional<std::pair<double, double>> errors;
    for (int index = 0; const SimulatedAircraft& aircraft : simulation_->aircraft) {
        const Whereabouts place = whereaboutsOf(*simulation_, index++, sighting.time);
        const double range = sighting.range - place.range;
        const double azimuth = std::remainder(sighting.azimuth - place.azimuth, twoPi);
        const double miss = std::hypot(range / rangeGate, azimuth / azimuthGate);
        if (miss < least && sighting.squawk.value_or(aircraft.squawk) == aircraft.squawk &&
            !(std::abs(sighting.altitude.value_or(NAN) - place.altitude) > 50)) {
            least = miss;
            errors = {range, azimuth / degree};
        }
    }
    if (errors) {
        rangeError_.add(errors->first * errors->first);
        azimuthError_.add(errors->second * errors->second);
    } else {
        ++falseSightings_;
    }
}

void Score::add(const Aircraft& aircraft) {
    bool isTrue = false;
    for (std::size_t index = 0; index < simulation_->aircraft.size(); ++index) {
        const SimulatedAircraft& model = simulation_->aircraft[index];
        if (aircraft.icao ? model.equipment != Equipment::modeAc && model.icao == aircraft.icao
                          : model.squawk == aircraft.squawk) {
            isTrue = true;
            // Several may share a squawk.
            if (found_.insert(index).second) {
                return;
            }
        }
    }
    falseAircraft_ += isTrue ? 0 : 1;
}

void Score::finish(double time) {
    // A reply that the end cuts off cannot be read.
    constexpr double longest = 120e-6;
    advance(time - longest, time);
    awaited_.clear();
}

std::vector<Figure> Score::figures() const {
    std::vector<Figure> figures;
    const auto addMean = [&](const char* key, const char* label, const Mean& mean,
                             const char* unit) {
        if (mean.count > 0) {
            const double value = mean.sum / mean.count;
            figures.push_back({key, label, *unit == '\0' ? value : std::sqrt(value), unit});
        }
    };
    const auto& [modeS, modeAc] = modes_;
    addMean("mode_s_yield", "Share of Mode S read", modeS.yield, "");
    addMean("mode_ac_yield", "Share of Mode A/C read", modeAc.yield, "");
    figures.insert(figures.end(), {{"false_mode_s", "False Mode S", modeS.invented, ""},
                                   {"false_mode_ac", "False Mode A/C", modeAc.invented, ""},
                                   {"aircraft_found", "True aircraft found",
                                    static_cast<double>(found_.size()), ""},
                                   {"false_aircraft", "False aircraft", falseAircraft_, ""}});
    addMean("position_error", "RMS error of ADS-B positions", positionError_, "m");
    if (simulation_->interrogator) {
        figures.push_back({"false_sightings", "False sightings", falseSightings_, ""});
    }
    addMean("range_error", "RMS error of range", rangeError_, "m");
    addMean("azimuth_error", "RMS error of azimuth", azimuthError_, "deg");
    return figures;
}

Plot Score::yieldPlot() const {
    constexpr double fewest = 5;
    Plot plot{"Yield over S/N", {"S/N", "dB"}, {"Share read", ""}, {}};
    for (std::size_t mode = 0; const char* label : {"Mode S", "Mode A/C"}) {
        Curve curve{label, {}, {}, Curve::Style::markers};
        for (const auto& [step, yield] : modes_.at(mode++).yieldBySnr) {
            if (yield.count >= fewest) {
                curve.x.push_back(step * snrStep);
                curve.y.push_back(yield.sum / yield.count);
            }
        }
        if (!curve.x.empty()) {
            plot.curves.push_back(std::move(curve));
        }
    }
    return plot;
}

} // namespace cw::transponder
