#include "core/sar/cphd/cphd_file.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

namespace cw::sar::cphd {
namespace {

constexpr std::size_t longestHeader = 1 << 16;
constexpr std::size_t longestXml = 64 << 20;
constexpr std::size_t mostChannels = 4096;
constexpr std::size_t mostSamples = 1 << 24;
constexpr std::size_t mostVectors = 1 << 24;
constexpr std::size_t mostPvpBytes = 1 << 16;
constexpr std::size_t mostBytes = std::size_t{1} << 60;
/// In seconds: from the collection's start, and through the atmosphere.
constexpr double longestTime = 4e9;
constexpr double longestDelay = 1e-3;
constexpr std::string_view copyAgain = "write or copy the file again";

/// The parameters that are read: three positions, two more that must be there, and the rest.
enum class Pvp {
    txPos,
    rcvPos,
    srpPos,
    sc0,
    scss,
    txTime,
    rcvTime,
    ampSf,
    fx1,
    fx2,
    toa1,
    toa2,
    tropo,
    iono,
    signal
};
constexpr std::array pvpNames{"TxPos",  "RcvPos",  "SRPPos",     "SC0",       "SCSS",
                              "TxTime", "RcvTime", "AmpSF",      "FX1",       "FX2",
                              "TOA1",   "TOA2",    "TDTropoSRP", "TDIonoSRP", "SIGNAL"};

double wordAt(const char* bytes) {
    return Part < double, std::endian::native != std::endian::big > ::number(bytes);
}

/// False for NaN, and for the zeros that some programs write in its place.
bool isPlace(Vec3 position) {
    const double square = dot(position, position);
    return square > 1e12 && square < 1e24;
}

/// False for NaN too.
bool isRadio(const Axis& frequency) {
    return frequency.start >= 0 && frequency.step > 1e-3 && frequency.last() < 1e15;
}

/// The samples from `low` to `high`; all of them if those are no limits.
FrequencyBand samplesBetween(const Axis& frequency, double low, double high) {
    if (!(low < high)) {
        return {0, frequency.count};
    }
    const auto index = [&](double place) {
        return static_cast<std::size_t>(
            std::clamp(place, 0.0, static_cast<double>(frequency.count)));
    };
    constexpr double rounding = 0.01;
    const std::size_t first = index(std::ceil((low - frequency.start) / frequency.step - rounding));
    return {first,
            index(std::floor((high - frequency.start) / frequency.step + rounding) + 1) - first};
}

SampleFormat readFormat(XmlElement element) {
    const std::string name = element.text();
    if (name != "CI2" && name != "CI4" && name != "CF8") {
        element.refuse(fmt::format("is {}, but must be CI2, CI4 or CF8", inQuotes(name)));
    }
    return {name == "CF8" ? SampleFormat::Number::floating : SampleFormat::Number::signedInteger,
            static_cast<std::size_t>(name[2] - '0') / 2, true, std::endian::big};
}

using ByIdentifier = std::map<std::string, XmlElement>;

ByIdentifier byIdentifier(XmlElement root, std::string_view path) {
    ByIdentifier elements;
    for (const XmlElement element : root.all(path)) {
        elements.emplace(element.textOr("Identifier", ""), element);
    }
    return elements;
}

void readParameters(XmlElement parameters, const ByIdentifier& centres, const ByIdentifier& lengths,
                    Channel& channel) {
    const auto polarisation = [&](std::string_view path) {
        const std::string name = parameters.textOr(path, "");
        return name == "UNSPECIFIED" ? "" : name;
    };
    channel.txPolarisation = polarisation("Polarization/TxPol");
    channel.rxPolarisation = polarisation("Polarization/RcvPol");
    if (const auto area = parameters.find("ImageArea")) {
        channel.area = readArea(*area);
    }
    const auto centre = centres.find(parameters.textOr("DwellTimes/CODId", ""));
    const auto length = lengths.find(parameters.textOr("DwellTimes/DwellId", ""));
    if (centre != centres.end() && length != lengths.end()) {
        channel.dwell = {nga::readPolynomial2(centre->second.at("CODTimePoly")),
                         nga::readPolynomial2(length->second.at("DwellTimePoly"))};
    }
}

} // namespace

struct File::Header {
    struct Block {
        std::uint64_t first = 0;
        std::uint64_t size = 0;
    };

