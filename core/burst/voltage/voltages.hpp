#pragma once

#include "core/base/numbers.hpp"
#include "core/burst/source.hpp"

namespace cw::burst {

/// The samples from `first` to before `end`.
struct Gap {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// A power that rests on less than this share of its samples is not used.
inline constexpr double leastShareHeld = 0.5;

/// Sample n of every coarse channel and polarization belongs to the time n / rate.
struct VoltageInfo {
    /// The coarse channels' centres on the sky in hertz, in any order. Channels do not overlap.
    std::vector<double> frequencies;
    double rate = 0;
    int polarizations = 1;
    std::int64_t samples = 0;
    /// If so, the sky's frequency falls as that of the samples rises.
    bool lowerSideband = false;
    /// Real samples hold a channel between 0 and half the rate, and complex ones around 0.
    bool isReal = false;
    /// Whether reading one channel takes about as long as reading all.
    bool interleaved = false;
    /// Whether some channels may lack samples outside the gaps, as when packets were lost.
    bool hasHoles = false;
    /// What was lost, in ascending order.
    std::vector<Gap> gaps{};
    Observation observation{};
    std::vector<std::string> warnings{};
    /// What one nominal core takes to deliver a sample of one channel and polarization.
    double secondsPerValue = 1e-9;

    [[nodiscard]] int channels() const { return static_cast<int>(frequencies.size()); }
    [[nodiscard]] double channelWidth() const { return isReal ? rate / 2 : rate; }
};

/// Where a stretch of some neighbouring channels is to go.
struct VoltageRows {
    std::int64_t first = 0;
    std::ptrdiff_t count = 0;
    int firstChannel = 0;
    /// [channel][polarization], `pitch` apart.
    int rows = 0;
    Complex* data = nullptr;
    std::ptrdiff_t pitch = 0;

    [[nodiscard]] std::span<Complex> row(int index) const {
        return {data + index * pitch, static_cast<std::size_t>(count)};
    }
    /// `length` samples from `offset` into the rows on.
    [[nodiscard]] VoltageRows part(std::ptrdiff_t offset, std::ptrdiff_t length) const {
        return {first + offset, length, firstChannel, rows, data + offset, pitch};
    }
};

/// The electric field by time, coarse channel and polarization. A stretch is the same however it is
/// cut into reads, and any threads may read at once.
class Voltages {
public:
    virtual ~Voltages() = default;

    [[nodiscard]] virtual const VoltageInfo& info() const = 0;
    /// All the samples exist. Those in a gap or a hole are 0. Throws InputError.
    virtual void read(const VoltageRows& rows) const = 0;
    /// The share of a channel's samples from `first` to before `end` that lie in no hole.
    [[nodiscard]] virtual double shareHeld(int /*channel*/, std::int64_t /*first*/,
                                           std::int64_t /*end*/) const {
        return 1;
    }
};

} // namespace cw::burst
