#include "core/radar/files/container.hpp"

#include "core/io/npy.hpp"
#include "core/io/signature.hpp"
#include "core/radar/fields.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/transport/packet_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::radar {
namespace {

namespace fs = std::filesystem;
using enum Role;

/// Rejects those of the fields that are not at their defaults.
void rejectSet(const Scenario& scenario, std::initializer_list<const Field*> idle,
               const std::string& problem) {
    for (const Field* field : idle) {
        if (scenario.value(*field) != field->initial) {
            scenario.reject(*field, problem);
        }
    }
}

SampleFormat rawFormat(const Scenario& scenario, const fs::path& file) {
    const InputFields& f = fields().input;
    const std::string name =
        scenario.word(f.format) == "auto" ? formatOfExtension(file) : scenario.word(f.format);
    if (name.empty()) {
        scenario.reject(f.format, "is missing, and the file is not SigMF, .npy or HDF5; for raw "
                                  "samples give --format, such as cu8, cs16 or cf32");
    }
    return rawFormatNamed(name,
                          scenario.flag(f.bigEndian) ? std::endian::big : std::endian::little);
}

/// Any bytes can pass for raw samples, and would give a map of nonsense.
void refuseOtherKinds(const Container& container) {
    constexpr const char* packed = "is compressed; unpack it first";
    constexpr const char* page = "is a web page; download the samples again";
    const std::string start = firstBytes(container.file, 16);
    for (const auto& [signature, problem] :
         {std::pair{"\x1f\x8b\x08", packed},
          {"PK\x03\x04", packed},
          {"\x28\xb5\x2f\xfd", packed},
          {"\xfd\x37zXZ", packed},
          {"<!DOCTYPE", page},
          {"<html", page},
          {"RIFF", "is a WAV file; give --header-bytes to pass over its header"}}) {
        if (start.starts_with(signature)) {
            container.refuse(problem);
        }
    }
    if (stream::isCapture(container.file)) {
        container.refuse(
            "is a capture of packets; name it in stream.files of the radar's scenario");
    }
}

void openRaw(const Scenario& scenario, Container& container) {
    const InputFields& f = fields().input;
    SampleFile file(container.file);
    if (file.bytes() == 0) {
        container.refuse("is empty; write or copy it again");
    }
    const std::size_t header = countOf(scenario, f.headerBytes);
    if (header == 0) {
        refuseOtherKinds(container);
    }
    const SampleFormat format = rawFormat(scenario, container.file);
    if (header > file.bytes()) {
        scenario.reject(f.headerBytes, fmt::format("is more than the file's {} bytes; check "
                                                   "--header-bytes",
                                                   file.bytes()));
    }
    const std::size_t channels = scenario.isAuto(f.channels) ? 1 : countOf(scenario, f.channels);
    const bool byPulse = scenario.word(f.interleave) == "pulse";
    if (byPulse && scenario.isAuto(f.samples)) {
        scenario.reject(f.samples, "is missing, and channels that alternate by pulse need it; "
                                   "give --samples");
    }
    const std::size_t samples = byPulse ? countOf(scenario, f.samples) : 1;
    const std::size_t unit = format.size() * channels * samples;
    const std::size_t bytes = file.bytes() - header;
    if (bytes % unit != 0) {
        container.refuse(fmt::format(
            "its {} bytes do not divide into {} of {} bytes ({} on {} channel{}), as {} are left "
            "over; check --format, --channels{} and --header-bytes",
            bytes, byPulse ? "pulses" : "samples", unit, inWords(format), channels,
            channels == 1 ? "" : "s", bytes % unit, byPulse ? ", --samples" : ""));
    }
    file.setLayout(
        {format,
         byPulse ? Shape{bytes / unit, channels, samples} : Shape{bytes / unit, channels},
         {{0, header}}});
    container.samples = {arrayOf(std::move(file)), byPulse ? std::vector{pulse, channel, sample}
                                                           : std::vector{sample, channel}};
}

void openSigmfPair(Container& container) {
    if (container.file.extension() == ".sigmf") {
        container.refuse("is a SigMF archive; unpack it with tar, and name its .sigmf-meta file");
    }
    SigmfRecording recording = openSigmf(container.file);
    container.samples = {arrayOf(std::move(recording.samples)), {sample, channel}};
    container.facts = std::move(recording.numbers);
    container.captures = std::move(recording.captures);
    if (recording.sampleRate) {
        container.facts["sample_rate"] = {*recording.sampleRate};
    }
    // Recorders write 0 where they do not know.
    if (recording.frequency && *recording.frequency > 0) {
        container.facts.try_emplace("carrier", 1, *recording.frequency);
    }
}

std::vector<Role> usualRoles(Shape shape, bool isComplex) {
    // No pulse is two samples long, so such an axis of real numbers is I and Q.
    const bool paired = !isComplex && shape.size() > 1 && shape.back() == 2;
    shape.resize(shape.size() - (paired ? 1 : 0));
    const std::array<std::vector<Role>, 5> byRank{
        {{}, {sample}, {pulse, sample}, {pulse, channel, sample}, {frame, pulse, channel, sample}}};
    std::vector<Role> roles = shape.size() < byRank.size() ? byRank[shape.size()] : byRank[0];
    // MATLAB has no vectors but rows and columns.
    if (shape.size() == 2 && (shape[0] == 1 || shape[1] == 1)) {
        roles = shape[0] == 1 ? std::vector{channel, sample} : std::vector{sample, channel};
    }
    if (paired) {
        roles.push_back(part);
    }
    return roles;
}

std::vector<Role> namedRoles(const Scenario& scenario, const Shape& shape, bool isComplex) {
    const Field& field = fields().input.axes;
    const std::vector<std::string> names(roleNames.begin(), roleNames.end());
    std::vector<Role> roles;
    for (const std::string& word : splitAtCommas(lowerCase(scenario.word(field)))) {
        const auto found = std::ranges::find(names, word);
        if (found == names.end()) {
            scenario.reject(field, fmt::format("there is no axis {}; {}", inQuotes(word),
                                               suggestChoice(word, names)));
        }
        const auto role = static_cast<Role>(found - names.begin());
        if (std::ranges::count(roles, role) > 0) {
            scenario.reject(field, fmt::format("names {} twice; name each axis once", word));
        }
        if (role == part && roles.size() < shape.size() &&
            (isComplex || shape[roles.size()] != 2)) {
            scenario.reject(field, "iq must be an axis of two real numbers; check the order");
        }
        roles.push_back(role);
    }
    if (roles.size() != shape.size() || std::ranges::count(roles, sample) == 0 ||
        std::ranges::count(roles, frame) > std::ranges::count(roles, pulse)) {
        scenario.reject(field, fmt::format("does not fit the shape [{}]; name each axis, sample "
                                           "among them, and pulse if frame is",
                                           fmt::join(shape, ", ")));
    }
    return roles;
}

/// `reversed` is for an array in Fortran's order, whose axes the user knows the other way round.
void assignRoles(const Scenario& scenario, Container& container, bool reversed) {
    const StoredArray& array = *container.samples.stored;
    Shape shape = array.shape();
    if (reversed) {
        std::ranges::reverse(shape);
    }
    std::vector<Role>& roles = container.samples.roles;
    roles = scenario.word(fields().input.axes).empty()
                ? usualRoles(shape, array.format().isComplex)
                : namedRoles(scenario, shape, array.format().isComplex);
    if (roles.empty() || roles.size() != shape.size()) {
        container.refuse(fmt::format("has the shape [{}]; save [pulse, sample] or [pulse, channel, "
                                     "sample]",
                                     fmt::join(shape, ", ")));
    }
    if (reversed) {
        std::ranges::reverse(roles);
    }
}

void rejectIdleFields(const Scenario& scenario, FileType type) {
    const InputFields& f = fields().input;
    if (type != FileType::raw) {
        rejectSet(scenario, {&f.format, &f.bigEndian, &f.headerBytes, &f.interleave},
                  "is for raw files, and this one gives its own layout; leave it out");
    }
    if (type != FileType::hdf5) {
        rejectSet(scenario, {&f.dataset}, "is for HDF5 files, and this is none; leave it out");
    }
    if (type == FileType::raw || type == FileType::sigmf) {
        rejectSet(scenario, {&f.axes}, "is for the arrays of .npy and HDF5 files; leave it out");
    }
}

} // namespace

