#include "core/burst/files/observation.hpp"

#include "core/burst/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <sstream>

namespace cw::burst {
namespace {

/// From "-dd:mm:ss.s".
std::optional<double> sexagesimal(const std::string& text, double most) {
    std::istringstream in(text);
    double whole = 0;
    double minutes = 0;
    double seconds = 0;
    char colon = 0;
    in >> whole >> colon >> minutes >> colon >> seconds;
    const double size = std::abs(whole) + minutes / 60 + seconds / 3600;
    return in && std::abs(size) <= most ? std::optional(std::copysign(size, whole)) : std::nullopt;
}

} // namespace

std::optional<double> rightAscensionOf(const std::string& text) {
    const std::optional<double> hours = sexagesimal(text, 24);
    return hours ? std::optional(15 * *hours) : std::nullopt;
}

std::optional<double> declinationOf(const std::string& text) {
    return sexagesimal(text, 90);
}

void describeObservation(const Observation& observation, Description& lines) {
    if (!observation.target.empty()) {
        lines.emplace_back("Source", observation.target);
    }
    if (observation.rightAscension && observation.declination) {
        lines.emplace_back("Position",
                           fmt::format("RA {:.5f}°, Dec {:+.5f}°", *observation.rightAscension,
                                       *observation.declination));
    }
    if (!observation.telescope.empty()) {
        lines.emplace_back("Telescope", observation.telescope);
    }
    if (observation.startMjd) {
        lines.emplace_back("Start", fmt::format("MJD {:.10f}", *observation.startMjd));
    }
}

void choosePart(const Scenario& scenario, SourceInfo& info) {
    const InputFields& f = fields().input;
    const double sampleTime = info.band.sampleTime;
    const auto all = static_cast<double>(info.samples);
    const double skipped = std::round(scenario.quantity(f.start) / sampleTime);
    if (skipped >= all) {
        scenario.reject(f.start, fmt::format("the recording lasts only {}; start earlier",
                                             formatFigure(all * sampleTime, "s")));
    }
    const double wanted =
        scenario.isAuto(f.duration) ? all : std::round(scenario.quantity(f.duration) / sampleTime);
    info.skipped = static_cast<std::int64_t>(skipped);
    info.samples = static_cast<std::int64_t>(std::clamp(wanted, 1.0, all - skipped));
}

} // namespace cw::burst