    explicit Header(const SampleFile& source) : file(&source) {
        std::string text(std::min<std::uint64_t>(source.bytes(), longestHeader), '\0');
        source.readBytes(0, text);
        if (!text.starts_with(signature)) {
            source.refuse("is no CPHD file, as it does not start with \"CPHD/\"; check its name, "
                          "and focus other formats apart from CPHD");
        }
        std::istringstream lines(text.substr(0, text.find('\f')));
        std::string line;
        std::getline(lines, line);
        version = trimmed(line.substr(signature.size()));
        if (!version.starts_with("1.0") && !version.starts_with("1.1")) {
            source.refuse(fmt::format("is CPHD version {}; convert it to version 1.0.1 or 1.1.0",
                                      inQuotes(version)));
        }
        while (std::getline(lines, line)) {
            if (const std::size_t mark = line.find(":="); mark != std::string::npos) {
                values.emplace(trimmed(line.substr(0, mark)), trimmed(line.substr(mark + 2)));
            }
        }
    }

    [[nodiscard]] std::uint64_t count(const std::string& key) const {
        const auto found = values.find(key);
        const auto value = found == values.end() ? std::nullopt : parseWhole(found->second);
        if (!value || *value < 0) {
            file->refuse(
                fmt::format("its header gives no count of bytes for {}; {}", key, copyAgain));
        }
        return static_cast<std::uint64_t>(*value);
    }

    [[nodiscard]] Block block(const std::string& name) const {
        const Block found{count(name + "_BLOCK_BYTE_OFFSET"), count(name + "_BLOCK_SIZE")};
        if (found.first + found.size > file->bytes()) {
            file->refuse(fmt::format("has {} bytes, but its {} block ends at byte {}; it was cut "
                                     "short, so write or copy it again",
                                     file->bytes(), name, found.first + found.size));
        }
        return found;
    }

    /// Where in the file an array starts, which must lie within its block.
    [[nodiscard]] std::uint64_t place(const std::string& name, XmlElement offset,
                                      std::uint64_t size) const {
        const Block within = block(name);
        const std::uint64_t first = offset.count("", 0, mostBytes);
        if (first + size > within.size) {
            offset.refuse(fmt::format("is {}, so the array of {} bytes ends beyond the {} block of "
                                      "{} bytes; {}",
                                      first, size, name, within.size, copyAgain));
        }
        return within.first + first;
    }

    [[nodiscard]] XmlDocument xml() const {
        const Block within = block("XML");
        if (within.size > longestXml) {
            file->refuse(
                fmt::format("its XML is longer than {} MiB; {}", longestXml >> 20U, copyAgain));
        }
        std::string text(within.size, '\0');
        file->readBytes(within.first, text);
        // Some programs count the section's end, or its padding, in the size.
        text.erase(text.find_last_not_of(std::string_view("\f\n\0", 3)) + 1);
        return XmlDocument::parse(text, file->path().string());
    }

