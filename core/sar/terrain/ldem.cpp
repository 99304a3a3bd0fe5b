#include "core/sar/terrain/ldem.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <fstream>

namespace cw::sar {
namespace {

namespace fs = std::filesystem;

constexpr double metresPerCount = 0.5;

/// Rows run from the north, and columns east from longitude 0.
class LdemReader final : public maps::Reader {
public:
    LdemReader(fs::path file, std::size_t perDegree)
        : file_(std::move(file)), stream_(file_, std::ios::binary) {
        const double step = 1 / static_cast<double>(perDegree);
        layout_ = {360 * perDegree, 180 * perDegree};
        layout_.placement = {"", {step / 2, step / 2 - 90}, {step, 0}, {0, step}};
    }

    [[nodiscard]] const maps::Layout& layout() const override { return layout_; }

    void read(std::size_t /*band*/, const PixelRect& rect, std::span<double> values) override {
        readCounts(rect, values, metresPerCount);
    }

    void read(std::size_t /*band*/, const PixelRect& rect, std::span<Complex> values) override {
        readCounts(rect, values, 1.0F);
    }

private:
    template <class T, class Scale>
    void readCounts(const PixelRect& rect, std::span<T> values, Scale scale) {
        static_assert(std::endian::native == std::endian::little);
        std::vector<std::int16_t> counts(rect.width);
        for (std::size_t y = 0; y < rect.height; ++y) {
            const std::size_t first = (layout_.height - 1 - rect.y - y) * layout_.width + rect.x;
            stream_.seekg(static_cast<std::streamoff>(first * sizeof(std::int16_t)));
            if (!stream_.read(reinterpret_cast<char*>(counts.data()),
                              std::ssize(std::as_bytes(std::span(counts))))) {
                throw InputError(file_.string() + ": cannot be read; check its permissions");
            }
            std::ranges::transform(counts, &values[y * rect.width],
                                   [&](Scale count) { return scale * count; });
        }
    }

    fs::path file_;
    std::ifstream stream_;
    maps::Layout layout_;
};

class PlainDegrees final : public maps::Projection {
public:
    [[nodiscard]] const Facts& facts() const override { return facts_; }
    [[nodiscard]] maps::Point toMap(Geodetic place) const override {
        return {place.longitude / degree, place.latitude / degree};
    }
    [[nodiscard]] Geodetic toBody(maps::Point point) const override {
        return {point.y * degree, point.x * degree};
    }
    [[nodiscard]] double datumHeight(maps::Point /*point*/) const override { return 0; }

private:
    Facts facts_{"", "Longitude and latitude", true, degree};
};

} // namespace

std::unique_ptr<maps::Reader> openLdem(const fs::path& file) {
    constexpr std::size_t bytesAtOnePerDegree = sizeof(std::int16_t) * 180 * 360;
    std::error_code error;
    const std::size_t bytes = fs::file_size(file, error);
    const auto perDegree = static_cast<std::size_t>(
        std::llround(std::sqrt(static_cast<double>(bytes) / bytesAtOnePerDegree)));
    if (error || lowerCase(file.extension().string()) != ".img" || bytes == 0 ||
        bytes != perDegree * perDegree * bytesAtOnePerDegree ||
        fs::exists(fs::path(file).replace_extension(".hdr"), error)) {
        return nullptr;
    }
    return std::make_unique<LdemReader>(file, perDegree);
}

std::unique_ptr<maps::Projection> plainDegrees() {
    return std::make_unique<PlainDegrees>();
}

} // namespace cw::sar
