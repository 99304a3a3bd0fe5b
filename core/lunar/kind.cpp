#include "core/lunar/kind.hpp"

#include "core/lunar/fields.hpp"
#include "core/lunar/files/recording.hpp"
#include "core/lunar/products/files.hpp"
#include "core/lunar/run.hpp"

namespace cw::lunar {
namespace {

std::optional<Scenario> adopt(const std::vector<std::filesystem::path>& files) {
    if (std::ranges::none_of(files, isRecording)) {
        return std::nullopt;
    }
    Scenario scenario(fields().schema);
    scenario.set(fields().collect.inputFiles, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Description> describe(const std::filesystem::path& file) {
    std::optional<Description> lines = describeRecording(file);
    const std::optional<Description> products = describeDataset(file);
    if (!lines || !products) {
        return lines ? lines : products;
    }
    for (const auto& line : *products) {
        if (std::ranges::count(*lines, line.first, &Description::value_type::first) == 0) {
            lines->push_back(line);
        }
    }
    return lines;
}

} // namespace

const Kind& kind() {
    static const Kind one{
        .schema = &fields().schema,
        .products = {"maps", "images", "recording"},
        .rasterProducts = {"maps", "images"},
        .check = check,
        .run = run,
        .adopt = adopt,
        .describe = describe,
        .formats = {{{".h5", ".hdf5"}, "HDF5 dataset"}, {{".tif", ".tiff"}, "Maps as GeoTIFF"}},
        .sharesWork = true};
    return one;
}

} // namespace cw::lunar
