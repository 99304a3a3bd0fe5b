#include "core/io/picture_file.hpp"

#include "core/base/error.hpp"
#include "core/io/npy.hpp"

#include <fmt/format.h>

namespace cw {

Picture readBrightness(const std::filesystem::path& file, const PictureReader& decode) {
    if (std::error_code missing; std::filesystem::file_size(file, missing) == 0) {
        throw InputError(file.string() + ": is empty; save the picture again");
    }
    if (file.extension() != ".npy") {
        return decode(file);
    }
    const SampleFile array = openNpy(file);
    if (array.shape().size() != 2 || array.format().isComplex || array.count() == 0 ||
        array.count() > mostPicturePixels) {
        array.refuse("is not a picture; save real values as [row, column], 8192 x 8192 at most");
    }
    Picture picture{array.shape()[1], array.shape()[0], {}};
    picture.brightness.reserve(array.count());
    std::vector<Complex> row(picture.width);
    for (std::size_t y = 0; y < picture.height; ++y) {
        array.read(y * picture.width, row);
        for (const Complex value : row) {
            if (std::isnan(value.real()) || value.real() < 0 || value.real() > 1) {
                array.refuse(
                    fmt::format("holds {} in row {}; scale the brightness to lie from 0 to 1",
                                value.real(), y));
            }
            picture.brightness.push_back(value.real());
        }
    }
    return picture;
}

} // namespace cw
