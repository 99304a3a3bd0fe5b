#include "core/burst/files/sequence.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

/// Gaps may add up to this many samples, or else to as many as were recorded.
constexpr std::int64_t freeGap = 1 << 20;
/// A date in double precision has steps of 0.6 microseconds.
constexpr double dateError = 2e-6;

[[noreturn]] void refusePair(const StoredFile& earlier, const StoredFile& later,
                             std::string_view problem) {
    throw InputError(fmt::format("{} and {}: {}, so they are not one recording; search them one at "
                                 "a time",
                                 earlier.path.string(), later.path.string(), problem));
}

bool sameBand(const StoredFile& a, const StoredFile& b) {
    return a.ascending == b.ascending &&
           std::ranges::equal(a.band.frequencies, b.band.frequencies, [&](double x, double y) {
               return std::abs(x - y) <= 1e-3 * a.band.channelWidth;
           });
}

/// Empty if there is none.
std::string_view differenceOf(const StoredFile& a, const StoredFile& b) {
    if (a.format != b.format) {
        return "formats";
    }
    if (!sameBand(a, b)) {
        return "bands";
    }
    if (std::abs(a.band.sampleTime / b.band.sampleTime - 1) > 1e-9) {
        return "sample times";
    }
    const auto encoding = [](const Storage& s) {
        return std::tuple(s.bits, s.polarizations, s.firstSigned, s.zero != 0, s.scales.count,
                          s.offsets.count, s.weights.count);
    };
    if (encoding(a.storage) != encoding(b.storage)) {
        return "bits or polarizations";
    }
    if (a.observation.dm != b.observation.dm || a.band.coherentDm != b.band.coherentDm) {
        return "DMs";
    }
    return a.observation.target != b.observation.target ? "sources" : "";
}

double secondsBetween(const StoredFile& earlier, const StoredFile& later) {
    return (later.observation.startMjd.value_or(0) - earlier.observation.startMjd.value_or(0)) *
           secondsPerDay;
}

std::string inSeconds(std::int64_t samples, const StoredFile& file) {
    return formatFigure(static_cast<double>(samples) * file.band.sampleTime, "s");
}

/// The sample at which a file starts, given those before it.
std::int64_t startOf(Sequence& sequence, std::size_t index) {
    const StoredFile& first = *sequence.files.front();
    const StoredFile& previous = *sequence.files[index - 1];
    const StoredFile& file = *sequence.files[index];
    if (const std::string_view difference = differenceOf(first, file); !difference.empty()) {
        refusePair(first, file, fmt::format("their {} differ", difference));
    }
    if (!first.observation.startMjd) {
        refusePair(first, file, "the first has no start time");
    }
    const double sampleTime = first.band.sampleTime;
    if (secondsBetween(previous, file) < sampleTime / 2) {
        refusePair(previous, file, "they start at the same time");
    }
    const double place = secondsBetween(first, file) / sampleTime;
    const std::int64_t end = sequence.samples();
    if (std::abs(place - static_cast<double>(end)) < std::max(1.0, dateError / sampleTime)) {
        return end;
    }
    const std::int64_t start = std::llround(std::min(place, 0x1p60));
    if (start + file.stretches.back().end() <= end) {
        refusePair(previous, file, "the second lies within the first");
    }
    if (start < end) {
        sequence.warnings.push_back(
            fmt::format("{}: its first {} overlap the file before, and are left out",
                        file.path.string(), inSeconds(end - start, file)));
    }
    return start;
}

void append(Sequence& sequence, std::size_t index) {
    const StoredFile& file = *sequence.files[index];
    for (const std::string& warning : file.warnings) {
        sequence.warnings.push_back(fmt::format("{}: {}", file.path.string(), warning));
    }
    const std::int64_t start = index == 0 ? 0 : startOf(sequence, index);
    const std::int64_t end = index == 0 ? 0 : sequence.samples();
    for (const StoredStretch& stretch : file.stretches) {
        const std::int64_t overlap = std::max<std::int64_t>(0, end - start - stretch.first);
        if (overlap < stretch.count) {
            sequence.parts.push_back({{start + stretch.first + overlap, stretch.count - overlap,
                                       stretch.stored + overlap},
                                      index});
        }
    }
}

void reviewGaps(Sequence& sequence) {
    std::int64_t recorded = 0;
    std::int64_t end = 0;
    std::int64_t longest = 0;
    const Sequence::Part* afterLongest = nullptr;
    for (const Sequence::Part& part : sequence.parts) {
        if (part.stretch.first - end > longest) {
            longest = part.stretch.first - end;
            afterLongest = &part;
        }
        recorded += part.stretch.count;
        end = part.stretch.end();
    }
    if (afterLongest == nullptr) {
        return;
    }
    const StoredFile& file = *sequence.files[afterLongest->file];
    const std::int64_t stored = afterLongest->stretch.stored;
    const std::string gap = fmt::format(
        "{}: {} of data are missing before {}", file.path.string(), inSeconds(longest, file),
        stored == 0 ? "it" : fmt::format("row {}", stored / file.storage.rowSamples + 1));
    const std::int64_t lost = end - recorded;
    if (lost > std::max(recorded, freeGap)) {
        throw InputError(gap + ", and the gaps outlast the data; search the parts one at a time");
    }
    sequence.warnings.push_back(
        fmt::format("{}{}; later times allow for that", gap,
                    lost > longest ? fmt::format(", and {} in all", inSeconds(lost, file)) : ""));
}

} // namespace

Sequence joinFiles(std::vector<std::shared_ptr<const StoredFile>> files) {
    std::ranges::sort(files, {}, [](const auto& file) {
        return std::tie(file->observation.startMjd, file->path);
    });
    Sequence sequence{std::move(files)};
    for (std::size_t index = 0; index < sequence.files.size(); ++index) {
        append(sequence, index);
    }
    reviewGaps(sequence);
    return sequence;
}

} // namespace cw::burst
