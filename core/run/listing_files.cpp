#include "core/run/listing_files.hpp"

#include "core/io/whole_number.hpp"

#include <functional>

namespace cw {
namespace {

void writeNumber(CsvWriter& table, double value) {
    if (const auto whole = asWhole(value)) {
        table.whole(*whole);
    } else {
        table.number(value);
    }
}

} // namespace

std::string wordOf(const Listing::Column& column, double value) {
    return std::isnan(value) ? "" : column.words.at(static_cast<std::size_t>(value));
}

void writeRow(CsvWriter& table, std::span<const double> row) {
    for (const double value : row) {
        writeNumber(table, value);
    }
    table.endRow();
}

void writeListing(CsvWriter& table, const Listing& listing) {
    for (const Listing::Column& column : listing.columns) {
        table.text(column.key);
    }
    table.endRow();
    for (const std::vector<double>& row : listing.rows) {
        for (std::size_t index = 0; index < row.size(); ++index) {
            if (const Listing::Column& column = listing.columns[index]; column.words.empty()) {
                writeNumber(table, row[index]);
            } else {
                table.text(wordOf(column, row[index]));
            }
        }
        table.endRow();
    }
    table.flush();
}

void storeListing(hdf5::Writer& out, const std::string& group, const Listing& listing) {
    std::ignore = out.file.createGroup(group);
    std::vector<double> values(listing.rows.size());
    for (std::size_t index = 0; index < listing.columns.size(); ++index) {
        const Listing::Column& column = listing.columns[index];
        std::ranges::transform(listing.rows, values.begin(),
                               [index](const std::vector<double>& row) { return row[index]; });
        if (!column.words.empty()) {
            std::vector<std::string> texts(values.size());
            std::ranges::transform(values, texts.begin(),
                                   std::bind_front(wordOf, std::cref(column)));
            std::ignore = out.file.createTexts(group + '/' + column.key, texts);
            continue;
        }
        out.store(group + '/' + column.key, values, column.unit.empty() ? "1" : column.unit.c_str(),
                  {{"row", values.size()}});
    }
}

} // namespace cw
