#include "core/scan/files/analyser_table.hpp"
#include "core/scan/files/sample_rows.hpp"
#include "core/scan/files/series.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>

namespace cw::scan {
namespace {

/// No position is this many metres, and no radar's band is below this many hertz.
constexpr double leastFrequency = 1e5;

bool mentions(const std::string& name, std::initializer_list<const char*> words) {
    const std::string lower = lowerCase(name);
    constexpr const char* letters = "abcdefghijklmnopqrstuvwxyz";
    for (std::size_t at = 0; (at = lower.find_first_of(letters, at)) != std::string::npos;) {
        const std::string word = lower.substr(at, lower.find_first_not_of(letters, at) - at);
        if (std::ranges::count(words, word) > 0) {
            return true;
        }
        at += word.size();
    }
    return false;
}

bool isPhase(const std::string& name) {
    return mentions(name, {"phase", "ang", "angle", "arg", "deg", "degrees", "rad"});
}

bool isFirstPart(const std::string& name) {
    return mentions(name, {"re", "real", "i", "mag", "magnitude", "abs", "db", "logmag"});
}

bool isSecondPart(const std::string& name) {
    return isPhase(name) || mentions(name, {"im", "imag", "imaginary", "q"});
}

bool isComplexCell(std::string_view cell) {
    return cell.size() > 1 && cell.find_last_of("ijIJ)") == cell.size() - 1;
}

bool startsLikeNumber(std::string_view cell) {
    return cell.find_first_of("0123456789") < 3 && cell.find_first_of("0123456789+-.,(") == 0;
}

/// Samples never climb or fall by even steps, as the numbers that label them do.
bool isLadder(const std::vector<double>& values) {
    if (values.size() < 4) {
        return false;
    }
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    return std::ranges::adjacent_find(values, [&](double a, double b) {
               return !(std::abs((b - a) / step - 1) < 0.3);
           }) == values.end();
}

bool onlyCounts(const std::vector<double>& values) {
    return values.size() > 1 && (values[0] == 0 || values[0] == 1) &&
           values.back() == values[0] + static_cast<double>(values.size() - 1);
}

/// The columns that make one complex number.
struct Pair {
    std::size_t first = 0;
    std::optional<std::size_t> second{};
    /// The unit of a phase in radians, or 0 for real and imaginary parts.
    double angle = 0;
    bool inDecibels = false;
};

/// A table with a row or a column for each sweep, or a row for each sample.
class Grid {
public:
    Grid(const std::filesystem::path& file, const Reading& reading)
        : table_(readAnalyserTable(file)), reading_(reading), array_{file.string(), "CSV table"},
          names_(table_.header()) {
        findTopRow();
        findLabelColumns();
        pairColumns();
    }

    Array read() {
        const std::size_t rows = table_.rows() - top_;
        array_.shape = {rows, pairs_.size()};
        array_.values.resize(rows * pairs_.size());
        tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) {
            for (std::size_t i = 0; i < pairs_.size(); ++i) {
                array_.values[row * pairs_.size() + i] = valueAt(top_ + row, pairs_[i]);
            }
        });
        if (pairsAreUnnamed_) {
            requireRealAndImaginary(array_);
        }
        if (hasSide(&Label::isOfSamples) && hasSide(&Label::isOfPlace) && pairs_.size() == 1) {
            gatherSampleRows(array_, [&](std::size_t row) {
                table_.reject(top_ + row, pairs_[0].first,
                              "repeats an earlier row's position and frequency; keep one of them");
            });
        } else {
            addColumnScales();
        }
        return std::move(array_);
    }

private:
    [[nodiscard]] bool hasSide(bool (Label::*is)() const) const {
        return std::ranges::any_of(array_.scales, is, &Scale::label);
    }

    /// The real numbers from a cell on, down or across; empty if there is anything else.
    [[nodiscard]] std::vector<double> realsFrom(std::size_t row, std::size_t column, bool down,
                                                std::size_t stride = 1) const {
        std::vector<double> values;
        for (; row < table_.rows() && column < table_.columns(); (down ? row : column) += stride) {
            if (!startsLikeNumber(table_.text(row, column)) ||
                table_.complex(row, column).imag() != 0) {
                return {};
            }
            values.push_back(table_.complex(row, column).real());
        }
        return values;
    }

