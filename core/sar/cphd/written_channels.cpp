#include "core/sar/cphd/written_channels.hpp"

#include "core/geometry/geodetic.hpp"
#include "core/signal/occupied_band.hpp"

#include <fmt/format.h>

namespace cw::sar::cphd {
namespace {

/// The standard wants samples at least 1.2 times as dense as the saved delays need.
constexpr double savedShare = 0.82;
/// For a collection without a date.
constexpr Instant usualStart = std::chrono::sys_days(std::chrono::year(2000) / 1 / 1);

std::vector<PulseBlock> aperturesOf(const Collection& collection) {
    std::vector<PulseBlock> apertures{{0, collection.pulses}};
    for (const std::size_t first : collection.apertureStarts) {
        apertures.back().count = first - apertures.back().first;
        apertures.push_back({first, collection.pulses - first});
    }
    return apertures;
}

/// For a cube without times: at the usual speed of a satellite or of an aircraft.
std::vector<double> assumedTimes(const Collection& collection) {
    const double speed = toGeodetic(wgs84, collection.rxPosition[0]).height > 1e5 ? 7500 : 100;
    std::vector<double> time(collection.pulses);
    for (std::size_t q = 1; q < time.size(); ++q) {
        const double way =
            std::max(distance(collection.txPosition[q], collection.txPosition[q - 1]),
                     distance(collection.rxPosition[q], collection.rxPosition[q - 1]));
        time[q] = time[q - 1] + std::max(way / speed, 1e-6);
    }
    return time;
}

std::vector<double> timesOf(const Subject& subject) {
    const Collection& collection = subject.collection;
    std::vector<double> time = collection.circumstances.time;
    if (time.empty() && subject.simulation != nullptr) {
        time = subject.simulation->time;
    }
    const auto ascends = [&](PulseBlock pulses) {
        const auto part = std::span(time).subspan(pulses.first, pulses.count);
        return std::ranges::adjacent_find(part, std::greater_equal{}) == part.end();
    };
    return time.size() == collection.pulses && std::ranges::all_of(aperturesOf(collection), ascends)
               ? time
               : assumedTimes(collection);
}

void requireWritable(const std::filesystem::path& path, const Collection& collection) {
    const auto refuse = [&](std::string_view problem) {
        throw InputError(fmt::format("{}: {}; write an .h5 file instead", path.string(), problem));
    };
    if (collection.frame != Frame::earth) {
        refuse(fmt::format("CPHD holds only collections on the Earth, and this one is {}",
                           collection.frame == Frame::moon ? "on the Moon" : "in a local frame"));
    }
    if (!collection.beams.empty()) {
        refuse("a recording with a moving beam cannot be written as CPHD again");
    }
    if (std::ranges::min(aperturesOf(collection), {}, &PulseBlock::count).count < 3) {
        refuse("CPHD needs velocities, which take at least three pulses");
    }
    if (collection.frequency.start <= 0) {
        refuse("CPHD needs frequencies above zero");
    }
}

/// At `time`, of the parabola through three positions.
Vec3 velocityAt(double time, const std::array<double, 3>& times, const Vec3* positions) {
    const Vec3 first = (1 / (times[1] - times[0])) * (positions[1] - positions[0]);
    const Vec3 second = (1 / (times[2] - times[1])) * (positions[2] - positions[1]);
    return first + (2 * time - times[0] - times[1]) / (times[2] - times[0]) * (second - first);
}

} // namespace

WrittenChannels::WrittenChannels(const std::filesystem::path& path, const Subject& subject)
    : collection_(&subject.collection) {
    const Collection& c = *collection_;
    requireWritable(path, c);
    time_ = timesOf(subject);
    // Times may not be negative, and the start is written in microseconds.
    const double lead = std::max(0.0, std::ceil(-1e6 * std::ranges::min(time_)) / 1e6);
    start_ = c.circumstances.start ? later(*c.circumstances.start, -lead) : usualStart;
    for (double& time : time_) {
        time = std::max(time + lead, 0.0);
    }
    const std::vector<PulseBlock> apertures = aperturesOf(c);
    for (std::size_t part = 0; part < apertures.size(); ++part) {
        for (std::size_t n = 0; n < c.transmitters; ++n) {
            const std::size_t length = c.frequency.count;
            const auto [first, count] =
                occupiedSamples(std::span(c.waveform).subspan(n * length, length), length);
            for (std::size_t m = 0; m < c.receivers; ++m) {
                const std::string suffix = apertures.size() > 1 ? fmt::format("_{}", part + 1) : "";
                channels_.push_back({fmt::format("TX{}_RX{}{}", n + 1, m + 1, suffix),
                                     n,
                                     m,
                                     apertures[part],
                                     {first, count},
                                     channels_.empty() ? 0 : vectors()});
            }
        }
    }
}

double WrittenChannels::delay(const WrittenChannel& channel, std::size_t pulse) const {
    const Collection& c = *collection_;
    return (distance(c.txPosition[channel.transmitter * c.pulses + pulse], c.sceneCenter) +
            distance(c.rxPosition[channel.receiver * c.pulses + pulse], c.sceneCenter)) /
           speedOfLight;
}

WrittenVector WrittenChannels::vector(const WrittenChannel& channel, std::size_t index) const {
    const Collection& c = *collection_;
    const std::size_t q = channel.pulses.first + index;
    const std::size_t near =
        channel.pulses.first + std::clamp<std::size_t>(index, 1, channel.pulses.count - 2) - 1;
    const Vec3* tx = &c.txPosition[channel.transmitter * c.pulses];
    const Vec3* rx = &c.rxPosition[channel.receiver * c.pulses];
    const auto arrival = [&](std::size_t pulse) { return time_[pulse] + delay(channel, pulse); };
    const double low = c.frequency.at(channel.band.first);
    const double width = std::max(static_cast<double>(channel.band.count - 1), 0.5);
    const double saved = savedShare / c.frequency.step;
    return {.txTime = time_[q],
            .txPosition = tx[q],
            .txVelocity =
                velocityAt(time_[q], {time_[near], time_[near + 1], time_[near + 2]}, tx + near),
            .rxTime = arrival(q),
            .rxPosition = rx[q],
            .rxVelocity = velocityAt(
                arrival(q), {arrival(near), arrival(near + 1), arrival(near + 2)}, rx + near),
            .srp = c.sceneCenter,
            .band = {low, low + width * c.frequency.step},
            .savedDelays = {-saved / 2, saved / 2},
            .firstFrequency = c.frequency.start,
            .frequencyStep = c.frequency.step};
}

} // namespace cw::sar::cphd
