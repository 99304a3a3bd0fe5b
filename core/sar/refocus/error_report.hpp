#pragma once

#include "core/sar/refocus/phase_errors.hpp"

namespace cw::sar {

/// Estimated phase errors in figures and plots, beside a simulation's true ones. It refers to all
/// that it is given.
class ErrorReport {
public:
    ErrorReport(const Source& source, const ErrorFinder& finder, const PhaseErrors& errors)
        : source_(&source), finder_(&finder), errors_(&errors) {}

    /// The offset, drift and noise of each clock but the first, if those are sure.
    [[nodiscard]] std::vector<Figure> clockFigures() const;
    [[nodiscard]] std::vector<Plot> plots() const;

private:
    [[nodiscard]] std::size_t clocksKnown() const;
    [[nodiscard]] Phases foundClock(std::size_t clock) const;
    /// Both are empty for a recording.
    [[nodiscard]] Phases trueClock(std::size_t clock) const;
    [[nodiscard]] Phases truePath(std::size_t pair) const;
    void addCurves(Plot& plot, const std::string& name, const Phases& found,
                   const Phases& truth) const;

    const Source* source_;
    const ErrorFinder* finder_;
    const PhaseErrors* errors_;
};

} // namespace cw::sar
