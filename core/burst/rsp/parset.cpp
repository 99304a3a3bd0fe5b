#include "core/burst/rsp/parset.hpp"

#include "core/base/error.hpp"
#include "core/burst/files/stored_file.hpp"
#include "core/burst/rsp/index_list.hpp"
#include "core/io/csv_cells.hpp"
#include "core/io/read_file.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/packet.hpp"

#include <fmt/format.h>

#include <map>

namespace cw::burst::rsp {
namespace {

constexpr int mostBeams = 4096;

/// The KEY=VALUE lines of a file. Keys are compared without case and spaces.
class Entries {
public:
    explicit Entries(const std::filesystem::path& file) : file_(file.string()) {
        const std::string text = readFile(file, 16, "a parset");
        if (text.empty()) {
            throw InputError(file_ + ": is empty; write or copy it again");
        }
        if (text.find('\0') != std::string::npos) {
            throw InputError(file_ + ": is not text in ASCII or UTF-8; save the parset as that");
        }
        std::string_view rest = text;
        if (constexpr std::string_view mark = "\xEF\xBB\xBF"; rest.starts_with(mark)) {
            rest.remove_prefix(mark.size());
        }
        for (int line = 1; !rest.empty(); ++line) {
            const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
            add(rest.substr(0, end), line);
            rest.remove_prefix(end);
            rest.remove_prefix(rest.starts_with("\r\n") ? 2
                                                        : std::min<std::size_t>(1, rest.size()));
        }
    }

    [[nodiscard]] bool has(const std::string& key) const {
        return entries_.contains(lowerCase(key));
    }

    /// Two values are refused only here, since most keys are never asked for.
    [[nodiscard]] const std::string& text(const std::string& key) const {
        if (!has(key)) {
            throw InputError(fmt::format("{}: has no {}; give the whole parset of a NenuFAR "
                                         "observation with beamlets",
                                         file_, key));
        }
        const Entry& entry = entries_.at(lowerCase(key));
        if (entry.otherLine > 0) {
            refuse(key, fmt::format("line {} gives it another value; remove one of them",
                                    entry.otherLine));
        }
        return entry.value;
    }

    [[nodiscard]] int whole(const std::string& key, int least, int most) const {
        const std::optional<std::int64_t> value = parseWhole(text(key));
        if (!value || *value < least || *value > most) {
            refuse(key, fmt::format("is {}; give a whole number from {} to {}", inQuotes(text(key)),
                                    least, most));
        }
        return static_cast<int>(*value);
    }

    [[nodiscard]] double number(const std::string& key, double least, double most) const {
        const std::optional<double> value = csv::parseNumber(text(key), '.');
        if (!value || std::isnan(*value) || *value < least || *value > most) {
            refuse(key, fmt::format("is {}; give a number from {} to {}", inQuotes(text(key)),
                                    least, most));
        }
        return *value;
    }

    [[nodiscard]] double unixTime(const std::string& key) const {
        const auto time = csv::parseTimeStamp(text(key));
        if (!time || time->time_since_epoch() < std::chrono::seconds(0) ||
            time->time_since_epoch() > std::chrono::years(130)) {
            refuse(key,
                   fmt::format("is {}; write it as 2022-05-02T16:21:10Z", inQuotes(text(key))));
        }
        return std::chrono::duration<double>(time->time_since_epoch()).count();
    }

    [[nodiscard]] std::vector<int> subbands(const std::string& key) const {
        const std::string& list = text(key);
        try {
            return parseIndexList(list, highestSubband);
        } catch (const InputError& error) {
            refuse(key, error.what());
        }
    }

    /// The key exists.
    [[noreturn]] void refuse(const std::string& key, const std::string& problem) const {
        throw InputError(
            fmt::format("{}:{}: {}: {}", file_, entries_.at(lowerCase(key)).line, key, problem));
    }

private:
    struct Entry {
        std::string value;
        int line = 0;
        int otherLine = 0;
    };

