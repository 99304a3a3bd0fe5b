#include "app/printing.hpp"

#include "core/io/whole_number.hpp"
#include "core/run/listing_files.hpp"
#include "core/scenario/figure_text.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>
#include <utility>

namespace cw::app {
namespace {

constexpr std::size_t mostTargetsInText = 3;
constexpr std::size_t mostRowsInText = 20;

void addLines(Description& lines, const std::vector<Figure>& figures, const char* indent) {
    for (const Figure& figure : figures) {
        std::string text = formatFigure(figure);
        if (figure.predicted) {
            text =
                fmt::format("{:12}  theory {}", text, formatFigure(*figure.predicted, figure.unit));
        }
        lines.emplace_back(indent + figure.label, text);
    }
}

std::string cellOf(double value, const Listing::Column& column) {
    if (!column.words.empty()) {
        return std::isnan(value) ? "-" : wordOf(column, value);
    }
    const int decimals = column.decimals;
    const bool roundsToZero = std::abs(value) < 0.5 * std::pow(10.0, -decimals);
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}", roundsToZero ? 0 : value, decimals);
}

Json toJson(const std::vector<Figure>& figures) {
    Json object = Json::object();
    for (const Figure& figure : figures) {
        Json& entry = object[figure.key];
        entry = {{"label", figure.label}, {"value", figure.value}, {"unit", figure.unit}};
        if (!figure.word.empty()) {
            entry["value"] = figure.word;
        }
        if (figure.predicted) {
            entry["predicted"] = *figure.predicted;
        }
    }
    return object;
}

} // namespace

void printJson(const Json& object) {
    // A file's name need not be UTF-8.
    fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printLines(const Description& lines, std::FILE* to) {
    std::size_t width = 0;
    for (const auto& [label, value] : lines) {
        width = std::max(width, label.size());
    }
    for (const auto& [label, value] : lines) {
        fmt::print(to, "{:{}}  {}\n", label, width, value);
    }
}

Description figureLines(const Report& report) {
    Description lines;
    addLines(lines, report.figures, "");
    const std::size_t shown = std::min(report.targets.size(), mostTargetsInText);
    for (const Measurement& target : std::span(report.targets).first(shown)) {
        lines.emplace_back(target.title, fmt::format("at {}, {}", formatCoordinate(target.x),
                                                     formatCoordinate(target.y)));
        addLines(lines, target.figures, "  ");
        for (const std::string& note : target.notes) {
            lines.emplace_back("  Note", note);
        }
    }
    if (shown < report.targets.size()) {
        lines.emplace_back("More targets",
                           fmt::format("{}; --json lists all", report.targets.size() - shown));
    }
    return lines;
}

void addReport(Json& object, const Report& report) {
    object["figures"] = toJson(report.figures);
    object["targets"] = Json::array();
    for (const Measurement& target : report.targets) {
        object["targets"].push_back({{"title", target.title},
                                     {"x", target.x},
                                     {"y", target.y},
                                     {"figures", toJson(target.figures)},
                                     {"notes", target.notes}});
    }
    object["warnings"] = report.warnings;
}

void printListing(const Listing& listing, std::FILE* to) {
    const std::size_t shown = std::min(listing.rows.size(), mostRowsInText);
    if (shown == 0) {
        return;
    }
    std::vector<std::string> lines(shown + 1);
    for (std::size_t index = 0; index < listing.columns.size(); ++index) {
        const Listing::Column& column = listing.columns[index];
        std::vector<std::string> cells{column.key};
        for (const std::vector<double>& row : std::span(listing.rows).first(shown)) {
            cells.push_back(cellOf(row[index], column));
        }
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += fmt::format("{:>{}}", cells[line], width + (index > 0 ? 2 : 0));
        }
    }
    fmt::print(to, "\n{}\n", fmt::join(lines, "\n"));
    if (shown < listing.rows.size()) {
        fmt::print(to, "and {} more; -o FILE.csv or --json lists all\n",
                   listing.rows.size() - shown);
    }
}

void addListing(Json& object, const Listing& listing) {
    if (listing.columns.empty()) {
        return;
    }
    Json& rows = object["found"] = Json::array();
    for (const std::vector<double>& values : listing.rows) {
        Json& row = rows.emplace_back();
        for (std::size_t index = 0; index < listing.columns.size(); ++index) {
            const Listing::Column& column = listing.columns[index];
            const auto whole = asWhole(values[index]);
            row[column.key] = whole ? Json(*whole) : Json(values[index]);
            if (whole && !column.words.empty()) {
                row[column.key] = wordOf(column, values[index]);
            }
        }
    }
}

Json runJson(const Scenario& scenario, const OpenedBackend& opened,
             const std::vector<std::string>& written) {
    const auto& [backend, fallbackReason] = opened;
    return {{"kind", scenario.schema().kind},
            {"backend", backend->name()},
            {"device", backend->device()},
            {"fallback_reason", fallbackReason.empty() ? Json() : Json(fallbackReason)},
            {"outputs", written}};
}

void printWarnings(const Report& report) {
    for (const std::string& warning : report.warnings) {
        std::cerr << "chirpwright: warning: " << warning << '\n';
    }
}

Description backendLines(const OpenedBackend& opened) {
    Description lines{
        {"Back end", fmt::format("{} ({})", opened.backend->name(), opened.backend->device())}};
    if (!opened.fallbackReason.empty()) {
        lines.emplace_back("Why not CUDA", opened.fallbackReason);
    }
    return lines;
}

StatusLine::StatusLine(bool wanted) : enabled_(wanted && isatty(STDERR_FILENO) == 1) {}

StatusLine::~StatusLine() {
    clear();
}

void StatusLine::clear() {
    if (width_ > 0) {
        std::cerr << '\r' << std::string(std::exchange(width_, 0), ' ') << '\r';
    }
}

void StatusLine::showBulletin(const Bulletin& bulletin) {
    constexpr std::size_t columns = 79;
    nextDraw_ = Clock::time_point::max();
    std::string text;
    for (const Figure& figure : bulletin.report.figures) {
        const std::string item =
            fmt::format("{}{} {}", text.empty() ? "" : ", ", figure.label, formatFigure(figure));
        if (text.size() + item.size() > columns) {
            break;
        }
        text += item;
    }
    show(text);
}

void StatusLine::show(const std::string& text) {
    if (enabled_) {
        width_ = std::max(width_, text.size());
        std::cerr << fmt::format("\r{:{}}", text, width_);
    }
}

void StatusLine::showProgress(double fraction) {
    const Clock::time_point now = Clock::now();
    if (now < nextDraw_) {
        return;
    }
    nextDraw_ = now + std::chrono::milliseconds(100);
    constexpr int barWidth = 30;
    fraction = std::clamp(fraction, 0.0, 1.0);
    const std::string bar(static_cast<std::size_t>(fraction * barWidth), '#');
    std::string text = fmt::format("[{:{}}] {:3.0f} %", bar, barWidth, 100 * fraction);
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    if (elapsed > 1 && fraction > 0) {
        text += fmt::format(", {:.0f} s left", elapsed * (1 - fraction) / fraction);
    }
    show(text);
}

} // namespace cw::app
