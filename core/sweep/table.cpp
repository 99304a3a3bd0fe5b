#include "core/sweep/table.hpp"

#include "core/io/csv.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cw::sweep {
namespace {

using Row = std::vector<std::string>;

std::string withUnit(const std::string& key, const std::string& unit) {
    return unit.empty() ? key : fmt::format("{} ({})", key, unit);
}

/// Calls `visit(key, unit, values)` for each metric and each prediction.
void forEachColumn(const std::vector<const Metric*>& metrics, const auto& visit) {
    for (const Metric* metric : metrics) {
        visit(metric->key, metric->unit, metric->values);
        if (!metric->predicted.empty()) {
            visit(metric->key + ".predicted", metric->unit, metric->predicted);
        }
    }
}

void writeValue(CsvWriter& csv, const Variable& variable, const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        csv.whole(*whole);
    } else if (const auto* number = std::get_if<double>(&value)) {
        csv.number(*number);
    } else {
        csv.text(variable.text(value));
    }
}

/// In characters, not bytes.
std::size_t widthOf(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

} // namespace

std::string formatMetric(double value, const std::string& unit) {
    if (std::isnan(value)) {
        return "-";
    }
    const double shown = std::abs(value) < 0.005 ? 0 : value; // no negative zero
    return unit == "dB" ? fmt::format("{:.2f} dB", shown) : formatFigure(value, unit);
}

void writeCsv(const Results& results, const std::filesystem::path& file) {
    const Plan& plan = results.plan();
    Row header;
    for (const Variable& variable : plan.variables()) {
        header.push_back(withUnit(variable.key(), variable.unit()));
    }
    std::vector<const Metric*> metrics;
    for (const Metric& metric : results.metrics()) {
        metrics.push_back(&metric);
    }
    std::vector<const std::vector<double>*> columns;
    forEachColumn(metrics, [&](const auto& key, const auto& unit, const auto& values) {
        header.push_back(withUnit(key, unit));
        columns.push_back(&values);
    });
    header.insert(header.end(), {"problem", "warnings"});

    CsvWriter csv(file, header);
    for (std::size_t point = 0; point < plan.size(); ++point) {
        if (!results.ended()[point]) {
            continue;
        }
        for (std::size_t index = 0; index < plan.variables().size(); ++index) {
            writeValue(csv, plan.variables()[index], plan.value(point, index));
        }
        for (const std::vector<double>* column : columns) {
            csv.number((*column)[point]);
        }
        const auto problem = results.problems().find(point);
        csv.text(problem == results.problems().end() ? "" : problem->second);
        csv.text(results.warningsOf(point)).endRow();
    }
    csv.commit();
}

std::string formatTable(const Results& results, const std::vector<const Metric*>& metrics) {
    const Plan& plan = results.plan();
    std::vector<Row> columns;
    for (std::size_t index = 0; index < plan.variables().size(); ++index) {
        const Variable& variable = plan.variables()[index];
        Row& column = columns.emplace_back(Row{variable.key()});
        for (std::size_t point = 0; point < plan.size(); ++point) {
            column.push_back(variable.text(plan.value(point, index)));
        }
    }
    forEachColumn(metrics, [&](const std::string& key, const auto& unit, const auto& values) {
        Row& column = columns.emplace_back(Row{key.ends_with(".predicted") ? "predicted" : key});
        for (const double value : values) {
            column.push_back(formatMetric(value, unit));
        }
    });
    Row lines(plan.size() + 1);
    for (const Row& column : columns) {
        const std::size_t width = widthOf(std::ranges::max(column, {}, widthOf));
        const std::size_t gap = &column == columns.data() ? 0 : 2;
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += std::string(gap + width - widthOf(column[line]), ' ') + column[line];
        }
    }
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

} // namespace cw::sweep
