#include "core/scatter/profile/study.hpp"

#include "core/base/quantile.hpp"
#include "core/run/progress.hpp"
#include "core/run/team.hpp"
#include "core/scatter/fields.hpp"
#include "core/scatter/profile/field_maps.hpp"
#include "core/scatter/profile/mapping.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace cw::scatter {
namespace {

/// Past this, views are computed anew when someone wants them.
constexpr double mostKeptBytes = 128 << 20;

/// Those that the products name, and then the shares of the scattered field.
Layers layersFor(const Profile& profile, const std::vector<std::string>& products) {
    const std::vector keys{layerKey(totalLayer), layerKey(scatteredLayer), layerKey(incidentLayer)};
    for (const std::string& product : products) {
        if (std::ranges::count(keys, product) == 0) {
            throw InputError(fmt::format("--products: a field profile has no {}; ask for total, "
                                         "scattered or incident, or set study = cross-section",
                                         product));
        }
    }
    Layers layers;
    for (std::size_t layer = 0; layer < profile.layers(); ++layer) {
        const std::string& product = keys[layer < edgesLayer ? layer : scatteredLayer];
        if ((products.empty() || std::ranges::count(products, product) > 0) &&
            (layer != edgesLayer || profile.tracing.hasEdges)) {
            layers.push_back(layer);
        }
    }
    return layers;
}

/// In volts a metre, over the observers that have a field: none has under the ground.
struct Levels {
    double peak = 0;
    double median = 0;
};

Levels levelsOf(const Raster& map) {
    std::vector<Complex> row(map.width());
    std::vector<float> powers;
    powers.reserve(map.width() * map.height());
    for (std::size_t y = 0; y < map.height(); ++y) {
        map.read({0, y, row.size(), 1}, row);
        for (const Complex cell : row) {
            if (cell != Complex()) {
                powers.push_back(static_cast<float>(powerOf(cell)));
            }
        }
    }
    return {map.peak(), powers.empty() ? 0 : std::sqrt(quantileOf(std::span(powers), 0.5))};
}

/// A run, which gathers its result excitation by excitation.
class ProfileRun {
public:
    ProfileRun(const Scenario& scenario, const RunContext& context)
        : profile_(std::make_shared<const Profile>(profileOf(scenario))),
          result_{reportOf(scenario, *profile_)}, layers_(layersFor(*profile_, context.products)),
          wholeLayers_(layers_.begin(), std::ranges::lower_bound(layers_, edgesLayer)),
          keepsAll_(static_cast<double>(allMaps() * profile_->plane.count() * sizeof(Complex)) <=
                    std::min(mostKeptBytes, budgetOf(*context.backend, context.memory) / 4)),
          mapping_(*profile_, layers_.front() != incidentLayer,
                   (keepsAll_ ? allMaps() : wholeLayers_.size() + 1) + 1, context),
          files_(createFieldFiles(scenario, *profile_, layers_, context)) {}

    RunResult run(const RunContext& context) {
        if (context.team && profile_->excitations().size() * mapping_.bands() > 1) {
            mapping_.share(
                layers_, [&] { return nextLayers(); }, files_, context,
                std::bind_front(&ProfileRun::add, this));
        } else {
            if (context.team) {
                context.team->workAlone("one map of up to a million observers is not cut");
            }
            mapAlone(context);
        }
        throwIfStopped(context);
        for (const auto& file : files_) {
            file->commit();
        }
        conclude();
        return std::move(result_);
    }

private:
    void mapAlone(RunContext context) {
        const std::vector<Excitation> excitations = profile_->excitations();
        double done = 0;
        for (const Excitation& excitation : excitations) {
            const double share = profile_->cost(excitation, profile_->plane).coreSeconds /
                                 result_.report.cost.coreSeconds;
            const Maps maps = mapping_.map(excitation, nextLayers(), files_,
                                           partOf(context, done, std::min(done + share, 1.0)));
            add(excitation, maps, mapping_.currents());
            done += share;
            // Frames show the main map alone.
            if (const auto onFrame = std::exchange(context.onFrame, {});
                onFrame && excitations.size() > 1) {
                onFrame(result_.rasters.front());
            }
        }
    }

    [[nodiscard]] std::size_t allMaps() const {
        return layers_.size() * profile_->excitations().size();
    }

    /// Those to map of the next excitation.
    [[nodiscard]] Layers nextLayers() const {
        if (keepsAll_) {
            return layers_;
        }
        return result_.rasters.empty() ? wholeLayers_ : Layers{layers_.front()};
    }

