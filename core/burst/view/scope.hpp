#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/source.hpp"
#include "core/burst/view/aim.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

/// The pictures of one aim. Rasters are linear, in deviations of the noise, and have markers. Their
/// x is the time in seconds, and their y ascends.
struct Pictures {
    /// Over frequency in hertz. The raw one's x is the time of arrival at each frequency.
    std::shared_ptr<const Raster> raw;
    std::shared_ptr<const Raster> dedispersed;
    /// The S/N of the boxcar over DM, around the aim's.
    std::shared_ptr<const Raster> plane;
    /// The S/N of the boxcar over time.
    Plot series;
    /// The S/N of each sub-band on the pulse, with the frequency as x.
    Plot spectrum;
    /// Each channel's level in the source's units, with the frequency as x. A second curve, of
    /// points, has the masked channels.
    Plot bandpass;
    /// The series' highest point and its boxcar. Only `snr`, `dm`, `time` and `width` are set.
    Candidate peak;
};

/// Pictures any stretch of a source at any dispersion measure, with or without a search.
///
/// It keeps cleaned samples on the context's back end, within the context's memory. So another DM
/// costs only the sums, and scrolling on costs only the new samples. Any thread may ask; calls take
/// turns.
class Scope {
public:
    /// Takes no time.
    Scope(std::shared_ptr<const Source> source, CleanSettings settings);
    ~Scope();

    [[nodiscard]] const Source& source() const;
    [[nodiscard]] const SourceInfo& info() const { return source().info(); }
    [[nodiscard]] const CleanSettings& settings() const;

    /// Where there is much to read, it calls the context's `onProgress`, and throws Cancelled if
    /// stopped. What it has read by then is kept.
    [[nodiscard]] Pictures show(const Aim& aim, const Sightings& sightings,
                                const RunContext& context) const;
    /// Gives back the memory of what it has kept. It waits for a call of show().
    void forget() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::burst
