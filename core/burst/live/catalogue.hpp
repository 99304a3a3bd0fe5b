#pragma once

#include "core/burst/detection/cutout.hpp"
#include "core/burst/run/findings.hpp"

#include <cstdio>
#include <deque>

namespace cw::burst {

/// The candidates of a stream. Memory holds only the latest, and the cut-outs of those and of the
/// strongest. All wait in a temporary file for the end.
class Catalogue {
public:
    /// `blank` has the setup and the truth. The cut-outs of the `strongest` so many are kept.
    Catalogue(Findings blank, std::size_t strongest);

    /// Gathers their cut-outs from `spectra`, with the context as gatherCutouts uses it.
    void add(std::span<const Candidate> found, const Source& spectra, const RunContext& context);

    [[nodiscard]] std::size_t count() const { return count_; }
    /// `info` tells of the stream so far.
    [[nodiscard]] Findings latest(SourceInfo info) const;
    [[nodiscard]] Findings all(SourceInfo info);

private:
    struct Pictured {
        Candidate candidate;
        /// In the order in which they came.
        std::size_t number = 0;
        std::vector<std::shared_ptr<const Cutout>> cutouts{};
    };

    void picture(const Source& spectra, const RunContext& context);
    [[nodiscard]] Findings findingsOf(SourceInfo info, std::vector<Candidate> candidates) const;

    Findings blank_;
    std::size_t strongest_;
    std::size_t count_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
    std::deque<Candidate> latest_;
    std::vector<Pictured> pictured_;
};

} // namespace cw::burst
