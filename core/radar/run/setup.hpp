#pragma once

#include "core/radar/design/design.hpp"
#include "core/radar/model/study.hpp"

namespace cw::radar {

class Srp;

/// A scenario's simulation or recording. Throws as Setup does.
std::shared_ptr<const Source> sourceOf(const Scenario& scenario);

/// A scenario's samples and their processing, which a run and its reel share.
struct Setup {
    /// Throws FieldError, or InputError for a fault of a recording.
    explicit Setup(const Scenario& scenario);

    std::shared_ptr<const Source> source;
    /// The source again, or null for a recording.
    std::shared_ptr<const Study> study;
    /// Null unless the samples come as packets. The design's sensor then has 0 frames, since a
    /// stream's end is not known.
    std::shared_ptr<const Srp> protocol;
    /// Whether the samples are the source's, and whether that is also a simulation.
    bool sendsItself = true;
    bool hasTruth = false;
    Design design;
    double falseAlarmRate = 0;
    bool hasClutter = false;

    /// Derived figures, warnings and the cost of a run.
    [[nodiscard]] Report report() const;

private:
    Report ofStream_;
};

} // namespace cw::radar
