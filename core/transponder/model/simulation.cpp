#include "core/transponder/model/simulation.hpp"

#include "core/base/random.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/encoder.hpp"
#include "core/transponder/model/flight.hpp"
#include "core/transponder/model/modulator.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

constexpr double referenceRange = 100e3;
constexpr double referenceBand = 2e6;
/// An interrogation on the antenna's axis triggers a transponder up to here.
constexpr double reach = 400e3;
constexpr double horizon = 600e3;
/// The law of the inverse square ends here.
constexpr double closest = 100;
/// After a reply, a transponder takes this long to send the next.
constexpr double deadTime = 35e-6;

enum class Content {
    modeA,
    modeC,
    allCall,
    airToAir,
    altitude,
    identity,
    altitudeWithCallsign,
    identityWithCallsign,
    identification,
    position,
    velocity
};

/// What a transponder sends without being asked by our radar.
struct Routine {
    Content content;
    /// The least that sends it.
    Equipment equipment;
    /// The mean interval, and by how much one may differ from that, in seconds.
    double period;
    double jitter;
    /// Then each unseen radar asks at that period.
    bool isAsked;
};

// The squitters' intervals are those of ICAO Annex 10, volume IV, 3.1.2.8.5.2 and 3.1.2.8.6.4.
constexpr std::array routines{Routine{Content::position, Equipment::adsb, 0.5, 0.1, false},
                              Routine{Content::velocity, Equipment::adsb, 0.5, 0.1, false},
                              Routine{Content::identification, Equipment::adsb, 5, 0.2, false},
                              Routine{Content::allCall, Equipment::modeS, 1, 0.2, false},
                              Routine{Content::modeA, Equipment::modeAc, 0.2, 0.2, true},
                              Routine{Content::modeC, Equipment::modeAc, 0.2, 0.2, true},
                              Routine{Content::airToAir, Equipment::modeS, 2, 2, true},
                              Routine{Content::altitude, Equipment::modeS, 2, 2, true},
                              Routine{Content::identity, Equipment::modeS, 4, 4, true},
                              Routine{Content::altitudeWithCallsign, Equipment::modeS, 4, 4, true},
                              Routine{Content::identityWithCallsign, Equipment::modeS, 4, 4, true}};

bool canSend(Equipment equipment, Equipment least) {
    return equipment <= least;
}

struct Interval {
    double start;
    double end;

    [[nodiscard]] bool holds(double time) const { return time >= start && time < end; }
};

std::int64_t wholePeriods(double time, double period) {
    return static_cast<std::int64_t>(std::floor(time / period));
}

double timeOf(const TrueReply& truth) {
    return truth.judged.reply.time;
}

double endOf(const TrueReply& truth) {
    return timeOf(truth) + airtimeOf(truth.judged.reply);
}

/// Several random numbers for event n of a stream.
struct Draws {
    const Random& random;
    std::int64_t event;
    std::uint64_t used = 0;

    double between(double least, double most) {
        const std::uint64_t index = 16 * static_cast<std::uint64_t>(event) + used++;
        return least + (most - least) * random.uniform(index);
    }
};

/// Fills in how a reply from that range and angle off the antenna's axis arrives.
void propagate(const Simulation& simulation, double range, double angle, TrueReply& truth) {
    if (simulation.interrogator) {
        truth.gains = gainsAt(*simulation.interrogator, angle);
        // Levels count from the sum, so it may not vanish.
        truth.gains.sum = std::copysign(std::max(std::abs(truth.gains.sum), 1e-9), truth.gains.sum);
    }
    const Gains& gains = truth.gains;
    Reply& reply = truth.judged.reply;
    const double voltage = gains.sum * referenceRange / std::max(range, closest);
    const double snr = simulation.snr + toDecibels(voltage * voltage);
    reply.snr = static_cast<float>(snr);
    reply.level = static_cast<float>(snr + noiseLevelOf(simulation) +
                                     toDecibels(referenceBand / simulation.signal.rate));
    if (simulation.signal.channels == 3) {
        reply.monopulse = static_cast<float>(gains.difference / gains.sum);
        reply.control = static_cast<float>(2 * toDecibels(std::abs(gains.control / gains.sum)));
    }
    if (reply.mode == Mode::ac && truth.judged.standing == Standing::squitter) {
        truth.judged.standing = Standing::stray;
    }
    if (truth.judged.standing != Standing::squitter && gains.control > std::abs(gains.sum)) {
        truth.judged.standing = Standing::sidelobe;
    }
}

class Transponder {
public:
    Transponder(const Simulation& simulation, int index)
        : simulation_(simulation), index_(index), aircraft_(simulation.aircraft[index]),
          flight_(simulation, aircraft_), random_(simulation.seed, "transponder", index) {}

