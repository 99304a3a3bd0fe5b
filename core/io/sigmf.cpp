#include "core/io/sigmf.hpp"

#include "core/base/error.hpp"
#include "core/io/whole_number.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cw {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t largestMetadata = 64 << 20;
/// Of the objects and lists outside the annotations. Each capture is one.
constexpr std::size_t mostContainers = 2'000'000;
constexpr int mostDepth = 64;
constexpr std::string_view extensionPrefix = "chirpwright:";

/// A .sigmf-meta file, as version 1.2 of the specification describes it.
class Metadata {
public:
    explicit Metadata(const fs::path& path) : file_(path) {
        if (file_.bytes() > largestMetadata) {
            file_.refuse("is larger than 64 MiB; remove its annotations");
        }
        std::string text(file_.bytes(), '\0');
        file_.readBytes(0, text);
        try {
            root_ = Json::parse(text, std::bind_front(&Metadata::keeps, this));
        } catch (const Json::exception& error) {
            const std::string_view what = error.what();
            file_.refuse(fmt::format("is not valid JSON ({}); mend it there",
                                     what.substr(what.find(' ') + 1, 160)));
        }
        if (!root_.contains("global") || !root_["global"].is_object()) {
            file_.refuse("has no \"global\" object; write it as SigMF metadata");
        }
    }

    [[nodiscard]] const Json& global() const { return root_["global"]; }
    [[nodiscard]] const std::vector<Json>& captures() const { return captures_; }

    [[noreturn]] void refuse(const char* key, std::string_view problem) const {
        file_.refuse(fmt::format("{}: {}", key, problem));
    }

    [[nodiscard]] std::optional<double> number(const Json& object, const char* key) const {
        if (!object.contains(key)) {
            return std::nullopt;
        }
        if (!object[key].is_number()) {
            refuse(key, "must be a number, without quotes or a unit");
        }
        return object[key].get<double>();
    }

    [[nodiscard]] std::uint64_t whole(const Json& object, const char* key,
                                      double absent = 0) const {
        const double value = number(object, key).value_or(absent);
        if (value < 0 || value > 0x1p63 || value != std::floor(value)) {
            refuse(key, "must be a whole number, 0 or more");
        }
        // An index that counts from 1970 has more digits than a double.
        return object.contains(key) ? object[key].get<std::uint64_t>()
                                    : static_cast<std::uint64_t>(value);
    }

    [[nodiscard]] std::string text(const char* key) const {
        return global().contains(key) && global()[key].is_string()
                   ? global()[key].get<std::string>()
                   : std::string();
    }

private:
    /// For the parser. It searches a list anew after each object that it adds, so the captures
    /// are moved out of its way.
    bool keeps(int depth, Json::parse_event_t event, Json& parsed) {
        using enum Json::parse_event_t;
        if (depth > mostDepth) {
            file_.refuse(
                fmt::format("is nested more than {} deep; write it as SigMF metadata", mostDepth));
        }
        if (depth == 1 && event == key) {
            section_ = parsed.get<std::string>();
        }
        if (section_ != "global" && section_ != "captures") {
            return depth == 0;
        }
        const bool opens = event == object_start || event == array_start;
        if (opens && ++containers_ > mostContainers) {
            file_.refuse(fmt::format("has more than {} captures or lists; cut it into several "
                                     "recordings",
                                     mostContainers));
        }
        if (section_ == "global" || depth != 2) {
            // No field that is read holds an object.
            return event != object_start || depth == 1;
        }
        if (event == object_end) {
            captures_.push_back(std::move(parsed));
        } else if (event != object_start) {
            refuse("captures", "must be a list of objects, one for each capture");
        }
        return opens;
    }

    SampleFile file_;
    Json root_;
    std::vector<Json> captures_;
    std::string section_;
    std::size_t containers_ = 0;
};

SampleFormat readFormat(const Metadata& metadata) {
    using Number = SampleFormat::Number;
    const std::string type = metadata.text("core:datatype");
    const auto among = [](const std::string& word, std::initializer_list<const char*> words) {
        return std::ranges::count(words, word) > 0;
    };
    const std::size_t orderStart = std::min(type.find('_'), type.size());
    const std::string part = type.empty() ? type : type.substr(1, orderStart - 1);
    const std::string order = type.substr(orderStart);
    const bool known = among(part, {"i8", "u8"})
                           ? among(order, {"", "_le", "_be"})
                           : among(part, {"f32", "f64", "i32", "i16", "u32", "u16"}) &&
                                 among(order, {"_le", "_be"});
    if (!known || (type[0] != 'c' && type[0] != 'r')) {
        metadata.refuse("core:datatype",
                        fmt::format("{} is not a SigMF type; write one such as cf32_le, ri16_be or "
                                    "cu8",
                                    inQuotes(type)));
    }
    const Number integer = part[0] == 'i' ? Number::signedInteger : Number::unsignedInteger;
    return {part[0] == 'f' ? Number::floating : integer, std::stoul(part.substr(1)) / 8,
            type[0] == 'c', order == "_be" ? std::endian::big : std::endian::little, true};
}

