#include "core/scatter/rcs/reference_table.hpp"

#include "core/io/csv.hpp"
#include "core/io/file_cache.hpp"
#include "core/scatter/fields.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <numeric>

namespace cw::scatter::rcs {
namespace {

using Words = std::vector<std::string>;
using Numbers = std::vector<double>;

/// A file's columns in hertz, degrees and dBsm. Those that it lacks are empty.
struct Table {
    Numbers frequency{};
    Numbers theta{};
    Numbers phi{};
    /// Whichever of the two is swept.
    Numbers angle{};
    /// Under no polarisation where the column names none.
    std::map<std::optional<Polarisation>, Numbers> levels{};

    /// The columns that tell where a row lies.
    [[nodiscard]] std::size_t places() const {
        return static_cast<std::size_t>(std::ranges::count_if(
            std::array{&frequency, &theta, &phi, &angle}, [](auto* own) { return !own->empty(); }));
    }
};

struct Column {
    std::size_t index = 0;
    /// Empty if it states none.
    std::string unit{};
};

/// In lower case. Signs beyond ASCII, and powers, are letters.
Words wordsOf(const std::string& text) {
    std::string plain = lowerCase(text);
    std::ranges::replace_if(
        plain, [](unsigned char c) { return c < 128 && c != '^' && std::isalnum(c) == 0; }, ',');
    return splitAtCommas(plain);
}

/// Hands out each of a table's columns once.
class Columns {
public:
    explicit Columns(const CsvTable& csv) : csv_(&csv), left_(csv.columns()) {
        std::iota(left_.begin(), left_.end(), 0);
    }

    [[nodiscard]] std::size_t left() const { return left_.size(); }

    /// The one with one of these names, as in "frequency_ghz"; or else the only one that has it as
    /// a word, as in "Elevation angle".
    std::optional<Column> named(const Words& names, const Words& units) {
        for (const std::string& name : names) {
            if (const auto index = find({name})) {
                return take(*index, units);
            }
            for (const std::string& unit : units) {
                if (const auto index = find({name + unit, fmt::format("{}/{}", name, unit)})) {
                    return Column{take(*index, units).index, unit};
                }
            }
        }
        const auto hasName = [&](std::size_t index) {
            const Words words = wordsIn(index);
            return std::ranges::find_first_of(words, names) != words.end();
        };
        if (std::ranges::count_if(left_, hasName) != 1) {
            return std::nullopt;
        }
        Column column = take(*std::ranges::find_if(left_, hasName), units);
        if (std::ranges::count(names, lowerCase(column.unit)) > 0) {
            column.unit.clear(); // as in "RCS (VV)"
        }
        return column;
    }

    Column next(const Words& units) { return take(left_.front(), units); }

private:
    [[nodiscard]] std::optional<std::size_t> find(const Words& names) const {
        const auto index = csv_->find(names);
        return index && std::ranges::count(left_, *index) > 0 ? index : std::nullopt;
    }

    [[nodiscard]] Words wordsIn(std::size_t index) const {
        return csv_->header().empty() ? Words() : wordsOf(csv_->header().at(index));
    }

    /// Its unit is in brackets, or is one of its words.
    Column take(std::size_t index, const Words& units) {
        std::erase(left_, index);
        const Words words = wordsIn(index);
        const auto found = std::ranges::find_first_of(units, words, {}, lowerCase);
        return {index, found == units.end() ? csv_->unit(index) : *found};
    }

    const CsvTable* csv_;
    std::vector<std::size_t> left_;
};

Numbers quantitiesIn(const CsvTable& csv, const std::optional<Column>& column, Unit unit) {
    if (!column) {
        return {};
    }
    double factor = 1;
    try {
        factor = parseQuantity("1 " + column->unit, unit);
    } catch (const InputError& error) {
        csv.reject(0, column->index, error.what());
    }
    Numbers values = csv.numbers(column->index);
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] *= factor;
        if (unit == Unit::hertz && values[row] < fields().rcs.band.frequency.minimum) {
            csv.reject(row, column->index,
                       "is too low to be hertz; name the unit in a header, as in frequency (GHz)");
        }
        if (unit == Unit::hertz && values[row] > fields().rcs.band.frequency.maximum) {
            csv.reject(row, column->index, "is too high for a frequency; check its unit");
        }
        if (unit == Unit::degree && std::abs(values[row]) > fields().rcs.phi.start.maximum) {
            csv.reject(row, column->index,
                       "is too large to be degrees; name the columns in a header");
        }
    }
    return values;
}

