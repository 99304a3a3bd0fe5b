#pragma once

#include "core/run/kind.hpp"
#include "core/run/sheet.hpp"

namespace cw {

/// All that a run knows of its finds, which are the rows of RunResult::found. Any thread may use
/// it. A scenario that is passed in differs from the run's in notes alone.
class Dossier {
public:
    virtual ~Dossier() = default;

    /// The row that stands for all in a single picture, if there are any.
    [[nodiscard]] virtual std::optional<std::size_t> bestRow() const = 0;
    /// Those that get a page beside a figure.
    [[nodiscard]] virtual std::vector<std::size_t> pagedRows(const Scenario& scenario) const = 0;
    /// A page for each row. Uses the context as a run does, but writes no files.
    [[nodiscard]] virtual std::vector<Sheet> portray(std::span<const std::size_t> rows,
                                                     const RunContext& context) const = 0;
    /// Writes the context's datasets without running again.
    virtual void writeDatasets(const Scenario& scenario, const RunContext& context) const = 0;
};

} // namespace cw