    void send(Interval interval, std::vector<TrueReply>& replies) const {
        const Interval wider{interval.start - longestReply - deadTime, interval.end};
        std::vector<TrueReply> due;
        for (const Routine& routine : routines) {
            follow(routine, wider, due);
        }
        if (simulation_.interrogator) {
            answer(*simulation_.interrogator, wider, due);
        }
        std::ranges::sort(due, {}, timeOf);
        double busy = wider.start;
        for (const TrueReply& truth : due) {
            if (timeOf(truth) >= busy && interval.holds(timeOf(truth))) {
                replies.push_back(truth);
            }
            busy = std::max(busy, endOf(truth) + deadTime);
        }
    }

private:
    void follow(const Routine& routine, Interval interval, std::vector<TrueReply>& due) const {
        const int askers = simulation_.interrogator ? 0 : simulation_.unseenRadars;
        const int senders = routine.isAsked ? askers : 1;
        if (senders == 0 || !canSend(aircraft_.equipment, routine.equipment)) {
            return;
        }
        const double period = routine.period / senders;
        const double jitter = routine.jitter / senders;
        const auto content = static_cast<std::uint32_t>(routine.content);
        const double first = period * random_.uniform(1 + content);
        const Random random(random_.key(), "", content);
        for (std::int64_t n = wholePeriods(interval.start - first, period) - 1;
             n <= wholePeriods(interval.end - first, period); ++n) {
            Draws draws{random, n};
            const double time = first + static_cast<double>(n) * period + draws.between(0, jitter);
            if (!interval.holds(time)) {
                continue;
            }
            if (const Whereabouts place = flight_.at(time); place.range < horizon) {
                TrueReply& truth = due.emplace_back(sent(routine.content, time, place, draws));
                propagate(simulation_, place.range, offAxis(place, time), truth);
            }
        }
    }

    void answer(const Interrogator& radar, Interval interval, std::vector<TrueReply>& due) const {
        const double earliest =
            interval.start - 2 * reach / speedOfLight - turnaround(Question::allCall);
        const Random random(random_.key(), "answers");
        for (std::int64_t n = wholePeriods(earliest - radar.first, radar.period);
             n <= wholePeriods(interval.end - radar.first, radar.period); ++n) {
            const Question question = radar.questionOf(n);
            if (question == Question::allCall && !canSend(aircraft_.equipment, Equipment::modeS)) {
                continue;
            }
            const double asked = radar.first + static_cast<double>(n) * radar.period;
            const Whereabouts place = flight_.at(asked);
            const double time = asked + 2 * place.range / speedOfLight + turnaround(question);
            if (!interval.holds(time) ||
                std::abs(gainsAt(radar, offAxis(place, asked)).sum) * reach < place.range) {
                continue;
            }
            // In the order of Question.
            constexpr std::array contents{Content::modeA, Content::modeC, Content::allCall};
            Draws draws{random, n};
            TrueReply& truth = due.emplace_back(
                sent(contents.at(static_cast<std::size_t>(question)), time, place, draws));
            truth.judged = {truth.judged.reply, Standing::synchronous, question, place.range,
                            place.azimuth};
            propagate(simulation_, place.range, offAxis(place, time), truth);
        }
    }

    [[nodiscard]] double offAxis(const Whereabouts& place, double time) const {
        return simulation_.interrogator ? place.azimuth - simulation_.interrogator->azimuthAt(time)
                                        : 0;
    }

    TrueReply sent(Content content, double time, const Whereabouts& place, Draws& draws) const {
        TrueReply truth{.judged = {encoded(content, time, place, draws.event % 2 != 0)},
                        .aircraft = index_,
                        .frequency = simulation_.carrierError * (2 * random_.uniform(0) - 1),
                        .phase = draws.between(0, 1)};
        truth.judged.reply.time = time;
        return truth;
    }

    [[nodiscard]] Reply encoded(Content content, double time, const Whereabouts& place,
                                bool isOdd) const {
        const SimulatedAircraft& a = aircraft_;
        switch (content) {
        case Content::modeA:
            return encode::pulses(a.squawk);
        case Content::modeC:
            return encode::pulses(gillhamCode(place.altitude / foot));
        case Content::allCall:
            return encode::allCall(a.icao);
        case Content::airToAir:
            return encode::airToAir(a.icao, place.altitude);
        case Content::altitude:
            return encode::altitude(a.icao, place.altitude);
        case Content::identity:
            return encode::identity(a.icao, a.squawk);
        case Content::altitudeWithCallsign:
            return encode::altitudeWithCallsign(a.icao, place.altitude, a.callsign);
        case Content::identityWithCallsign:
            return encode::identityWithCallsign(a.icao, a.squawk, a.callsign);
        case Content::identification:
            return encode::identification(a.icao, a.callsign);
        case Content::position:
            return encode::position(a.icao, place.latitude, place.longitude, place.altitude, isOdd);
        case Content::velocity:
            break;
        }
        return encode::velocity(a.icao, a.speed * std::sin(a.heading),
                                a.speed * std::cos(a.heading), flight_.climbAt(time));
    }

