#pragma once

#include "core/burst/run/findings.hpp"

#include <set>

namespace cw::burst {

std::vector<Format> outputFormats();
std::vector<std::string> outputProducts();
/// Those of them that only a search gives.
std::vector<std::string> searchProducts();

/// Those of the context's datasets that hold spectra.
std::vector<std::filesystem::path> filterbanksOf(const RunContext& context);
/// Throws InputError if any holds spectra or packets, which a stream gives only as it comes.
void refuseRecordings(const RunContext& context);

/// The files that a context asks for.
class Outputs {
public:
    /// Throws InputError for products that they cannot hold. The scenario outlives it.
    Outputs(const Scenario& scenario, const Setup& setup, const RunContext& context);

    [[nodiscard]] bool needsSearch() const;
    /// Roughly what writing takes of a whole run.
    [[nodiscard]] double share() const;

    /// None appears before the slow ones are complete. A stream's spectra and packets are left out.
    void write(const Findings& findings, const RunContext& context) const;

private:
    const Scenario* scenario_;
    std::set<std::string> products_;
    /// By any of the files.
    std::set<std::string> held_;
};

} // namespace cw::burst
