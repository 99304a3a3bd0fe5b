#include "core/base/error.hpp"
#include "core/io/mat_file.hpp"
#include "core/scan/files/array.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::scan {
namespace {

using Variable = MatFile::Array;

std::string lastName(const Variable& variable) {
    return variable.name.substr(variable.name.rfind('.') + 1);
}

Label labelOfVariable(const Variable& variable) {
    return variable.isComplex ? Label{} : labelOf(lastName(variable));
}

const Variable& chooseVariable(const MatFile& file, const std::string& source,
                               const std::string& wanted) {
    std::vector<const Variable*> candidates;
    std::vector<std::string> names;
    for (const Variable& variable : file.arrays()) {
        names.push_back(variable.name);
        if (wanted.empty() ? variable.size > 1 && labelOfVariable(variable).role == Role::none
                           : wanted == variable.name || wanted == lastName(variable)) {
            candidates.push_back(&variable);
        }
    }
    if (candidates.empty()) {
        refuse(source, wanted.empty() ? "holds no array of samples; save the sweeps as a matrix"
                                      : fmt::format("has no array {}; {}", inQuotes(wanted),
                                                    suggestChoice(wanted, names)));
    }
    const auto rank = [](const Variable* variable) {
        return std::pair(variable->size, variable->isComplex);
    };
    const Variable* largest = std::ranges::max(candidates, {}, rank);
    // A complex matrix is a rival whatever its size, as it may be the scan beside its image.
    names.clear();
    for (const Variable* other : candidates) {
        if (rank(other) == rank(largest) ||
            (other->isComplex && other->size > std::ranges::max(other->shape))) {
            names.push_back(other->name);
        }
    }
    if (names.size() > 1) {
        refuse(source, fmt::format("the sweeps could be {}; give --dataset, or for a reference "
                                   "--set background.dataset",
                                   alternatives(names)));
    }
    return *largest;
}

/// A matrix of positions has two or three columns, or as many rows.
void addScales(const MatFile& file, const Variable& variable, std::vector<Scale>& scales) {
    const Label label = labelOfVariable(variable);
    const std::vector<double> values = file.realParts(variable);
    const std::size_t parts = std::ranges::min(variable.shape);
    if (label.role != Role::position || parts == 1 || parts > 3) {
        scales.push_back({label, values});
        return;
    }
    const std::size_t count = values.size() / parts;
    for (std::size_t part = 0; part < parts; ++part) {
        Scale& scale =
            scales.emplace_back(Label{std::array{Role::x, Role::y, Role::z}.at(part), label.unit},
                                std::vector<double>());
        for (std::size_t i = 0; i < count; ++i) {
            scale.values.push_back(
                values[variable.shape[0] == count ? part * count + i : i * parts + part]);
        }
    }
}

} // namespace

Array readMatArray(const std::filesystem::path& file, const Reading& reading) {
    const MatFile mat(file);
    const Variable& chosen = chooseVariable(mat, file.string(), reading.dataset);
    requireRoom(file.string(), static_cast<double>(chosen.size));
    Array array{file.string(),      "MAT file",        chosen.shape,
                mat.values(chosen), !chosen.isComplex, true};
    for (const Variable& variable : mat.arrays()) {
        if (&variable != &chosen && labelOfVariable(variable).role != Role::none &&
            variable.size <= chosen.size) {
            addScales(mat, variable, array.scales);
        }
    }
    return array;
}

MatContent contentOfMat(const std::filesystem::path& file) try {
    const MatFile mat(file);
    if (std::ranges::count(mat.arrays(), "data.fp", &Variable::name) > 0) {
        return MatContent::gotcha;
    }
    const auto isFrequencies = [](const Variable& variable) {
        return variable.size > 2 && labelOfVariable(variable).role == Role::frequency;
    };
    return std::ranges::any_of(mat.arrays(), isFrequencies) ? MatContent::sweeps
                                                            : MatContent::other;
} catch (const InputError&) {
    return MatContent::unreadable;
}

} // namespace cw::scan
