#pragma once

#include "core/io/sample_file.hpp"

#include <map>
#include <optional>
#include <string>

namespace cw::burst {

/// The keywords of one header of a FITS file.
class FitsKeywords {
public:
    void set(const std::string& key, const std::string& text, std::optional<double> number) {
        values_.try_emplace(key, text, number);
    }
    /// Empty if it is absent.
    [[nodiscard]] std::string text(const std::string& key) const;
    /// Nothing if it is absent or no number, such as "*".
    [[nodiscard]] std::optional<double> number(const std::string& key) const;

private:
    std::map<std::string, std::pair<std::string, std::optional<double>>> values_;
};

/// A binary table of a FITS file, and where its bytes lie.
struct FitsTable {
    struct Column {
        /// The letter of its TFORM, such as 'E'.
        char type = 0;
        /// Within a row.
        std::uint64_t byte = 0;
        std::uint64_t bytes = 0;
        double scale = 1;
        double zero = 0;
    };

    FitsKeywords primary;
    FitsKeywords keywords;
    /// By their names in lower case.
    std::map<std::string, Column> columns;
    std::uint64_t firstRow = 0;
    std::uint64_t rowBytes = 0;
    /// As the header says, even if the file is cut off.
    std::int64_t rows = 0;
};

/// Reads the headers with CFITSIO, from any thread. Nothing if the file has no such table. Throws
/// InputError for a damaged header.
std::optional<FitsTable> findFitsTable(const SampleFile& file, std::string_view name);

} // namespace cw::burst
