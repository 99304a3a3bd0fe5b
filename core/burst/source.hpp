#pragma once

#include "core/burst/band.hpp"

#include <optional>
#include <span>
#include <string>

namespace cw::burst {

enum class SampleType { uint8, float32 };

/// How a source lays out the spectra that it hands over: [sample][channel], without gaps.
struct SpectrumLayout {
    SampleType type = SampleType::uint8;
    int channels = 0;
    /// If so, the first value of a spectrum belongs to the band's last channel.
    bool ascending = false;

    /// Where a channel of the band lies in a spectrum, and also the other way round.
    [[nodiscard]] int placeOf(int channel) const {
        return ascending ? channels - 1 - channel : channel;
    }

    [[nodiscard]] std::size_t bytes() const {
        return static_cast<std::size_t>(channels) * (type == SampleType::uint8 ? 1 : sizeof(float));
    }
};

inline constexpr double secondsPerDay = 86400;

/// What a recording says of itself, as far as it does.
struct Observation {
    std::string target;
    std::string telescope;
    /// The modified Julian date of time 0, which is the start of the whole recording.
    std::optional<double> startMjd;
    /// J2000, in degrees.
    std::optional<double> rightAscension;
    std::optional<double> declination;
    /// Of a time series that is already dedispersed. It has one channel.
    std::optional<double> dm;
};

struct SourceInfo {
    Band band;
    SpectrumLayout layout;
    /// Whole spectra, without the padding of the last block of a file.
    std::int64_t samples = 0;
    /// Channels that the source itself marks as useless throughout, as indices into the band.
    std::vector<int> deadChannels{};
    Observation observation{};
    /// Such as that a file is cut off.
    std::vector<std::string> warnings{};
    /// What one nominal core takes to deliver a spectrum.
    double secondsPerSample = 0;
    /// Of a part of a recording: the samples that come before its sample 0. Times and samples that
    /// people see count from the start of the whole.
    std::int64_t skipped = 0;
    /// The memory that the source itself takes while it is read.
    double workBytes = 0;

    /// The time to report for sample 0.
    [[nodiscard]] double startTime() const {
        return static_cast<double>(skipped) * band.sampleTime;
    }
};

/// Total intensity in host memory, recorded or simulated. A stretch is the same however it is cut
/// into reads, and any threads may read at once.
class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] virtual const SourceInfo& info() const = 0;
    /// Fills `spectra` with whole spectra from `first` on, all of which exist. A spectrum that was
    /// lost is all zeros, and a float that is not to be used may be NaN. Throws InputError.
    virtual void read(std::int64_t first, std::span<std::byte> spectra) const = 0;
};

} // namespace cw::burst
