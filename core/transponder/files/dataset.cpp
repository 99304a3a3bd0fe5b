#include "core/transponder/files/dataset.hpp"

#include "core/run/provenance.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::transponder {
namespace {

constexpr const char* figuresGroup = "/reception";
constexpr std::size_t chunkRows = 256;

} // namespace

StoredTable::StoredTable(hdf5::Writer& out, const std::string& group,
                         std::span<const TableColumn> columns)
    : output_(&out.output), columns_(columns) {
    std::ignore = out.file.createGroup(group);
    for (const auto& [heading, isText] : columns) {
        const std::string name = group + '/' + heading.key;
        const hdf5::Dataset& list = lists_.emplace_back(
            isText ? out.file.createTexts(name, {})
                   : out.file.createDataset(name, hdf5::Element::float64, {0}, {chunkRows}));
        list.setAttribute("units", heading.unit.empty() ? "1" : heading.unit);
        list.setLabel(0, "row");
    }
}

void StoredTable::add(const TableRow& row) {
    waiting_.push_back(row);
    if (waiting_.size() == chunkRows) {
        flush();
    }
}

void StoredTable::flush() {
    if (waiting_.empty()) {
        return;
    }
    // A text takes a record in its list, and another with its letters in a heap.
    const auto texts =
        static_cast<std::size_t>(std::ranges::count_if(columns_, &TableColumn::isText));
    output_->reserve(chunkRows * (sizeof(double) * columns_.size() + 40 * texts));
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        std::vector<double> numbers;
        std::vector<const char*> words;
        for (const TableRow& row : waiting_) {
            if (columns_[i].isText) {
                words.push_back(std::get<std::string>(row[i]).c_str());
            } else {
                numbers.push_back(std::get<double>(row[i]));
            }
        }
        lists_[i].append(waiting_.size(), columns_[i].isText ? std::as_bytes(std::span(words))
                                                             : std::as_bytes(std::span(numbers)));
    }
    waiting_.clear();
}

void storeFigures(hdf5::Writer& out, std::span<const Figure> figures) {
    const hdf5::Object group = out.file.createGroup(figuresGroup);
    for (const Figure& figure : figures) {
        group.setNumbers(figure.key.c_str(), std::array{figure.value});
    }
}

std::optional<Description> describeDataset(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (file.attribute("format") != runFormat || !file.has(figuresGroup)) {
        return std::nullopt;
    }
    Description lines{{"Format", "Transponders' replies (HDF5)"}};
    for (const auto& [label, key, unit] :
         {std::tuple{"Sample rate", "sample_rate", "Hz"}, {"Duration", "duration", "s"}}) {
        for (const double number : file.group(figuresGroup).numbers(key)) {
            lines.emplace_back(label, formatFigure(number, unit));
        }
    }
    for (const auto& [label, name] : {std::pair{"Replies", "/replies/time_s"},
                                      {"Aircraft", "/aircraft/aircraft"},
                                      {"Aircraft put in", "/truth/aircraft"}}) {
        if (file.has(name)) {
            lines.emplace_back(label, fmt::to_string(fmt::join(file.dataset(name).shape(), " x ")));
        }
    }
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
    return lines;
}

} // namespace cw::transponder