    void add(const Excitation& excitation, const Maps& maps, std::size_t currents) {
        const bool isMain = result_.rasters.empty();
        if (isMain) {
            result_.rasters.assign(maps.begin(), maps.begin() + std::ssize(wholeLayers_));
        }
        for (std::size_t i = isMain ? wholeLayers_.size() : 0; i < layers_.size(); ++i) {
            addView(excitation, layers_[i], keepsAll_ ? maps[i] : nullptr);
        }
        currents_ += currents;
        levels_.push_back(levelsOf(*maps.front()));
    }

    void addView(const Excitation& excitation, std::size_t layer,
                 const std::shared_ptr<const Raster>& kept) {
        const std::string group = layer < edgesLayer ? layerName(layer) : "Scattered field, split";
        result_.views.insert(
            std::ranges::upper_bound(result_.views, group, std::greater(), &LazyRaster::group),
            {group, mapInfo(*profile_, excitation, layer).title,
             [=, profile = profile_](const RunContext& context) {
                 return kept ? kept
                             : Mapping(*profile, layer != incidentLayer, 1, context)
                                   .map(excitation, {layer}, {}, context)
                                   .front();
             }});
    }

    [[nodiscard]] Listing listLevels() const {
        Listing listing{layerName(layers_.front()) + " of each map",
                        {{"source", "Source", "", 0},
                         {"frequency_hz", "Frequency", "Hz", 0},
                         {"peak_dbv_m", "Peak", "dBV/m", 1},
                         {"median_dbv_m", "Median", "dBV/m", 1}}};
        for (const Excitation& excitation : profile_->excitations()) {
            const Levels& levels = levels_[listing.rows.size()];
            listing.rows.push_back({static_cast<double>(profile_->numberOf(excitation)),
                                    profile_->frequencies[excitation.frequency],
                                    20 * std::log10(levels.peak), 20 * std::log10(levels.median)});
        }
        return listing;
    }

    void conclude() {
        std::vector<Figure>& figures = result_.report.figures;
        figures.insert(figures.end(),
                       {{"currents", "Currents", static_cast<double>(currents_), ""},
                        {"peak_field", "Peak field", levels_.front().peak, "V/m"},
                        {"median_field", "Median field", levels_.front().median, "V/m"}});
        if (levels_.size() > 1) {
            result_.found = listLevels();
        }
        result_.measure = [maps = result_.rasters](double x, double y) {
            return measureField(maps, x, y);
        };
    }

    std::shared_ptr<const Profile> profile_;
    RunResult result_;
    Layers layers_;
    /// Those that are no share of another.
    Layers wholeLayers_;
    bool keepsAll_;
    Mapping mapping_;
    std::vector<std::unique_ptr<FieldFile>> files_;
    std::size_t currents_ = 0;
    /// Of each excitation's first map.
    std::vector<Levels> levels_;
};

} // namespace

Report checkProfile(const Scenario& scenario) {
    return reportOf(scenario, profileOf(scenario));
}

RunResult runProfile(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    RunResult result = ProfileRun(scenario, context).run(context);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

Grid profileGridOf(const Scenario& scenario) {
    const MapAxes axes = mapAxesOf(
        planeOf(scenario), chosen<PlaneOrientation>(scenario, fields().profile.plane.orientation));
    return {axes.x.values, axes.y.values};
}

Grid fixProfileGrid(Scenario& scenario, const Grid& wanted) {
    const PlaneFields& f = fields().profile.plane;
    const auto fix = [&](const Field* field, Value value) {
        if (field != nullptr && scenario.isAuto(*field)) {
            scenario.set(*field, std::move(value));
        }
    };
    const auto fixSide = [&](const Axis& axis, const Field& length, const Field& count,
                             const Field* center) {
        fix(&length, axis.count > 1 ? axis.last() - axis.start : axis.step);
        fix(&count, static_cast<std::int64_t>(axis.count));
        fix(center, std::midpoint(axis.start, axis.last()));
    };
    const std::array<std::pair<const Field*, const Field*>, 4> centers{
        {{&f.x, &f.y}, {&f.x, &f.z}, {&f.y, &f.z}, {}}};
    const auto [across, up] = centers.at(chosen<std::size_t>(scenario, f.orientation));
    fixSide(wanted.x, f.width, f.columns, across);
    fixSide(wanted.y, f.height, f.rows, up);
    return profileGridOf(scenario);
}

} // namespace cw::scatter
