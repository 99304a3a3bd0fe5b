#include "core/io/sample_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace cw {
namespace {

/// Samples that are converted together, so that their bytes stay in the cache.
constexpr std::size_t batch = 1 << 15;

/// The place, with the first index fastest, of what is at `index` with the last index fastest.
std::size_t transposed(std::size_t index, std::span<const std::size_t> shape) {
    std::size_t place = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        place = place * shape[axis] + index % shape[axis];
        index /= shape[axis];
    }
    return place;
}

/// Large reads are mostly a stream's. Threads that share one defeat the kernel's own read-ahead,
/// and the disk would rest between blocks. The kernel takes only a little advice at a time.
void readAhead(int descriptor, std::uint64_t first, std::size_t bytes) {
    constexpr std::size_t large = 1 << 20;
    constexpr std::size_t piece = 1 << 18;
    constexpr std::size_t lead = 96 << 20;
    for (std::size_t done = 0; bytes >= large && done < bytes; done += piece) {
        posix_fadvise(descriptor, static_cast<off_t>(first + lead + done), piece,
                      POSIX_FADV_WILLNEED);
    }
}

} // namespace

SampleFile::SampleFile(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code error;
    bytes_ = std::filesystem::file_size(file_, error);
    if (std::error_code ignored; std::filesystem::is_other(file_, ignored)) {
        refuse("is a pipe or a device; save its data to a file first");
    }
    if (error) {
        refuse(fmt::format("cannot be read ({}); check the name", error.message()));
    }
    std::FILE* stream = std::fopen(file_.c_str(), "rbe");
    if (stream == nullptr) {
        refuse("cannot be opened; check its permissions");
    }
    stream_.reset(stream, std::fclose);
}

void SampleFile::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", file_.string(), problem));
}

void SampleFile::readBytes(std::uint64_t first, std::span<char> out) const {
    const std::uint64_t end = first + out.size();
    if (bytes_ == 0) {
        refuse("is empty; write or copy it again");
    }
    readAhead(fileno(stream_.get()), first, out.size());
    while (!out.empty()) {
        const ssize_t got = pread(fileno(stream_.get()), out.data(), out.size(),
                                  static_cast<off_t>(end - out.size()));
        if (got > 0) {
            out = out.subspan(static_cast<std::size_t>(got));
        } else if (got == 0) {
            refuse(fmt::format("ends before byte {}; it was cut short, so write or copy it again",
                               end));
        } else if (errno != EINTR) {
            refuse(fmt::format("cannot be read ({}); check its disk",
                               std::generic_category().message(errno)));
        }
    }
}

void SampleFile::setLayout(Layout layout) {
    // In double, which no shape overflows.
    double count = std::ranges::count(layout.shape, 0U) > 0 ? 0 : 1;
    for (const std::size_t length : layout.shape) {
        count *= static_cast<double>(length);
    }
    const Chunk last = layout.chunks.back();
    const double end =
        static_cast<double>(last.byte) +
        (count - static_cast<double>(last.first)) * static_cast<double>(layout.format.size());
    if (end > static_cast<double>(bytes_)) {
        refuse(fmt::format("has {} bytes, but its samples need {:.15g}; it was cut short, so write "
                           "or copy it again",
                           bytes_, end));
    }
    count_ = static_cast<std::size_t>(count);
    layout_ = std::move(layout);
}

void SampleFile::read(std::size_t first, std::span<Complex> out) const {
    if (first > count_ || out.size() > count_ - first) {
        throw std::out_of_range("reading beyond the samples of " + file_.string());
    }
    const auto longAxes = std::ranges::count_if(shape(), [](std::size_t n) { return n > 1; });
    if (layout_.fortranOrder && longAxes > 1 && !out.empty()) {
        readTransposed(first, out);
    } else {
        readStored(first, out);
    }
}

void SampleFile::readRaw(std::size_t first, std::span<char> out) const {
    const std::size_t size = format().size();
    while (!out.empty()) {
        const auto next = std::ranges::upper_bound(layout_.chunks, first, {}, &Chunk::first);
        const Chunk chunk = *std::prev(next);
        std::size_t count = out.size() / size;
        if (next != layout_.chunks.end()) {
            count = std::min(count, next->first - first);
        }
        readBytes(chunk.byte + (first - chunk.first) * size, out.first(count * size));
        out = out.subspan(count * size);
        first += count;
    }
}

void SampleFile::readStored(std::size_t first, std::span<Complex> out) const {
    std::vector<char> bytes;
    for (std::size_t done = 0; done < out.size(); done += batch) {
        const std::span<Complex> piece = out.subspan(done, std::min(batch, out.size() - done));
        bytes.resize(piece.size() * format().size());
        readRaw(first + done, bytes);
        convertSamples(Conversion(format()), bytes.data(), piece);
    }
}

// Samples that differ only in the first index lie together. Runs of them that are close in the
// file are read at once, gaps and all.
void SampleFile::readTransposed(std::size_t first, std::span<Complex> out) const {
    constexpr std::size_t smallGap = 1024;
    struct Run {
        std::size_t begin, end, target;
    };
    const std::size_t stride = count_ / shape().front();
    std::vector<Run> runs(std::min(stride, out.size()));
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const std::size_t begin = transposed(first + i, shape());
        runs[i] = {begin, begin + divideUp(out.size() - i, stride), i};
    }
    std::ranges::sort(runs, {}, &Run::begin);

    std::vector<Complex> stored;
    for (auto run = runs.begin(); run != runs.end();) {
        const std::size_t begin = run->begin;
        auto last = run;
        while (last + 1 != runs.end() && last[1].begin - last->end < smallGap &&
               last[1].end - begin < 8 * batch) {
            ++last;
        }
        stored.resize(last->end - begin);
        readStored(begin, stored);
        for (; run <= last; ++run) {
            for (std::size_t i = run->begin; i < run->end; ++i) {
                out[run->target + (i - run->begin) * stride] = stored[i - begin];
            }
        }
    }
}

} // namespace cw
