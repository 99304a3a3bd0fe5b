#include "core/burst/files/sigproc.hpp"

#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace cw::burst {
namespace {

using namespace std::string_view_literals;

/// Room for a table of `mostChannels` frequencies.
constexpr std::size_t largestHeaderMiB = 24;
constexpr std::size_t longestText = 4096;
/// As `rawdatafile`, it says that a filterbank's `refdm` was removed only within the channels.
constexpr std::string_view ownMark = "chirpwright";

constexpr std::array integerKeys{"telescope_id"sv, "data_type"sv, "nchans"sv,
                                 "nbits"sv,        "nifs"sv,      "nsamples"sv};
constexpr std::array doubleKeys{"fch1"sv,  "foff"sv,    "tsamp"sv,  "tstart"sv,
                                "refdm"sv, "src_raj"sv, "src_dej"sv};

/// By `telescope_id`.
constexpr std::array<std::pair<int, std::string_view>, 14> telescopes{{{1, "Arecibo"},
                                                                       {2, "Ooty"},
                                                                       {3, "Nancay"},
                                                                       {4, "Parkes"},
                                                                       {5, "Jodrell"},
                                                                       {6, "GBT"},
                                                                       {7, "GMRT"},
                                                                       {8, "Effelsberg"},
                                                                       {10, "SRT"},
                                                                       {11, "LOFAR"},
                                                                       {12, "VLA"},
                                                                       {20, "CHIME"},
                                                                       {21, "FAST"},
                                                                       {64, "MeerKAT"}}};

class Header {
public:
    explicit Header(const SampleFile& file) : file_(file) {
        for (std::string key = takeKeyword(); key != "HEADER_END"; key = takeKeyword()) {
            if (std::ranges::count(integerKeys, key) > 0) {
                numbers_[key] = take<std::int32_t>();
                // Some programs write 64 bits.
                skipToKeyword(key, {0, 4});
            } else if (std::ranges::count(doubleKeys, key) > 0) {
                numbers_[key] = take<double>();
            } else if (key == "signed") {
                numbers_[key] = take<std::int8_t>();
                skipToKeyword(key, {0, 3});
            } else if (key == "fchannel") {
                table.push_back(take<double>());
            } else if (key == "source_name") {
                target = printable(takeText());
            } else if (key == "rawdatafile") {
                origin = takeText();
            } else {
                // Nothing gives the size of a value but the keyword that follows it.
                skipToKeyword(key, {0, 4, 8, 1, 2, 4 + lengthAt(place_)});
            }
        }
    }

    [[nodiscard]] std::size_t bytes() const { return place_; }
    [[nodiscard]] std::optional<double> operator[](const std::string& key) const {
        const auto found = numbers_.find(key);
        return found == numbers_.end() ? std::nullopt : std::optional(found->second);
    }

    std::string target;
    std::string origin;
    std::vector<double> table;

private:
    /// Shorter at the end of the file.
    std::string_view peek(std::size_t first, std::size_t count) {
        if (first + count > largestHeaderMiB << 20U) {
            file_.refuse(fmt::format("its header is longer than {} MiB; is this the right file?",
                                     largestHeaderMiB));
        }
        if (const std::size_t had = start_.size(); first + count > had && had < file_.bytes()) {
            start_.resize(std::min<std::uint64_t>(2 * (first + count) + 1024, file_.bytes()));
            file_.readBytes(had, std::span(start_).subspan(had));
        }
        return std::string_view(start_).substr(std::min(first, start_.size()), count);
    }

    [[noreturn]] void refuseAsCut() const {
        file_.refuse("ends within its header; it was cut short, so write or copy it again");
    }

    std::string_view takeBytes(std::size_t count) {
        const std::string_view bytes = peek(place_, count);
        if (bytes.size() < count) {
            refuseAsCut();
        }
        place_ += count;
        return bytes;
    }

    template <class T>
    T take() {
        T value{};
        std::ranges::copy(takeBytes(sizeof value), reinterpret_cast<char*>(&value));
        return value;
    }

    /// Of the counted string that would start there; 0 if it would be too long.
    std::size_t lengthAt(std::size_t first) {
        std::uint32_t length = 0;
        std::ranges::copy(peek(first, sizeof length), reinterpret_cast<char*>(&length));
        return length <= longestText ? length : 0;
    }