std::string datatypeOf(const SampleFormat& format) {
    const char* order = format.order == std::endian::big ? "_be" : "_le";
    return fmt::format("{}{}{}{}", format.isComplex ? 'c' : 'r',
                       "iuf"[static_cast<int>(format.number)], 8 * format.width,
                       format.width > 1 ? order : "");
}

fs::path metadataOf(fs::path file) {
    return file.replace_extension(".sigmf-meta");
}

fs::path datasetOf(const Metadata& metadata, fs::path file) {
    const fs::path name = metadata.text("core:dataset");
    if (name != name.filename()) {
        metadata.refuse("core:dataset", "must name a file in the same folder, without a path");
    }
    return name.empty() ? file.replace_extension(".sigmf-data") : file.replace_filename(name);
}

/// Writers differ on whether core:sample_start counts from core:offset.
std::uint64_t originOf(const Metadata& metadata) {
    const std::vector<Json>& captures = metadata.captures();
    const std::uint64_t offset = metadata.whole(metadata.global(), "core:offset");
    return !captures.empty() && metadata.whole(captures[0], "core:sample_start") < offset ? 0
                                                                                          : offset;
}

std::vector<SigmfCapture> readCaptures(const Metadata& metadata) {
    const std::uint64_t origin = originOf(metadata);
    std::vector<SigmfCapture> captures;
    for (const Json& capture : metadata.captures()) {
        const std::uint64_t start = metadata.whole(capture, "core:sample_start");
        if (start < origin + (captures.empty() ? 0 : captures.back().start)) {
            metadata.refuse("core:sample_start", "must ascend; sort the captures");
        }
        captures.push_back(
            {start - origin,
             metadata.whole(capture, "core:global_index", static_cast<double>(start)),
             metadata.number(capture, "core:frequency")});
    }
    return captures;
}

std::map<std::string, std::vector<double>> readExtension(const Metadata& metadata) {
    std::map<std::string, std::vector<double>> extension;
    for (const auto& [key, value] : metadata.global().items()) {
        if (!key.starts_with(extensionPrefix) || key == "chirpwright:scenario") {
            continue;
        }
        std::vector<double>& numbers = extension[key.substr(extensionPrefix.size())];
        // A value that is no list gives itself.
        for (const Json& entry : value) {
            if (!entry.is_number()) {
                metadata.refuse(key.c_str(), "must hold numbers, without quotes or a unit");
            }
            numbers.push_back(entry.get<double>());
        }
    }
    return extension;
}

/// Each capture may have a header of its own before its samples.
SampleFile::Layout readLayout(const Metadata& metadata, const SampleFile& data) {
    SampleFile::Layout layout{readFormat(metadata), {}, {{}}};
    const std::uint64_t channels = metadata.whole(metadata.global(), "core:num_channels", 1);
    if (channels < 1 || channels > 1 << 20) {
        metadata.refuse("core:num_channels", "must be from 1 to 1048576");
    }
    const std::uint64_t frame = channels * layout.format.size();
    std::uint64_t left = data.bytes();
    if (left == 0) {
        data.refuse("is empty; write or copy it again");
    }
    const auto take = [&](std::uint64_t count, std::uint64_t size) {
        if (count > left / size) {
            data.refuse("is shorter than its metadata say; write or copy it again");
        }
        left -= count * size;
    };
    const std::uint64_t origin = originOf(metadata);
    std::uint64_t frames = 0;
    for (const Json& capture : metadata.captures()) {
        if (const std::uint64_t header = metadata.whole(capture, "core:header_bytes")) {
            const std::uint64_t start = metadata.whole(capture, "core:sample_start");
            if (start < origin + frames) {
                metadata.refuse("core:sample_start", "must ascend; sort the captures");
            }
            take(start - origin - frames, frame);
            take(header, 1);
            frames = start - origin;
            layout.chunks.push_back({frames * channels, data.bytes() - left});
        }
    }
    take(metadata.whole(metadata.global(), "core:trailing_bytes"), 1);
    if (left % frame != 0) {
        data.refuse(fmt::format("its {} bytes do not divide into samples of {} bytes; check "
                                "core:datatype and core:num_channels, or copy it again",
                                left, frame));
    }
    layout.shape = {frames + left / frame, channels};
    return layout;
}

} // namespace

