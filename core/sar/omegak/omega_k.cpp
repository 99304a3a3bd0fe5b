#include "core/sar/omegak/omega_k.hpp"

namespace cw::sar {

std::unique_ptr<Recipe> planOmegaK(const Collection&, const FocusSettings&) {
    throw std::logic_error("not built yet");
}

std::vector<std::shared_ptr<const Raster>>
focusSlices(CubeReader&, const FocusSettings&, const Axis&, const RasterInfo&, const RunContext&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::sar
