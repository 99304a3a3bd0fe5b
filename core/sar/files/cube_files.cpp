#include "core/sar/files/cube_files.hpp"

#include "core/base/error.hpp"
#include "core/io/hdf5.hpp"
#include "core/io/signature.hpp"
#include "core/sar/files/recording.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace cw::sar {
namespace {

namespace fs = std::filesystem;

/// What keeps `next` from continuing `first`, or nothing.
std::optional<std::string> mismatch(const Collection& first, const Collection& next) {
    const Axis& band = first.frequency;
    const auto differAt = [&](std::size_t index) {
        return std::abs(band.at(index) - next.frequency.at(index)) > 1e-6 * band.step;
    };
    if (next.frame != first.frame) {
        return "frame";
    }
    if (next.receivers != first.receivers || next.transmitters != first.transmitters) {
        return "number of receivers or transmitters";
    }
    if (next.frequency.count != band.count || differAt(0) || differAt(band.count - 1)) {
        return "frequencies";
    }
    if (next.waveform != first.waveform) {
        return "waveform";
    }
    if (distance(next.sceneCenter, first.sceneCenter) > 1e-3) {
        return "scene centre";
    }
    if (std::abs(next.groundHeight - first.groundHeight) > 1e-3) {
        return "ground height";
    }
    if (next.beams.empty() != first.beams.empty()) {
        return "whether they have beams";
    }
    if (next.circumstances.classification != first.circumstances.classification) {
        return "classification";
    }
    return std::nullopt;
}

/// Joins tables that lie as [station][pulse] along their pulses.
template <class T>
std::vector<T> joinRows(const std::vector<Collection>& parts, std::vector<T> Collection::* table,
                        std::size_t stations) {
    std::vector<T> joined;
    for (std::size_t station = 0; station < stations; ++station) {
        for (const Collection& part : parts) {
            const auto row = std::span(part.*table).subspan(station * part.pulses, part.pulses);
            joined.insert(joined.end(), row.begin(), row.end());
        }
    }
    return joined;
}

/// From the first part's start. Empty unless every part has times, and they can be compared.
std::vector<double> joinTimes(const std::vector<Collection>& parts) {
    const std::optional<Instant> start = parts.front().circumstances.start;
    std::vector<double> joined;
    for (const Collection& part : parts) {
        const Circumstances& known = part.circumstances;
        const double shift = start && known.start ? secondsBetween(*start, *known.start) : 0;
        if (known.time.empty() ||
            (!joined.empty() && known.time.front() + shift <= joined.back())) {
            return {};
        }
        for (const double time : known.time) {
            joined.push_back(time + shift);
        }
    }
    return joined;
}

/// Files joined along pulses. Only one is open at a time.
class JoinedReader final : public CubeReader {
public:
    explicit JoinedReader(std::vector<fs::path> paths) : paths_(std::move(paths)) {
        std::vector<Collection> parts;
        for (std::size_t index = 0; index < paths_.size(); ++index) {
            parts.push_back(open(index));
            const Collection& part = parts.back();
            if (const auto difference = mismatch(parts.front(), part)) {
                throw InputError(fmt::format("{}: cannot be joined to {}, as they differ in {}; "
                                             "focus them separately",
                                             paths_[index].string(), paths_[0].string(),
                                             *difference));
            }
            starts_.push_back(starts_.back() + part.pulses);
            requireSaneSize({paths_[index], "the joined cube"},
                            std::max(part.receivers, part.transmitters), starts_.back(),
                            part.frequency.count);
        }
        collection_ = parts.front();
        collection_.pulses = starts_.back();
        collection_.txPosition = joinRows(parts, &Collection::txPosition, collection_.transmitters);
        collection_.rxPosition = joinRows(parts, &Collection::rxPosition, collection_.receivers);
        collection_.referenceDelay =
            joinRows(parts, &Collection::referenceDelay, collection_.receivers);
        if (!collection_.beams.empty()) {
            collection_.beams = joinRows(parts, &Collection::beams, collection_.receivers);
        }
        for (std::size_t index = 1; index < parts.size(); ++index) {
            for (const std::size_t pulse : parts[index].apertureStarts) {
                collection_.apertureStarts.push_back(starts_[index] + pulse);
            }
        }
        collection_.circumstances.time = joinTimes(parts);
    }

    [[nodiscard]] const Collection& collection() const override { return collection_; }

    void read(PulseBlock block, std::span<Complex> samples) override {
        const std::size_t end = block.first + block.count;
        if (end > collection_.pulses ||
            samples.size() < block.count * collection_.samplesPerPulse()) {
            throw std::logic_error("the block lies outside the cube or its buffer");
        }
        const std::size_t length = collection_.frequency.count;
        for (std::size_t pulse = block.first; pulse < end;) {
            const auto part = static_cast<std::size_t>(std::ranges::upper_bound(starts_, pulse) -
                                                       starts_.begin() - 1);
            const PulseBlock inFile{pulse - starts_[part],
                                    std::min(end, starts_[part + 1]) - pulse};
            turnTo(part);
            for (std::size_t receiver = 0; receiver < collection_.receivers; ++receiver) {
                const std::size_t row = receiver * block.count + pulse - block.first;
                current_->read(receiver, inFile,
                               samples.subspan(row * length, inFile.count * length));
            }
            pulse += inFile.count;
        }
    }

private:
    Collection open(std::size_t part) {
        current_.reset();
        const fs::path& path = paths_[part];
        requireReadableFile(path);
        auto [collection, recording] = isMatFile(path) ? openGotcha(path) : openHdf5Cube(path);
        current_ = std::move(recording);
        currentPart_ = part;
        return std::move(collection);
    }

    void turnTo(std::size_t part) {
        if (current_ && currentPart_ == part) {
            return;
        }
        const Collection now = open(part);
        if (mismatch(collection_, now) || now.pulses != starts_[part + 1] - starts_[part]) {
            current_.reset();
            Place{paths_[part], "the file"}.refuse("changed while it was being read; run again");
        }
    }

    std::vector<fs::path> paths_;
    /// The first pulse of each file, and then the total.
    std::vector<std::size_t> starts_{0};
    Collection collection_;
    std::unique_ptr<Recording> current_;
    std::size_t currentPart_ = 0;
};

} // namespace

void requireReadableFile(const fs::path& path) {
    const Place place{path, "the file"};
    if (access(path.c_str(), R_OK) != 0) {
        const std::string cause = std::generic_category().message(errno);
        place.refuse(fmt::format("cannot be opened ({}); check its name and permissions", cause));
    }
    if (!fs::is_regular_file(path)) {
        place.refuse("is a folder or a pipe; name the data files themselves");
    }
    if (fs::is_empty(path)) {
        place.refuse("is empty; copy or save it again");
    }
}

bool isMatFile(const fs::path& path) {
    return fileStartsWith(path, "MATLAB") ||
           (path.extension() == ".mat" && !hdf5::hasSignature(path));
}

bool isCubeFile(const fs::path& path) {
    return path.extension() == ".h5" || path.extension() == ".hdf5" || isMatFile(path) ||
           hdf5::hasSignature(path);
}

std::unique_ptr<CubeReader> openCube(const std::vector<fs::path>& paths) {
    if (paths.empty()) {
        throw InputError("no data file was named; give an HDF5 cube or Gotcha MAT files");
    }
    return std::make_unique<JoinedReader>(paths);
}

} // namespace cw::sar
