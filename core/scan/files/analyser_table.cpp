#include "core/scan/files/analyser_table.hpp"

#include "core/io/read_file.hpp"

#include <algorithm>

namespace cw::scan {
namespace {

constexpr auto npos = std::string_view::npos;

/// Where the first line from `from` on begins that starts with this word.
std::size_t findLine(std::string_view text, std::string_view word, std::size_t from) {
    for (std::size_t at = from; (at = text.find(word, at)) != npos; ++at) {
        const std::string_view next = text.substr(at + word.size(), 1);
        if ((at == 0 || text[at - 1] == '\n') && next.find_first_not_of(" ,;\t\r\n") == npos) {
            return at;
        }
    }
    return npos;
}

} // namespace

CsvTable readAnalyserTable(const std::filesystem::path& file) {
    std::string text = readFile(file, largestCsvMiB, "a table");
    if (const std::size_t begin = findLine(text, "BEGIN", 0); begin != npos) {
        const std::size_t end = findLine(text, "END", begin);
        if (end == npos) {
            refuse(file, "has BEGIN but no END, so it was cut off; copy or save it again");
        }
        if (findLine(text, "BEGIN", end) != npos) {
            refuse(file, "holds several blocks from BEGIN to END; save a single channel");
        }
        text.resize(end);
        // The lines before stay as empty ones, so that messages count rightly.
        const std::string_view preamble = std::string_view(text).substr(0, text.find('\n', begin));
        text.replace(0, preamble.size(), std::ranges::count(preamble, '\n'), '\n');
    }
    return {std::move(text), file.string()};
}

void requireRealAndImaginary(const Array& array) {
    constexpr std::size_t fewestToTell = 8;
    if (array.values.size() < fewestToTell) {
        return;
    }
    const auto [left, right] =
        std::ranges::minmax(array.values, {}, [](Complex value) { return value.real(); });
    const auto [low, high] =
        std::ranges::minmax(array.values, {}, [](Complex value) { return value.imag(); });
    if (low.imag() == 0 && high.imag() == 0) {
        refuse(array.source, "has only zeros in every second column, and so no phase; set the "
                             "analyser to a polar format, or save Touchstone files");
    }
    // Both parts of an echo swing about zero. A magnitude keeps its sign, and a phase spans most of
    // a turn.
    const auto fills = [span = high.imag() - low.imag()](double turn) {
        return span > 0.5 * turn && span < 1.001 * turn;
    };
    if ((left.real() >= 0 || right.real() <= 0) && (fills(360) || fills(twoPi))) {
        refuse(array.source, "could hold magnitudes and phases, or real and imaginary parts; head "
                             "each pair of columns \"mag (dB),phase (deg)\", \"mag,phase (rad)\" "
                             "or \"re,im\"");
    }
}

} // namespace cw::scan
