#include "ui/figure/ticks.hpp"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace cw::ui {
namespace {

constexpr double slack = 1e-9; // keeps values that are round but for rounding

} // namespace

double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least * (1 - slack)) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

QString numberText(double value, double step) {
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - slack)));
    const QString digits = QString::number(std::abs(value), 'f', decimals);
    return value < 0 && digits.toDouble() > 0 ? u'−' + digits : digits;
}

QString withMinusSigns(QString text) {
    static const QRegularExpression sign(R"((?<![^\s(\[])-(?=\d|inf))");
    return text.replace(sign, "−");
}

std::vector<Tick> ticksBetween(double low, double high, double leastStep) {
    const double step = roundStep(leastStep);
    std::vector<Tick> ticks;
    const auto last = std::llround(std::floor(high / step + slack));
    for (auto i = std::llround(std::ceil(low / step - slack)); i <= last; ++i) {
        const double value = static_cast<double>(i) * step;
        ticks.push_back({value, numberText(value, step)});
    }
    if (ticks.empty() && high > low) {
        const double fine = roundStep((high - low) / 3);
        const double middle = fine * std::round((low + high) / 2 / fine);
        ticks.push_back({middle, numberText(middle, fine)});
    }
    return ticks;
}

} // namespace cw::ui
