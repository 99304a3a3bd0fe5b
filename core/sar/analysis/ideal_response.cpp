#include "core/sar/analysis/ideal_response.hpp"

#include "core/sar/model/constellation.hpp"
#include "core/sar/model/support.hpp"
#include "core/signal/fft.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace cw::sar {
namespace {

/// A sample of N pulses or frequencies repeats the peak N resolution cells away.
constexpr std::size_t linesInBand = 48;
constexpr std::size_t fewestPulses = 49;
constexpr std::size_t mostPulses = 257;
constexpr std::size_t wantedSights = 1024;

std::vector<std::vector<Aperture::Line>> groupFrequencies(const Collection& c, Taper window) {
    const std::vector<double> taper = rangeWeights(c, window);
    const std::size_t group = divideUp(occupiedBand(c).count, linesInBand);
    std::vector<std::vector<Aperture::Line>> all(c.transmitters);
    double total = 0;
    for (std::size_t n = 0; n < c.transmitters; ++n) {
        all[n].resize(divideUp(c.frequency.count, group));
        for (std::size_t k = 0; k < c.frequency.count; ++k) {
            const double weight = taper[k] * powerOf(c.waveform[n * c.frequency.count + k]);
            all[n][k / group].frequency += weight * c.frequency.at(k);
            all[n][k / group].weight += weight;
            total += weight;
        }
    }
    for (std::vector<Aperture::Line>& lines : all) {
        std::erase_if(lines, [&](const auto& line) { return line.weight <= 1e-5 * total; });
        for (Aperture::Line& line : lines) {
            line = {line.frequency / line.weight, line.weight / total};
        }
    }
    return all;
}

Vec3 quarterTurn(Vec3 v) {
    return {-v.y, v.x, 0};
}

} // namespace

Aperture::Aperture(const Collection& collection, const FocusSettings& settings,
                   const Simulation* simulation)
    : image{.grid = settings.grid, .ground = settings.ground},
      linesOfTransmitter(groupFrequencies(collection, settings.rangeWindow)),
      referenceRange(simulation != nullptr ? simulation->referenceRange : 0) {
    const std::vector<std::size_t> pulses = samplePulses(
        collection.pulses, std::clamp(wantedSights / collection.pairs(), fewestPulses, mostPulses));
    pulseWeights = taperWeights(settings.azimuthWindow, pulses.size());
    const double total = std::reduce(pulseWeights.begin(), pulseWeights.end());
    for (double& weight : pulseWeights) {
        weight /= total;
    }
    const auto sample = [&](const std::vector<Vec3>& believed, const std::vector<Station>* all) {
        std::vector<Station> stations;
        for (std::size_t first = 0; first < believed.size(); first += collection.pulses) {
            for (const std::size_t pulse : pulses) {
                stations.push_back(all != nullptr ? (*all)[first + pulse] : Station{});
                stations.back().position = believed[first + pulse];
            }
        }
        return stations;
    };
    tx = sample(collection.txPosition, simulation != nullptr ? &simulation->tx : nullptr);
    rx = sample(collection.rxPosition, simulation != nullptr ? &simulation->rx : nullptr);
    for (std::size_t first = 0; first < collection.beams.size(); first += collection.pulses) {
        for (const std::size_t pulse : pulses) {
            beams.push_back(collection.beams[first + pulse]);
        }
    }
}

IdealResponse::IdealResponse(const Aperture& aperture, Vec3 target, double x, double y)
    : pulses_(aperture.pulseWeights.size()) {
    const FocusSettings& image = aperture.image;
    const Vec3 pixel = image.positionAt(x, y);
    // The ground slopes against the image's plane, which shifts the carrier's frequency in it.
    const Vec3 xStep = image.positionAt(x + 0.5, y) - image.positionAt(x - 0.5, y);
    const Vec3 yStep = image.positionAt(x, y + 0.5) - image.positionAt(x, y - 0.5);
    const auto oneWay = [&](const std::vector<Station>& stations) {
        std::vector<Sight> sights;
        for (const Station& station : stations) {
            const double range = std::max(distance(target, station.position), 1e-9);
            const Vec3 away = pixel == station.position ? Vec3{} : unit(pixel - station.position);
            const double loss = aperture.referenceRange > 0 ? aperture.referenceRange / range : 1;
            sights.push_back(
                {(1 / speedOfLight) * Vec3{dot(away, xStep), dot(away, yStep), 0},
                 target == station.position ? 0 : loss * antennaPattern(station, target)});
        }
        return sights;
    };
    const std::vector<Sight> out = oneWay(aperture.tx);
    std::vector<Sight> back = oneWay(aperture.rx);
    for (std::size_t i = 0; i < aperture.beams.size(); ++i) {
        back[i].weight *= aperture.beams[i].weight(pixel - aperture.rx[i].position);
    }
    const std::size_t receivers = back.size() / pulses_;
    for (std::size_t m = 0; m < receivers; ++m) {
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Sight& other = back[m * pulses_ + i % pulses_];
            const double share =
                aperture.pulseWeights[i % pulses_] / static_cast<double>(receivers);
            const Sight& sight = sights_.emplace_back(
                Sight{out[i].direction + other.direction, share * out[i].weight * other.weight,
                      &aperture.linesOfTransmitter[i / pulses_]});
            for (const Aperture::Line& line : *sight.lines) {
                gain_ += sight.weight * line.weight;
            }
        }
    }
    gain_ = std::abs(gain_);
    findBand();
}

