#include "core/sar/model/pattern.hpp"

#include "core/base/numbers.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/last_made.hpp"
#include "core/io/picture_file.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/harbour.hpp"
#include "core/sar/model/landscape.hpp"

#include <tbb/parallel_for.h>

namespace cw::sar {
namespace {

std::shared_ptr<const Picture> readScenePicture(const Scenario& scenario,
                                                const PictureReader& readPicture) {
    const Field& field = fields().scene.picture;
    if (scenario.word(field).empty()) {
        scenario.reject(field, "is missing; name an image file, or choose another pattern");
    }
    try {
        static LastMade<FileStamp, Picture> last;
        const FileStamp stamp(std::filesystem::absolute(scenario.word(field)));
        std::error_code ignored;
        const auto read = [&] {
            return std::make_shared<const Picture>(
                readBrightness(scenario.word(field), readPicture));
        };
        // A pipe's content may differ each time.
        return std::filesystem::is_regular_file(stamp.file, ignored) ? last.get(stamp, read)
                                                                     : read();
    } catch (const InputError& error) {
        scenario.reject(field, error.what());
    }
}

using PixelRange = std::pair<std::size_t, std::size_t>;

/// The pixels whose centres lie in a cell, or else the one nearest its centre. `center` and `size`
/// are shares of the picture's side.
PixelRange pixelsOf(double center, double size, std::size_t pixels) {
    const auto count = static_cast<double>(pixels);
    const auto index = [](double at, double most) {
        return static_cast<std::size_t>(std::clamp(at + 1e-9, 0.0, most)); // ties go up
    };
    const std::size_t first = index((center - size / 2) * count + 0.5, count);
    const std::size_t end = index((center + size / 2) * count + 0.5, count);
    const std::size_t nearest = index(center * count, count - 1);
    return end > first ? PixelRange{first, end} : PixelRange{nearest, nearest + 1};
}

/// Averages power, so that cross-section does not depend on the number of patches.
double meanPower(const Picture& picture, PixelRange columns, PixelRange rows) {
    double power = 0;
    for (std::size_t y = rows.first; y < rows.second; ++y) {
        for (std::size_t x = columns.first; x < columns.second; ++x) {
            power += std::norm(picture.brightness[y * picture.width + x]);
        }
    }
    return power /
           static_cast<double>((columns.second - columns.first) * (rows.second - rows.first));
}

double stripe(double position) {
    return static_cast<long>(std::floor(position)) % 2 == 0 ? 1 : 0;
}

double shareWithin(double center, double step, double extent) {
    const double inside =
        std::min(center + step / 2, extent / 2) - std::max(center - step / 2, -extent / 2);
    return std::clamp(inside / step, 0.0, 1.0);
}

} // namespace

Pattern::Pattern(const Scenario& scenario, const PictureReader& readPicture)
    : type_(chosen<Type>(scenario, fields().scene.pattern)),
      repeats_(static_cast<double>(scenario.integer(fields().scene.repeats))),
      backscatter_(fromDecibels(scenario.quantity(fields().scene.backscatter))),
      seed_(countOf(scenario, fields().seed)) {
    if (type_ != Type::points) {
        width_ = height_ = scenario.quantity(fields().scene.size);
    }
    if (type_ == Type::picture) {
        picture_ = readScenePicture(scenario, readPicture);
        const auto longer = static_cast<double>(std::max(picture_->width, picture_->height));
        width_ *= static_cast<double>(picture_->width) / longer;
        height_ *= static_cast<double>(picture_->height) / longer;
    }
}

double Pattern::share(double x, double y, double xStep, double yStep) const {
    return shareWithin(x, xStep, width_) * shareWithin(y, yStep, height_);
}

std::shared_ptr<const Picture> Pattern::picture() const {
    if (type_ == Type::harbour) {
        static const auto shared = std::make_shared<const Picture>(harbour());
        return shared;
    }
    if (type_ == Type::landscape) {
        static LastMade<std::uint64_t, Picture> last;
        return last.get(seed_, [&] { return std::make_shared<const Picture>(landscape(seed_)); });
    }
    return picture_;
}

double Pattern::formula(double x, double y) const {
    if (type_ == Type::checkerboard) {
        const auto square = [&](double at) { return (std::clamp(at, -0.5, 0.5 - 1e-12) + 0.5); };
        return stripe(std::floor(square(x) * repeats_) + square(y) * repeats_);
    }
    if (type_ == Type::rings) {
        return std::hypot(x, y) < 0.5 ? stripe(2 * repeats_ * (0.5 - std::hypot(x, y))) : 0;
    }
    return 1;
}

std::vector<float> Pattern::sigmaZero(const Axis& x, const Axis& y) const {
    std::vector<float> values(x.count * y.count);
    if (!reflects()) {
        return values;
    }
    const std::shared_ptr<const Picture> source = picture();
    std::vector<PixelRange> columns(x.count);
    std::vector<double> shares(x.count);
    for (std::size_t i = 0; i < x.count; ++i) {
        columns[i] = pixelsOf(0.5 + x.at(i) / width_, x.step / width_, source ? source->width : 1);
        shares[i] = shareWithin(x.at(i), x.step, width_);
    }
    tbb::parallel_for(std::size_t{0}, y.count, [&](std::size_t row) {
        const double v = y.at(row) / height_;
        const PixelRange rows = pixelsOf(0.5 - v, y.step / height_, source ? source->height : 1);
        const double level = backscatter_ * shareWithin(y.at(row), y.step, height_);
        for (std::size_t i = 0; i < x.count; ++i) {
            if (level * shares[i] > 0) {
                const double power =
                    source ? meanPower(*source, columns[i], rows) : formula(x.at(i) / width_, v);
                values[row * x.count + i] = static_cast<float>(level * shares[i] * power);
            }
        }
    });
    return values;
}

} // namespace cw::sar
