#pragma once

// Recordings made byte by byte, without the program's writer or CFITSIO.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace cw::test {

template <class T>
std::string littleEndian(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string counted(const std::string& text) {
    return littleEndian(static_cast<int>(text.size())) + text;
}

struct SigprocFile {
    std::map<std::string, int> integers{{"nchans", 4}, {"nbits", 8}, {"nifs", 1}, {"data_type", 1}};
    std::map<std::string, double> doubles{
        {"fch1", 1500}, {"foff", -2}, {"tsamp", 1e-3}, {"tstart", 60000}};
    /// Further bytes of the header.
    std::string extra;
    std::string data = std::string(40, '\1');

    [[nodiscard]] std::string bytes() const {
        std::string all = counted("HEADER_START") + extra;
        for (const auto& [key, value] : integers) {
            all += counted(key) + littleEndian(value);
        }
        for (const auto& [key, value] : doubles) {
            all += counted(key) + littleEndian(value);
        }
        return all + counted("HEADER_END") + data;
    }
};

using FitsCards = std::map<std::string, std::string>;

template <class T>
std::string fitsBytes(const std::vector<T>& values) {
    std::string bytes;
    for (const T value : values) {
        const std::string one = littleEndian(value);
        bytes.append(one.rbegin(), one.rend());
    }
    return bytes;
}

inline std::string inBlocks(std::string bytes, char filler) {
    bytes.resize((bytes.size() + 2879) / 2880 * 2880, filler);
    return bytes;
}

inline std::string fitsHeader(const std::vector<std::pair<std::string, std::string>>& first,
                              const FitsCards& rest) {
    std::string text;
    const auto add = [&](const auto& card) {
        text += fmt::format("{:80}", fmt::format("{:8}= {}", card.first, card.second));
    };
    std::ranges::for_each(first, add);
    std::ranges::for_each(rest, add);
    return inBlocks(text + "END", ' ');
}

/// Rows of 4 samples of 2 channels.
struct PsrfitsFile {
    struct Row {
        /// In rows.
        double centre = 0;
        std::string data;
        std::vector<float> scales{1, 1};
        std::vector<float> offsets{0, 0};
        std::vector<float> weights{1, 1};
    };

    FitsCards primary{{"OBS_MODE", "'SEARCH'"}, {"STT_IMJD", "60000"},  {"STT_SMJD", "43200"},
                      {"STT_OFFS", "0.25"},     {"RA", "'01:30:00.0'"}, {"DEC", "'-00:30:00'"}};
    FitsCards subint{{"EXTNAME", "'SUBINT'"}, {"NCHAN", "2"},  {"NPOL", "1"},    {"NBITS", "8"},
                     {"NSBLK", "4"},          {"TBIN", "0.5"}, {"CHAN_BW", "-4"}};
    std::vector<double> frequencies{1404, 1400};
    std::string dataType = "B";
    std::vector<Row> rows;

    explicit PsrfitsFile(const std::vector<double>& centres = {0.5}) {
        for (const double centre : centres) {
            rows.push_back({centre, std::string(8, static_cast<char>(rows.size() + 1))});
        }
    }

    [[nodiscard]] std::string table() const {
        std::string all;
        for (const Row& row : rows) {
            all += fitsBytes(std::vector{2 * row.centre}) + fitsBytes(frequencies) +
                   fitsBytes(row.weights) + fitsBytes(row.offsets) + fitsBytes(row.scales) +
                   row.data;
        }
        return all;
    }

    [[nodiscard]] std::string bytes() const {
        const Row& row = rows.front();
        const std::map<std::string, std::size_t> widths{{"B", 1}, {"I", 2}, {"E", 4}};
        const std::vector<std::pair<std::string, std::string>> columns{
            {"OFFS_SUB", "1D"},
            {"DAT_FREQ", fmt::format("{}D", frequencies.size())},
            {"DAT_WTS", "2E"},
            {"DAT_OFFS", fmt::format("{}E", row.offsets.size())},
            {"DAT_SCL", fmt::format("{}E", row.scales.size())},
            {"DATA", fmt::format("{}{}", row.data.size() / widths.at(dataType), dataType)}};
        FitsCards cards = subint;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            cards.emplace(fmt::format("TTYPE{}", i + 1), "'" + columns[i].first + "'");
            cards.emplace(fmt::format("TFORM{}", i + 1), "'" + columns[i].second + "'");
        }
        return fitsHeader({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}}, primary) +
               fitsHeader({{"XTENSION", "'BINTABLE'"},
                           {"BITPIX", "8"},
                           {"NAXIS", "2"},
                           {"NAXIS1", std::to_string(table().size() / rows.size())},
                           {"NAXIS2", std::to_string(rows.size())},
                           {"PCOUNT", "0"},
                           {"GCOUNT", "1"},
                           {"TFIELDS", "6"}},
                          cards) +
               inBlocks(table(), '\0');
    }
};

/// The first value of a key counts.
inline std::string dadaHeader(const std::string& lines = {}) {
    std::string header = lines +
                         "\nHDR_SIZE 4096 # bytes\r\nSOURCE  B0531+21\nRA 05:34:30\n"
                         "DEC -00:30:00\nFREQ\t600\nBW -3\nTSAMP 1\nNBIT 8\nNDIM 2\nNPOL 2\n"
                         "NCHAN 3\nUTC_START 2000-01-01-12:00:00.5\n";
    header.resize(4096);
    return header;
}

inline std::string guppiHeader(std::map<std::string, std::string> cards) {
    cards.insert({{"OBSFREQ", "600.0"},
                  {"OBSBW", "'3 '"},
                  {"TBIN", "1E-06 / seconds"},
                  {"OBSNCHAN", "3"},
                  {"NPOL", "4"},
                  {"BLOCSIZE", "1200"},
                  {"STT_IMJD", "60000"},
                  {"STT_SMJD", "43200"},
                  {"SRC_NAME", "'FRB 1/2 '"}});
    std::string header;
    for (const auto& [key, value] : cards) {
        header += fmt::format("{:8}= {:70}", key, value);
    }
    return header + fmt::format("{:80}", "END");
}

} // namespace cw::test
