#pragma once

#include "core/io/maps.hpp"

namespace cw::maps {

/// What the module offers. core/io/maps.hpp describes these.
struct Entries {
    std::unique_ptr<Reader> (*openRaster)(const std::filesystem::path&);
    /// Writes in place, and commit() only closes. Failures are std::runtime_error with the cause.
    std::unique_ptr<Writer> (*createGeoTiff)(const std::filesystem::path&, const Layout&);
    std::unique_ptr<Projection> (*openProjection)(const std::string&, Frame);
};

} // namespace cw::maps

/// The module's only export. It throws std::runtime_error if the module was built for another
/// version of the program.
extern "C" void chirpwrightOpenMaps(const char* programVersion, cw::maps::Entries& entries);
