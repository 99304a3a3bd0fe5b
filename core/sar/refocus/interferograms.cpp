#include "core/sar/refocus/interferograms.hpp"

#include "core/run/progress.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// Over the cells that hold data.
double meanCoherence(const Raster& coherence) {
    std::vector<Complex> row(coherence.width());
    double sum = 0;
    double count = 0;
    for (std::size_t y = 0; y < coherence.height(); ++y) {
        coherence.read({0, y, row.size(), 1}, row);
        for (const Complex cell : row) {
            sum += cell.real();
            count += cell.real() > 0 ? 1 : 0;
        }
    }
    return count > 0 ? sum / count : 0;
}

} // namespace

Interferograms::Interferograms(const Scenario& scenario, const Collection& collection)
    : transmitters_(collection.transmitters), pairs_(collection.pairs()),
      window_(countOf(scenario, refocusFields().window)),
      show_(chosen<FirstRaster>(scenario, refocusFields().show)),
      first_(countOf(scenario, refocusFields().firstPair) - 1), second_(first_) {
    const RefocusFields& f = refocusFields();
    const auto requirePair = [&](const Field& field, std::size_t pair) {
        if (pair >= pairs_) {
            scenario.reject(field, fmt::format("must be at most {}, the number of pairs", pairs_));
        }
    };
    requirePair(f.firstPair, first_);
    if (show_ == FirstRaster::image) {
        return;
    }
    if (pairs_ == 1) {
        scenario.reject(f.show, "needs two pairs of transmitter and receiver; add a satellite, or "
                                "open two images together");
    }
    second_ = scenario.isAuto(f.secondPair)
                  ? (first_ + (collection.receivers > 1 ? transmitters_ : 1)) % pairs_
                  : countOf(scenario, f.secondPair) - 1;
    requirePair(f.secondPair, second_);
    if (second_ == first_) {
        scenario.reject(f.secondPair, "must differ from the first pair");
    }
}

std::string Interferograms::suffix(std::size_t other) const {
    const auto name = [this](std::size_t pair) {
        return fmt::format("{} to {}", pair % transmitters_ + 1, pair / transmitters_ + 1);
    };
    return fmt::format(", {} against {}", name(first_), name(other));
}

Interference Interferograms::compare(const PairImages& images, std::size_t other,
                                     const RunContext& context) const {
    RunContext unseen = context;
    unseen.onFrame = {};
    const auto first = images.of(first_, partOf(unseen, 0, 0.45));
    const auto second = images.of(other, partOf(unseen, 0.45, 0.9));
    return interfere(*first, *second, window_, suffix(other), context.stop,
                     partOf(context, 0.9, 1).onProgress);
}

void Interferograms::addTo(RunResult& result, const PairImages& images,
                           const RunContext& context) const {
    const auto [interferogram, coherence] = compare(images, second_, context);
    const bool phaseFirst = show_ == FirstRaster::interferogram;
    result.rasters.insert(result.rasters.begin(), {phaseFirst ? interferogram : coherence,
                                                   phaseFirst ? coherence : interferogram});
    result.report.figures.push_back({"coherence", "Mean coherence", meanCoherence(*coherence), ""});
}

std::vector<LazyRaster> Interferograms::views(const PairImages& images) const {
    std::vector<LazyRaster> all;
    const auto add = [&](const char* group, auto part) {
        for (std::size_t other = 0; other < pairs_; ++other) {
            if (other != first_) {
                all.push_back({group, group + suffix(other),
                               [*this, images, other, part](const RunContext& context) {
                                   return compare(images, other, context).*part;
                               }});
            }
        }
    };
    add("Interferogram", &Interference::interferogram);
    add("Coherence", &Interference::coherence);
    return all;
}

} // namespace cw::sar