    const Simulation& simulation_;
    int index_;
    const SimulatedAircraft& aircraft_;
    Flight flight_;
    Random random_;
};

/// Each is from an aircraft of its own, so a Mode S one has an address that nothing confirms.
Reply strayContent(Mode mode, Draws& draws) {
    const bool isAltitude = draws.between(0, 1) < 0.5;
    const double altitude = draws.between(300, 12'500);
    const auto squawk = static_cast<std::uint16_t>(draws.between(0, 010000));
    if (mode == Mode::ac) {
        return encode::pulses(isAltitude ? gillhamCode(altitude / foot) : squawk);
    }
    const auto icao = static_cast<std::uint32_t>(draws.between(1, 0xffffff));
    if (draws.between(0, 1) < 0.75) {
        return isAltitude ? encode::altitude(icao, altitude) : encode::identity(icao, squawk);
    }
    return isAltitude ? encode::altitudeWithCallsign(icao, altitude, "STRAY")
                      : encode::identityWithCallsign(icao, squawk, "STRAY");
}

TrueReply strayReply(const Simulation& simulation, Mode mode, double time, Draws& draws) {
    TrueReply truth{.judged = {strayContent(mode, draws)},
                    .frequency = simulation.carrierError * draws.between(-1, 1),
                    .phase = draws.between(0, 1)};
    truth.judged.reply.time = time;
    double range = 300e3 * std::sqrt(draws.between(0.01, 1));
    double angle = 0;
    // A radar hears far aircraft in its beam, and near ones all round.
    if (simulation.interrogator && draws.between(0, 1) < 0.5) {
        angle = simulation.interrogator->beamwidth * draws.between(-0.75, 0.75);
    } else if (simulation.interrogator) {
        angle = draws.between(-pi, pi);
        range /= 10;
    }
    propagate(simulation, range, angle, truth);
    return truth;
}

/// A Poisson process, which starts afresh in each of its own slots of time.
void addStrays(const Simulation& simulation, Mode mode, double rate, Interval interval,
               std::vector<TrueReply>& replies) {
    if (rate <= 0) {
        return;
    }
    constexpr double slot = 0.01;
    const Random slots(simulation.seed, "strays", static_cast<std::uint32_t>(mode));
    for (std::int64_t n = wholePeriods(interval.start, slot); n <= wholePeriods(interval.end, slot);
         ++n) {
        const Random random(slots.key() + static_cast<std::uint64_t>(n), "");
        double within = 0;
        for (std::int64_t event = 0;; ++event) {
            Draws draws{random, event};
            within -= std::log1p(-draws.between(0, 1)) / rate;
            if (within >= slot) {
                break;
            }
            if (const double time = static_cast<double>(n) * slot + within; interval.holds(time)) {
                replies.push_back(strayReply(simulation, mode, time, draws));
            }
        }
    }
}

/// Only what stands above the noise garbles.
void markGarbled(std::vector<TrueReply>& replies) {
    for (auto first = replies.begin(); first != replies.end(); ++first) {
        for (auto next = first + 1; next != replies.end() && timeOf(*next) < endOf(*first);
             ++next) {
            first->judged.reply.isGarbled |= next->judged.reply.snr > 0;
            next->judged.reply.isGarbled |= first->judged.reply.snr > 0;
        }
    }
}

} // namespace

std::vector<TrueReply> trueReplies(const Simulation& simulation, double start, double end) {
    const Interval wider{start - longestReply, end + longestReply};
    std::vector<TrueReply> replies;
    for (int index = 0; index < std::ssize(simulation.aircraft); ++index) {
        Transponder(simulation, index).send(wider, replies);
    }
    addStrays(simulation, Mode::ac, simulation.strayModeAc, wider, replies);
    addStrays(simulation, Mode::s, simulation.strayModeS, wider, replies);
    std::ranges::sort(replies, {}, [](const TrueReply& truth) {
        return std::pair(timeOf(truth), truth.aircraft);
    });
    markGarbled(replies);
    std::erase_if(replies, [&](const TrueReply& truth) {
        return !Interval{start, end}.holds(timeOf(truth));
    });
    return replies;
}

std::unique_ptr<Signal> simulateSignal(const Simulation& simulation) {
    return modulate(
        simulation.signal, noiseLevelOf(simulation), simulation.seed,
        [simulation](double start, double end) { return trueReplies(simulation, start, end); });
}

} // namespace cw::transponder
