#include "core/scenario/differences.hpp"

#include "core/scenario/keys.hpp"

#include <algorithm>

namespace cw {

std::vector<Difference> differences(const Scenario& before, const Scenario& after) {
    if (&before.schema() != &after.schema()) {
        return {{"kind", before.schema().kind, after.schema().kind}};
    }
    std::vector<Difference> found;
    for (const Section& section : before.schema().sections) {
        const std::size_t had = section.isList() ? before.items(section.key) : 1;
        const std::size_t has = section.isList() ? after.items(section.key) : 1;
        if (had != has) {
            found.push_back({section.key, std::to_string(had), std::to_string(has)});
        }
        for (std::size_t item = 0; item < std::min(had, has); ++item) {
            for (const Field* field : section.fields) {
                if (before.value(*field, item) != after.value(*field, item)) {
                    found.push_back({itemKey(section, *field, item), before.text(*field, item),
                                     after.text(*field, item)});
                }
            }
        }
    }
    return found;
}

} // namespace cw
