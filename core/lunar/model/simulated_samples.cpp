#include "core/lunar/model/simulated_samples.hpp"

#include "core/cpu/sample_loops.hpp"
#include "core/run/blocks.hpp"
#include "core/sar/engine/pipeline.hpp"
#include "core/signal/link_budget.hpp"

#include <tbb/parallel_for.h>

namespace cw::lunar {
namespace {

/// Pulses that share one choice of ground. The engine's plan for it costs as much as many do.
constexpr double pulsesInBlock = 1024;
/// Samples that are put together in the cache. Blocks hold whole pieces.
constexpr std::int64_t pieceSamples = 1 << 13;
/// Listed points are left out past this many of the pattern's nulls.
constexpr double nullsForPoints = 3;
/// A sidelobe does not keep the wave's polarisation.
constexpr Jones directResponse{{0.8F, 0}, {0.36F, -0.48F}};

using Range = tbb::blocked_range<std::size_t>;

/// The link budget, and a gain that keeps the strongest signals just within the converter's range.
Levels levelsOf(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                const RoughGround& ground, double fullScale) {
    const Header& header = geometry.header();
    const Sight sight = geometry.echo(header.duration() / 2).sight;
    constexpr double efficiency = 0.7;
    const double sides = length(sight.apertureLength) * length(sight.apertureHeight);
    const double flux = scenario.quantity(f.station.power) *
                        fromDecibels(scenario.quantity(f.station.gain)) /
                        (4 * pi * std::pow(distance(sight.tx, sight.aim), 2));
    const double onBoresight = flux * efficiency * sides * std::pow(header.wavelength(), 2) /
                               fromDecibels(scenario.quantity(f.receiver.noise.losses));
    const double direct =
        std::sqrt(onBoresight * fromDecibels(scenario.quantity(f.receiver.directLevel)));
    const double unitEcho = std::sqrt(onBoresight / (4 * pi)) / referenceRange;
    const double noise =
        scenario.flag(f.errors.noise)
            ? std::sqrt(noiseDensity(scenario, f.receiver.noise) * header.sampleRate)
            : 0;

    const double lit = std::pow(distance(sight.rx, sight.aim), 2) / sides /
                       dot(unit(sight.aim), -sight.beam.boresight);
    double points = 0;
    for (const Target& target : ground.targets()) {
        points += powerOf(target.response.h) + powerOf(target.response.v);
    }
    const double echoes =
        unitEcho * sight.gain(sight.aim) * std::sqrt(ground.backscatter() * lit + points);
    const double gain = fullScale / (1.2 * direct + 4 * std::hypot(echoes, noise));
    return {gain * direct, gain * unitEcho, gain * noise};
}

/// The delays of some scatterers over some sights, from that of the boresight's place.
std::ranges::minmax_result<double>
delaysOf(const std::vector<std::shared_ptr<const Scatterers>>& groups,
         std::span<const Sight> sights) {
    std::vector<double> delays;
    for (const Sight& sight : sights) {
        const auto path = [&](Vec3 p) { return distance(sight.tx, p) + distance(sight.rx, p); };
        for (const auto& group : groups) {
            for (const double reach : {-2 * group->radius, 2 * group->radius}) {
                delays.push_back((path(group->center) - path(sight.aim) + reach) / speedOfLight);
            }
        }
    }
    return std::ranges::minmax(delays);
}

/// One polarisation's echoes, but for the reflectivities.
sar::Simulation simulationOf(const Gate& gate, std::span<const EchoPath> paths,
                             double middleDelay) {
    sar::Simulation simulation;
    sar::Collection& collection = simulation.collection;
    collection.frame = Frame::moon;
    collection.receivers = collection.transmitters = 1;
    collection.pulses = paths.size();
    collection.frequency = gate.frequency();
    collection.waveform = gate.waveform();
    collection.sceneCenter = paths[paths.size() / 2].sight.aim;
    for (const auto& [sight, delay, time] : paths) {
        collection.txPosition.push_back(sight.tx);
        collection.rxPosition.push_back(sight.rx);
        collection.referenceDelay.push_back(delay.value + middleDelay);
        simulation.tx.push_back({sight.tx});
        simulation.rx.push_back({sight.rx, sight.apertureLength, sight.apertureHeight});
    }
    simulation.referenceRange = referenceRange;
    return simulation;
}

} // namespace

/// Short runs of samples of one length, in order of time.
struct SimulatedSamples::Bursts {
    Bursts() = default;
    Bursts(const Gate& gate, std::size_t count) : size(gate.size()), starts(count) {}

