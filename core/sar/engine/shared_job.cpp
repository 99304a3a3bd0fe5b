#include "core/sar/engine/shared_job.hpp"

#include "core/io/packing.hpp"
#include "core/run/team.hpp"
#include "core/sar/engine/division.hpp"
#include "core/sar/engine/image_set.hpp"
#include "core/sar/engine/planned_job.hpp"
#include "core/sar/engine/upload.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::sar {
namespace {

/// The leader may hold a piece from every process, so they are small where the work allows it.
constexpr std::size_t usualBytes = std::size_t{128} << 20;
constexpr std::size_t mostBytes = std::size_t{250} << 20;
/// Of a byte from the page cache, on a nominal core.
constexpr double readingSeconds = 0.5e-9;

/// A piece's bytes are its blocks, each as a PulseBlock and its samples, and then its rasters.
class SharedJob {
public:
    SharedJob(const Job& job, PlannedJob& planned, const RunContext& context)
        : job_(job), planned_(planned), backend_(*context.backend),
          samplesPerPulse_(collectionOf(job).samplesPerPulse()),
          width_(job.focus ? job.focus->grid.x.count : 0),
          rasters_(job.focus ? 1 + (job.focus->keepPairs ? collectionOf(job).pairs() : 0) : 0) {
        const Workload work = workload();
        const std::size_t processes = context.team->size();
        pieces_ =
            divideWork(work, processes,
                       context.memory > 0 ? std::min(context.memory / 8, usualBytes) : usualBytes);
        if (pieces_.empty()) {
            pieces_ = divideWork(work, processes, mostBytes);
        }
    }

    [[nodiscard]] bool hasParts() const { return !pieces_.empty(); }

    [[nodiscard]] Parts parts() {
        std::string plan = fmt::format("{} samples a pulse, {} rasters {} wide", samplesPerPulse_,
                                       rasters_, width_);
        for (const auto& [portion, sendsSamples] : pieces_) {
            plan += fmt::format("; pulses {}+{}{} rows {}+{}", portion.pulses.first,
                                portion.pulses.count, sendsSamples ? " sent" : "",
                                portion.rows.first, portion.rows.count);
        }
        return {std::move(plan), pieces_.size(), std::bind_front(&SharedJob::compute, this),
                std::bind_front(&SharedJob::take, this)};
    }

    /// Once every part has been taken.
    [[nodiscard]] PlannedJob::Rasters finish() {
        PlannedJob::Rasters rasters;
        for (Buffer<Complex>& sum : sums_) {
            if (!backend_.sharesHostMemory()) {
                sum = upload<Complex>(sum.first(sum.size()), backend_);
            }
            rasters.push_back(backend_.sarKernels().raster(
                rasters.empty()
                    ? job_.imageInfo
                    : pairInfo(job_.imageInfo, rasters.size() - 1, collectionOf(job_).transmitters),
                sum));
        }
        return rasters;
    }

private:
    [[nodiscard]] Workload workload() const {
        const Portion whole = planned_.whole();
        const std::size_t pulseBytes = samplesPerPulse_ * sizeof(Complex);
        const double pulseSeconds = std::holds_alternative<CubeReader*>(job_.source)
                                        ? readingSeconds * static_cast<double>(pulseBytes)
                                        : planned_.sourceDemand().secondsPerItem;
        Workload work{whole.pulses.count, pulseSeconds * static_cast<double>(whole.pulses.count),
                      job_.onSamples ? pulseBytes + sizeof(PulseBlock) : 0, whole.rows.count,
                      rasters_ * width_ * sizeof(Complex)};
        if (const auto* recipe = dynamic_cast<const DivisibleRecipe*>(planned_.recipe())) {
            work.stages = recipe->stages();
        }
        return work;
    }

    std::string compute(std::size_t part, const RunContext& context) {
        auto [portion, sendsSamples] = pieces_[part];
        portion.pulses.first += planned_.whole().pulses.first;
        const std::size_t pixels = portion.rows.count * width_;
        const std::size_t pulseBytes = samplesPerPulse_ * sizeof(Complex) + sizeof(PulseBlock);
        const std::size_t bytes = rasters_ * pixels * sizeof(Complex) +
                                  (sendsSamples ? portion.pulses.count * pulseBytes : 0);
        Packer packer;
        packer.bytes.reserve(bytes);
        PlannedJob::SampleTaker pack;
        if (sendsSamples) {
            pack = [&](PulseBlock block, std::span<const Complex> samples) {
                packer.copy(&block, sizeof block);
                packer.copy(samples.data(), samples.size_bytes());
            };
        }
        for (const auto& raster :
             planned_.run(portion, pack, context, 2 * static_cast<double>(bytes))) {
            // In strips, since a device is slow to give single rows.
            const auto step = divideUp<std::size_t>(1 << 18, width_);
            for (std::size_t row = 0; row < raster->height(); row += step) {
                const std::size_t rows = std::min(step, raster->height() - row);
                values_.resize(rows * width_);
                raster->read({0, row, width_, rows}, values_);
                packer.copy(values_.data(), values_.size() * sizeof(Complex));
            }
        }
        return std::move(packer.bytes);
    }

    void take(std::size_t part, std::string_view bytes) {
        const auto& [portion, sendsSamples] = pieces_[part];
        Unpacker unpacker{bytes};
        const auto next = [&](std::size_t count) {
            values_.resize(count);
            unpacker.copy(values_.data(), count * sizeof(Complex));
            return std::span<const Complex>(values_);
        };
        for (std::size_t taken = 0; sendsSamples && taken < portion.pulses.count;) {
            PulseBlock block;
            unpacker.copy(&block, sizeof block);
            job_.onSamples(block, next(block.count * samplesPerPulse_));
            taken += block.count;
        }
        while (sums_.size() < rasters_) {
            sums_.push_back(
                backend_.allocate<Complex>(planned_.whole().rows.count * width_, Memory::host));
        }
        for (const Buffer<Complex>& sum : sums_) {
            for (std::size_t y = 0; y < portion.rows.count; ++y) {
                const std::span row(sum.data() + (portion.rows.first + y) * width_, width_);
                if (portion.pulses.first == 0) {
                    unpacker.copy(row.data(), row.size_bytes());
                } else {
                    std::ranges::transform(row, next(width_), row.begin(), std::plus());
                }
            }
        }
    }

    const Job& job_;
    PlannedJob& planned_;
    Backend& backend_;
    std::size_t samplesPerPulse_;
    std::size_t width_;
    std::size_t rasters_;
    /// Their pulses count from the job's first.
    std::vector<Piece> pieces_;
    std::vector<Buffer<Complex>> sums_;
    std::vector<Complex> values_;
};

} // namespace

Images processTogether(const Job& job, const RunContext& context) {
    if (!context.team) {
        return process(job, context);
    }
    if (job.focus && job.focus->method == Method::omegaK) {
        context.team->workAlone("omega-k needs all pulses at once");
        return process(job, context);
    }
    PlannedJob planned(job, context);
    SharedJob shared(job, planned, context);
    if (!shared.hasParts()) {
        context.team->workAlone("one pulse or one strip of the images is too large to send");
        return planned.imagesOf(planned.run(planned.whole(), job.onSamples, context));
    }
    context.team->share(shared.parts(), context);
    return planned.imagesOf(shared.finish());
}

} // namespace cw::sar
