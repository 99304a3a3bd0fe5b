#include "core/sar/engine/compression_plan.hpp"

#include "core/base/error.hpp"
#include "core/sar/engine/facet_map.hpp"
#include "core/sar/engine/track.hpp"
#include "core/signal/fft.hpp"

#include <algorithm>
#include <numeric>

namespace cw::sar {
namespace {

/// Together these give at least 20 bins to a resolution cell. Linear interpolation then errs by
/// -68 dB over the band, and by -61 dB for a signal that lies wholly at the band's edge.
constexpr double profileOversampling = 1.25;
constexpr int usualFactor = 16;
/// This is 24 dB better.
constexpr int smallImageFactor = 64;
/// Past this many turns or bins, double no longer holds their fractions.
constexpr double largestCount = 1e13;

} // namespace

int fftSizeFor(std::size_t frequencies, double oversampling) {
    return static_cast<int>(fastFftSize(std::max<std::size_t>(
        static_cast<std::size_t>(std::ceil(oversampling * static_cast<double>(frequencies))),
        frequencies + std::size_t{2} * profileTaps)));
}

Sampling profileSampling(const ImageGrid& grid) {
    // The margin keeps the tiles that hang over the image's edges on their fastest path.
    Cuboid extent = extentOf(grid);
    extent.half = extent.half + (1.5 * tileColumns + 1) * Vec3{grid.x.step, grid.y.step, 0};
    return {profileOversampling, profileTaps, 1,
            grid.pixels() <= smallImagePixels ? smallImageFactor : usualFactor,
            boxOf(extent, grid.surface)};
}

CompressionPlan::CompressionPlan(const Collection& collection, const FocusSettings& settings,
                                 const Sampling& sampling)
    : frequencies(static_cast<int>(collection.frequency.count)),
      fftSize(fftSizeFor(collection.frequency.count, sampling.oversampling)),
      centerIndex(frequencies / 2), collection_(&collection), settings_(&settings),
      sampling_(sampling), pulses_(settings.pulsesOf(collection)),
      pairs_(focusedPairs(collection, settings)),
      pulseWeights_(azimuthWeights(collection, pulses_, settings.azimuthWindow)) {
    const NufftKernel kernel(sampling.taps, sampling.oversampling);
    if (sampling.factor > 1) {
        upsampler = kernel.upsampler(sampling.factor);
    }
    designFilter(kernel, settings);

    const double samplesPerMetre = fftSize * collection.frequency.step / speedOfLight;
    const double turnsPerMetre = collection.frequency.middle() / speedOfLight;
    const double longest =
        largestCount / std::max(std::abs(turnsPerMetre), samplesPerMetre * upsampler.factor);
    double widest = 0;
    for (const std::size_t pair : pairs_) {
        for (std::size_t q = pulses_.first; q < pulses_.first + pulses_.count; ++q) {
            const Look one = lookOf(collection, pair, q);
            const Distances paths = pathsOverImage(one);
            if (!(paths.farthest + std::abs(one.phasePath) < longest)) {
                throw InputError("pulse " + std::to_string(q + 1) +
                                 " is too many wavelengths from the image to keep its phase; "
                                 "positions are in metres and delays in seconds");
            }
            widest = std::max(widest, paths.farthest - paths.nearest);
        }
    }
    // The profile repeats after fftSize samples, so a deeper image needs only that many.
    const int covered = static_cast<int>(std::min<double>(fftSize, widest * samplesPerMetre + 3));
    wraps = covered == fftSize;
    if (sampling.factor == 1) {
        coarseCount = covered + RowLayout::padding;
        layout = {covered, roundUp(coarseCount, 16), samplesPerMetre, turnsPerMetre};
        return;
    }
    coarseCount = covered + 1;
    layout = {covered * upsampler.factor + 1,
              coarseCount * upsampler.factor + ProfileLayout::padding,
              samplesPerMetre * upsampler.factor, turnsPerMetre};
}

void CompressionPlan::designFilter(const NufftKernel& kernel, const FocusSettings& settings) {
    const Collection& collection = *collection_;
    const std::vector<double> weights = rangeWeights(collection, settings.rangeWindow);
    pairShares_.resize(collection.transmitters);
    for (std::size_t i = 0; i < collection.waveform.size(); ++i) {
        if (const std::size_t n = i / frequencies; settings.onlyTransmitter.value_or(n) == n) {
            pairShares_[n] += weights[i % frequencies] * powerOf(collection.waveform[i]);
        }
    }
    const double energy = static_cast<double>(collection.receivers) *
                          std::reduce(pairShares_.begin(), pairShares_.end());
    if (!(energy > 0)) {
        throw InputError("the waveform is zero at every frequency, so there is nothing to focus");
    }
    for (double& share : pairShares_) {
        share /= energy;
    }
    const double scale = 1 / (energy * std::reduce(pulseWeights_.begin(), pulseWeights_.end()));
    filter.resize(collection.waveform.size());
    for (int k = 0; k < frequencies; ++k) {
        const double cycles = static_cast<double>(k - centerIndex) / fftSize;
        double response = upsampler.factor > 1 ? std::pow(sinc(cycles / upsampler.factor), 2) : 1;
        const double once = kernel.response(cycles);
        for (int pass = 0; pass < sampling_.passes; ++pass) {
            response *= once;
        }
        const double gain = scale * weights[k] / response;
        for (std::size_t i = k; i < filter.size(); i += frequencies) {
            filter[i] = Complex(gain * std::conj(std::complex<double>(collection.waveform[i])));
        }
    }
}

Distances CompressionPlan::pathsOverImage(const Look& look) const {
    const Distances tx = sampling_.image.distancesFrom(look.tx);
    const Distances rx = sampling_.image.distancesFrom(look.rx);
    return {tx.nearest + rx.nearest - sampling_.margin,
            tx.farthest + rx.farthest + sampling_.margin};
}

LookBlock CompressionPlan::block(PulseBlock pulses) const {
    const std::size_t transmitters = collection_->transmitters;
    const double samplesPerMetre = layout.binsPerMetre / upsampler.factor;
    LookBlock block;
    for (const std::size_t pair : pairs_) {
        for (std::size_t i = 0; i < pulses.count; ++i) {
            Look& added = block.looks.emplace_back(lookOf(*collection_, pair, pulses.first + i));
            const double first = std::floor(
                (pathsOverImage(added).nearest - added.phasePath) * samplesPerMetre - 0.5);
            added.firstPath = added.phasePath + first / samplesPerMetre;
            if (!settings_->corrections.empty()) {
                added.phasePath -=
                    settings_->corrections[pair * collection_->pulses + pulses.first + i] /
                    (twoPi * layout.turnsPerMetre);
            }
            block.sources.push_back(
                {static_cast<int>(pair / transmitters * pulses.count + i),
                 static_cast<int>(pair % transmitters),
                 wrap(static_cast<int>(std::fmod(first, fftSize)) - upsampler.lead(), fftSize),
                 static_cast<float>(pulseWeights_[pulses.first - pulses_.first + i])});
        }
    }
    return block;
}

double CompressionPlan::shareBefore(std::size_t pulse) const {
    const auto split = pulseWeights_.begin() + static_cast<std::ptrdiff_t>(pulse - pulses_.first);
    const double taken = std::reduce(pulseWeights_.begin(), split);
    return taken / (taken + std::reduce(split, pulseWeights_.end()));
}

} // namespace cw::sar