// A beam's sidelobes and a pulse's skirts are too weak to matter if they alias.
void IdealResponse::findBand() {
    double strongest = 0;
    for (const Sight& sight : sights_) {
        strongest = std::max(strongest, std::abs(sight.weight));
    }
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Vec3 least{infinity, infinity};
    Vec3 most = -least;
    for (std::size_t first = 0; first < sights_.size(); first += pulses_) {
        std::vector<Aperture::Line> lines = *sights_[first].lines;
        if (lines.empty()) {
            continue;
        }
        const double top = std::ranges::max(lines, {}, &Aperture::Line::weight).weight;
        std::erase_if(lines, [&](const Aperture::Line& line) { return line.weight < 0.05 * top; });
        for (const Sight& sight : std::span(sights_).subspan(first, pulses_)) {
            if (std::abs(sight.weight) < 0.05 * strongest) {
                continue;
            }
            for (const double frequency : {lines.front().frequency, lines.back().frequency}) {
                const Vec3 cycles = frequency * sight.direction;
                least = {std::min(least.x, cycles.x), std::min(least.y, cycles.y)};
                most = {std::max(most.x, cycles.x), std::max(most.y, cycles.y)};
            }
        }
    }
    if (least.x <= most.x) {
        band_ = {0.5 * (least + most), most - least};
    }
}

std::array<Vec3, 2> IdealResponse::axes() const {
    Vec3 mean;
    Vec3 sweep;
    double total = 0;
    for (std::size_t i = 0; i < sights_.size(); ++i) {
        const double weight = std::abs(sights_[i].weight);
        mean = mean + weight * sights_[i].direction;
        total += weight * length(sights_[i].direction);
        if (i % pulses_ > 0) {
            sweep = sweep + weight * (sights_[i].direction - sights_[i - 1].direction);
        }
    }
    // Much of a circle has rings in place of two lines.
    if (!(length(mean) > 0.8 * total)) {
        return {Vec3{1, 0, 0}, Vec3{0, 1, 0}};
    }
    const Vec3 away = unit(mean);
    const Vec3 azimuth = quarterTurn(away);
    if (!(std::abs(dot(sweep, azimuth)) > 0.1 * length(sweep))) {
        return {away, azimuth};
    }
    const Vec3 range = unit(quarterTurn(sweep));
    return {dot(range, away) > 0 ? range : -range, azimuth};
}

double IdealResponse::roughWidth(Vec3 direction) const {
    double strongest = 0;
    for (const Sight& sight : sights_) {
        strongest = std::max(strongest, sight.weight);
    }
    Moments moments{};
    for (const Sight& sight : sights_) {
        if (sight.weight < 0.05 * strongest) {
            continue;
        }
        for (const Aperture::Line& line : *sight.lines) {
            accumulate(moments, {1, 1, 1}, line.frequency * dot(sight.direction, direction),
                       sight.weight * line.weight);
        }
    }
    return widthOf(moments);
}

// A cut is the Fourier transform of the spectrum's projection onto its line.
std::vector<double> IdealResponse::cut(Vec3 direction, double step, std::size_t steps) const {
    // The transform repeats after `bins` steps, so the projection may wrap.
    const auto bins = static_cast<std::int64_t>(std::bit_ceil(16 * steps));
    const double binsPerCycle = static_cast<double>(bins) * step;
    const double center = dot(band_.center, direction);
    AlignedVector<Complex> projection(bins);
    for (const Sight& sight : sights_) {
        const double cycles = dot(sight.direction, direction);
        for (const Aperture::Line& line : *sight.lines) {
            const double place = (line.frequency * cycles - center) * binsPerCycle;
            const double below = std::floor(place);
            const double weight = sight.weight * line.weight / gain_;
            const auto bin = static_cast<std::int64_t>(below);
            projection[bin & (bins - 1)] += static_cast<float>(weight * (below + 1 - place));
            projection[(bin + 1) & (bins - 1)] += static_cast<float>(weight * (place - below));
        }
    }
    AlignedVector<Complex> response(bins);
    Fft(bins, FftSign::inverse)(projection, response);
    std::vector<double> power(2 * steps + 1);
    for (std::size_t i = 0; i <= steps; ++i) {
        // Sharing a weight between two bins droops the response as sinc squared.
        const double droop = std::pow(sinc(static_cast<double>(i) / static_cast<double>(bins)), 4);
        power[steps + i] = power[steps - i] = powerOf(response[i]) / droop;
    }
    return power;
}

} // namespace cw::sar
