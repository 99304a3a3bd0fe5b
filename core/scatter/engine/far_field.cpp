#include "core/scatter/engine/far_field.hpp"

#include "core/run/blocks.hpp"
#include "core/scatter/edges/edge_currents.hpp"
#include "core/scatter/engine/band_nodes.hpp"

#include <algorithm>
#include <bit>

namespace cw::scatter {
namespace {

/// The receivers times the frequencies of one look, whose sums stay in a core's cache.
constexpr std::size_t answersOfLook = 512;
constexpr std::size_t answersOfBlock = 1 << 18;
/// A dielectric is taken to be the same over this ratio of frequencies.
constexpr double widestRatio = 1.1;

/// Some of the frequencies, which share their rays.
struct Band {
    std::size_t first = 0;
    Axis frequencies;
};

std::vector<Band> bandsOf(const Axis& all, bool hasDielectrics) {
    std::vector<Band> bands;
    for (std::size_t first = 0; first < all.count; first += bands.back().frequencies.count) {
        double count = static_cast<double>(std::min(all.count - first, answersOfLook));
        if (hasDielectrics && all.step != 0) {
            count = std::min(count, 1 + (widestRatio - 1) * all.at(first) / std::abs(all.step));
        }
        bands.push_back({first, {all.at(first), all.step, static_cast<std::size_t>(count)}});
    }
    return bands;
}

double middleOf(const Axis& axis) {
    return (axis.start + axis.last()) / 2;
}

struct Looks {
    std::vector<Look> looks;
    std::vector<Receiver> receivers;
};

Aims aimsOf(const Stage& stage, const Axis& frequencies, PieceCost cost) {
    const double highest = std::max(frequencies.start, frequencies.last());
    const double size = echoGrain(stage.world(), stage.tracing(), highest);
    stage.requireWithinLimits(size, highest);
    return {stage, panelsOf(stage.world(), stage.tree(), {.size = size, .isNested = true}),
            edgePiecesOf(stage, size, middleOf(frequencies),
                         std::min(frequencies.start, frequencies.last())),
            cost, speedOfLight / highest};
}

/// A power of two that keeps sums far within 63 bits: none nears 2^19 times the area, or the
/// area of a disc round the world and a wavelength more.
double scaleOf(const Stage& stage, const Axis& frequencies) {
    const double reach =
        stage.tree().radius + speedOfLight / std::min(frequencies.start, frequencies.last());
    return std::exp2(std::floor(44 - std::log2(estimateArea(stage.world()) + reach * reach)));
}

const Aims& cut(const Stage& stage, const Axis& frequencies, PieceCost cost, Pieces& pieces) {
    if (!pieces.aims || pieces.frequencies != frequencies || pieces.cost != cost) {
        pieces = {frequencies, cost};
        pieces.scale = scaleOf(stage, frequencies);
        pieces.aims = aimsOf(stage, frequencies, cost);
    }
    return *pieces.aims;
}

PieceCost costOf(const Stage& stage, std::size_t rows, std::size_t frequencies) {
    const auto all = static_cast<double>(frequencies);
    return PieceCost::of(static_cast<double>(rows) * stage.images() *
                         (stage.backend().sharesHostMemory() ? nodesForBand(all) : all));
}

class FarField {
public:
    FarField(Stage& stage, Pieces& pieces, Geometry geometry, std::span<const AspectPair> pairs,
             const Axis& frequencies, const RunContext& context)
        : stage_(&stage), context_(&context), geometry_(geometry), pairs_(pairs),
          widest_(std::min(frequencies.count, answersOfLook)),
          rowsOfLook_(geometry == Geometry::bistatic
                          ? std::min(std::bit_ceil(pairs.size()), answersOfLook / widest_)
                          : 1),
          cost_(costOf(stage, rowsOfLook_, widest_)),
          aims_(&cut(stage, frequencies, cost_, pieces)),
          bands_(bandsOf(frequencies, stage.sceneAt(frequencies.start).hasDielectrics)),
          echoes_{pairs.size(), stage.tracing().orders(), frequencies.count}, scale_(pieces.scale) {
        echoes_.values.resize(echoes_.directions * echoes_.orders * echoes_.frequencies);
    }

