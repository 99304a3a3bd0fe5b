#include "core/sar/engine/compression_plan.hpp"

#include "core/base/error.hpp"
#include "core/signal/fft.hpp"

#include <algorithm>
#include <numeric>

namespace cw::sar {
namespace {

/// Together these give at least 20 bins to a resolution cell. Linear interpolation then errs by
/// -68 dB over the band, and by -61 dB for a signal that lies wholly at the band's edge.
constexpr double oversampling = 1.25;
constexpr int usualFactor = 16;
/// A small image may hold nothing but the far sidelobes of targets outside it, which cancel more
/// than their errors do. It is also cheap, so it gets 24 dB in hand.
constexpr int smallImageFactor = 64;
constexpr std::size_t smallImagePixels = 10'000;
/// Past this many turns or bins, double no longer holds their fractions.
constexpr double largestCount = 1e13;

Box boxRound(const ImageGrid& grid) {
    const Surface& surface = grid.surface;
    const auto height = [&](double x, double y) {
        return dot(surface.at(x, y) - surface.origin, surface.up());
    };
    // The surface is a dome: lowest at a corner, and highest where the image comes nearest its
    // origin.
    const double highest = height(grid.x.clamp(0), grid.y.clamp(0));
    double lowest = highest;
    for (const double x : {grid.x.start, grid.x.last()}) {
        for (const double y : {grid.y.start, grid.y.last()}) {
            const double corner = height(x, y);
            if (!std::isfinite(corner)) {
                throw InputError(
                    "the image reaches past the horizon; choose a smaller spacing or size");
            }
            lowest = std::min(lowest, corner);
        }
    }
    // The margin keeps the tiles that hang over the image's edges on their fastest path.
    const auto half = [](const Axis& axis) {
        return (0.5 * static_cast<double>(axis.count) + 1.5 * tileColumns) * axis.step;
    };
    return {surface.origin + grid.x.middle() * surface.xAxis + grid.y.middle() * surface.yAxis +
                0.5 * (highest + lowest) * surface.up(),
            {half(grid.x) * surface.xAxis, half(grid.y) * surface.yAxis,
             0.5 * (highest - lowest) * surface.up()}};
}

} // namespace

CompressionPlan::CompressionPlan(const Collection& collection, const FocusSettings& settings)
    : frequencies(static_cast<int>(collection.frequency.count)),
      fftSize(static_cast<int>(
          fastFftSize(static_cast<std::size_t>(oversampling * frequencies) + profileTaps))),
      centerIndex(frequencies / 2), collection_(&collection),
      onlyTransmitter_(settings.onlyTransmitter),
      pulseWeights_(taperWeights(settings.azimuthWindow, collection.pulses)),
      image_(boxRound(settings.grid)) {
    const NufftKernel kernel(profileTaps, oversampling);
    upsampler = kernel.upsampler(settings.grid.pixels() <= smallImagePixels ? smallImageFactor
                                                                            : usualFactor);
    designFilter(kernel, settings.rangeWindow);

    const double samplesPerMetre = fftSize * collection.frequency.step / speedOfLight;
    const double turnsPerMetre = collection.frequency.middle() / speedOfLight;
    const double longest =
        largestCount / std::max(std::abs(turnsPerMetre), samplesPerMetre * upsampler.factor);
    double widest = 0;
    for (std::size_t pair = 0; pair < collection.pairs(); ++pair) {
        for (std::size_t q = 0; q < collection.pulses; ++q) {
            const Look one = look(pair, q);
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
    coarseCount = covered + 1;
    layout = {covered * upsampler.factor + 1,
              coarseCount * upsampler.factor + ProfileLayout::padding,
              samplesPerMetre * upsampler.factor, turnsPerMetre};
}

void CompressionPlan::designFilter(const NufftKernel& kernel, Taper window) {
    const Collection& collection = *collection_;
    const std::vector<double> weights = rangeWeights(collection, window);
    pairShares_.resize(collection.transmitters);
    for (std::size_t i = 0; i < collection.waveform.size(); ++i) {
        if (const std::size_t n = i / frequencies; onlyTransmitter_.value_or(n) == n) {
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
        const double linear = std::pow(sinc(cycles / upsampler.factor), 2);
        const double gain = scale * weights[k] / (kernel.response(cycles) * linear);
        for (std::size_t i = k; i < filter.size(); i += frequencies) {
            filter[i] = Complex(gain * std::conj(std::complex<double>(collection.waveform[i])));
        }
    }
}

Look CompressionPlan::look(std::size_t pair, std::size_t pulse) const {
    const Collection& c = *collection_;
    const std::size_t received = pair / c.transmitters * c.pulses + pulse;
    return {c.txPosition[pair % c.transmitters * c.pulses + pulse], c.rxPosition[received], 0,
            c.referenceDelay[received] * speedOfLight};
}

Distances CompressionPlan::pathsOverImage(const Look& look) const {
    const Distances tx = image_.distancesFrom(look.tx);
    const Distances rx = image_.distancesFrom(look.rx);
    return {tx.nearest + rx.nearest, tx.farthest + rx.farthest};
}

LookBlock CompressionPlan::block(PulseBlock pulses) const {
    const std::size_t transmitters = collection_->transmitters;
    const double samplesPerMetre = layout.binsPerMetre / upsampler.factor;
    LookBlock block;
    for (std::size_t pair = 0; pair < collection_->pairs(); ++pair) {
        if (onlyTransmitter_ && pair % transmitters != *onlyTransmitter_) {
            continue;
        }
        for (std::size_t i = 0; i < pulses.count; ++i) {
            Look& added = block.looks.emplace_back(look(pair, pulses.first + i));
            const double first = std::floor(
                (pathsOverImage(added).nearest - added.phasePath) * samplesPerMetre - 0.5);
            added.firstPath = added.phasePath + first / samplesPerMetre;
            block.sources.push_back(
                {static_cast<int>(pair / transmitters * pulses.count + i),
                 static_cast<int>(pair % transmitters),
                 wrap(static_cast<int>(std::fmod(first, fftSize)) - upsampler.lead(), fftSize),
                 static_cast<float>(pulseWeights_[pulses.first + i])});
        }
    }
    return block;
}

double CompressionPlan::shareOfPulses(std::size_t pulses) const {
    const auto split = pulseWeights_.begin() + static_cast<std::ptrdiff_t>(pulses);
    const double taken = std::reduce(pulseWeights_.begin(), split);
    return taken / (taken + std::reduce(split, pulseWeights_.end()));
}

} // namespace cw::sar
