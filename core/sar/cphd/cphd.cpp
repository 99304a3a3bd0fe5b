#include "core/sar/cphd/cphd.hpp"

namespace cw::sar {

void declareCphd(Schema&, const Field&) {}
bool isCphdFile(const std::filesystem::path&) {
    return false;
}
std::unique_ptr<CubeReader> openCphd(const std::vector<std::filesystem::path>&, const Scenario&) {
    throw std::logic_error("not built yet");
}
Description describeCphd(const std::filesystem::path&) {
    throw std::logic_error("not built yet");
}
std::unique_ptr<Output> openCphdOutput(const std::filesystem::path&, const Subject&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::sar
