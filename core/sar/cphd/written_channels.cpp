#include "core/sar/cphd/written_channels.hpp"

#include "core/signal/occupied_band.hpp"

#include <fmt/format.h>

namespace cw::sar::cphd {
namespace {

/// The standard wants samples at least 1.2 times as dense as the saved delays need.
constexpr double savedShare = 0.82;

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
    const std::vector<PulseBlock> apertures = aperturesOf(collection, {0, collection.pulses});
    if (std::ranges::min(apertures, {}, &PulseBlock::count).count < 3) {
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
    times_ = pulseTimesOf(subject, {0, c.pulses});
    const std::vector<PulseBlock> apertures = aperturesOf(c, {0, c.pulses});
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
    const std::vector<double>& sent = times_.sent;
    const auto arrival = [&](std::size_t pulse) { return sent[pulse] + delay(channel, pulse); };
    const double low = c.frequency.at(channel.band.first);
    const double width = std::max(static_cast<double>(channel.band.count - 1), 0.5);
    const double saved = savedShare / c.frequency.step;
    return {
        .txTime = sent[q],
        .txPosition = tx[q],
        .txVelocity = velocityAt(sent[q], {sent[near], sent[near + 1], sent[near + 2]}, tx + near),
        .rxTime = arrival(q),
        .rxPosition = rx[q],
        .rxVelocity = velocityAt(arrival(q), {arrival(near), arrival(near + 1), arrival(near + 2)},
                                 rx + near),
        .srp = c.sceneCenter,
        .band = {low, low + width * c.frequency.step},
        .savedDelays = {-saved / 2, saved / 2},
        .firstFrequency = c.frequency.start,
        .frequencyStep = c.frequency.step};
}

} // namespace cw::sar::cphd