    const SampleFile* file;
    std::string version;
    std::map<std::string, std::string> values;
};

std::string Channel::polarisation() const {
    const auto shown = [](const std::string& name) { return name.empty() ? "unspecified" : name; };
    return txPolarisation.empty() && rxPolarisation.empty()
               ? shown("")
               : shown(txPolarisation) + ":" + shown(rxPolarisation);
}

File::File(const std::filesystem::path& path) : bytes(path) {
    const Header header(bytes);
    version = header.version;
    const XmlDocument xml = header.xml();
    readGlobals(xml.root());
    readLayout(xml.root());
    readChannels(xml.root(), header);
}

void File::readGlobals(XmlElement root) {
    domain = root.text("Global/DomainType");
    const std::int64_t declared = root.whole("Global/SGN");
    if (declared != 1 && declared != -1) {
        root.at("Global/SGN").refuse(fmt::format("is {}, but must be +1 or -1", declared));
    }
    sign = static_cast<int>(declared);
    const XmlElement about = root.at("CollectionID");
    collectType = about.textOr("CollectType", "");
    circumstances = {.start =
                         nga::parseDateTime(root.textOr("Global/Timeline/CollectionStart", "")),
                     .collector = about.textOr("CollectorName", ""),
                     .coreName = about.textOr("CoreName", ""),
                     .classification = about.textOr("Classification", ""),
                     .mode = about.textOr("RadarMode/ModeType", "")};
    keepsSkirts_ = std::ranges::any_of(about.all("Parameter"), [](XmlElement parameter) {
        return parameter.textOr("@name", "") == skirtsParameter && parameter.text() == "true";
    });
    scene = SceneCoordinates(root.at("SceneCoordinates"));
}

void File::readLayout(XmlElement root) {
    format = readFormat(root.at("Data/SignalArrayFormat"));
    if (const auto method = root.find("Data/SignalCompressionID")) {
        compression = inQuotes(method->text());
    }
    pvpBytes_ = root.count("Data/NumBytesPVP", 3 * wordBytes, mostPvpBytes);
    for (const char* parameter : pvpNames) {
        const auto which = static_cast<Pvp>(offsets_.size());
        const std::string path = fmt::format("PVP/{}/Offset", parameter);
        const std::size_t words = which <= Pvp::srpPos ? 3 : 1;
        offsets_.push_back(
            which <= Pvp::scss || root.find(path)
                ? std::optional(wordBytes * root.count(path, 0, pvpBytes_ / wordBytes - words))
                : std::nullopt);
    }
}

void File::readChannels(XmlElement root, const Header& header) {
    const std::vector<XmlElement> arrays = root.all("Data/Channel");
    if (arrays.empty() || arrays.size() > mostChannels) {
        root.at("Data").refuse(
            fmt::format("has {} channels, but must have 1 to {}", arrays.size(), mostChannels));
    }
    const ByIdentifier parameters = byIdentifier(root, "Channel/Parameters");
    const ByIdentifier centres = byIdentifier(root, "Dwell/CODTime");
    const ByIdentifier lengths = byIdentifier(root, "Dwell/DwellTime");
    const std::string reference = root.textOr("Channel/RefChId", "");
    const Area area = readArea(root.at("SceneCoordinates/ImageArea"));
    std::uint64_t allPvps = 0;
    for (const XmlElement array : arrays) {
        Channel channel{.identifier = array.text("Identifier"),
                        .vectors = array.count("NumVectors", 1, mostVectors),
                        .samples = array.count("NumSamples", 2, mostSamples),
                        .area = area};
        channel.pvpByte =
            header.place("PVP", array.at("PVPArrayByteOffset"), channel.vectors * pvpBytes_);
        allPvps += channel.vectors * pvpBytes_;
        if (compression.empty()) {
            channel.signalByte = header.place("SIGNAL", array.at("SignalArrayByteOffset"),
                                              channel.vectors * channel.samples * format.size());
        }
        if (const auto found = parameters.find(channel.identifier); found != parameters.end()) {
            readParameters(found->second, centres, lengths, channel);
        }
        referenceChannel = channel.identifier == reference ? channels.size() : referenceChannel;
        channels.push_back(std::move(channel));
    }
    if (allPvps > header.block("PVP").size) {
        root.at("Data").refuse(fmt::format("has channels whose PVP arrays overlap; {}", copyAgain));
    }
}

void File::requireFocusable() const {
    if (!compression.empty()) {
        bytes.refuse(fmt::format("its signal is compressed by {}, which the standard does not "
                                 "define; decompress it with its maker's program",
                                 compression));
    }
    if (domain != "FX") {
        bytes.refuse(fmt::format("its signal is in the {} domain, and only the frequency domain "
                                 "can be focused; convert it to FX",
                                 inQuotes(domain)));
    }
}

std::optional<Vector> File::parseVector(const char* set, std::size_t samples) const {
    const auto value = [&](Pvp which, double otherwise = NAN, std::size_t word = 0) {
        const auto& offset = offsets_[static_cast<std::size_t>(which)];
        return offset ? wordAt(set + *offset + word * wordBytes) : otherwise;
    };
    // Such values cannot be meant, and would overflow dates and phases.
    const auto seconds = [&](Pvp which, double most, double otherwise = NAN) {
        const double given = value(which, otherwise);
        return std::abs(given) < most ? given : NAN;
    };
    const auto position = [&](Pvp which) {
        return Vec3{value(which), value(which, NAN, 1), value(which, NAN, 2)};
    };
    Vector vector{0,
                  position(Pvp::txPos),
                  position(Pvp::rcvPos),
                  position(Pvp::srpPos),
                  seconds(Pvp::txTime, longestTime),
                  seconds(Pvp::rcvTime, longestTime),
                  value(Pvp::ampSf, 1),
                  {value(Pvp::sc0), value(Pvp::scss), samples},
                  {},
                  {},
                  value(Pvp::toa1),
                  value(Pvp::toa2),
                  seconds(Pvp::tropo, longestDelay, 0),
                  seconds(Pvp::iono, longestDelay, 0)};
    const Axis& frequency = vector.frequency;
    if (!isPlace(vector.tx) || !isPlace(vector.rx) || !isPlace(vector.srp) ||
        !std::isfinite(vector.amplitude) || !isRadio(frequency)) {
        return std::nullopt;
    }
    vector.band = samplesBetween(frequency, value(Pvp::fx1), value(Pvp::fx2));
    vector.kept = keepsSkirts_ ? FrequencyBand{0, samples} : vector.band;
    return vector.band.count > 0 ? std::optional(vector) : std::nullopt;
}

std::vector<Vector> File::readVectors(const Channel& channel,
                                      std::vector<std::string>& warnings) const {
    std::vector<Vector> normal;
    std::vector<Vector> flagged;
    const auto& flag = offsets_[static_cast<std::size_t>(Pvp::signal)];
    const auto batch = divideUp<std::size_t>(1 << 18, pvpBytes_);
    std::vector<char> sets;
    for (std::size_t index = 0; index < channel.vectors; ++index) {
        if (index % batch == 0) {
            sets.resize(std::min(batch, channel.vectors - index) * pvpBytes_);
            bytes.readBytes(channel.pvpByte + index * pvpBytes_, sets);
        }
        const char* set = &sets[index % batch * pvpBytes_];
        if (auto vector = parseVector(set, channel.samples)) {
            vector->index = index;
            const bool empty = flag && std::bit_cast<std::uint64_t>(wordAt(set + *flag)) == 0;
            (empty ? flagged : normal).push_back(*vector);
        }
    }
    const std::string place = fmt::format("channel {}", inQuotes(channel.identifier));
    constexpr std::string_view lack = "valid positions, frequencies or AmpSF";
    if (normal.empty() && flagged.empty()) {
        bytes.refuse(fmt::format("no vector of {} has {}; check its PVPs, or choose another "
                                 "cphd.channel",
                                 place, lack));
    }
    const auto leftOut = [&](std::size_t count, std::string_view reason) {
        if (count > 0) {
            warnings.push_back(fmt::format("Left out {} of the {} vectors in {} of {}, {}.", count,
                                           channel.vectors, place, name(), reason));
        }
    };
    leftOut(channel.vectors - normal.size() - flagged.size(), fmt::format("for want of {}", lack));
    if (normal.empty()) {
        warnings.push_back(fmt::format("Every vector in {} of {} has SIGNAL = 0, so that flag is "
                                       "ignored.",
                                       place, name()));
        return flagged;
    }
    leftOut(flagged.size(), "as they have SIGNAL = 0");
    return normal;
}

} // namespace cw::sar::cphd
