#include "app/outputs.hpp"

#include "core/run/blocks.hpp"
#include "core/run/catalog.hpp"
#include "core/run/dossier.hpp"
#include "core/scenario/words.hpp"
#include "ui/figure/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace cw::app {

namespace fs = std::filesystem;

namespace {

fs::path nameFor(const Sheet& sheet, fs::path file) {
    return file.replace_filename(file.stem().string() + '_' + sheet.tag +
                                 file.extension().string());
}

/// On threads of its own, since Qt's fonts must not outlive its application, as TBB's threads do.
void saveAll(std::span<const Sheet> sheets, const std::vector<fs::path>& files,
             const RunContext& context) {
    const auto threads = static_cast<std::size_t>(
        std::clamp<double>(std::thread::hardware_concurrency(), 1, context.backend->cores()));
    std::vector<std::future<void>> shares;
    for (std::size_t first = 0; first < std::min(threads, sheets.size()); ++first) {
        shares.push_back(std::async(std::launch::async, [&, first] {
            for (std::size_t i = first; i < sheets.size(); i += threads) {
                for (const fs::path& file : files) {
                    throwIfStopped(context);
                    ui::saveFigure(sheets[i], nameFor(sheets[i], file));
                }
            }
        }));
    }
    for (std::future<void>& share : shares) {
        share.get();
    }
}

} // namespace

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

void writeMainFigure(const std::vector<fs::path>& files, const RunResult& result,
                     const RunContext& context) {
    std::optional<Sheet> sheet;
    if (const auto row =
            result.dossier && !files.empty() ? result.dossier->bestRow() : std::nullopt) {
        sheet = result.dossier->portray({&*row, 1}, context).front();
    }
    for (const fs::path& file : files) {
        throwIfStopped(context);
        if (sheet) {
            ui::saveFigure(*sheet, file);
        } else {
            ui::saveFigure(*result.rasters.at(0), file);
        }
    }
}

std::vector<std::string> writeCandidateFigures(const std::vector<fs::path>& files,
                                               const Scenario& scenario, const RunResult& result,
                                               const RunContext& context) {
    constexpr std::size_t mostHeld = 256; // pages of a quarter of a megabyte
    if (!result.dossier || files.empty()) {
        return {};
    }
    const std::vector<std::size_t> chosen = result.dossier->pagedRows(scenario);
    std::vector<std::string> written;
    for (std::size_t first = 0; first < chosen.size(); first += mostHeld) {
        const std::vector<Sheet> sheets = result.dossier->portray(
            std::span(chosen).subspan(first, std::min(mostHeld, chosen.size() - first)), context);
        ui::withFonts([&] { saveAll(sheets, files, context); });
        for (const Sheet& sheet : sheets) {
            for (const fs::path& file : files) {
                written.push_back(nameFor(sheet, file).string());
            }
        }
    }
    return written;
}

fs::path freshFigureName(const std::string& input) {
    const std::string file = input.substr(input.starts_with(imagePrefix) ? imagePrefix.size() : 0);
    // A folder may be named as "scan/" or ".".
    const fs::path whole = (fs::absolute(file) / "").lexically_normal().parent_path();
    const std::string stem = input.starts_with(examplePrefix) ? input.substr(examplePrefix.size())
                                                              : whole.stem().string();
    fs::path name = stem + ".png";
    std::error_code ignored;
    for (int number = 2; fs::exists(fs::symlink_status(name, ignored)); ++number) {
        name = fmt::format("{}-{}.png", stem, number);
    }
    return name;
}

} // namespace cw::app
