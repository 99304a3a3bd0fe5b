#include "app/outputs.hpp"

#include "core/run/catalog.hpp"
#include "core/scenario/words.hpp"
#include "ui/figure/export.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::app {

namespace fs = std::filesystem;

Outputs sortOutputs(const std::vector<std::string>& files, const Kind& kind) {
    std::vector<std::string> known;
    std::vector<std::string> usual;
    for (const Format& format : kind.formats) {
        known.insert(known.end(), format.extensions.begin(), format.extensions.end());
        usual.push_back(format.extensions.front());
    }
    Outputs outputs;
    for (const std::string& file : files) {
        const std::string extension = lowerCase(fs::path(file).extension().string());
        if (std::ranges::count(known, extension) > 0) {
            outputs.datasets.emplace_back(file);
        } else if (std::ranges::count(ui::figureExtensions(), extension) > 0) {
            outputs.figures.emplace_back(file);
        } else if (extension == ".toml") {
            outputs.scenarios.emplace_back(file);
        } else {
            throw InputError(fmt::format("-o {}: the extension picks the format; use {} for data, "
                                         "{} for a figure, or .toml for the scenario",
                                         file, alternatives(usual),
                                         alternatives(ui::figureExtensions())));
        }
    }
    return outputs;
}

fs::path freshFigureName(const std::string& input) {
    const std::string stem = input.starts_with(examplePrefix) ? input.substr(examplePrefix.size())
                                                              : fs::path(input).stem().string();
    fs::path name = stem + ".png";
    std::error_code ignored;
    for (int number = 2; fs::exists(fs::symlink_status(name, ignored)); ++number) {
        name = fmt::format("{}-{}.png", stem, number);
    }
    return name;
}

} // namespace cw::app
