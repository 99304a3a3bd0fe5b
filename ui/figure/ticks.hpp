#pragma once

#include <QString>

#include <vector>

namespace cw::ui {

struct Tick {
    double value = 0;
    QString label;
};

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least);

/// Fixed-point text with a true minus sign, and with the decimals that tell `step`s apart.
QString numberText(double value, double step);

/// Gives each negative number in the text a true minus sign.
QString withMinusSigns(QString text);

/// The multiples of roundStep(leastStep) from `low` to `high`, or one finer tick if there are none.
std::vector<Tick> ticksBetween(double low, double high, double leastStep);

} // namespace cw::ui
