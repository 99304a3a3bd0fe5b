#include "core/sar/terrain/geotiff_output.hpp"

namespace cw::sar {

std::unique_ptr<Output> openGeoTiffOutput(const std::filesystem::path&, const Subject&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::sar
