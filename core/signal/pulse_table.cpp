#include "core/signal/pulse_table.hpp"

#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw {
namespace {

using Column = std::optional<std::size_t>;

Column inPhaseColumn(const CsvTable& table) {
    return table.find({"i", "real", "re", "inphase", "in-phase"});
}

Column quadratureColumn(const CsvTable& table) {
    return table.find({"q", "imag", "im", "imaginary", "quadrature"});
}

struct TimeColumn {
    std::size_t column = 0;
    /// Empty if the header names none.
    std::string unit{};
};

std::optional<TimeColumn> namedTime(const CsvTable& table) {
    if (const Column column = table.find({"time", "t", "seconds"})) {
        return TimeColumn{*column, table.unit(*column)};
    }
    for (const std::string unit : {"s", "ms", "us", "µs", "ns", "ps"}) {
        if (const Column column = table.find({"time" + unit, "t" + unit})) {
            return TimeColumn{*column, unit};
        }
    }
    return std::nullopt;
}

/// No pulse's I rises all the way, so such a column holds times or counts the rows.
bool firstColumnRises(const CsvTable& table) {
    for (std::size_t row = 1; row < table.rows(); ++row) {
        if (table.complex(row, 0).real() <= table.complex(row - 1, 0).real()) {
            return false;
        }
    }
    return table.rows() > 3;
}

std::optional<double> rateOf(const CsvTable& table, const TimeColumn& time) {
    const std::vector<double> times = table.numbers(time.column);
    if (times.size() < 2) {
        return std::nullopt;
    }
    const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
    if (step > 1e15 || (step > 0 && step < 1e-20)) {
        table.reject(1, time.column,
                     "is too long or too short a step between samples; give times in seconds");
    }
    // The slack allows for times that were written with few digits. A gap is named first.
    for (const bool fromStart : {false, true}) {
        for (std::size_t row = 1; row < times.size(); ++row) {
            const std::size_t from = fromStart ? 0 : row - 1;
            const double slip = times[row] - times[from] - step * static_cast<double>(row - from);
            if (std::abs(slip) >= 0.45 * step) {
                table.reject(row, time.column,
                             "the times do not rise evenly; resample the pulse, or write them "
                             "with more digits");
            }
        }
    }
    if (time.unit.empty()) {
        const bool countsRows = step == 1;
        return countsRows ? std::nullopt : std::optional(1 / step);
    }
    try {
        return 1 / (step * parseQuantity("1 " + time.unit, Unit::second));
    } catch (const InputError&) {
        table.reject(
            0, time.column,
            fmt::format("{} is not a unit of time; write s, ms, us or ns", inQuotes(time.unit)));
    }
}

struct Columns {
    std::optional<TimeColumn> time;
    /// The cells of `i` are complex where there is no `q`.
    std::size_t i = 0;
    Column q{};
};

Columns columnsOf(const CsvTable& table) {
    std::optional<TimeColumn> time = namedTime(table);
    const Column i = inPhaseColumn(table);
    const Column q = quadratureColumn(table);
    if (i && q) {
        return {time, *i, q};
    }
    const bool bare = table.header().empty();
    const bool leads = table.columns() > 1 && i != 0U && firstColumnRises(table);
    if (bare && (leads || table.columns() == 3)) {
        time = TimeColumn{};
    }
    std::vector<std::size_t> rest;
    for (std::size_t column = leads ? 1 : 0; column < table.columns(); ++column) {
        if (!time || column != time->column) {
            rest.push_back(column);
        }
    }
    if (q || rest.empty() || rest.size() > (bare ? 2 : 1)) {
        table.reject(0, rest.empty() ? 0 : rest.front(),
                     "cannot tell which columns hold the samples; head them I and Q, and any "
                     "column of times Time");
    }
    return {time, rest.front(), rest.size() == 2 ? Column(rest.back()) : std::nullopt};
}

} // namespace

StoredPulse pulseOfTable(const CsvTable& table) {
    StoredPulse pulse;
    if (table.header().empty() && table.rows() == 1 && table.columns() > 2) {
        for (std::size_t column = 0; column < table.columns(); ++column) {
            pulse.samples.emplace_back(table.complex(0, column));
        }
        return pulse;
    }
    const Columns columns = columnsOf(table);
    pulse.samples.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        pulse.samples.emplace_back(
            columns.q ? std::complex(table.number(row, columns.i), table.number(row, *columns.q))
                      : table.complex(row, columns.i));
    }
    if (columns.time) {
        pulse.rate = rateOf(table, *columns.time);
    }
    return pulse;
}

bool listsPositions(const CsvTable& table) {
    if (inPhaseColumn(table) && quadratureColumn(table)) {
        return false;
    }
    const bool wide = table.columns() > 3 && table.rows() > 1;
    return wide || table.find({"x", "x_m", "x_km", "px", "pos_x", "position_x", "lat", "latitude"});
}

} // namespace cw