    /// A header of numbers, or of quantities, is a row of the table.
    void findTopRow() {
        if (!names_.empty() || table_.rows() < 2) {
            return;
        }
        const bool isHeader = !startsLikeNumber(table_.text(0, 0)) ||
                              isLadder(realsFrom(0, 1, false)) ||
                              isLadder(realsFrom(0, 1, false, 2));
        for (std::size_t column = 0; isHeader && column < table_.columns(); ++column) {
            names_.emplace_back(table_.text(0, column));
        }
        top_ = isHeader ? 1 : 0;
    }

    void findLabelColumns() {
        const std::vector<double> first = realsFrom(top_, 0, true);
        for (std::size_t column = 0; column < table_.columns(); ++column) {
            const Label label = names_.empty() ? Label{} : labelOf(names_[column]);
            if (label.role != Role::none) {
                Scale& scale = array_.scales.emplace_back(label, std::vector<double>());
                for (std::size_t row = top_; row < table_.rows(); ++row) {
                    // NumPy writes every number of a complex table as complex.
                    scale.values.push_back(table_.complex(row, column).real());
                }
            } else if (column == 0 && table_.columns() > 1 && isLadder(first)) {
                unnamed_ = onlyCounts(first) ? std::vector<double>() : first;
            } else {
                columns_.push_back(column);
            }
        }
        if (columns_.empty()) {
            refuse(array_.source, "has no columns of samples; give complex numbers such as 1+2j, "
                                  "or pairs of columns with their real and imaginary parts");
        }
    }

    /// Of an analyser's table of several S-parameters, keeps one.
    void chooseParameter() {
        const auto isOf = [&](const std::string& parameter) {
            return [this, key = lowerCase(parameter)](std::size_t column) {
                return !names_.empty() && lowerCase(names_[column]).find(key) != std::string::npos;
            };
        };
        const auto has = [&](const std::string& name) {
            return std::ranges::any_of(columns_, isOf(name));
        };
        const std::string wanted =
            reading_.parameter.empty() && has("S11") && has("S21") ? "S21" : reading_.parameter;
        if (!wanted.empty() && has(wanted)) {
            std::erase_if(columns_, std::not_fn(isOf(wanted)));
        } else if (!wanted.empty()) {
            refuse(array_.source,
                   fmt::format("has no column of {}; check --parameter", inQuotes(wanted)));
        }
    }

    [[nodiscard]] bool hasComplexCells() const {
        for (std::size_t row = top_; row < table_.rows(); ++row) {
            if (std::ranges::any_of(columns_, [&](std::size_t at) {
                    return isComplexCell(table_.text(row, at));
                })) {
                return true;
            }
        }
        return false;
    }

    void pairColumns() {
        chooseParameter();
        const auto nameOf = [&](std::size_t column) {
            return names_.empty() ? "" : names_[column];
        };
        std::array<std::vector<std::size_t>, 2> parts;
        for (const std::size_t column : columns_) {
            parts.at(isSecondPart(nameOf(column)) ? 1 : 0).push_back(column);
        }
        if (parts[1].empty() && !hasComplexCells()) {
            array_.isReal = reading_.isTraces || columns_.size() % 2 == 1 ||
                            std::ranges::count(array_.scales, Role::time, [](const Scale& scale) {
                                return scale.label.role;
                            }) > 0;
            pairsAreUnnamed_ = !array_.isReal;
            parts[0].clear();
            for (std::size_t i = 0; i < columns_.size(); ++i) {
                parts.at(array_.isReal ? 0 : i % 2).push_back(columns_[i]);
            }
        }
        if (!parts[1].empty() && parts[0].size() > parts[1].size()) {
            // Such as a column of notes.
            std::erase_if(parts[0],
                          [&](std::size_t column) { return !isFirstPart(nameOf(column)); });
        }
        if (!parts[1].empty() && parts[0].size() != parts[1].size()) {
            refuse(array_.source,
                   fmt::format("has {} columns of real parts or magnitudes, and {} of imaginary "
                               "parts or phases; give them in pairs, and remove other columns",
                               parts[0].size(), parts[1].size()));
        }
        for (std::size_t i = 0; i < parts[0].size(); ++i) {
            Pair& pair = pairs_.emplace_back(parts[0][i]);
            if (!parts[1].empty()) {
                pair.second = parts[1][i];
                const std::string name = nameOf(parts[1][i]);
                pair.angle = isPhase(name) ? angleUnit(name, parts[1][i]) : 0;
                pair.inDecibels = mentions(nameOf(pair.first), {"db", "logmag"});
            }
        }
    }

