#include "core/io/stored_array.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace cw {
namespace {

using hdf5::Shape;
using hdf5::Slab;

class FileArray final : public StoredArray {
public:
    explicit FileArray(SampleFile file)
        : StoredArray(file.format(), file.fortranOrder()
                                         ? Shape(file.shape().rbegin(), file.shape().rend())
                                         : file.shape()),
          file_(std::move(file)), strides_(stridesOf(shape())) {}

    // A slab is a row of equal runs of consecutive values, which threads share in pieces.
    void read(const Slab& slab, std::span<char> bytes) const override {
        std::size_t axis = shape().size() - 1;
        while (axis > 0 && slab.count[axis] == shape()[axis]) {
            --axis;
        }
        const std::size_t run = slab.count[axis] * strides_[axis];
        const std::size_t values = bytes.size() / format().size();
        const std::size_t piece = pieceBytes / format().size();
        tbb::parallel_for(std::size_t{0}, values, piece, [&](std::size_t first) {
            std::vector<Run> runs;
            for (const std::size_t end = std::min(first + piece, values); first < end;) {
                const Run next{startOf(slab, axis, first / run) + first % run,
                               std::min(run - first % run, end - first), first};
                if (!runs.empty() && !isNear(runs, next)) {
                    readTogether(runs, bytes);
                    runs.clear();
                }
                runs.push_back(next);
                first += next.count;
            }
            readTogether(runs, bytes);
        });
    }

private:
    static constexpr std::size_t pieceBytes = 1 << 20;
    /// Reading this much costs less than another call to the system.
    static constexpr std::size_t smallGapBytes = 4096;

    struct Run {
        std::size_t start, count, target;
    };

    [[nodiscard]] std::size_t startOf(const Slab& slab, std::size_t axis, std::size_t run) const {
        std::size_t start = slab.start[axis] * strides_[axis];
        while (axis-- > 0) {
            start += (slab.start[axis] + run % slab.count[axis]) * strides_[axis];
            run /= slab.count[axis];
        }
        return start;
    }

    [[nodiscard]] bool isNear(const std::vector<Run>& runs, const Run& next) const {
        const std::size_t gap = next.start - runs.back().start - runs.back().count;
        return gap * format().size() <= smallGapBytes &&
               (next.start - runs.front().start) * format().size() < pieceBytes / 16;
    }

    void readTogether(const std::vector<Run>& runs, std::span<char> bytes) const {
        const std::size_t size = format().size();
        const std::size_t start = runs.front().start;
        if (runs.size() == 1) {
            file_.readRaw(start, bytes.subspan(runs[0].target * size, runs[0].count * size));
            return;
        }
        std::vector<char> all((runs.back().start + runs.back().count - start) * size);
        file_.readRaw(start, all);
        for (const Run& run : runs) {
            std::copy_n(&all[(run.start - start) * size], run.count * size,
                        &bytes[run.target * size]);
        }
    }

    SampleFile file_;
    Shape strides_;
};

class Hdf5Array final : public StoredArray {
public:
    Hdf5Array(const SampleFormat& format, hdf5::Dataset dataset)
        : StoredArray(format, dataset.shape()), dataset_(std::move(dataset)) {}

    void read(const Slab& slab, std::span<char> bytes) const override {
        dataset_.readRaw(slab, bytes);
    }

private:
    hdf5::Dataset dataset_;
};

/// Of the finite parts among a few thousand values that lie together, `share` of the way in.
double peakNear(const StoredArray& array, double share) {
    Slab slab{Shape(array.shape().size()), array.shape()};
    std::size_t room = 1 << 13;
    for (std::size_t axis = slab.count.size(); axis-- > 0;) {
        slab.count[axis] = std::min(slab.count[axis], room);
        room /= slab.count[axis];
        slab.start[axis] = static_cast<std::size_t>(
            share * static_cast<double>(array.shape()[axis] - slab.count[axis]));
    }
    std::vector<char> bytes(array.bytesOf(slab));
    array.read(slab, bytes);
    double peak = 0;
    visitPart(array.format(), [&]<class Stored>(Stored /*part*/) {
        for (std::size_t first = 0; first < bytes.size(); first += Stored::size) {
            const double size = std::abs(Stored::number(&bytes[first]));
            peak = std::isfinite(size) ? std::max(peak, size) : peak;
        }
    });
    return peak;
}

} // namespace

Shape stridesOf(const Shape& shape) {
    Shape strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::size_t{1},
                        std::multiplies());
    return strides;
}

std::size_t StoredArray::bytesOf(const Slab& slab) const {
    return std::reduce(slab.count.begin(), slab.count.end(), format_.size(), std::multiplies());
}

std::shared_ptr<const StoredArray> arrayOf(SampleFile file) {
    return std::make_shared<FileArray>(std::move(file));
}

std::shared_ptr<const StoredArray> arrayOf(const std::filesystem::path& file,
                                           hdf5::Dataset dataset) {
    const SampleFormat format = dataset.sampleFormat().value_or(SampleFormat());
    // HDF5 serves one thread at a time, which would make reading wait for the writing of maps.
    if (const std::optional<std::uint64_t> offset = dataset.plainOffset()) {
        SampleFile plain(file);
        plain.setLayout({format, dataset.shape(), {{0, *offset}}});
        return arrayOf(std::move(plain));
    }
    return std::make_shared<Hdf5Array>(format, std::move(dataset));
}

double safeGain(const StoredArray& array) {
    const SampleFormat& format = array.format();
    if (format.width <= 2 ||
        (format.fullScale && format.number != SampleFormat::Number::floating)) {
        return 1;
    }
    double peak = 0;
    for (const double share : {0.0, 0.3, 0.6, 1.0}) {
        peak = std::max(peak, peakNear(array, share));
    }
    if (peak == 0 || (peak > 0x1p-24 && peak < 0x1p24)) {
        return 1;
    }
    const int most = format.width == sizeof(double) ? 1000 : 120;
    return std::ldexp(1.0, std::clamp(-std::ilogb(peak), -most, most));
}

} // namespace cw
