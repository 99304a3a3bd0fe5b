#include "ui/figure/table.hpp"

#include "core/base/numbers.hpp"
#include "core/scenario/figure_text.hpp"
#include "core/scenario/units.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// One prefix and one number of decimals for all the values of a row.
class RowFormat {
public:
    RowFormat(const Figure& figure, std::initializer_list<double> values) : figure_(figure) {
        double most = 0;
        bool areWhole = figure.unit.empty();
        for (const double value : values) {
            if (std::isfinite(value)) {
                most = std::max(most, std::abs(value));
                areWhole = areWhole && value == std::round(value);
            }
        }
        unit_ = figure.unit == "B" ? PrefixedUnit{1 << 20, "MiB"} : prefixedUnit(most, figure.unit);
        if (isFarPlace(figure)) {
            unit_ = {1, figure.unit};
        }
        if (hasFixedDecimals()) {
            step_ = 0.01;
        } else if (!areWhole && most > 0) {
            // Four digits, or three where zeros lead.
            const double decade = std::floor(std::log10(most / unit_.factor));
            step_ = std::pow(10.0, decade - (decade < 0 ? 2 : 3));
        }
    }

    [[nodiscard]] QString label() const { return axisTitle(toQt(figure_.label), unit_.symbol); }

    [[nodiscard]] QString text(double value) const {
        if (std::isnan(value)) {
            return {};
        }
        if (std::isinf(value)) {
            return value > 0 ? "∞" : "−∞";
        }
        if (value == 0 && !hasFixedDecimals()) {
            return "0";
        }
        const double number = value / unit_.factor;
        return step_ < 1e-7 || std::abs(number) >= 1e10
                   ? QString::number(number, 'g', 4).replace('-', u'−')
                   : numberText(number, step_);
    }

    [[nodiscard]] QString text(const Figure& figure) const {
        return figure.word.empty() ? text(figure.value) : toQt(figure.word);
    }

    [[nodiscard]] QString change(double from, double to) const {
        const double by = figure_.unit == "deg" ? std::remainder(to - from, 360) : to - from;
        return (by >= step_ * unit_.factor / 2 ? "+" : "") + text(by);
    }

private:
    [[nodiscard]] bool hasFixedDecimals() const {
        return figure_.unit == "dB" || figure_.unit == "deg" || isFarPlace(figure_);
    }

    const Figure& figure_;
    PrefixedUnit unit_;
    double step_ = 1;
};

const Figure* findFigure(const std::vector<Figure>& figures, const std::string& key) {
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? nullptr : &*found;
}

QString pastable(QString cell) {
    cell = cell.simplified().replace(u'−', '-');
    bool isNumber = false;
    cell.toDouble(&isNumber);
    const bool isFormula = !isNumber && !cell.isEmpty() && QStringView(u"=+-@\"").contains(cell[0]);
    return isFormula ? '\'' + cell : cell;
}

} // namespace

QString Table::text() const {
    QString all;
    const auto add = [&](QStringList cells) {
        std::ranges::transform(cells, cells.begin(), pastable);
        all += cells.join('\t') + '\n';
    };
    add(header);
    std::ranges::for_each(rows, add);
    return all;
}

Table tableOf(const std::vector<Figure>& figures) {
    const bool hasTheory =
        std::ranges::any_of(figures, [](const Figure& each) { return each.predicted.has_value(); });
    Table table{hasTheory ? QStringList{"", "Measured", "Theory"} : QStringList{"", "Measured"}};
    for (const Figure& figure : figures) {
        const double theory = figure.predicted.value_or(missing);
        const RowFormat format(figure, {figure.value, theory});
        table.rows.push_back({format.label(), format.text(figure), format.text(theory)});
        table.rows.back().resize(table.header.size());
    }
    return table;
}

Table tableOf(const QString& firstName, const std::vector<Figure>& first, const QString& secondName,
              const std::vector<Figure>& second) {
    std::vector<Figure> all = second;
    std::ranges::copy_if(first, std::back_inserter(all), [&](const Figure& figure) {
        return findFigure(second, figure.key) == nullptr;
    });
    Table table{{"", firstName, secondName, "Change"}};
    const Figure none{{}, {}, missing, {}};
    for (const Figure& figure : all) {
        const auto in = [&](const std::vector<Figure>& figures) {
            const Figure* found = findFigure(figures, figure.key);
            return found == nullptr ? none : *found;
        };
        const Figure a = in(first);
        const Figure b = in(second);
        const RowFormat format(figure, {a.value, b.value});
        table.rows.push_back({format.label(), format.text(a), format.text(b),
                              figure.word.empty() ? format.change(a.value, b.value) : QString()});
        table.remarks << (a.predicted && b.predicted
                              ? QString("Theory: %1 for %2, %3 for %4, a change of %5")
                                    .arg(format.text(*a.predicted), firstName,
                                         format.text(*b.predicted), secondName,
                                         format.change(*a.predicted, *b.predicted))
                              : QString());
    }
    return table;
}

} // namespace cw::ui