    bool isKeywordAt(std::size_t first) {
        const std::string_view word = peek(first + 4, lengthAt(first));
        return !word.empty() &&
               std::ranges::all_of(word, [](char c) { return c > ' ' && c <= '~'; });
    }

    [[noreturn]] void refuseAt(std::string_view problem) {
        // No header ends sooner after a keyword than this.
        if (constexpr std::size_t last = 14; peek(place_, last).size() < last) {
            refuseAsCut();
        }
        file_.refuse(fmt::format("byte {}: {}; its header is damaged, so write or copy it again",
                                 place_, problem));
    }

    std::string takeText() {
        const auto length = take<std::uint32_t>();
        if (length > longestText) {
            refuseAt(fmt::format("a text of {} characters is over the limit of {}", length,
                                 longestText));
        }
        return std::string(takeBytes(length));
    }

    std::string takeKeyword() {
        if (!isKeywordAt(place_)) {
            refuseAt("no keyword starts here");
        }
        return takeText();
    }

    void skipToKeyword(const std::string& key, std::initializer_list<std::size_t> sizes) {
        const auto* size =
            std::ranges::find_if(sizes, [&](std::size_t n) { return isKeywordAt(place_ + n); });
        if (size == sizes.end()) {
            refuseAt("no keyword follows " + inQuotes(key));
        }
        place_ += *size;
    }

    const SampleFile& file_;
    std::string start_;
    std::size_t place_ = sigprocSignature.size();
    std::map<std::string, double> numbers_;
};

/// Angles are written as the number ddmmss.s, or hhmmss.s.
double fromPacked(double packed) {
    const double size = std::abs(packed);
    return std::copysign(std::floor(size / 1e4) + std::fmod(std::floor(size / 100), 100) / 60 +
                             std::fmod(size, 100) / 3600,
                         packed);
}

double toPacked(double angle) {
    const double seconds = std::round(std::abs(angle) * 3600e4) / 1e4;
    const double minutes = std::floor(seconds / 60);
    return std::copysign(std::floor(minutes / 60) * 1e4 + std::fmod(minutes, 60) * 100 + seconds -
                             minutes * 60,
                         angle);
}

Observation observationOf(const SampleFile& file, const Header& header) {
    Observation observation;
    observation.target = header.target;
    for (const auto& [id, name] : telescopes) {
        if (header["telescope_id"] == id) {
            observation.telescope = name;
        }
    }
    if (header["tstart"].value_or(0) != 0) {
        observation.startMjd = requireWithin(file, "tstart", header["tstart"], 0, 1e6);
    }
    const double hours = fromPacked(header["src_raj"].value_or(0));
    const double degrees = fromPacked(header["src_dej"].value_or(0));
    if ((hours != 0 || degrees != 0) && hours >= 0 && hours <= 24 && std::abs(degrees) <= 90) {
        observation.rightAscension = 15 * hours;
        observation.declination = degrees;
    }
    return observation;
}

void readBand(const SampleFile& file, const Header& header, StoredFile& stored) {
    const auto channels = static_cast<std::size_t>(stored.storage.channels);
    stored.band.sampleTime = requireSampleTime(file, "tsamp", header["tsamp"]);
    const double step = header["foff"].value_or(0);
    if (channels > 1 && !header.table.empty()) {
        if (header.table.size() != channels) {
            file.refuse(fmt::format("its header lists {} frequencies for {} channels; mend it",
                                    header.table.size(), channels));
        }
        setChannels(file, "fchannel", header.table, step, stored);
        return;
    }
    std::optional<double> first = header["fch1"];
    if (channels == 1 && first.value_or(0) == 0) {
        first = 1000;
        stored.warnings.emplace_back("gives no frequency, so 1 GHz stands in");
    }
    std::vector<double> centres(channels, requireWithin(file, "fch1", first, 0, 1e7));
    for (std::size_t i = 1; i < channels; ++i) {
        centres[i] += static_cast<double>(i) * step;
    }
    setChannels(file, "fch1 and foff", std::move(centres), step, stored);
}

/// The file's size decides, since programs that cut or join files leave `nsamples` as it was.
void countSamples(const SampleFile& file, const Header& header, StoredFile& stored) {
    Storage& storage = stored.storage;
    storage.firstRow = header.bytes();
    const auto bits = static_cast<std::int64_t>(8 * (file.bytes() - header.bytes()));
    const std::int64_t samples = bits / storage.sampleBits();
    if (samples == 0) {
        file.refuse("holds a header but no whole sample; write or copy it again");
    }
    storage.rowSamples = samples;
    stored.stretches = {{0, samples, 0}};
    const double promised = header["nsamples"].value_or(0);
    if (bits % storage.sampleBits() >= 8) {
        stored.warnings.push_back(
            fmt::format("is cut off within a sample; its {} whole samples are used", samples));
    } else if (promised > 0 && promised != static_cast<double>(samples)) {
        stored.warnings.push_back(fmt::format(
            "holds {} samples, though its header says {:.0f}{}; all are used", samples, promised,
            promised > static_cast<double>(samples) ? ", and may be cut off" : ""));
    }
}

template <class T>
void put(std::string& header, const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
        header.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
        // SIGPROC reads a text into 80 bytes.
        const std::string_view text = std::string_view(value).substr(0, 79);
        put(header, static_cast<std::int32_t>(text.size()));
        header += text;
    }
}

} // namespace

