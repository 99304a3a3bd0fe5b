#include "ui/figure/depiction.hpp"

#include "core/signal/coherence.hpp"
#include "ui/figure/annotations.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

namespace cw::ui {
namespace {

QString levelText(double level) {
    return (std::isinf(level) && level < 0 ? "−∞" : numberText(level, 0.01)) + " dB";
}

QString phaseText(Complex value) {
    return numberText(valueOf(value, Quantity::phase), 0.1) + "°";
}

/// With four digits or more, but no more than six decimals.
QString linearText(Complex value, const RasterInfo& info) {
    const double step = std::clamp(std::abs(value.real()) / 1e3, 1e-6, 1.0);
    return (numberText(value.real(), value == Complex() ? 1 : step) + ' ' + toQt(info.reference))
        .trimmed();
}

QString cellText(Complex value, const RasterInfo& info) {
    if (info.isLinear) {
        return (holdsFractions(info) ? "coherence " : "") + linearText(value, info);
    }
    return levelText(decibels(value)) + (info.hasPhase ? "   phase " + phaseText(value) : "");
}

/// With the decimals that tell the cells apart.
QString coordinateText(const RasterAxis& axis, const PrefixedUnit& unit, double value) {
    return (numberText(value / unit.factor, axis.values.step / unit.factor / 10) + ' ' +
            toQt(unit.symbol))
        .trimmed();
}

QString positionText(const RasterInfo& info, QPointF position) {
    const QPointF centre = nearestCentre(info, position);
    const auto [x, y] = unitsFor(info);
    return QString("%1 %2   %3 %4")
        .arg(info.isMap() ? "x" : toQt(info.x.label), coordinateText(info.x, x, centre.x()),
             info.isMap() ? "y" : toQt(info.y.label), coordinateText(info.y, y, centre.y()));
}

} // namespace

std::shared_ptr<const Raster> Depiction::shown() const {
    if (comparison.mode == Compare::coherence && comparison.coherence) {
        return comparison.coherence;
    }
    if (isDifference(comparison.mode)) {
        return differenceOf(raster, comparison.reference, comparison.mode);
    }
    return comparison.mode == Compare::reference ? comparison.reference : raster;
}

std::span<const Marker> Depiction::markers() const {
    return (comparison.mode == Compare::reference ? comparison.reference : raster)->info().markers;
}

Quantity Depiction::quantity() const {
    return raster ? quantityShown(raster->info(), comparison.mode, look.quantity) : look.quantity;
}

bool Depiction::sharesStretch() const {
    return comparison.reference && !isDifference(comparison.mode);
}

QString Depiction::title() const {
    QString own = withMinusSigns(toQt(raster->info().title));
    if (!comparison.reference) {
        return own;
    }
    const QString& present = comparison.presentName;
    const QString& reference = comparison.referenceName;
    switch (comparison.mode) {
    case Compare::present:
        return own + ": " + present;
    case Compare::reference:
        return own + ": " + reference + " (reference)";
    case Compare::wipe:
        return own + ": " + reference + " and " + present;
    case Compare::coherence:
        return own + ": coherence of " + present + " and " + reference;
    default:
        return own + ": " + present + " − " + reference;
    }
}

QString Depiction::quantityName() const {
    if (comparison.mode == Compare::coherence ||
        (raster && holdsFractions(raster->info()) && !isDifference(comparison.mode))) {
        return "Coherence";
    }
    const QString name = quantity() == Quantity::phase ? "Phase" : "Level";
    if (comparison.mode == Compare::residual) {
        return name + " of the residual";
    }
    return isDifference(comparison.mode) ? name + " difference" : name;
}

std::string Depiction::unit() const {
    if (comparison.mode == Compare::coherence) {
        return {};
    }
    return raster ? unitOf(quantity(), raster->info()) : unitOf(quantity(), {});
}

QString Depiction::meaning() const {
    const std::string& reference = raster->info().reference;
    return quantity() == Quantity::level && !reference.empty() ? "0 dB = " + toQt(reference) : "";
}

QString Depiction::readout(QPointF position) const {
    const std::shared_ptr<const Raster> source = shown();
    const RasterInfo& info = source->info();
    const std::optional<Complex> value = valueAt(*source, position);
    if (!value) {
        return {};
    }
    const QString text = positionText(info, position) + "   ";
    switch (comparison.mode) {
    case Compare::level:
        return text + "level difference " +
               (isLinear(quantity()) ? linearText(*value, info)
                                     : levelText(valueOf(*value, Quantity::change)));
    case Compare::phase:
        return text + "phase difference " + phaseText(*value);
    case Compare::residual:
        return text + "residual " + cellText(*value, info);
    case Compare::wipe:
        if (const std::optional<Complex> other = valueAt(*comparison.reference, position)) {
            return text + comparison.referenceName + ": " + cellText(*other, info) + "   " +
                   comparison.presentName + ": " + cellText(*value, info);
        }
        return text + comparison.presentName + ": " + cellText(*value, info);
    default:
        return text + cellText(*value, info);
    }
}

QString Depiction::placedReadout(QPointF position) const {
    const QString values = readout(position);
    const auto& locate = raster->info().locate;
    return values.isEmpty() || !locate
               ? values
               : values + "   " + withMinusSigns(toQt(locate(position.x(), position.y())));
}

} // namespace cw::ui