Numbers levelsIn(const CsvTable& csv, const Column& column) {
    const std::string unit = lowerCase(column.unit);
    const bool isArea = unit == "m2" || unit == "m^2" || unit == "m²" || unit == "sm";
    if (!isArea && !unit.empty() && unit != "db" && unit != "dbsm" && !unit.starts_with("dbm") &&
        !unit.starts_with("db m") && !unit.starts_with("db(m")) {
        csv.reject(0, column.index, inQuotes(column.unit) + " is no cross-section; use dBsm or m2");
    }
    Numbers values = csv.numbers(column.index);
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (isArea && values[row] < 0) {
            csv.reject(row, column.index, "is a negative area; for decibels, name the unit dBsm");
        }
        values[row] = std::max(isArea ? toDecibels(values[row]) : values[row], lowestLevel);
        if (values[row] > -lowestLevel) {
            csv.reject(row, column.index,
                       "is too large to be decibels; for areas, name the unit m2");
        }
    }
    return values;
}

const Words hertz{"Hz", "kHz", "MHz", "GHz"};
const Words degrees{"deg", "degrees", "°", "rad"};
const Words areas{"dBsm", "dB", "m2", "m^2", "m²"};

Table readByNames(const CsvTable& csv, Columns& columns) {
    Table table;
    for (const Polarisation polarisation : polarisations) {
        const std::string key = keyOf(polarisation);
        Words names{key, "rcs" + key, key + "rcs", "sigma" + key};
        if (const std::string letter = key.substr(1); key == letter + letter) {
            names.insert(names.end(), {letter, letter + "pol"});
        }
        if (const auto column = columns.named(names, areas)) {
            table.levels[polarisation] = levelsIn(csv, *column);
        }
    }
    if (table.levels.empty()) {
        if (const auto column = columns.named({"rcs", "sigma", "crosssection", "dbsm"}, areas)) {
            table.levels[std::nullopt] = levelsIn(csv, *column);
        }
    }
    const auto angles = [&](const Words& names) {
        return quantitiesIn(csv, columns.named(names, degrees), Unit::degree);
    };
    table.frequency =
        quantitiesIn(csv, columns.named({"frequency", "freq", "f"}, hertz), Unit::hertz);
    table.theta = angles({"theta", "θ"});
    if (table.theta.empty()) {
        table.theta = angles({"elevation", "el"});
        std::ranges::for_each(table.theta, [](double& angle) { angle = 90 - angle; });
    }
    table.phi = angles({"phi", "φ", "azimuth", "az"});
    table.angle = angles({"angle", "aspect"});
    return table;
}

Table readTable(const std::filesystem::path& file) {
    const CsvTable csv(file);
    Columns columns(csv);
    Table table = readByNames(csv, columns);
    if (columns.left() == 4 && csv.columns() == 4) {
        table.frequency = quantitiesIn(csv, columns.next(hertz), Unit::hertz);
        table.theta = quantitiesIn(csv, columns.next(degrees), Unit::degree);
        table.phi = quantitiesIn(csv, columns.next(degrees), Unit::degree);
    }
    if (table.places() == 0 && columns.left() == (table.levels.empty() ? 2 : 1)) {
        Words units = hertz;
        units.insert(units.end(), degrees.begin(), degrees.end());
        const Column swept = columns.next(units);
        const bool isFrequency = lowerCase(swept.unit).ends_with("hz") ||
                                 csv.number(0, swept.index) >= fields().rcs.band.frequency.minimum;
        (isFrequency ? table.frequency : table.angle) =
            quantitiesIn(csv, swept, isFrequency ? Unit::hertz : Unit::degree);
    }
    if (table.levels.empty() && columns.left() == 1) {
        table.levels[std::nullopt] = levelsIn(csv, columns.next(areas));
    }
    if (table.places() == 0 || table.levels.empty()) {
        throw InputError(file.string() +
                         ": does not tell its columns apart; give two (angle, dBsm), four (Hz, "
                         "theta, phi, dBsm), or a header such as phi_deg,vv_dbsm,hh_dbsm");
    }
    return table;
}

