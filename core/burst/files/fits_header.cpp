#include "core/burst/files/fits_header.hpp"

#include "core/burst/files/stored_file.hpp"
#include "core/scenario/words.hpp"

#include <fitsio.h>
#include <fmt/format.h>

#include <array>
#include <mutex>

namespace cw::burst {
namespace {

constexpr std::size_t blockBytes = 2880;
/// The headers nearly always lie within the first, and have to within the second.
constexpr std::array<std::size_t, 2> searchedBytes{32 * blockBytes, 12'000 * blockBytes};
constexpr int mostKeywords = 10'000;

using Text = std::array<char, FLEN_CARD>;

FitsKeywords readKeywords(fitsfile* fits, int& status) {
    FitsKeywords keywords;
    int count = 0;
    fits_get_hdrspace(fits, &count, nullptr, &status);
    for (int i = 1; i <= std::min(count, mostKeywords); ++i) {
        Text key{};
        Text value{};
        // One bad card, or one without a value, spoils no other.
        int fault = 0;
        fits_read_keyn(fits, i, key.data(), value.data(), nullptr, &fault);
        if (fault != 0 || value.front() == '\0') {
            continue;
        }
        // Going back a card spares the search for the key.
        const auto read = [&](int type, void* result) {
            fits_movabs_key(fits, i, &fault);
            return fits_read_key(fits, type, key.data(), result, nullptr, &fault) == 0;
        };
        const std::string text = read(TSTRING, value.data()) ? printable(value.data()) : "";
        double number = 0;
        keywords.set(key.data(), text,
                     !text.empty() && read(TDOUBLE, &number) ? std::optional(number)
                                                             : std::nullopt);
    }
    return keywords;
}

void readLayout(fitsfile* fits, FitsTable& table, int& status) {
    LONGLONG firstRow = 0;
    int count = 0;
    fits_get_hduaddrll(fits, nullptr, &firstRow, nullptr, &status);
    fits_get_num_cols(fits, &count, &status);
    if (status != 0) {
        return;
    }
    // No function gives the place of a binary table's column.
    const FITSfile& state = *fits->Fptr;
    table.firstRow = static_cast<std::uint64_t>(firstRow);
    table.rowBytes = static_cast<std::uint64_t>(state.rowlength);
    table.rows = state.numrows;
    for (int i = 0; i < count; ++i) {
        const tcolumn& column = state.tableptr[i];
        const LONGLONG end = i + 1 < count ? state.tableptr[i + 1].tbcol : state.rowlength;
        if (column.tbcol < 0 || end < column.tbcol) {
            status = BAD_ROW_WIDTH;
        }
        const std::string form = table.keywords.text(fmt::format("TFORM{}", i + 1)) + '?';
        table.columns[lowerCase(column.ttype)] = {
            form[form.find_first_not_of("0123456789")], static_cast<std::uint64_t>(column.tbcol),
            static_cast<std::uint64_t>(end - column.tbcol), column.tscale, column.tzero};
    }
}

/// Returns CFITSIO's status. It sees only a copy of the file's start, and so neither takes a name
/// for a command nor follows a damaged header through gigabytes.
int readTable(std::string start, std::string_view name, FitsTable& table) {
    // Not every build of CFITSIO is reentrant.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    void* memory = start.data();
    std::size_t size = start.size();
    fitsfile* opened = nullptr;
    int status = 0;
    if (fits_open_memfile(&opened, "", READONLY, &memory, &size, 0, nullptr, &status) != 0) {
        return status;
    }
    const std::shared_ptr<fitsfile> fits(opened, [](fitsfile* file) {
        int ignored = 0;
        fits_close_file(file, &ignored);
    });
    table.primary = readKeywords(opened, status);
    // By hand, because fits_movnam_hdu reports a damaged table as a missing one.
    for (int type = 0; fits_movrel_hdu(opened, 1, &type, &status) == 0;) {
        table.keywords = readKeywords(opened, status);
        if (type == BINARY_TBL && table.keywords.text("EXTNAME") == name) {
            readLayout(opened, table, status);
            break;
        }
    }
    return status;
}

} // namespace

std::string FitsKeywords::text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second.first;
}

std::optional<double> FitsKeywords::number(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : found->second.second;
}

std::optional<FitsTable> findFitsTable(const SampleFile& file, std::string_view name) {
    int status = 0;
    for (const std::size_t bytes : searchedBytes) {
        // CFITSIO reads whole blocks.
        std::string start(std::min<std::uint64_t>(bytes, file.bytes() / blockBytes * blockBytes),
                          '\0');
        file.readBytes(0, start);
        FitsTable table;
        status = readTable(std::move(start), name, table);
        if (status == 0) {
            return table;
        }
    }
    if (status == END_OF_FILE) {
        return std::nullopt;
    }
    std::array<char, FLEN_STATUS> reason{};
    fits_get_errstatus(status, reason.data());
    file.refuse(fmt::format("has a FITS header that is damaged or cut short ({}); write or copy "
                            "it again",
                            reason.data()));
}

} // namespace cw::burst
