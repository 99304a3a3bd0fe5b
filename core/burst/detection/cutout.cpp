#include "core/burst/detection/cutout.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/detection/gather_kernel.hpp"
#include "core/burst/kernels.hpp"

namespace cw::burst {

int CutoutRequest::rows(const Band& band) const {
    return divideUp(band.channels(), channelsPerRow);
}

std::size_t CutoutRequest::bytes(const Band& band) const {
    return 2 * sizeof(float) * rows(band) * columns;
}

SampleRange samplesOf(const CutoutRequest& request, const Band& band) {
    const std::int64_t sweep = wholeDelay(request.dm, band.sweep(1));
    const std::int64_t end =
        request.first + std::int64_t{request.columns} * request.samplesPerColumn;
    return {request.first + std::min<std::int64_t>(sweep, 0),
            end + std::max<std::int64_t>(sweep, 0)};
}

Gatherer::Gatherer(const Band& band, Backend& backend)
    : band_(band), backend_(&backend), delays_(backend.allocate<double>(band.channels())),
      kernel_(backend.burstKernels().gatherKernel()) {
    std::vector<double> delays(band.channels());
    for (int channel = 0; channel < band.channels(); ++channel) {
        delays[channel] = band.delay(1, channel);
    }
    backend.copy(delays_.data(), delays.data(), delays.size());
}

Gatherer::~Gatherer() = default;

OpenCutout Gatherer::open(const CutoutRequest& request) {
    if (request.columns < 1 || request.samplesPerColumn < 1 || request.channelsPerRow < 1) {
        throw std::logic_error("a cut-out has no cells");
    }
    OpenCutout cutout{request, request.rows(band_),
                      backend_->allocate<float>(request.bytes(band_) / sizeof(float))};
    kernel_->clear(cutout.cells.data(), cutout.cells.size());
    return cutout;
}

void Gatherer::add(std::span<const OpenCutout> cutouts, const ChannelRows& rows, std::int64_t first,
                   int samples) {
    std::vector<GatherJob> jobs;
    for (const OpenCutout& cutout : cutouts) {
        const SampleRange range = samplesOf(cutout.request, band_);
        if (range.first < first + samples && range.end > first) {
            jobs.push_back({cutout.request, cutout.rows, cutout.sums(), cutout.counts()});
            jobs.back().request.first -= first;
        }
    }
    if (!jobs.empty() && samples > 0) {
        kernel_->add({rows, samples, band_.channels(), delays_.data()}, jobs);
    }
}

Cutout Gatherer::fetch(const OpenCutout& cutout) const {
    const std::size_t cells = cutout.cells.size() / 2;
    Cutout fetched{cutout.request, cutout.rows, std::vector<float>(cells),
                   std::vector<float>(cells)};
    backend_->copy(fetched.sums.data(), cutout.sums(), cells);
    backend_->copy(fetched.counts.data(), cutout.counts(), cells);
    return fetched;
}

} // namespace cw::burst