    Echoes run(const Solver::OnEchoes& onEchoes) && {
        const std::size_t mostLooks = answersOfBlock / (rowsOfLook_ * widest_ * echoes_.orders);
        std::size_t looks = 1;
        for (std::size_t first = 0; first < pairs_.size();) {
            const auto some =
                pairs_.subspan(first, std::min(looks * rowsOfLook_, pairs_.size() - first));
            const Looks all = looksOf(some);
            const Targets large = aims_->large(all.looks, all.receivers, needsSight(), *context_);
            for (const Band& band : bands_) {
                keep(sumsOf(some, band, large), first, band);
            }
            first += some.size();
            if (onEchoes) {
                onEchoes(echoes_, first);
            }
            // The next looks will be much like these. Merging is the host's work.
            const double seconds = secondsOf(aims_->small(), all.looks.size()) +
                                   secondsOf(large, all.looks.size()) + large.hostSeconds;
            looks =
                std::clamp<std::size_t>(std::llround(static_cast<double>(looks) *
                                                     std::min(secondsOfBlock() / seconds, 64.0)),
                                        1, mostLooks);
        }
        return std::move(echoes_);
    }

private:
    [[nodiscard]] bool needsSight() const { return geometry_ != Geometry::bistatic; }

    [[nodiscard]] double secondsOf(const Targets& batch, std::size_t looks) const {
        double seconds = 0;
        for (std::size_t look = 0; look < looks; ++look) {
            seconds += 1e-6 + cost_.secondsOf(batch.shareOf(look));
        }
        return seconds;
    }

    [[nodiscard]] double secondsOfBlock() const { return blockSeconds * stage_->backend().cores(); }

    [[nodiscard]] Wave waveOf(const Aspect& aspect, double curvature, int legs) const {
        Wave wave = stage_->waveOf(aspect, legs);
        wave.curvature = static_cast<float>(curvature);
        return wave;
    }

    [[nodiscard]] Looks looksOf(std::span<const AspectPair> pairs) const {
        Looks all;
        for (std::size_t first = 0; first < pairs.size(); first += rowsOfLook_) {
            const Aspect& transmitter = pairs[first].transmitter;
            const std::size_t rows = std::min(rowsOfLook_, pairs.size() - first);
            for (int legs = 0; legs < stage_->images(); ++legs) {
                all.looks.push_back({waveOf(transmitter, pairs[first].transmitterCurvature, legs),
                                     static_cast<std::int32_t>(all.receivers.size()),
                                     static_cast<std::int32_t>(rows) * stage_->images(),
                                     static_cast<std::int32_t>(first)});
                for (std::size_t row = 0; row < rows; ++row) {
                    const Aspect& receiver = pairs[first + row].receiver;
                    for (int back = 0; back < stage_->images(); ++back) {
                        all.receivers.push_back(
                            {waveOf(receiver, pairs[first + row].receiverCurvature, back),
                             static_cast<std::int32_t>(row),
                             back == legs && receiver == transmitter});
                    }
                }
            }
        }
        return all;
    }

    std::vector<std::int64_t> sumsOf(std::span<const AspectPair> pairs, const Band& band,
                                     const Targets& large) {
        Backend& backend = stage_->backend();
        EchoJob job;
        job.scene = stage_->sceneAt(middleOf(band.frequencies));
        const Looks all = looksOf(pairs);
        const Resident<Look> looks(all.looks, backend);
        const Resident<Receiver> receivers(all.receivers, backend);
        const std::size_t answers = pairs.size() * band.frequencies.count;
        std::vector<std::int64_t> sums(answers * echoes_.orders * partsOfEcho);
        const auto resident = backend.allocate<std::int64_t>(sums.size());
        backend.copy(resident.data(), sums.data(), sums.size());
        job.looks = looks.data();
        job.lookCount = static_cast<std::int32_t>(all.looks.size());
        job.receivers = receivers.data();
        job.needsSight = needsSight();
        job.firstRate = static_cast<float>(band.frequencies.start / speedOfLight);
        job.rateStep = static_cast<float>(band.frequencies.step / speedOfLight);
        job.frequencies = static_cast<std::int32_t>(band.frequencies.count);
        job.orders = static_cast<std::int32_t>(echoes_.orders);
        job.rows = static_cast<std::int32_t>(std::min(rowsOfLook_, pairs.size()));
        job.sums = resident.data();
        job.scale = static_cast<float>(scale_);

        const double seconds =
            secondsOf(aims_->small(), all.looks.size()) + secondsOf(large, all.looks.size());
        // Even one look at a large body may be too long for a block.
        const std::int64_t parts = std::max(std::llround(seconds / secondsOfBlock()), 1LL);
        for (std::int64_t part = 0; part < parts; ++part) {
            throwIfStopped(*context_);
            trace(job, aims_->small(), part, parts);
            trace(job, large, part, parts);
            backend.finish();
            advance(static_cast<double>(answers) / static_cast<double>(parts));
        }
        backend.copy(sums.data(), resident.data(), sums.size());
        return sums;
    }

