#pragma once

#include "core/io/sample_format.hpp"
#include "core/lunar/model/polarisation.hpp"
#include "core/run/kind.hpp"

namespace cw::lunar {

/// Samples from `first` up to `end`.
struct SampleRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::size_t count() const {
        return static_cast<std::size_t>(std::max<std::int64_t>(end - first, 0));
    }
    [[nodiscard]] SampleRange within(SampleRange other) const {
        return {std::max(first, other.first), std::min(end, other.end)};
    }
};

/// A receiver's continuous samples, as its converter gave them.
class Samples {
public:
    virtual ~Samples() = default;

    [[nodiscard]] virtual Conversion conversion() const = 0;
    /// Makes a range ready to read, in place of the last one. Throws Cancelled.
    virtual void prepare(SampleRange /*range*/, const RunContext& /*context*/) {}
    /// Any thread may read a part of what is ready. Throws InputError.
    virtual void read(std::size_t polarisation, SampleRange range, char* bytes) const = 0;
};

/// A copy of some samples, which converts only those that are asked for.
class Stretch {
public:
    Stretch(const Samples& samples, SampleRange range);

    /// Samples beyond the stretch are zero.
    void get(std::size_t polarisation, std::int64_t first, std::span<Complex> out) const;

private:
    Conversion conversion_;
    SampleRange range_;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would first be filled with zeros
    std::array<std::unique_ptr<char[]>, polarisations> bytes_;
};

} // namespace cw::lunar
