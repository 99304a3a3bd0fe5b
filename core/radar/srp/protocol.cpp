#include "core/radar/srp/protocol.hpp"

#include "core/cpu/sample_loops.hpp"
#include "core/io/file_type.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/packing.hpp"
#include "core/stream/wire.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

using stream::numberAt;
using stream::Place;
using stream::putNumber;
using stream::Verdict;

constexpr std::size_t streamIdAt = 0;
constexpr std::size_t sampleRateAt = 2;
constexpr std::size_t timeStampAt = 6;
constexpr std::size_t tickRateAt = 14;

constexpr std::size_t usualPayload = 8192;
constexpr std::size_t mostPacketsInFrame = 1 << 22;
/// Of the packets that this program sends.
constexpr std::uint64_t ticksPerSecond = 4'000'000'000;

Place refused(Verdict verdict, const char* reason) {
    return {.verdict = verdict, .reason = reason};
}

/// isUsable() for pairs of floats at any alignment: a size past the limit carries into its sign.
bool areUsable(std::span<const std::byte> floats) {
    constexpr std::uint64_t both = 0x1'0000'0001;
    constexpr std::uint64_t signs = both << 31U;
    constexpr std::uint64_t headroom = signs - both * std::bit_cast<std::uint32_t>(unusablePart);
    std::uint64_t carries = 0;
    for (std::size_t first = 0; first < floats.size(); first += sizeof carries) {
        std::uint64_t pair = 0;
        std::memcpy(&pair, &floats[first], sizeof pair);
        carries |= (pair & ~signs) + headroom;
    }
    return (carries & signs) == 0;
}

} // namespace

Srp::Srp(const Scenario& scenario, Sensor sensor)
    : sensor_(std::move(sensor)), conversion_(rawFormatNamed(scenario.word(fields().srp.format))),
      epoch_(scenario.quantity(fields().srp.epoch)) {
    const SrpFields& f = fields().srp;
    if (conversion_.format.number != SampleFormat::Number::floating) {
        conversion_.scale = std::ldexp(1.0, -static_cast<int>(scenario.integer(f.fractionBits)));
    }
    const std::size_t size = conversion_.format.size();
    partSamples_ = scenario.isAuto(f.samples)
                       ? divideUp(sensor_.samples, divideUp(sensor_.samples, usualPayload / size))
                       : std::min(countOf(scenario, f.samples), sensor_.samples);
    if (const std::size_t most = (stream::largestPacket - headerBytes) / size;
        partSamples_ > most) {
        scenario.reject(f.samples, fmt::format("are too many for UDP; write at most {}", most));
    }
    parts_ = divideUp(sensor_.samples, partSamples_);
    const std::size_t packets = slotOf({sensor_.bursts()});
    if (packets * sensor_.channels > mostPacketsInFrame) {
        scenario.reject(f.samples,
                        fmt::format("gives {} packets a frame, and the most is {}; raise "
                                    "it, or shorten the frame",
                                    packets * sensor_.channels, mostPacketsInFrame));
    }
    if (std::round(sensor_.sampleRate) > UINT32_MAX) {
        scenario.reject(fields().stream.source,
                        "cannot carry more than 4.29 GS/s in SRP; lower the sample rate");
    }
    tolerance_ = 0.5 / sensor_.sampleRate;
    for (std::size_t burst = 0; burst < sensor_.bursts(); ++burst) {
        burstStarts_.push_back(sensor_.timeOf(0, burst, 0));
        tolerance_ = std::min(tolerance_, stepOf(burst) / 4);
    }
    const stream::Lane lane{lengthAt(0), static_cast<int>(packets)};
    layout_ = {std::vector(sensor_.channels, lane), headerBytes, sensor_.framePeriod};
}

std::size_t Srp::samplesIn(std::size_t part) const {
    return std::min(partSamples_, sensor_.samples - firstSampleOf(part));
}

std::size_t Srp::slotOf(const PacketPlace& place) const {
    return (place.burst * sensor_.pulses + place.pulse) * parts_ + place.part;
}

double Srp::stepOf(std::size_t burst) const {
    const double sampled = static_cast<double>(partSamples_) / sensor_.sampleRate;
    const double interval = 1 / sensor_.prfs[burst];
    const auto parts = static_cast<double>(parts_);
    // Where a pulse's samples reach past the next pulse, true times would not tell them apart.
    const bool overlaps = (parts - 1) * sampled + 0.5 / sensor_.sampleRate > interval;
    return overlaps ? interval / parts : sampled;
}

double Srp::timeOf(std::size_t frame, const PacketPlace& place) const {
    return static_cast<double>(frame) * sensor_.framePeriod + burstStarts_[place.burst] +
           static_cast<double>(place.pulse) / sensor_.prfs[place.burst] +
           static_cast<double>(place.part) * stepOf(place.burst);
}

std::size_t Srp::lengthAt(std::int64_t index) const {
    return headerBytes +
           samplesIn(static_cast<std::size_t>(index) % parts_) * conversion_.format.size();
}

