#include "core/sar/sicd/sicd_output.hpp"

namespace cw::sar {

std::unique_ptr<Output> openSicdOutput(const std::filesystem::path&, const Subject&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::sar
