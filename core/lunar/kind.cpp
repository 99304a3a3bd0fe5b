#include "core/lunar/kind.hpp"

namespace cw::lunar {

const Kind& kind() {
    static const Schema schema{"lunar", {}};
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

} // namespace cw::lunar