    [[nodiscard]] double angleUnit(const std::string& name, std::size_t column) const {
        if (mentions(name, {"rad", "radians"})) {
            return 1;
        }
        const std::vector<double> phases = realsFrom(top_, column, true);
        if (!mentions(name, {"deg", "degrees"}) &&
            std::ranges::all_of(phases, [](double phase) { return std::abs(phase) <= twoPi; })) {
            table_.reject(top_, column,
                          "could be degrees or radians; add (deg) or (rad) to its name");
        }
        return degree;
    }

    [[nodiscard]] Complex valueAt(std::size_t row, const Pair& pair) const {
        if (!pair.second) {
            return Complex(table_.complex(row, pair.first));
        }
        const double first = table_.number(row, pair.first);
        const double second = table_.number(row, *pair.second);
        if (pair.angle == 0) {
            return Complex(std::complex(first, second));
        }
        const double size = pair.inDecibels ? std::pow(10, first / 20) : first;
        return Complex(size * std::polar(1.0, second * pair.angle));
    }

    /// What the heads of the columns say, such as "x=20mm", "8.5 GHz" or "8.5e9".
    [[nodiscard]] std::vector<Scale> scalesOfHeads() const {
        if (names_.empty() || pairs_.size() < 2) {
            return {};
        }
        std::vector<std::string> heads;
        heads.reserve(pairs_.size());
        for (const Pair& pair : pairs_) {
            heads.push_back(names_[pair.first]);
        }
        if (top_ == 0) {
            return Series(heads).scales(reading_.hasUnit);
        }
        Scale scale;
        for (const Pair& pair : pairs_) {
            scale.values.push_back(table_.complex(0, pair.first).real());
        }
        return onlyCounts(scale.values) && !reading_.hasUnit ? std::vector<Scale>()
                                                             : std::vector{scale};
    }

    /// Whether a sweep runs down the table, if anything tells.
    [[nodiscard]] std::optional<bool> runsDown(const std::vector<Scale>& heads) const {
        const auto isBand = [](const std::vector<double>& values) {
            return !values.empty() && std::ranges::max(values) >= leastFrequency;
        };
        if (!array_.scales.empty()) {
            return hasSide(&Label::isOfSamples);
        }
        if (!heads.empty() && (heads[0].label.unit || isBand(heads[0].values))) {
            return heads[0].label.isOfPlace() && !isBand(heads[0].values);
        }
        if (isBand(unnamed_) || pairs_.size() == 1) {
            return true;
        }
        const std::vector<std::string> axes = splitAtCommas(reading_.axes);
        return axes.empty() ? std::nullopt : std::optional(labelOf(axes[0]).isOfSamples());
    }

    void addColumnScales() {
        std::vector<Scale> heads = scalesOfHeads();
        const std::optional<bool> down = runsDown(heads);
        if (!down) {
            if (!unnamed_.empty() || !heads.empty()) {
                refuse(array_.source, "does not say whether its rows are frequencies or positions; "
                                      "head the first column \"Frequency (GHz)\" or \"x (mm)\", "
                                      "or give --axes");
            }
            return;
        }
        array_.sweepAxis = *down ? 0 : 1;
        const Role ofSamples = array_.isReal ? Role::time : Role::frequency;
        if (!unnamed_.empty() && array_.scales.empty()) {
            array_.scales.push_back({{*down ? ofSamples : Role::position}, unnamed_});
        }
        for (Scale& scale : heads) {
            if (!*down || scale.label.role == Role::none) {
                scale.label.role = *down ? Role::position : ofSamples;
            }
            array_.scales.push_back(std::move(scale));
        }
    }

    CsvTable table_;
    const Reading& reading_;
    Array array_;
    /// Empty, or one for each column.
    std::vector<std::string> names_;
    /// The first row of samples.
    std::size_t top_ = 0;
    /// A first column of labels that its head does not explain.
    std::vector<double> unnamed_;
    std::vector<std::size_t> columns_;
    std::vector<Pair> pairs_;
    bool pairsAreUnnamed_ = false;
};

} // namespace

Array readCsvArray(const std::filesystem::path& file, const Reading& reading) {
    return Grid(file, reading).read();
}

} // namespace cw::scan
