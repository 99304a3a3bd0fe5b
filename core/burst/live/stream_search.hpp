#pragma once

#include "core/burst/detection/refinement.hpp"
#include "core/burst/live/history.hpp"
#include "core/burst/live/schedule.hpp"
#include "core/burst/run/summary.hpp"

namespace cw::burst {

/// Gets new candidates in the order of time, and the spectra about them, which do not outlast the
/// call.
using CandidateSink = std::function<void(std::span<const Candidate>, const Source& spectra)>;

/// Searches a history tile by tile as it grows. What it does follows from the samples alone, unless
/// a live stream falls silent or outruns it.
///
/// A leg is what one pass of cleaning and dedispersion covers. It goes through short gaps, and ends
/// at one that no sweep would bridge.
class StreamSearch {
public:
    /// It makes its first leg at once. All that it is given outlives it.
    StreamSearch(const Setup& setup, const Schedule& schedule, SpectrumHistory& history,
                 Overview& overview, RunContext context, CandidateSink sink);
    ~StreamSearch();

    /// Searches a tile, or waits a little for one. It is false once the history has been closed
    /// and all is reported. Throws Cancelled.
    bool advance();

    [[nodiscard]] const Leavings& leavings() const { return leavings_; }
    /// The samples that have come beyond those that the next tile needs.
    [[nodiscard]] std::int64_t backlog() const;

private:
    struct Leg;

    [[nodiscard]] std::int64_t needed() const;
    void begin(std::int64_t tile);
    void step();
    void take(std::vector<Hit> hits);
    void settle(bool all);
    void end();

    const Setup* setup_;
    const Schedule* schedule_;
    SpectrumHistory* history_;
    Overview* overview_;
    RunContext context_;
    CandidateSink sink_;
    Refiner refiner_;
    std::unique_ptr<Leg> leg_;
    /// The next to be searched.
    std::int64_t tile_ = 0;
    /// Of the spectra that cleaning has read.
    std::int64_t dataEnd_ = 0;
    Leavings leavings_;
};

} // namespace cw::burst
