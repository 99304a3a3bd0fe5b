#include "core/burst/files/psrfits.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/files/fits_header.hpp"
#include "core/burst/files/observation.hpp"
#include "core/burst/files/spectra.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace cw::burst {
namespace {

constexpr std::size_t mostGaps = 10'000;
/// The rows whose weights decide whether a channel is dead throughout.
constexpr std::int64_t probedRows = 64;

class Reader {
public:
    Reader(const SampleFile& file, const FitsTable& table)
        : file_(file), table_(table), keys_(table.keywords), stored_{file.path(), "PSRFITS"},
          storage_(stored_.storage) {}

    StoredFile read() {
        requireSearchMode();
        readShape();
        readEncoding();
        const std::int64_t samples = countSamples();
        readBand();
        placeRows(samples);
        readObservation();
        findDeadChannels(divideUp(samples, storage_.rowSamples));
        return std::move(stored_);
    }

private:
    void requireSearchMode() const {
        const std::string mode = table_.primary.text("OBS_MODE");
        if (mode == "PSR" || (mode != "SEARCH" && keys_.number("NBIN") > 1)) {
            file_.refuse(fmt::format("is fold-mode PSRFITS (OBS_MODE {}), which holds pulse "
                                     "profiles; give a search-mode file",
                                     inQuotes(mode)));
        }
    }

    [[nodiscard]] const FitsTable::Column& dataColumn() const {
        const auto found = table_.columns.find("data");
        if (found == table_.columns.end()) {
            file_.refuse("its SUBINT table has no column DATA; write it again");
        }
        return found->second;
    }

    /// One that holds `count` numbers, or as many for each polarization. It may be absent.
    [[nodiscard]] RowColumn numbers(const std::string& name, int count) const {
        const auto found = table_.columns.find(lowerCase(name));
        if (found == table_.columns.end() || found->second.bytes == 0) {
            return {};
        }
        const FitsTable::Column& column = found->second;
        const std::size_t held = column.bytes / (column.type == 'D' ? 8 : 4);
        const auto one = static_cast<std::size_t>(count);
        if ((column.type != 'D' && column.type != 'E') ||
            (held != one && held < one * static_cast<std::size_t>(storage_.polarizations))) {
            file_.refuse(fmt::format("its column {} does not hold {} floating-point numbers, or as "
                                     "many for each polarization; mend the header",
                                     name, count));
        }
        return {column.byte, held, column.type == 'D'};
    }

    void readShape() {
        storage_.bits = requireBits(file_, "NBITS", keys_.number("NBITS"));
        storage_.channels = requireCount(file_, "NCHAN", keys_.number("NCHAN"), mostChannels);
        storage_.polarizations =
            requireCount(file_, "NPOL", keys_.number("NPOL"), mostPolarizations);
        storage_.rowSamples = requireCount(file_, "NSBLK", keys_.number("NSBLK"), 1 << 30);
        stored_.band.sampleTime = requireSampleTime(file_, "TBIN", keys_.number("TBIN"));
        const FitsTable::Column& data = dataColumn();
        const auto needed = static_cast<std::uint64_t>(
            divideUp<std::int64_t>(storage_.rowSamples * storage_.sampleBits(), 8));
        if (data.bytes != needed) {
            file_.refuse(fmt::format("its column DATA has {} bytes a row, but NSBLK, NPOL, NCHAN "
                                     "and NBITS ask for {}; mend the header",
                                     data.bytes, needed));
        }
        storage_.firstRow = table_.firstRow;
        storage_.rowBytes = table_.rowBytes;
        storage_.dataByte = data.byte;
        storage_.scales = numbers("DAT_SCL", storage_.channels);
        storage_.offsets = numbers("DAT_OFFS", storage_.channels);
        storage_.weights = numbers("DAT_WTS", storage_.channels);
        centres_ = numbers("OFFS_SUB", 1);
    }

