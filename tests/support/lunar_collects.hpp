#pragma once

#include "core/lunar/model/collect.hpp"
#include "tests/support/engine_fixtures.hpp"

namespace cw::test {

/// A schema with the collect's sections alone.
struct CollectSchema {
    CollectSchema() { lunar::declareCollect(fields, schema); }
    Schema schema{"lunar", {}};
    lunar::CollectFields fields;
};

inline const CollectSchema& collectSchema() {
    static const CollectSchema one;
    return one;
}

inline const lunar::CollectFields& collectFields() {
    return collectSchema().fields;
}

/// Blank ground, and then these assignments.
inline Scenario collectScenario(const std::vector<std::string>& assignments) {
    Scenario scenario(collectSchema().schema);
    applyAssignment(scenario, "scene.surface=blank");
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, assignment);
    }
    return scenario;
}

inline RunContext cpuContext() {
    return contextFor(backends().front());
}

inline std::vector<Complex> samplesOf(lunar::Pulses& pulses) {
    const sar::Collection& collection = pulses.collection();
    std::vector<Complex> samples(collection.pulses * collection.samplesPerPulse());
    pulses.read({0, collection.pulses}, samples);
    return samples;
}

/// NaN if there is no such figure.
inline double collectFigure(const Report& report, std::string_view key) {
    const auto found = std::ranges::find(report.figures, key, &Figure::key);
    return found == report.figures.end() ? std::nan("") : found->value;
}

} // namespace cw::test
