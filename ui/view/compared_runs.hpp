#pragma once

#include "ui/figure/table.hpp"
#include "ui/run/history.hpp"

namespace cw::ui {

/// The last finished run and the pinned one. Either may be null.
struct ComparedRuns {
    std::shared_ptr<const Outcome> present{};
    std::shared_ptr<const Outcome> reference{};

    /// Whether there are two, and they are not the same run. The rest needs that.
    [[nodiscard]] bool areTwo() const { return present && reference && present != reference; }

    [[nodiscard]] Table changedFields() const;
    /// The figures of the two reports that differ.
    [[nodiscard]] Table changedFigures() const;
    /// The first few changed fields, in a sentence.
    [[nodiscard]] QString summary() const;
};

} // namespace cw::ui