/// By the last word of the file's name that is V, H or a pair of them.
std::optional<Polarisation> polarisationNamed(const std::filesystem::path& file) {
    std::optional<Polarisation> named;
    for (const std::string& word : wordsOf(file.filename().string())) {
        for (const Polarisation polarisation : polarisations) {
            if (keyOf(polarisation) == word || keyOf(polarisation) == word + word) {
                named = polarisation;
            }
        }
    }
    return named;
}

std::vector<ReferenceRow> rowsOf(const Scenario& scenario, std::size_t item, const Table& table,
                                 const Numbers& levels) {
    const RcsFields& f = fields().rcs;
    const bool angleIsTheta =
        table.theta.empty() && (!table.phi.empty() || !scenario.isAuto(f.theta.stop));
    const Numbers& theta = angleIsTheta ? table.angle : table.theta;
    const Numbers& phi = angleIsTheta || !table.phi.empty() ? table.phi : table.angle;
    const double origin = scenario.quantity(f.reference.phiOrigin, item);
    const double sense = scenario.flag(f.reference.clockwise, item) ? -1 : 1;
    std::vector<ReferenceRow> rows(levels.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto of = [&](const Numbers& column) { return column.empty() ? NAN : column[row]; };
        rows[row] = {of(table.frequency), of(theta), origin + sense * of(phi), levels[row]};
    }
    return rows;
}

void addReferences(const Scenario& scenario, std::size_t item, std::vector<Reference>& all) {
    static FileCache<Table> cache;
    const RcsFields& f = fields().rcs;
    const std::filesystem::path file = scenario.word(f.reference.file, item);
    std::shared_ptr<const Table> table;
    try {
        table = cache.get(file, [&] { return readTable(file); });
    } catch (const InputError& error) {
        scenario.reject(f.reference.file, error.what(), item);
    }
    std::optional<Polarisation> wanted;
    if (const auto choice = chosen<std::size_t>(scenario, f.reference.polarisation, item)) {
        wanted = polarisations.at(choice - 1);
    }
    double peak = lowestLevel;
    for (const auto& [polarisation, levels] : table->levels) {
        peak = std::max(peak, std::ranges::max(levels));
    }
    const std::size_t before = all.size();
    for (const auto& [own, levels] : table->levels) {
        const Polarisation polarisation =
            own.value_or(wanted.value_or(polarisationNamed(file).value_or(
                chosen<Polarisation>(scenario, f.imaging.polarisation))));
        // A symmetric body's crossed polarisations hold only rounding errors.
        if (wanted ? polarisation == wanted : std::ranges::max(levels) > peak - scoredDepth) {
            all.push_back({file, polarisation,
                           std::ranges::count(all, polarisation, &Reference::polarisation) + 1,
                           rowsOf(scenario, item, *table, levels)});
        }
    }
    if (all.size() == before) {
        scenario.reject(f.reference.polarisation,
                        fmt::format("is not a column of {}; choose auto", file.string()), item);
    }
}

} // namespace

std::string Reference::label() const {
    return labelOf(polarisation) + " reference" + (number == 1 ? "" : fmt::format(" {}", number));
}

std::vector<Reference> referencesOf(const Scenario& scenario) {
    std::vector<Reference> all;
    for (std::size_t item = 0; item < scenario.items(referenceSection); ++item) {
        if (!scenario.word(fields().rcs.reference.file, item).empty()) {
            addReferences(scenario, item, all);
        }
    }
    return all;
}

} // namespace cw::scatter::rcs
