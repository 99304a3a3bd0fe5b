#pragma once

#include "core/radar/design/design.hpp"
#include "core/radar/model/study.hpp"

namespace cw::radar {

/// A scenario's samples and their processing, which a run and its reel share.
struct Setup {
    /// Throws FieldError, or InputError for a fault of a recording.
    explicit Setup(const Scenario& scenario);

    std::shared_ptr<const Source> source;
    /// The source again, or null for a recording.
    std::shared_ptr<const Study> study;
    Design design;
    double falseAlarmRate = 0;
    bool hasClutter = false;

    /// Derived figures, warnings and the cost of a run.
    [[nodiscard]] Report report() const;
};

} // namespace cw::radar