    void readEncoding() {
        const FitsTable::Column& data = dataColumn();
        const bool isBytes = data.type == 'B' || data.type == 'X';
        const bool suits = (isBytes && storage_.bits < 32) ||
                           (data.type == 'I' && storage_.bits == 16) ||
                           (data.type == 'E' && storage_.bits == 32);
        if (data.scale != 1 || !suits) {
            file_.refuse(fmt::format("its column DATA, of type {} and scale {}, does not suit "
                                     "NBITS = {}; write it again as bytes",
                                     data.type, data.scale, storage_.bits));
        }
        storage_.highFirst = true;
        storage_.zero =
            requireWithin(file_, "ZERO_OFF", keys_.number("ZERO_OFF").value_or(0), -1e9, 1e9) -
            data.zero;
        const std::string type = keys_.text("POL_TYPE");
        if (type.starts_with("IQ") || type.starts_with("STOKE")) {
            stored_.products = Products::stokes;
        } else if (type.starts_with("AABB") || type.starts_with("XXYY") ||
                   type.starts_with("LLRR") || type.starts_with("RRLL")) {
            stored_.products = Products::powers;
        }
        if (keys_.number("SIGNINT") == 1 || data.type == 'I') {
            storage_.firstSigned = 0;
        } else if (storage_.bits == 8 && storage_.zero == 0 && !keys_.number("SIGNINT")) {
            // Files from before SIGNINT store what can be negative as signed bytes.
            storage_.firstSigned = stored_.products == Products::stokes ? 1 : 2;
        }
    }

    /// Those of a row that the file ends in. They count only if its other columns are there.
    [[nodiscard]] std::int64_t samplesInPart(std::uint64_t bytes) const {
        const auto isLost = [&](const auto& named) {
            const FitsTable::Column& column = named.second;
            return named.first != "data" && column.byte + column.bytes > bytes;
        };
        if (bytes <= storage_.dataByte || std::ranges::any_of(table_.columns, isLost)) {
            return 0;
        }
        return static_cast<std::int64_t>(8 * (bytes - storage_.dataByte)) / storage_.sampleBits();
    }

    /// The samples of a row up to the last that is not all zero bits.
    [[nodiscard]] std::int64_t samplesBeforePadding(std::int64_t row) const {
        const std::int64_t samples = storage_.rowSamples;
        auto end =
            static_cast<std::size_t>(divideUp<std::int64_t>(samples * storage_.sampleBits(), 8));
        for (std::string piece; end > 0; end -= piece.size()) {
            piece.resize(std::min<std::size_t>(end, 1U << 16U));
            file_.readBytes(storage_.rowStart(row) + storage_.dataByte + end - piece.size(), piece);
            if (const std::size_t last = piece.find_last_not_of('\0'); last != std::string::npos) {
                const auto bits = static_cast<std::int64_t>(8 * (end - piece.size() + last + 1));
                return std::min(samples, divideUp(bits, storage_.sampleBits()));
            }
        }
        return 0;
    }

    std::int64_t countSamples() {
        const std::uint64_t bytes = file_.bytes() - std::min(file_.bytes(), table_.firstRow);
        const std::int64_t rows =
            std::min(table_.rows, static_cast<std::int64_t>(bytes / table_.rowBytes));
        std::int64_t samples = rows * storage_.rowSamples;
        if (rows < table_.rows) {
            samples += samplesInPart(bytes % table_.rowBytes);
            stored_.warnings.push_back(
                fmt::format("is cut off in row {} of {}; its {} whole samples are used", rows + 1,
                            table_.rows, samples));
        } else if (rows > 0) {
            // Writers that do not keep NSTOT up to date leave it far from the last row.
            const std::int64_t before = samples - storage_.rowSamples;
            const double total = keys_.number("NSTOT").value_or(0);
            const bool isCounted = total > static_cast<double>(std::max<std::int64_t>(before, 1)) &&
                                   total < static_cast<double>(samples);
            samples = isCounted ? static_cast<std::int64_t>(total)
                                : before + samplesBeforePadding(rows - 1);
        }
        if (samples <= 0) {
            file_.refuse("holds a header but no whole sample; write or copy it again");
        }
        return samples;
    }

    void readBand() {
        const RowColumn column = numbers("DAT_FREQ", storage_.channels);
        if (column.count == 0) {
            file_.refuse("its SUBINT table has no column DAT_FREQ; write it again");
        }
        setChannels(file_, "DAT_FREQ", channelsOf(column, 0), keys_.number("CHAN_BW").value_or(0),
                    stored_);
        stored_.band.coherentDm = requireWithin(
            file_, "CHAN_DM", table_.primary.number("CHAN_DM").value_or(0), -1e6, 1e6);
        if (storage_.channels == 1) {
            stored_.observation.dm =
                requireWithin(file_, "DM", keys_.number("DM").value_or(0), -1e6, 1e6);
        }
    }

    [[nodiscard]] std::vector<double> channelsOf(const RowColumn& column, std::int64_t row) const {
        return readColumn(file_, storage_.rowStart(row), column, 0,
                          static_cast<std::size_t>(storage_.channels));
    }

