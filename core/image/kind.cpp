#include "core/image/kind.hpp"

#include "core/image/fields.hpp"
#include "core/image/inspection.hpp"
#include "core/image/study.hpp"
#include "core/lunar/kind.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::image {
namespace {

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return Study(scenario).report();
}

std::optional<Scenario> adopt(const std::vector<std::filesystem::path>& files) {
    if (!std::ranges::all_of(files, isImageFile)) {
        return std::nullopt;
    }
    Scenario scenario(fields().schema);
    scenario.set(fields().files, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Description> describe(const std::filesystem::path& path) {
    if (!isImageFile(path) || holdsCube(path) || lunar::kind().describe(path)) {
        return std::nullopt;
    }
    const std::unique_ptr<ImageFile> file = openImage(path);
    const Contents& contents = file->contents();
    const RasterInfo& info = contents.info();
    Description lines = contents.facts;
    lines.insert(lines.begin() + 1, {"Image", fmt::format("{} x {} pixels", info.x.values.count,
                                                          info.y.values.count)});
    for (const Figure& figure : figuresOf(contents)) {
        if (!figure.word.empty()) {
            lines.emplace_back(figure.label, figure.word);
        } else if (!figure.unit.empty() && figure.key != "latitude" && figure.key != "longitude") {
            lines.emplace_back(figure.label, formatFigure(figure.value, figure.unit));
        }
    }
    for (const std::string& warning : contents.warnings) {
        lines.emplace_back("Warning", warning);
    }
    for (auto& [label, text] : lines) {
        text = printable(text);
    }
    return lines;
}

} // namespace

const Kind& kind() {
    static const std::vector<std::string> products{"image", "interferogram", "coherence"};
    static const Kind image{&fields().schema, products, products, check, inspect, adopt, describe};
    return image;
}

} // namespace cw::image