Place Srp::placeOf(std::span<const std::byte> header) const {
    const auto channel = numberAt<std::uint16_t>(header, streamIdAt);
    if (std::abs(numberAt<std::uint32_t>(header, sampleRateAt) - sensor_.sampleRate) > 1) {
        return refused(Verdict::foreign, "its sample rate is not this radar's");
    }
    if (channel >= sensor_.channels) {
        return refused(Verdict::foreign, "its stream id is past this radar's channels");
    }
    const auto ticks = numberAt<std::uint64_t>(header, timeStampAt);
    const auto tickRate = numberAt<std::uint64_t>(header, tickRateAt);
    if (tickRate == 0) {
        return refused(Verdict::damaged, "its TSC Hz is 0");
    }
    const double tick = 1 / static_cast<double>(tickRate);
    const std::uint64_t seconds = ticks / tickRate;
    const double time =
        static_cast<double>(seconds) - epoch_ + static_cast<double>(ticks % tickRate) * tick;
    // A tick of rounding, and the last digits of a period that has been counted for long.
    const double slack = tolerance_ + std::min(tick, tolerance_) + 1e-15 * std::abs(time);
    const double frame = std::floor((time + slack) / sensor_.framePeriod);
    const double packets = layout_.lanes.front().packetsPerBlock;
    const char* const misfit = "its time stamp fits no pulse; check radar.prf, radar.pulses, "
                               "radar.frame_period, srp.samples and srp.epoch";
    if (frame < 0 || frame * packets > 0x1p52) {
        return refused(Verdict::foreign, misfit);
    }
    const auto wholeOf = [](double value, std::size_t count) {
        return static_cast<std::size_t>(std::clamp(value, 0.0, static_cast<double>(count - 1)));
    };
    const double within = time + slack - frame * sensor_.framePeriod;
    PacketPlace place;
    place.burst = static_cast<std::size_t>(
        std::upper_bound(burstStarts_.begin() + 1, burstStarts_.end(), within) -
        burstStarts_.begin() - 1);
    place.pulse = wholeOf((within - timeOf(0, place)) * sensor_.prfs[place.burst], sensor_.pulses);
    place.part = wholeOf((within - timeOf(0, place)) / stepOf(place.burst), parts_);
    if (within - timeOf(0, place) > 2 * slack) {
        return refused(Verdict::foreign, misfit);
    }
    return {Verdict::data, channel,
            static_cast<std::int64_t>(frame * packets) + static_cast<std::int64_t>(slotOf(place))};
}

Place Srp::locate(std::span<const std::byte> packet) const {
    if (packet.size() < headerBytes) {
        return refused(Verdict::tooShort, "it ends within the header");
    }
    const Place place = placeOf(packet);
    if (place.verdict != Verdict::data) {
        return place;
    }
    if (const std::size_t length = lengthAt(place.index); packet.size() != length) {
        return refused(packet.size() < length ? Verdict::tooShort : Verdict::oversized,
                       "its length does not fit srp.samples, srp.format and the radar's ranges");
    }
    if (conversion_.format.number == SampleFormat::Number::floating &&
        !areUsable(packet.subspan(headerBytes))) {
        return refused(Verdict::damaged, "it holds a sample that is NaN, infinite or vast");
    }
    return place;
}

std::size_t Srp::lengthOf(std::span<const std::byte> header) const {
    const Place place = placeOf(header);
    return place.verdict == Verdict::data ? lengthAt(place.index) : 0;
}

std::span<const std::byte> Srp::write(std::size_t frame, std::size_t channel,
                                      const PacketPlace& place, std::span<const Complex> samples,
                                      std::span<std::byte> room) const {
    static_assert(std::endian::native == std::endian::little);
    const auto ticksOf = [](double seconds) {
        const double whole = std::floor(seconds);
        return static_cast<std::uint64_t>(whole) * ticksPerSecond +
               static_cast<std::uint64_t>(std::llround((seconds - whole) * ticksPerSecond));
    };
    putNumber(room, streamIdAt, static_cast<std::uint16_t>(channel));
    putNumber(room, sampleRateAt, static_cast<std::uint32_t>(std::llround(sensor_.sampleRate)));
    putNumber(room, timeStampAt, ticksOf(epoch_) + ticksOf(timeOf(frame, place)));
    putNumber(room, tickRateAt, ticksPerSecond);
    if (conversion_.format.number == SampleFormat::Number::floating) {
        std::ranges::copy(std::as_bytes(samples), &room[headerBytes]);
    } else {
        std::vector<Complex> counts(samples.size());
        cpu::addScaled(samples, static_cast<float>(1 / conversion_.scale), counts.data());
        cpu::toCounts(counts, reinterpret_cast<std::int16_t*>(&room[headerBytes]));
    }
    return room.first(headerBytes + samples.size() * conversion_.format.size());
}

} // namespace cw::radar