void Container::refuse(std::string_view problem) const {
    throw InputError(
        fmt::format("{}: {}{}{}", file.string(), dataset, dataset.empty() ? "" : " ", problem));
}

Container openContainer(const Scenario& scenario) {
    const InputFields& f = fields().input;
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    if (files.size() != 1) {
        scenario.reject(fields().inputFiles,
                        fmt::format("names {} files; process one recording at a time, and give its "
                                    "pulse with --waveform",
                                    files.size()));
    }
    Container container{files.front(), typeOf(files.front())};
    // Samples that have lost their metadata are raw.
    if (std::error_code ignored; isSigmfFile(container.file) && scenario.word(f.format) != "auto" &&
                                 !fs::exists(filesBehind(container.file).front(), ignored)) {
        container.type = FileType::raw;
    }
    rejectIdleFields(scenario, container.type);
    if (container.type == FileType::sigmf) {
        openSigmfPair(container);
    } else if (container.type == FileType::npy) {
        const SampleFile array = openNpy(container.file);
        container.samples.stored = arrayOf(array);
        assignRoles(scenario, container, array.fortranOrder());
    } else if (container.type == FileType::hdf5) {
        openHdf5(scenario, container);
        assignRoles(scenario, container, false);
    } else {
        openRaw(scenario, container);
    }
    if (container.samples.has(pulse)) {
        rejectSet(scenario, {&f.skip, &f.continuous},
                  "is for a stream, and this file is already cut into pulses; leave it out");
    }
    return container;
}

} // namespace cw::radar