StoredFile readSigproc(const SampleFile& file) {
    const Header header(file);
    const double type = header["data_type"].value_or(1);
    if (type < 0 || type > 2) {
        file.refuse(fmt::format("has data_type {}, as folded profiles, spectra and dedispersed "
                                "sub-bands do; give the filterbank that it was made from",
                                type));
    }
    StoredFile stored{file.path(), "SIGPROC filterbank"};
    Storage& storage = stored.storage;
    storage.bits = requireBits(file, "nbits", header["nbits"]);
    // A time series may keep the nchans of its filterbank.
    storage.channels = type == 2 ? 1 : requireCount(file, "nchans", header["nchans"], mostChannels);
    storage.polarizations =
        requireCount(file, "nifs", header["nifs"].value_or(1), mostPolarizations);
    // SIGPROC itself writes -1 for unsigned.
    if (header["signed"] > 0 && storage.bits >= 8) {
        storage.firstSigned = 0;
    }
    stored.observation = observationOf(file, header);
    const auto dm = [&] {
        return requireWithin(file, "refdm", header["refdm"].value_or(0), -1e6, 1e6);
    };
    if (storage.channels == 1) {
        stored.format = "SIGPROC time series";
        stored.observation.dm = dm();
    } else if (header.origin == ownMark) {
        stored.band.coherentDm = dm();
    }
    readBand(file, header, stored);
    countSamples(file, header, stored);
    return stored;
}

std::string sigprocHeader(const SourceInfo& source) {
    const Band& band = source.band;
    const Observation& observation = source.observation;
    std::string header(sigprocSignature);
    const auto add = [&](const char* key, const auto&... value) {
        put(header, key);
        (put(header, value), ...);
    };
    const auto* telescope = std::ranges::find_if(telescopes, [&](const auto& known) {
        return lowerCase(known.second) == lowerCase(observation.telescope);
    });
    add("telescope_id", telescope == telescopes.end() ? 0 : telescope->first);
    add("machine_id", 0);
    add("data_type", observation.dm ? 2 : 1);
    add("rawdatafile", ownMark);
    add("source_name", observation.target.empty() ? "unknown" : printable(observation.target));
    add("src_raj", toPacked(observation.rightAscension.value_or(0) / 15));
    add("src_dej", toPacked(observation.declination.value_or(0)));
    add("tstart", observation.startMjd.value_or(0) + source.startTime() / secondsPerDay);
    add("tsamp", band.sampleTime);
    add("nbits", source.layout.type == SampleType::uint8 ? 8 : 32);
    add("nifs", 1);
    if (const double dm = observation.dm.value_or(band.coherentDm); observation.dm || dm != 0) {
        add("refdm", dm);
    }
    if (const std::optional<double> step = evenSpacing(band)) {
        add("nchans", band.channels());
        add("fch1", band.frequencies.front() / 1e6);
        add("foff", -*step / 1e6);
    } else {
        add("foff", -band.channelWidth / 1e6);
        add("FREQUENCY_START");
        add("nchans", band.channels());
        for (const double frequency : band.frequencies) {
            add("fchannel", frequency / 1e6);
        }
        add("FREQUENCY_END");
    }
    add("HEADER_END");
    return header;
}

} // namespace cw::burst
