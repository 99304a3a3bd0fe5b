#include "core/scan/files/recording.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace cw::scan {

void refuse(const std::string& source, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", source, problem));
}

void requireRoom(const std::string& source, double samples) {
    if (samples > mostSamples) {
        refuse(source, fmt::format("has {:.0f} samples, past the limit of {} for a scan; use a "
                                   "part of it, or write it as an HDF5 cube",
                                   samples, mostSamples));
    }
}

} // namespace cw::scan
