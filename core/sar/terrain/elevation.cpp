#include "core/sar/terrain/elevation.hpp"

#include "core/io/file_cache.hpp"
#include "core/io/last_made.hpp"
#include "core/sar/terrain/elevation_model.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

class Level final : public Elevation {
public:
    explicit Level(double height) : height_(height) {}

    [[nodiscard]] maps::Point locate(Geodetic /*place*/) const override { return {}; }
    [[nodiscard]] double heightAt(maps::Point /*point*/) const override { return height_; }
    [[nodiscard]] std::optional<double> level() const override { return height_; }

private:
    double height_;
};

} // namespace

std::shared_ptr<const Elevation> levelGround(double height) {
    return std::make_shared<const Level>(height);
}

std::shared_ptr<const Elevation> openElevation(const Scenario& scenario, const TerrainFields& f,
                                               Frame frame) {
    const std::string& file = scenario.word(f.file);
    if (file.empty()) {
        return scenario.isAuto(f.height) ? nullptr : levelGround(scenario.quantity(f.height));
    }
    const ModelOptions options{frame, chosen<Datum>(scenario, f.datum),
                               scenario.word(f.interpolation) == "cubic",
                               scenario.quantity(f.offset)};
    try {
        static LastMade<std::pair<FileStamp, ModelOptions>, Elevation> last;
        return last.get({FileStamp(std::filesystem::absolute(file)), options},
                        [&] { return openElevationModel(file, options); });
    } catch (const InputError& error) {
        scenario.reject(f.file, error.what());
    }
}

std::vector<std::string> checkCoverage(const Scenario& scenario, const TerrainFields& f,
                                       const Elevation& elevation,
                                       std::span<const Geodetic> places) {
    std::vector<std::string> warnings = elevation.warnings();
    const auto lacking = static_cast<std::size_t>(
        std::ranges::count_if(places, [&](Geodetic place) { return !elevation.covers(place); }));
    if (lacking > 0 && lacking == places.size()) {
        scenario.reject(f.file, "has no heights where the radar looks; choose a model that covers "
                                "that ground, or move the scene or the image onto this one");
    }
    if (lacking > 0) {
        warnings.push_back(fmt::format(
            "The elevation model lacks about {} % of the ground, where heights are filled in from "
            "the nearest; use a larger model or one without voids.",
            divideUp(100 * lacking, places.size())));
    }
    return warnings;
}

} // namespace cw::sar