    [[nodiscard]] double rowSeconds() const {
        return static_cast<double>(storage_.rowSamples) * stored_.band.sampleTime;
    }

    /// From the start of the observation, in rows; 0 where the file does not say.
    [[nodiscard]] double centreOf(std::int64_t row) const {
        return centres_.count == 0
                   ? 0
                   : readColumn(file_, storage_.rowStart(row), centres_, 0, 1)[0] / rowSeconds();
    }

    /// Halves the table until it finds each place where OFFS_SUB jumps, so that it reads two rows
    /// of a file without gaps.
    void placeRows(std::int64_t samples) {
        std::vector<StoredStretch>& stretches = stored_.stretches;
        stretches = {{0, samples, 0}};
        std::vector<std::pair<std::int64_t, std::int64_t>> open{
            {0, (samples - 1) / storage_.rowSamples}};
        while (!open.empty()) {
            const auto [low, high] = open.back();
            open.pop_back();
            const double missing =
                std::round(centreOf(high) - centreOf(low)) - static_cast<double>(high - low);
            if (std::isnan(missing) || missing < 1) {
                continue;
            }
            if (high - low > 1) {
                const std::int64_t middle = std::midpoint(low, high);
                open.insert(open.end(), {{middle, high}, {low, middle}});
                continue;
            }
            const double lost = missing * static_cast<double>(storage_.rowSamples);
            if (lost > 0x1p40 || stretches.size() > mostGaps) {
                file_.refuse(fmt::format("row {}: OFFS_SUB jumps too far, or more than {} times; "
                                         "mend that column",
                                         high + 1, mostGaps));
            }
            const std::int64_t stored = high * storage_.rowSamples;
            stretches.back().count = stored - stretches.back().stored;
            stretches.push_back({stretches.back().end() + static_cast<std::int64_t>(lost),
                                 samples - stored, stored});
        }
    }

    /// The later files of an observation repeat its start, and count their rows on.
    [[nodiscard]] double rowsBefore() const {
        const double centre = centreOf(0);
        if (std::isnan(centre) || centre <= 0) {
            return keys_.number("NSUBOFFS").value_or(0);
        }
        // Some writers give a row's start. Rounding also undoes that of TBIN.
        const double halves = std::round(2 * centre);
        return std::abs(2 * centre - halves) < 0.01 ? std::floor(halves / 2)
                                                    : std::max(0.0, centre - 0.5);
    }

    void readObservation() {
        const FitsKeywords& primary = table_.primary;
        Observation& observation = stored_.observation;
        observation.target = primary.text("SRC_NAME");
        observation.telescope = primary.text("TELESCOP");
        observation.rightAscension = rightAscensionOf(primary.text("RA"));
        observation.declination = declinationOf(primary.text("DEC"));
        if (const std::optional<double> day = primary.number("STT_IMJD")) {
            const double seconds = primary.number("STT_SMJD").value_or(0) +
                                   primary.number("STT_OFFS").value_or(0) +
                                   rowsBefore() * rowSeconds();
            observation.startMjd = requireWithin(file_, "a start (STT_IMJD, STT_SMJD, OFFS_SUB)",
                                                 *day + seconds / secondsPerDay, 0, 1e6);
        }
    }

    void findDeadChannels(std::int64_t rows) {
        if (storage_.weights.count == 0) {
            return;
        }
        std::vector<int>& dead = stored_.deadChannels;
        dead.resize(static_cast<std::size_t>(storage_.channels));
        std::iota(dead.begin(), dead.end(), 0);
        const std::int64_t probes = std::min(rows, probedRows);
        for (std::int64_t i = 0; i < probes && !dead.empty(); ++i) {
            const std::vector<double> weights = channelsOf(
                storage_.weights, i * (rows - 1) / std::max<std::int64_t>(1, probes - 1));
            std::erase_if(dead, [&](int channel) { return weights[channel] != 0; });
        }
    }

    const SampleFile& file_;
    const FitsTable& table_;
    const FitsKeywords& keys_;
    StoredFile stored_;
    Storage& storage_;
    RowColumn centres_;
};

} // namespace

StoredFile readPsrfits(const SampleFile& file) {
    const std::optional<FitsTable> table = findFitsTable(file, "SUBINT");
    if (!table) {
        file.refuse("is a FITS file without a SUBINT table in its first 32 MiB, or is cut short "
                    "before it; give search-mode PSRFITS");
    }
    return Reader(file, *table).read();
}

} // namespace cw::burst
