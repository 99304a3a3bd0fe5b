#include "ui/figure/comparison.hpp"

#include "ui/figure/lazy_coherence.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/text.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

using Wide = std::complex<double>;

/// An image keeps the carrier's phase, which may turn many times within a cell.
bool cellsCoincide(const Axis& a, const Axis& b) {
    const double offset = (a.start - b.start) / a.step;
    const double drift = (a.step - b.step) / a.step * static_cast<double>(a.count + b.count);
    return std::abs(offset - std::round(offset)) < 1e-6 && std::abs(drift) < 1e-6;
}

Complex levelChange(Complex present, Complex reference) {
    constexpr double most = 179; // short of where a phase wraps
    const double now = powerOf(present);
    const double before = powerOf(reference);
    const double change = now == before ? 0 : std::clamp(toDecibels(now / before), -most, most);
    const auto angle = static_cast<float>(change * degree);
    return static_cast<float>(std::sqrt(std::max(now, before))) *
           Complex(std::cos(angle), std::sin(angle));
}

/// The interferogram, with the geometric mean of the two amplitudes.
Complex phaseChange(Complex present, Complex reference) {
    const Wide product = Wide(present) * std::conj(Wide(reference));
    const double power = std::norm(product);
    return power > 0 ? Complex(product / std::sqrt(std::sqrt(power))) : Complex();
}

/// For each of some cells of one axis, the nearest cell of another.
std::vector<std::size_t> nearestCells(const Axis& from, std::size_t first, std::size_t count,
                                      const Axis& to) {
    std::vector<std::size_t> cells;
    for (std::size_t i = first; i < first + count; ++i) {
        cells.push_back(cellAt(to, to.clamp(from.at(i))).value_or(0));
    }
    return cells;
}

RasterInfo infoFor(const RasterInfo& present, const PixelRect& shared, Compare mode) {
    RasterInfo info = partOf(present, shared, sizeOf(shared));
    // A pixel then shows its largest change, of either sign.
    info.isLinear = info.isLinear && !isDifference(mode);
    return info;
}

class DifferenceRaster final : public Raster {
public:
    DifferenceRaster(const PixelRect& shared, std::shared_ptr<const Raster> present,
                     std::shared_ptr<const Raster> reference, Compare mode)
        : Raster(infoFor(present->info(), shared, mode)), shared_(shared),
          present_(std::move(present)), reference_(std::move(reference)), mode_(mode) {}

    [[nodiscard]] float peak() const override {
        return static_cast<float>(std::sqrt(survey().power));
    }

    void read(const PixelRect& rect, std::span<Complex> out) const override {
        present_->read({shared_.x + rect.x, shared_.y + rect.y, rect.width, rect.height}, out);
        const RasterInfo& other = reference_->info();
        const auto columns = nearestCells(info().x.values, rect.x, rect.width, other.x.values);
        const auto rows = nearestCells(info().y.values, rect.y, rect.height, other.y.values);
        std::vector<Complex> row(columns.back() - columns.front() + 1);
        for (std::size_t y = 0; y < rect.height; ++y) {
            reference_->read({columns.front(), rows[y], row.size(), 1}, row);
            for (std::size_t x = 0; x < rect.width; ++x) {
                Complex& cell = out[y * rect.width + x];
                cell = combine(cell, row[columns[x] - columns.front()]);
            }
        }
    }

    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }

private:
    [[nodiscard]] Complex combine(Complex present, Complex reference) const {
        if (!isDifference(mode_)) {
            return mode_ == Compare::reference ? reference : present;
        }
        if (mode_ == Compare::residual || present_->info().isLinear) {
            return present - reference;
        }
        return mode_ == Compare::level ? levelChange(present, reference)
                                       : phaseChange(present, reference);
    }

    PixelRect shared_;
    std::shared_ptr<const Raster> present_;
    std::shared_ptr<const Raster> reference_;
    Compare mode_;
};

} // namespace

bool isDifference(Compare mode) {
    return mode == Compare::level || mode == Compare::phase || mode == Compare::residual ||
           mode == Compare::coherence;
}

QString whyIncomparable(const RasterInfo& present, const RasterInfo& reference, Compare mode) {
    if (axesKey(present) != axesKey(reference)) {
        return "The reference has other axes, so the two cannot be laid over each other.";
    }
    if (sizeOf(cellsWithin(present, extentOf(reference))).isEmpty()) {
        return "The reference covers another area, so the two cannot be laid over each other.";
    }
    if (present.isLinear != reference.isLinear ||
        (present.isLinear && present.reference != reference.reference)) {
        return "The levels cannot be compared, because the reference has another unit.";
    }
    if (present.reference != reference.reference) {
        return QString("The levels cannot be compared: 0 dB is %1 here, but %2 in the reference.")
            .arg(toQt(present.reference), toQt(reference.reference));
    }
    if (!isDifference(mode) || mode == Compare::level) {
        return {};
    }
    if (present.isLinear || !present.hasPhase || !reference.hasPhase) {
        return "These values have no phase. Use the level difference.";
    }
    if (!cellsCoincide(present.x.values, reference.x.values) ||
        !cellsCoincide(present.y.values, reference.y.values)) {
        return "Phases can be compared only where the cells of both runs coincide. Give both the "
               "same grid, or use the level difference.";
    }
    return {};
}

std::shared_ptr<const Raster> differenceOf(std::shared_ptr<const Raster> present,
                                           std::shared_ptr<const Raster> reference, Compare mode) {
    const PixelRect shared = cellsWithin(present->info(), extentOf(reference->info()));
    if (mode == Compare::coherence) {
        const auto side = [&](Compare which) {
            return std::make_shared<DifferenceRaster>(shared, present, reference, which);
        };
        return lazyCoherence(side(Compare::present), side(Compare::reference));
    }
    return std::make_shared<DifferenceRaster>(shared, std::move(present), std::move(reference),
                                              mode);
}

Quantity quantityShown(const RasterInfo& info, Compare mode, Quantity wanted) {
    if (mode == Compare::coherence) {
        return Quantity::value;
    }
    if (info.isLinear) {
        return isDifference(mode) ? Quantity::valueChange : Quantity::value;
    }
    if (mode == Compare::level) {
        return Quantity::change;
    }
    if (mode == Compare::phase) {
        return Quantity::phase;
    }
    return info.hasPhase ? wanted : Quantity::level;
}

} // namespace cw::ui
