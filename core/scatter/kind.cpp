#include "core/scatter/kind.hpp"

#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scatter/profile/field_maps.hpp"
#include "core/scatter/profile/study.hpp"
#include "core/scatter/rcs/dataset.hpp"
#include "core/scatter/rcs/study.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::scatter {
namespace {

using Files = std::vector<std::filesystem::path>;

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return studyOf(scenario) == Study::field ? checkProfile(scenario) : checkRcs(scenario);
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    return studyOf(scenario) == Study::field ? runProfile(scenario, context)
                                             : runRcs(scenario, context);
}

std::optional<Scenario> adopt(const Files& files) {
    if (!std::ranges::all_of(files, isMeshFile)) {
        return std::nullopt;
    }
    return scenarioOfBodies({files.begin(), files.end()});
}

std::optional<Description> describe(const std::filesystem::path& file) {
    for (const auto describer : {describeMesh, rcs::describeDataset, describeProfile}) {
        if (std::optional<Description> lines = describer(file)) {
            return lines;
        }
    }
    return std::nullopt;
}

Grid gridOf(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return studyOf(scenario) == Study::field ? profileGridOf(scenario) : gridOfRcs(scenario);
}

Grid fixGrid(Scenario& scenario, const Grid& wanted) {
    return studyOf(scenario) == Study::field ? fixProfileGrid(scenario, wanted)
                                             : fixGridOfRcs(scenario, wanted);
}

} // namespace

const Kind& kind() {
    static const SweepSupport sweeps{.leadingFigures = {"score_vv", "score_hh", "peak_rcs",
                                                        "median_vv", "median_hh", "median_field",
                                                        "peak_field", "peak_level"},
                                     .grid = gridOf,
                                     .fixGrid = fixGrid,
                                     .usualSweep = {"rays.bounces", "1,2,3,6"}};
    static const Kind scatter{
        .schema = &fields().schema,
        .products = {"rcs", "profiles", "isar", "incident", "scattered", "total"},
        .rasterProducts = {"rcs", "profiles", "isar", "incident", "scattered", "total"},
        .check = check,
        .run = run,
        .adopt = adopt,
        .describe = describe,
        .sweeps = &sweeps,
        .formats = {{{".h5", ".hdf5"}, "HDF5 dataset"}, {{".csv"}, "Table as CSV"}},
        .sharesWork = true};
    return scatter;
}

RunResult outlineOf(const Scenario& scenario, const std::vector<std::string>& products) {
    if (studyOf(scenario) != Study::field) {
        return outlineOfRcs(scenario, products);
    }
    const Profile profile = profileOf(scenario);
    RunResult outline;
    for (const Excitation& excitation : profile.excitations()) {
        for (std::size_t layer = 0; layer < profile.layers(); ++layer) {
            outline.views.push_back({{}, mapInfo(profile, excitation, layer).title, {}});
        }
    }
    return outline;
}

Scenario scenarioOfBodies(const std::vector<std::string>& names) {
    const BodyFields& body = fields().body;
    std::vector<std::string> shapes = body.shape.choices;
    std::erase(shapes, "file");
    Scenario scenario(fields().schema);
    scenario.setItems(bodySection, names.size());
    for (std::size_t item = 0; item < names.size(); ++item) {
        const std::string& name = names[item];
        if (std::ranges::count(shapes, lowerCase(name)) > 0) {
            scenario.set(body.shape, lowerCase(name), item);
            continue;
        }
        if (std::error_code ignored; name.find_first_of("./") == std::string::npos &&
                                     !std::filesystem::exists(name, ignored)) {
            throw InputError(fmt::format("{} is neither a mesh file nor a built-in shape; {}",
                                         inQuotes(name), suggestChoice(name, shapes)));
        }
        scenario.set(body.shape, "file", item);
        scenario.set(body.file, name, item);
    }
    return scenario;
}

} // namespace cw::scatter
