#include "ui/editors/sections.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/fields/offered.hpp"
#include "core/image/fields.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/fields.hpp"

namespace cw::ui {

bool isOffered(const Section& section, const Scenario& scenario) {
    if (&scenario.schema() == &sar::fields().schema && section.key == "cphd") {
        return std::ranges::any_of(scenario.paths(sar::fields().inputFiles), sar::isCphdFile);
    }
    if (&scenario.schema() == &image::fields().schema && section.key == "coherence") {
        return scenario.paths(image::fields().files).size() > 1;
    }
    if (&scenario.schema() == &burst::fields().schema) {
        return burst::isOffered(section, scenario);
    }
    return scenario.holds(section.when);
}

} // namespace cw::ui