    void add(std::string_view text, int line) {
        const std::size_t equals = text.find('=');
        if (equals == std::string_view::npos) {
            return;
        }
        std::string key = lowerCase(text.substr(0, equals));
        std::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
        std::string_view value = trimmed(text.substr(equals + 1));
        if (value.starts_with('"')) {
            value = value.substr(1, value.find('"', 1) - 1);
        } else {
            value = trimmed(value.substr(0, value.find('#')));
        }
        Entry& entry = entries_.try_emplace(key, Entry{std::string(value), line}).first->second;
        if (entry.value != value) {
            entry.otherLine = line;
        }
    }

    std::string file_;
    std::map<std::string, Entry> entries_;
};

StreamFormat formatOf(const Entries& entries) {
    const std::string bitMode = "Output.hd_bitMode";
    StreamFormat format{.bits = entries.whole(bitMode, 4, 16)};
    if (!std::has_single_bit<unsigned>(format.bits)) {
        entries.refuse(bitMode, fmt::format("is {}; give 4, 8 or 16", format.bits));
    }
    for (int number = 0; number < mostLanes; ++number) {
        const std::string key = fmt::format("Output.hd_lane{}", number);
        if (!entries.has(key) || entries.whole(key, 0, 4095) == 0) {
            continue;
        }
        const LaneFormat lane{number, entries.whole(key, 1, 4095),
                              entries.whole(fmt::format("Output.hd_nblocklane{}", number), 1, 255)};
        if (format.headerOf(lane).packetBytes() > stream::largestPacket) {
            entries.refuse(key, "makes packets longer than UDP carries; check it and its blocks");
        }
        format.lanes.push_back(lane);
    }
    return format;
}

std::vector<Beamlet> beamletsOf(const Entries& entries, const std::string& beam,
                                const StreamFormat& format) {
    std::vector<Beamlet> beamlets;
    for (int number = 0; number < mostLanes; ++number) {
        const std::string key = fmt::format("{}.lane{}", beam, number);
        if (!entries.has(key)) {
            continue;
        }
        const LaneFormat* lane = format.find(number);
        const int room = lane == nullptr ? 0 : lane->beamlets;
        int place = entries.whole(key + "_ind", 0, 4095);
        for (const int subband : entries.subbands(key)) {
            if (place >= room) {
                entries.refuse(key, fmt::format("reaches past the {} beamlets that "
                                                "Output.hd_lane{} gives; check both, and {}_ind",
                                                room, number, key));
            }
            beamlets.push_back({number, place++, subband});
        }
    }
    const std::string list = beam + ".subbandList";
    std::vector<int> listed = entries.subbands(list);
    std::vector<int> placed;
    std::ranges::transform(beamlets, std::back_inserter(placed), &Beamlet::subband);
    std::ranges::sort(listed);
    std::ranges::sort(placed);
    if (listed != placed || listed.empty()) {
        entries.refuse(list, fmt::format("its {} sub-bands are not the {} that {}.lane0 and the "
                                         "others place; give the whole parset, as the station "
                                         "wrote it",
                                         listed.size(), placed.size(), beam));
    }
    return beamlets;
}

Beam beamOf(const Entries& entries, const std::string& name, const StreamFormat& format) {
    Beam beam{beamletsOf(entries, name, format)};
    if (entries.has(name + ".target")) {
        beam.observation.target = printable(entries.text(name + ".target"));
    }
    if (entries.has(name + ".directionType") &&
        lowerCase(entries.text(name + ".directionType")) == "j2000") {
        beam.observation.rightAscension = entries.number(name + ".angle1", -360, 360);
        beam.observation.declination = entries.number(name + ".angle2", -90, 90);
    }
    if (entries.has(name + ".startTime")) {
        beam.start = entries.unixTime(name + ".startTime");
        beam.end = beam.start + entries.number(name + ".duration", 1e-3, 1e8);
    }
    return beam;
}

} // namespace

Parset readParset(const std::filesystem::path& file) {
    const Entries entries(file);
    Parset parset{formatOf(entries), {}};
    const int beams = entries.whole("Observation.nrBeams", 1, mostBeams);
    for (int beam = 0; beam < beams; ++beam) {
        parset.beams.push_back(beamOf(entries, fmt::format("Beam[{}]", beam), parset.format));
    }
    return parset;
}

} // namespace cw::burst::rsp
