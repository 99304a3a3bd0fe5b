#include "core/run/catalog.hpp"

#include "core/burst/kind.hpp"
#include "core/image/fields.hpp"
#include "core/image/image_file.hpp"
#include "core/image/kind.hpp"
#include "core/lunar/kind.hpp"
#include "core/radar/kind.hpp"
#include "core/run/provenance.hpp"
#include "core/sar/kind.hpp"
#include "core/scan/kind.hpp"
#include "core/scatter/kind.hpp"
#include "core/scenario/words.hpp"
#include "core/transponder/kind.hpp"
#include "core/wavefront/kind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cw {
namespace {

namespace fs = std::filesystem;

std::vector<Example> withSummaries(std::vector<Example> all) {
    for (Example& example : all) {
        const std::string_view line = example.toml.substr(0, example.toml.find('\n'));
        example.summary = line.starts_with('#') ? trimmed(line.substr(1)) : "";
    }
    return all;
}

std::vector<const Schema*> allSchemas() {
    std::vector<const Schema*> schemas;
    for (const Kind* kind : kinds()) {
        schemas.push_back(kind->schema);
    }
    return schemas;
}

Scenario openScenario(const std::string& input) {
    const std::vector<const Schema*> schemas = allSchemas();
    if (input.starts_with(examplePrefix)) {
        return fromToml(exampleNamed(input.substr(examplePrefix.size())).toml, schemas, input);
    }
    return readScenario(input, schemas);
}

void requireFile(const std::string& input) {
    std::error_code error;
    const fs::file_status status = fs::status(input, error);
    if (fs::is_directory(status) && !scan::kind().adopt({input})) {
        throw InputError(input + ": is a folder; name the files in it");
    }
    if (!fs::exists(status)) {
        const bool isExample = std::ranges::count(examples(), input, &Example::name) > 0;
        throw InputError(fmt::format("{}: cannot be read ({}); {}", input, error.message(),
                                     isExample ? "did you mean example:" + input + "?"
                                               : "check its name and folder"));
    }
}

/// Whether files that hold both cubes and images are wanted for their cubes.
bool meansCubes(const std::vector<std::string>& inputs) {
    return inputs.size() != 2 && std::ranges::all_of(inputs, image::holdsCube) &&
           (inputs.size() != 1 || !isOfRecordedData(inputs.front(), allSchemas()));
}

/// Nothing unless the inputs are finished images.
std::optional<Scenario> openImages(std::vector<std::string> inputs) {
    bool isAsked = false;
    for (std::string& input : inputs) {
        if (input.starts_with(imagePrefix)) {
            input.erase(0, imagePrefix.size());
            isAsked = true;
        }
    }
    if (isAsked) {
        Scenario scenario(image::fields().schema);
        scenario.set(image::fields().files, inputs);
        std::ranges::for_each(inputs, image::openImage);
        return scenario;
    }
    if (std::ranges::any_of(inputs, namesScenario) || meansCubes(inputs)) {
        return std::nullopt;
    }
    std::ranges::for_each(inputs, requireFile);
    return image::kind().adopt({inputs.begin(), inputs.end()});
}

bool isOnlyImage(const std::string& input) {
    return image::isImageFile(input) && !image::holdsCube(input);
}

} // namespace

std::span<const Kind* const> kinds() {
    static const std::array all{
        &sar::kind(),     &radar::kind(),     &burst::kind(),       &scan::kind(),  &lunar::kind(),
        &scatter::kind(), &wavefront::kind(), &transponder::kind(), &image::kind(),
    };
    return all;
}

std::vector<const Kind*> kindsByClaim() {
    return {kinds().rbegin(), kinds().rend()};
}

const Kind& kindOf(const Scenario& scenario) {
    const auto found = std::ranges::find(kinds(), &scenario.schema(), &Kind::schema);
    if (found == kinds().end()) {
        throw std::logic_error("no kind has the schema " + scenario.schema().kind);
    }
    return **found;
}

std::span<const Example> examples() {
    static const std::vector<Example> all = withSummaries({
#include "examples.inc"
    });
    return all;
}

const Example& exampleNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Example& example : examples()) {
        if (example.name == name || fmt::format("{}{}", examplePrefix, example.name) == name) {
            return example;
        }
        names.emplace_back(example.name);
    }
    throw InputError(
        fmt::format("there is no example {}; {}", inQuotes(name), suggestChoice(name, names)));
}

bool namesScenario(const std::string& input) {
    std::error_code ignored;
    return input.starts_with(examplePrefix) || lowerCase(input).ends_with(".toml") ||
           fs::is_other(input, ignored);
}

Scenario openInputs(const std::vector<std::string>& inputs) {
    if (inputs.size() == 1) {
        if (auto scenario = storedScenario(inputs.front(), allSchemas())) {
            return *std::move(scenario);
        }
    }
    if (auto scenario = openImages(inputs)) {
        return *std::move(scenario);
    }
    return openAsData(inputs);
}

Scenario openAsData(const std::vector<std::string>& inputs) {
    if (inputs.empty()) {
        return openScenario(fmt::format("{}{}", examplePrefix, examples().front().name));
    }
    if (const auto found = std::ranges::find_if(inputs, namesScenario); found != inputs.end()) {
        if (inputs.size() > 1) {
            throw InputError(*found +
                             ": is a scenario; give one scenario alone, or only data files");
        }
        return openScenario(*found);
    }
    std::ranges::for_each(inputs, requireFile);
    const auto finished = std::ranges::find_if(inputs, isOnlyImage);
    if (finished != inputs.end() && !std::ranges::all_of(inputs, image::isImageFile)) {
        throw InputError(*finished + ": is a finished image, and the other files are not; open it "
                                     "alone, or with one more image");
    }
    for (const Kind* kind : kindsByClaim()) {
        if (kind == &image::kind() && finished == inputs.end()) {
            continue;
        }
        if (auto scenario = kind->adopt({inputs.begin(), inputs.end()})) {
            return *std::move(scenario);
        }
    }
    if (inputs.size() > 1) {
        throw InputError(fmt::format("{} and {} more: not all are data that Chirpwright reads; "
                                     "`chirpwright info FILE` tells what each holds",
                                     inputs.front(), inputs.size() - 1));
    }
    try {
        return openScenario(inputs.front());
    } catch (const InputError& failure) {
        throw InputError(
            fmt::format("{}: is not data that Chirpwright reads. If it is a scenario:\n  {}",
                        inputs.front(), failure.what()));
    }
}

} // namespace cw
