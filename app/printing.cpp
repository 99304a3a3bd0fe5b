#include "app/printing.hpp"

#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

namespace cw::app {

void printJson(const Json& object) {
    // A file's name need not be UTF-8.
    fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printLines(const Description& lines) {
    std::size_t width = 0;
    for (const auto& [label, value] : lines) {
        width = std::max(width, label.size());
    }
    for (const auto& [label, value] : lines) {
        fmt::print("{:{}}  {}\n", label, width, value);
    }
}

Description figureLines(const Report& report) {
    Description lines;
    for (const Figure& figure : report.figures) {
        lines.emplace_back(figure.label, formatFigure(figure.value, figure.unit));
    }
    return lines;
}

void addReport(Json& object, const Report& report) {
    object["figures"] = Json::object();
    for (const Figure& figure : report.figures) {
        object["figures"][figure.key] = {
            {"label", figure.label}, {"value", figure.value}, {"unit", figure.unit}};
    }
    object["warnings"] = report.warnings;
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
    if (width_ > 0) {
        std::cerr << '\r' << std::string(width_, ' ') << '\r';
    }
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