    /// Renders a spectrum as burst `q` of a polarisation.
    void render(const Gate& gate, const Passage& passage, const Complex* spectrum, std::size_t q,
                std::size_t polarisation, Gate::Room& room) {
        gate.toSamples(passage, spectrum, room);
        starts[q] = gate.around(passage.time).first;
        std::ranges::copy(room.samples, &samples[polarisation][q * size]);
    }

    void addTo(SampleRange range, std::size_t polarisation, Complex factor, Complex* sum) const {
        const auto length = static_cast<std::int64_t>(size);
        for (auto start = std::ranges::upper_bound(starts, range.first - length);
             start != starts.end() && *start < range.end; ++start) {
            const SampleRange part = range.within({*start, *start + length});
            const std::size_t first = (start - starts.begin()) * length + part.first - *start;
            cpu::addScaled({&samples[polarisation][first], part.count()}, factor,
                           sum + (part.first - range.first));
        }
    }

    std::size_t size = 0;
    std::vector<std::int64_t> starts;
    std::array<std::vector<Complex>, polarisations> samples;
};

SimulatedSamples::SimulatedSamples(const Scenario& scenario, const CollectFields& f,
                                   const Geometry& geometry, const sar::Elevation* elevation)
    : geometry_(&geometry), ground_(scenario, f, geometry, elevation),
      clocks_(scenario, f, geometry.header()), wide_(chosen<int>(scenario, f.receiver.bits) == 1),
      levels_(levelsOf(scenario, f, geometry, ground_, wide_ ? 32767 : 127)),
      seed_(countOf(scenario, f.seed)) {
    const Header& header = geometry.header();
    blockSamples_ = roundUp<std::int64_t>(
        std::llround(pulsesInBlock * header.pulseInterval * header.sampleRate), pieceSamples);
}

double SimulatedSamples::patches() const {
    const SampleRange middle = rangeOf(geometry_->header().samples / 2 / blockSamples_);
    return static_cast<double>(tilesSeen(sightsOver(middle)).size()) * ground_.patchesInTile() +
           static_cast<double>(ground_.targets().size());
}

Conversion SimulatedSamples::conversion() const {
    using Number = SampleFormat::Number;
    Conversion conversion({wide_ ? Number::signedInteger : Number::unsignedInteger, wide_ ? 2U : 1U,
                           true, std::endian::native});
    conversion.middle = wide_ ? 0 : 128;
    return conversion;
}

SampleRange SimulatedSamples::rangeOf(std::int64_t block) const {
    return {block * blockSamples_,
            std::min((block + 1) * blockSamples_, geometry_->header().samples)};
}

std::array<Sight, 3> SimulatedSamples::sightsOver(SampleRange range) const {
    const auto at = [&](std::int64_t sample) {
        return geometry_->echo(static_cast<double>(sample) / clocks_.rate()).sight;
    };
    return {at(range.first), at((range.first + range.end) / 2), at(range.end)};
}

// The ground reaches to the pattern's first null along the track, and as far as is focused across.
std::vector<RoughGround::TileIndex>
SimulatedSamples::tilesSeen(std::span<const Sight> sights) const {
    std::vector<Vec3> edge;
    for (const Sight& sight : sights) {
        std::ranges::copy(geometry_->outline(sight.rx, {sight.beam.boresight, sight.apertureLength,
                                                        sight.beam.across}),
                          std::back_inserter(edge));
    }
    return ground_.tilesAround(edge);
}

std::vector<std::shared_ptr<const Scatterers>>
SimulatedSamples::gatherScatterers(std::span<const Sight> sights) {
    const std::vector<RoughGround::TileIndex> seen = tilesSeen(sights);
    std::vector<std::shared_ptr<const Scatterers>> groups(seen.size());
    tbb::parallel_for(std::size_t{0}, seen.size(), [&](std::size_t i) {
        const auto known = tiles_.find(seen[i]);
        groups[i] = known != tiles_.end() ? known->second
                                          : std::make_shared<Scatterers>(ground_.tile(seen[i]));
    });
    tiles_.clear();
    for (std::size_t i = 0; i < seen.size(); ++i) {
        tiles_.emplace(seen[i], groups[i]);
    }
    const double flown = distance(sights.front().rx, sights.back().rx);
    const Sight& middle = sights[sights.size() / 2];
    for (const Target& target : ground_.targets()) {
        const Vec3 ray = target.position - middle.rx;
        const auto isNear = [&](Vec3 side) {
            return std::abs(dot(ray, side)) < nullsForPoints * length(ray) + flown * length(side);
        };
        if (isNear(middle.apertureLength) && isNear(middle.apertureHeight) &&
            dot(ray, middle.beam.boresight) > 0 && dot(ray, target.position) < 0) {
            groups.push_back(std::make_shared<Scatterers>(
                Scatterers{{target.position}, {target.response}, target.position}));
        }
    }
    return groups;
}

std::vector<double> SimulatedSamples::arrivals(double from, double to) const {
    const auto pulseAt = [&](double time) {
        return clocks_.pulseAt(time - geometry_->directDelay(time));
    };
    std::vector<double> times;
    for (std::int64_t pulse = pulseAt(from), last = pulseAt(to) + 1; pulse <= last; ++pulse) {
        if (clocks_.isSent(pulse)) {
            times.push_back(geometry_->arrival(clocks_.departure(pulse)));
        }
    }
    return times;
}

// Both polarisations share the samples of the first.
SimulatedSamples::Bursts SimulatedSamples::directBursts(SampleRange range) const {
    const double rate = clocks_.rate();
    const Gate gate(geometry_->header(), rate, 0);
    const std::vector<double> times =
        arrivals(static_cast<double>(range.first) / rate, static_cast<double>(range.end) / rate);
    Bursts bursts(gate, times.size());
    bursts.samples[0].resize(times.size() * gate.size());
    tbb::parallel_for(Range(0, times.size(), 32), [&](const Range& some) {
        Gate::Room room(gate);
        std::vector<Complex> faded(gate.waveform().size());
        for (std::size_t q = some.begin(); q < some.end(); ++q) {
            cpu::mix(gate.waveform(), 0, 0, static_cast<float>(clocks_.fade(times[q])),
                     faded.data());
            bursts.render(gate, clocks_.passage(times[q], geometry_->direct(times[q])),
                          faded.data(), q, 0, room);
        }
    });
    return bursts;
}

SimulatedSamples::Bursts SimulatedSamples::echoBursts(SampleRange range,
                                                      const RunContext& context) {
    const std::array<Sight, 3> sights = sightsOver(range);
    const auto groups = gatherScatterers(sights);
    if (groups.empty()) {
        return {};
    }
    const auto [earliest, latest] = delaysOf(groups, sights);
    const double middleDelay = (earliest + latest) / 2;
    const Gate gate(geometry_->header(), clocks_.rate(), latest - earliest);
    const double lag = geometry_->echo(sights[0].time).time - sights[0].time + latest;
    const std::vector<double> times = arrivals(
        sights[0].time - lag - static_cast<double>(gate.size()) / gate.rate(), sights[2].time);
    if (times.empty()) {
        return {};
    }
    std::vector<EchoPath> paths(times.size());
    tbb::parallel_for(std::size_t{0}, times.size(),
                      [&](std::size_t q) { paths[q] = geometry_->echo(times[q]); });

    sar::Simulation simulation = simulationOf(gate, paths, middleDelay);
    sar::Scene& scene = simulation.scene;
    for (const auto& group : groups) {
        scene.position.insert(scene.position.end(), group->position.begin(), group->position.end());
    }
    // The engine spreads the way in as well, which the levels already hold.
    const auto scale = static_cast<float>(distance(sights[1].tx, sights[1].aim) / referenceRange);
    Bursts bursts(gate, paths.size());
    for (std::size_t p = 0; p < polarisations; ++p) {
        scene.reflectivity.clear();
        for (const auto& group : groups) {
            std::ranges::transform(group->response, std::back_inserter(scene.reflectivity),
                                   [&](const Jones& response) { return scale * response[p]; });
        }
        bursts.samples[p].resize(paths.size() * gate.size());
        sar::Job job{&simulation};
        job.onSamples = [&](sar::PulseBlock block, std::span<const Complex> spectra) {
            tbb::parallel_for(Range(0, block.count, 16), [&](const Range& some) {
                Gate::Room room(gate);
                for (std::size_t i = some.begin(); i < some.end(); ++i) {
                    const EchoPath& path = paths[block.first + i];
                    const Passage passage =
                        clocks_.passage(path.time + middleDelay, path.delay.shifted(middleDelay));
                    bursts.render(gate, passage, &spectra[i * gate.frequency().count],
                                  block.first + i, p, room);
                }
            });
        };
        sar::process(job, context);
    }
    return bursts;
}

SimulatedSamples::Block SimulatedSamples::simulate(SampleRange range, const RunContext& context) {
    const Bursts echoes = echoBursts(range, context);
    const Bursts direct = directBursts(range);
    const std::size_t size = conversion().format.size();
    Block block;
    tbb::parallel_for(std::size_t{0}, polarisations, [&](std::size_t p) {
        block[p].resize(range.count() * size);
        const std::uint64_t key =
            Random(seed_, "thermal noise", static_cast<std::uint32_t>(p)).key();
        tbb::parallel_for(range.first, range.end, pieceSamples, [&](std::int64_t first) {
            const SampleRange piece = range.within({first, first + pieceSamples});
            std::vector<Complex> sum(piece.count());
            direct.addTo(piece, 0, static_cast<float>(levels_.direct) * directResponse[p],
                         sum.data());
            echoes.addTo(piece, p, static_cast<float>(levels_.unitEcho), sum.data());
            if (levels_.noise > 0) {
                cpu::addNoise(key, first, static_cast<float>(levels_.noise), sum);
            }
            char* out = &block[p][(first - range.first) * size];
            if (wide_) {
                cpu::toCounts(sum, reinterpret_cast<std::int16_t*>(out));
            } else {
                cpu::toCounts(sum, reinterpret_cast<std::uint8_t*>(out));
            }
        });
    });
    return block;
}

void SimulatedSamples::prepare(SampleRange range, const RunContext& context) {
    const std::int64_t first = range.first / blockSamples_;
    const std::int64_t end = divideUp(range.end, blockSamples_);
    std::erase_if(blocks_,
                  [&](const auto& held) { return held.first < first || held.first > end; });
    RunContext quiet = context;
    quiet.onProgress = {};
    quiet.onFrame = {};
    for (std::int64_t block = first; block < end; ++block) {
        throwIfStopped(context);
        if (!blocks_.contains(block)) {
            blocks_.emplace(block, simulate(rangeOf(block), quiet));
        }
        if (context.onProgress) {
            context.onProgress(static_cast<double>(block + 1 - first) /
                               static_cast<double>(end - first));
        }
    }
}

void SimulatedSamples::read(std::size_t polarisation, SampleRange range, char* bytes) const {
    const std::size_t size = conversion().format.size();
    for (std::int64_t block = range.first / blockSamples_; block * blockSamples_ < range.end;
         ++block) {
        const SampleRange whole = rangeOf(block);
        const SampleRange part = range.within(whole);
        std::copy_n(&blocks_.at(block)[polarisation][(part.first - whole.first) * size],
                    part.count() * size, bytes + (part.first - range.first) * size);
    }
}

} // namespace cw::lunar
