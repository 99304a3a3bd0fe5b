#include "core/burst/fields/offered.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/voltage/voltage_source.hpp"

namespace cw::burst {

bool isOffered(const Section& section, const Scenario& scenario) {
    const Fields& f = fields();
    if (section.key == "rsp") {
        return scenario.holds(f.stream.streamed()) || namesPackets(scenario);
    }
    return scenario.holds(section.when) &&
           (section.when.field == nullptr || scenario.applies(*section.when.field));
}

} // namespace cw::burst
