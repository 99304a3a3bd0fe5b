#include "core/image/kind.hpp"

namespace cw::image {

const Kind& kind() {
    static const Schema schema{"image", {}};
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

} // namespace cw::image