bool isSigmfFile(const fs::path& file) {
    const fs::path extension = file.extension();
    return extension == ".sigmf-meta" || extension == ".sigmf-data";
}

std::vector<fs::path> filesBehind(const fs::path& file) {
    if (!isSigmfFile(file)) {
        return {file};
    }
    try {
        return {metadataOf(file), datasetOf(Metadata(metadataOf(file)), file)};
    } catch (const InputError&) {
        return {metadataOf(file)}; // opening it will name the fault
    }
}

std::vector<fs::path> filesWrittenAs(const fs::path& file) {
    if (!isSigmfFile(file)) {
        return {file};
    }
    return {metadataOf(file), fs::path(file).replace_extension(".sigmf-data")};
}

std::string sigmfMetadata(std::size_t channels, double sampleRate, double frequency,
                          const std::string& description, const SigmfExtension& extension,
                          const SampleFormat& format) {
    using Ordered = nlohmann::ordered_json;
    const Ordered declared{{"name", "chirpwright"}, {"version", "1.0.0"}, {"optional", true}};
    Ordered global{{"core:version", "1.2.0"},
                   {"core:datatype", datatypeOf(format)},
                   {"core:sample_rate", sampleRate},
                   {"core:num_channels", channels},
                   {"core:description", description},
                   {"core:recorder", "Chirpwright " CHIRPWRIGHT_VERSION},
                   {"core:extensions", Ordered::array({declared})}};
    for (const auto& [name, numbers] : extension.numbers) {
        Ordered& value = global[std::string(extensionPrefix) + name];
        value = numbers.size() == 1 ? Ordered(numbers.front()) : Ordered(numbers);
        if (const auto whole = numbers.size() == 1 ? asWhole(numbers.front()) : std::nullopt) {
            value = *whole;
        }
    }
    global["chirpwright:scenario"] = extension.scenario;
    Ordered capture{{"core:sample_start", 0}};
    if (frequency <= 1e12) { // the most that SigMF allows
        capture["core:frequency"] = frequency;
    }
    const Ordered root{{"global", global},
                       {"captures", Ordered::array({capture})},
                       {"annotations", Ordered::array()}};
    // A file's name in the scenario need not be UTF-8.
    return root.dump(2, ' ', false, Ordered::error_handler_t::replace) + '\n';
}

std::string essentialMetadata(const fs::path& file) {
    const Metadata metadata(metadataOf(file));
    const auto pick = [](const Json& object, std::initializer_list<const char*> keys) {
        Json kept = Json::object();
        for (const char* key : keys) {
            if (object.contains(key)) {
                kept[key] = object[key];
            }
        }
        return kept;
    };
    Json root{{"captures", Json::array()}, {"annotations", Json::array()}};
    root["global"] = pick(metadata.global(),
                          {"core:version", "core:datatype", "core:sample_rate", "core:num_channels",
                           "core:offset", "core:dataset", "core:trailing_bytes"});
    for (const Json& capture : metadata.captures()) {
        root["captures"].push_back(
            pick(capture, {"core:sample_start", "core:header_bytes", "core:frequency"}));
    }
    return root.dump(2);
}

std::string sigmfScenario(const fs::path& file) {
    try {
        return Metadata(metadataOf(file)).text("chirpwright:scenario");
    } catch (const InputError&) {
        return {}; // opening it will name the fault
    }
}

SigmfRecording openSigmf(const fs::path& file) {
    const Metadata metadata(metadataOf(file));
    SampleFile samples(datasetOf(metadata, file));
    samples.setLayout(readLayout(metadata, samples));
    const std::optional<double> rate = metadata.number(metadata.global(), "core:sample_rate");
    if (rate && *rate <= 0) {
        metadata.refuse("core:sample_rate", "must be above 0");
    }
    std::vector<SigmfCapture> captures = readCaptures(metadata);
    const std::optional<double> frequency = captures.empty() ? std::nullopt : captures[0].frequency;
    return {std::move(samples), rate, frequency, std::move(captures), readExtension(metadata)};
}

} // namespace cw
