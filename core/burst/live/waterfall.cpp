#include "core/burst/live/waterfall.hpp"

#include "core/base/quantile.hpp"
#include "core/burst/view/overview.hpp"

namespace cw::burst {
namespace {

constexpr std::int64_t mostColumns = 1024;
constexpr int mostRows = 128;
/// Of Gaussian noise, in deviations.
constexpr double medianDistance = 0.6745;

} // namespace

Waterfall::Waterfall(SourceInfo info, std::int64_t samples)
    : info_(std::move(info)), subbands_(info_.band, mostRows, mostRows),
      rows_(subbands_.frequencies.count),
      perColumn_(static_cast<int>(divideUp(samples, mostColumns))),
      columns_(static_cast<int>(divideUp<std::int64_t>(samples, perColumn_))),
      cells_(rows_ * columns_) {}

void Waterfall::add(std::int64_t first, std::span<const float> spectra) {
    const SpectrumLayout& layout = info_.layout;
    const auto edgeOf = [&](std::size_t row) {
        return std::min(subbands_.edges[row] * subbands_.channelsPerPart, layout.channels);
    };
    const std::scoped_lock lock(mutex_);
    for (; !spectra.empty(); spectra = spectra.subspan(layout.channels)) {
        const std::int64_t column = first++ / perColumn_;
        for (endColumn_ = std::max(endColumn_, column + 1 - columns_); endColumn_ <= column;
             ++endColumn_) {
            for (std::size_t row = 0; row < rows_; ++row) {
                cells_[row * columns_ + endColumn_ % columns_] = {};
            }
        }
        for (std::size_t row = 0; row < rows_; ++row) {
            float sum = 0;
            int count = 0;
            for (int channel = edgeOf(row), end = edgeOf(row + 1); channel < end; ++channel) {
                if (const float value = spectra[layout.placeOf(channel)]; !std::isnan(value)) {
                    sum += value;
                    ++count;
                }
            }
            Cell& cell = cells_[(rows_ - 1 - row) * columns_ + column % columns_];
            cell = {cell.sum + sum, cell.count + count};
        }
    }
}

void Waterfall::normalise(std::span<const Cell> cells, Complex* values) {
    std::vector<double> present;
    const auto medianOver = [&](const auto& valueOf) {
        present.clear();
        for (const Cell& cell : cells) {
            if (cell.count > 0) {
                present.push_back(valueOf(cell));
            }
        }
        return present.empty() ? 0 : quantileOf(std::span(present), 0.5);
    };
    const double level = medianOver([](const Cell& cell) { return cell.sum / cell.count; });
    const auto excess = [&](const Cell& cell) {
        return (cell.sum - level * cell.count) / std::sqrt(cell.count);
    };
    const double noise =
        medianOver([&](const Cell& cell) { return std::abs(excess(cell)); }) / medianDistance;
    std::ranges::transform(cells, values, [&](const Cell& cell) {
        return cell.count > 0 && noise > 0 ? static_cast<float>(excess(cell) / noise) : 0;
    });
}

std::shared_ptr<const Raster> Waterfall::frame(const Sightings& sightings) const {
    std::unique_lock lock(mutex_);
    std::vector<Cell> cells = cells_;
    const std::int64_t first = std::max<std::int64_t>(endColumn_ - columns_, 0);
    lock.unlock();
    std::vector<Complex> values(cells.size());
    for (std::size_t start = 0; start < cells.size(); start += columns_) {
        const std::span row = std::span(cells).subspan(start, columns_);
        std::ranges::rotate(row, row.begin() + first % columns_);
        normalise(row, &values[start]);
    }
    return std::make_shared<HostRaster>(
        spectrogramInfo(std::string(latestTitle), info_.band,
                        columnTimes(info_, first * perColumn_, perColumn_, columns_), subbands_, 0,
                        sightings),
        std::move(values));
}

} // namespace cw::burst