    void trace(EchoJob job, const Targets& batch, std::int64_t part, std::int64_t parts) const {
        std::vector<Share> shares(job.lookCount);
        for (std::size_t look = 0; look < shares.size(); ++look) {
            const auto& [pieces, edges] = batch.shareOf(look);
            shares[look] = {pieces.run(part, divideUp(pieces.size(), parts)),
                            edges.run(part, divideUp(edges.size(), parts))};
            job.mostPieces = std::max(job.mostPieces, shares[look].pieces.size());
            job.mostEdges = std::max(job.mostEdges, shares[look].edges.size());
        }
        if (job.mostPieces + job.mostEdges > 0) {
            const Resident<Share> resident(shares, stage_->backend());
            job.tubes = batch.panels.tubes();
            job.edges = batch.edges.data();
            job.shares = resident.data();
            stage_->tracer().addEchoes(job);
        }
    }

    void advance(double answers) {
        done_ += answers / static_cast<double>(echoes_.directions * echoes_.frequencies);
        if (context_->onProgress) {
            context_->onProgress(std::min(done_, 1.0));
        }
    }

    void keep(std::span<const std::int64_t> sums, std::size_t first, const Band& band) {
        const std::size_t count = band.frequencies.count;
        for (std::size_t line = 0; line < sums.size() / (count * partsOfEcho); ++line) {
            const AspectPair& pair = pairs_[first + line / echoes_.orders];
            const double lead =
                dot(pair.transmitter.outward() + pair.receiver.outward(), stage_->tree().origin);
            Scattering* out =
                &echoes_.values[(first * echoes_.orders + line) * echoes_.frequencies + band.first];
            for (std::size_t f = 0; f < count; ++f) {
                const double wavenumber = twoPi * band.frequencies.at(f) / speedOfLight;
                const std::complex<double> factor =
                    std::polar(wavenumber / std::sqrt(4 * pi) / scale_, wavenumber * lead - pi / 2);
                const auto part = [&](std::size_t i) {
                    const std::int64_t* sum = &sums[(line * count + f) * partsOfEcho + 2 * i];
                    return Complex(factor * std::complex<double>(static_cast<double>(sum[0]),
                                                                 static_cast<double>(sum[1])));
                };
                out[f] = {part(0), part(3), part(1), part(2)};
                if (needsSight() && pair.transmitter == pair.receiver) {
                    // Physical optics is not quite reciprocal, though what it models is.
                    out[f].vh = out[f].hv = (out[f].vh + out[f].hv) / 2.0F;
                }
            }
        }
    }

    Stage* stage_;
    const RunContext* context_;
    Geometry geometry_;
    std::span<const AspectPair> pairs_;
    /// The frequencies of a band, at most.
    std::size_t widest_;
    std::size_t rowsOfLook_;
    PieceCost cost_;
    const Aims* aims_;
    std::vector<Band> bands_;
    Echoes echoes_;
    double scale_;
    double done_ = 0;
};

} // namespace

Echoes farField(Stage& stage, Pieces& pieces, Geometry geometry, std::span<const AspectPair> pairs,
                const Axis& frequencies, const RunContext& context,
                const Solver::OnEchoes& onEchoes) {
    if (frequencies.count == 0) {
        return {pairs.size(), stage.tracing().orders(), 0};
    }
    return FarField(stage, pieces, geometry, pairs, frequencies, context).run(onEchoes);
}

} // namespace cw::scatter
