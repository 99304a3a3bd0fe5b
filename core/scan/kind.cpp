#include "core/scan/kind.hpp"

namespace cw::scan {

const Kind& kind() {
    static const Schema schema{"scan", {}};
    static const Kind one{
        &schema,
        {},
        {},
        nullptr,
        nullptr,
        [](const std::vector<std::filesystem::path>&) { return std::optional<Scenario>(); },
        [](const std::filesystem::path&) { return std::optional<Description>(); }};
    return one;
}

} // namespace cw::scan
