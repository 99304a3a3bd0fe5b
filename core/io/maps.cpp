#include "core/io/maps.hpp"

#include "core/base/error.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/module.hpp"
#include "core/io/read_file.hpp"
#include "core/io/signature.hpp"
#include "maps/module.hpp"

#include <unistd.h>

namespace cw::maps {
namespace {

namespace fs = std::filesystem;

const Entries& entries() {
    static const Entries all = [] {
        const Module module("maps", "the module for maps and GeoTIFF", "GDAL");
        Entries loaded{};
        reinterpret_cast<decltype(&chirpwrightOpenMaps)>(module.load("chirpwrightOpenMaps"))(
            CHIRPWRIGHT_VERSION, loaded);
        return loaded;
    }();
    return all;
}

/// Where GDAL keeps a CRS that GeoTIFF's keys cannot describe, and a GIS its statistics.
fs::path sidecarOf(fs::path file) {
    return file += ".aux.xml";
}

class AtomicWriter final : public Writer {
public:
    AtomicWriter(const fs::path& file, const Layout& layout) : output_(file) {
        const auto create = entries().createGeoTiff;
        attempt([&] { writer_ = create(output_.temporary(), layout); });
        output_.reserve(layout.width * layout.height * layout.bands.size() *
                        (layout.isComplex ? sizeof(Complex) : sizeof(float)));
    }

    ~AtomicWriter() override {
        writer_.reset();
        std::error_code absent;
        fs::remove(sidecarOf(output_.temporary()), absent);
    }

    void write(std::size_t band, const PixelRect& rect, std::span<const float> values) override {
        attempt([&] { writer_->write(band, rect, values); });
    }

    void write(std::size_t band, const PixelRect& rect, std::span<const Complex> values) override {
        attempt([&] { writer_->write(band, rect, values); });
    }

    void commit() override {
        attempt([&] { writer_->commit(); });
        const fs::path fresh = sidecarOf(output_.temporary());
        const fs::path sidecar = sidecarOf(output_.target());
        if (fs::exists(fresh)) {
            writeFile(sidecar, readFile(fresh, 16, "a coordinate system"));
        }
        output_.commit();
        // That of an earlier image would override where this one lies.
        if (std::error_code absent; !fs::exists(fresh)) {
            fs::remove(sidecar, absent);
        }
    }

private:
    void attempt(const std::function<void()>& step) const {
        try {
            step();
        } catch (const InputError& error) {
            throw InputError(output_.target().string() + ": its map " + error.what());
        } catch (const std::runtime_error& error) {
            throw writeFailure(output_.target(), error.what());
        }
    }

    AtomicFile output_;
    std::unique_ptr<Writer> writer_;
};

} // namespace

bool available() {
    try {
        entries();
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

std::unique_ptr<Reader> openRaster(const fs::path& file) {
    // This also keeps out GDAL's virtual paths, which lead into archives and onto the network.
    if (std::error_code error;
        !fs::is_regular_file(file, error) || access(file.c_str(), R_OK) != 0) {
        throw InputError(file.string() +
                         ": is not a file that can be read; check its name and permissions");
    }
    if (fs::is_empty(file)) {
        throw InputError(file.string() + ": is empty; fetch it again");
    }
    return entries().openRaster(file);
}

std::unique_ptr<Writer> createGeoTiff(const fs::path& file, const Layout& layout) {
    return std::make_unique<AtomicWriter>(file, layout);
}

std::unique_ptr<Projection> openProjection(const std::string& crs, Frame frame) {
    return entries().openProjection(crs, frame);
}

bool isTiffFile(const fs::path& file) {
    using namespace std::string_view_literals;
    const std::string start = firstBytes(file, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

} // namespace cw::maps
