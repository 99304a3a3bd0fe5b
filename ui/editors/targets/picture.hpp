#pragma once

#include "core/radar/model/study.hpp"

#include <QRectF>

namespace cw::ui::targets {

/// A radar scenario and what follows from it without its processing.
struct Survey {
    /// Reads files, so it runs off the GUI thread. Throws FieldError.
    explicit Survey(const Scenario& surveyed) : scenario(surveyed), study(surveyed) {}

    /// The span of velocities after which a burst's map repeats.
    [[nodiscard]] double fold(std::size_t burst) const;

    Scenario scenario;
    radar::Study study;
};

/// What the picture plots against range.
enum class Ordinate { velocity, azimuth };

/// Holds the maps and every target, with top() the lowest y.
QRectF extentOf(const Survey& survey, Ordinate ordinate);

/// The targets and their paths, over what is blind within `extent`, or over the beams.
Plot pictureOf(const Survey& survey, Ordinate ordinate, const QRectF& extent);

} // namespace cw::ui::targets
