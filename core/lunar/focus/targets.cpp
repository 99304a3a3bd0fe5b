#include "core/lunar/focus/targets.hpp"

#include "core/run/packed_results.hpp"
#include "core/sar/analysis/point_analysis.hpp"
#include "core/sar/model/support.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

constexpr std::size_t chipSide = 128;
constexpr std::size_t sampledPulses = 129;

double pathVia(const Sight& sight, Vec3 place) {
    return distance(sight.tx, place) + distance(sight.rx, place);
}

double shareOf(const Sight& sight, Vec3 place) {
    return sight.beam.weight(place - sight.rx) * sight.gain(place);
}

Measurement unmeasured(maps::Point place, const char* why) {
    return {"", place.x, place.y, {}, {}, {why}};
}

/// The plane that touches the ground at a place, with the map's coordinates.
Surface slopeAt(const sar::Ground& ground, Vec3 place) {
    const Vec3 perX = ground.at(place.x + 0.5, place.y) - ground.at(place.x - 0.5, place.y);
    const Vec3 perY = ground.at(place.x, place.y + 0.5) - ground.at(place.x, place.y - 0.5);
    return {ground.at(place.x, place.y) - place.x * perX - place.y * perY, perX, perY};
}

/// In metres of path for each metre of x and y.
Vec3 gradientOn(const Surface& slope, const Sight& sight, Vec3 position) {
    const Vec3 away = unit(position - sight.tx) + unit(position - sight.rx);
    return {dot(away, slope.xAxis), dot(away, slope.yAxis), 0};
}

/// Where the ground has the same paths as a point above it, by Newton's method.
Vec3 apparentPlace(const sar::Ground& ground, std::span<const Sight> sights, Vec3 target,
                   Vec3 place) {
    constexpr double farthest = 50e3;
    Vec3 found = place;
    for (int round = 0; round < 8; ++round) {
        const Surface slope = slopeAt(ground, found);
        const Vec3 position = slope.at(found.x, found.y);
        const Vec3 a = gradientOn(slope, sights.front(), position);
        const Vec3 b = gradientOn(slope, sights.back(), position);
        const double missA = pathVia(sights.front(), target) - pathVia(sights.front(), position);
        const double missB = pathVia(sights.back(), target) - pathVia(sights.back(), position);
        found = found +
                (1 / cross(a, b).z) * Vec3{missA * b.y - missB * a.y, missB * a.x - missA * b.x, 0};
        if (!(distance(found, place) < farthest)) {
            return place;
        }
    }
    return found;
}

/// One point, and the pulses that light it.
class Inspection {
public:
    Inspection(const Processor& processor, const Target& target, Pulses& pulses,
               sar::PulseBlock lit)
        : processor_(&processor), ground_(processor.grid().ground.get()), target_(target),
          pulses_(&pulses), lit_(lit), sights_(pulses.sights().subspan(lit.first, lit.count)) {
        const auto [x, y] = ground_->projection().toMap(target.position);
        place_ = {x, y, 0};
        apparent_ = apparentPlace(*ground_, sights_, target.position, place_);
    }

    [[nodiscard]] Measurement measure(const RunContext& context) const {
        const sar::Aperture ideal = aperture();
        const Vec3 band =
            sar::IdealResponse(ideal, target_.position, apparent_.x, apparent_.y).band().extent;
        const auto axis = [](double center, double cycles) {
            constexpr double coarsest = 200;
            return Axis::around(center, std::min(0.4 / cycles, coarsest), chipSide);
        };
        RasterInfo info;
        info.x.values = axis(apparent_.x, band.x);
        info.y.values = axis(apparent_.y, band.y);
        const auto [h, v] = chips(info, context);

        // The point's own polarisation holds all of its echo.
        const double crossSection = powerOf(target_.response.h) + powerOf(target_.response.v);
        const auto scale = static_cast<float>(1 / std::sqrt(crossSection));
        std::vector<Complex> matched(h.size());
        for (std::size_t i = 0; i < h.size(); ++i) {
            matched[i] = scale * (std::conj(target_.response.h) * h[i] +
                                  std::conj(target_.response.v) * v[i]);
        }
        Measurement result =
            sar::PointAnalysis(std::make_shared<HostRaster>(info, std::move(matched)), ideal,
                               {{{target_.position, place_, apparent_, crossSection}}})
                .measureNear(apparent_.x, apparent_.y);
        const std::size_t middle = chipSide / 2 * (chipSide + 1);
        addRatio(Stokes::of(h[middle], v[middle]), result);
        return result;
    }

private:
    [[nodiscard]] sar::Aperture aperture() const {
        const Axis one{0, 1, 1};
        sar::Aperture aperture(pulses_->collection(), processor_->settingsFor(one, one), nullptr);
        aperture.pulseWeights.clear();
        aperture.tx.clear();
        aperture.rx.clear();
        aperture.beams.clear();
        double total = 0;
        for (const std::size_t q : sar::samplePulses(sights_.size(), sampledPulses)) {
            total += aperture.pulseWeights.emplace_back(shareOf(sights_[q], target_.position));
            aperture.tx.push_back({sights_[q].tx});
            aperture.rx.push_back({sights_[q].rx});
        }
        for (double& weight : aperture.pulseWeights) {
            weight /= total;
        }
        return aperture;
    }

    /// The mean over the pulses. It hardly changes along a row, which is short.
    [[nodiscard]] std::vector<double> gainsOfRows(const Axis& y) const {
        const auto meanAt = [&](Vec3 place) {
            double sum = 0;
            for (const Sight& sight : sights_) {
                sum += shareOf(sight, place);
            }
            return sum / static_cast<double>(sights_.size());
        };
        // Rows may lie outside the beam.
        const double least = 0.1 * meanAt(target_.position);
        std::vector<double> gains(y.count);
        for (std::size_t j = 0; j < y.count; ++j) {
            gains[j] = std::max(meanAt(ground_->at(apparent_.x, y.at(j))), least);
        }
        return gains;
    }

    /// H and V, over their gain. The carrier's curvature is taken out, which would otherwise
    /// alias within a few cells of range.
    [[nodiscard]] std::array<std::vector<Complex>, 2> chips(const RasterInfo& info,
                                                            const RunContext& context) const {
        const Axis& x = info.x.values;
        const Axis& y = info.y.values;
        sar::FocusSettings settings = processor_->settingsFor(x, y);
        settings.pulses = lit_;
        const sar::Images images = sar::process({pulses_, settings, info}, context);
        std::array values{images.pairs[0]->values(), images.pairs[1]->values()};

        const std::vector<double> gains = gainsOfRows(y);
        std::vector<Vec3> positions(x.count * y.count);
        ground_->place(x, y, positions);
        const Sight& sight = sights_[sights_.size() / 2];
        const Surface slope = slopeAt(*ground_, apparent_);
        const Vec3 center = slope.at(apparent_.x, apparent_.y);
        const Vec3 gradient = gradientOn(slope, sight, center);
        const double perMetre = twoPi * processor_->collect().carrier() / speedOfLight;
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const Vec3 offset = Vec3{x.at(i % x.count), y.at(i / x.count), 0} - apparent_;
            const double curve =
                pathVia(sight, positions[i]) - pathVia(sight, center) - dot(gradient, offset);
            const Complex factor(std::polar(1 / gains[i / x.count], -perMetre * curve));
            values[0][i] *= factor;
            values[1][i] *= factor;
        }
        return values;
    }

    void addRatio(const Stokes& measured, Measurement& to) const {
        const Stokes ideal = Stokes::of(target_.response.h, target_.response.v);
        const bool isFinite = ideal.oppositeSense() > 1e-6F * ideal.s1;
        if (measured.s1 > 0) {
            to.figures.push_back({"cpr", "Circular polarisation ratio", measured.ratio(), "",
                                  isFinite ? std::optional<double>(ideal.ratio()) : std::nullopt});
        }
    }

    const Processor* processor_;
    const TrackGround* ground_;
    Target target_;
    Pulses* pulses_;
    sar::PulseBlock lit_;
    std::span<const Sight> sights_;
    Vec3 place_;
    Vec3 apparent_;
};

sar::PulseBlock pulsesLighting(std::span<const Sight> sights, Vec3 place) {
    sar::PulseBlock lit;
    for (std::size_t q = 0; q < sights.size(); ++q) {
        if (shareOf(sights[q], place) > 0) {
            lit.first = lit.count == 0 ? q : lit.first;
            lit.count = q + 1 - lit.first;
        }
    }
    return lit;
}

RunContext silenced(RunContext context) {
    context.onProgress = {};
    context.onFrame = {};
    return context;
}

constexpr const char* unlit = "The beam does not light it.";

Measurement measure(const Processor& processor, const Target& target, Pulses& pulses,
                    const RunContext& context) {
    const maps::Point place = processor.grid().projection().toMap(target.position);
    if (target.response.h == Complex() && target.response.v == Complex()) {
        return unmeasured(place, "It has no cross-section.");
    }
    const sar::PulseBlock lit = pulsesLighting(pulses.sights(), target.position);
    return lit.count < 2 ? unmeasured(place, unlit)
                         : Inspection(processor, target, pulses, lit).measure(silenced(context));
}

/// A measurement without its plots, which only the window shows.
struct MeasuredPoint {
    std::size_t index = 0;
    Measurement measurement;
};

void listMembers(auto& transfer, Is<MeasuredPoint> auto& point) {
    auto& m = point.measurement;
    transfer(point.index, m.x, m.y, m.figures, m.notes);
}

bool covers(const Axis& axis, double value) {
    return value >= axis.start - axis.step / 2 && value <= axis.last() + axis.step / 2;
}

} // namespace

TargetMeter::TargetMeter(const Processor& processor)
    : processor_(&processor), done_(processor.collect().targets().size()) {
    const TrackGrid& grid = processor.grid();
    for (std::size_t i = 0; i < done_.size(); ++i) {
        if (const maps::Point place = placeOf(i);
            !covers(grid.x.pixels, place.x) || !covers(grid.y.pixels, place.y)) {
            done_[i] = unmeasured(place, "It lies outside the image.");
        }
    }
}

maps::Point TargetMeter::placeOf(std::size_t index) const {
    return processor_->grid().projection().toMap(processor_->collect().targets()[index].position);
}

void TargetMeter::measureWithin(Columns columns, Pulses& pulses, const RunContext& context) {
    for (std::size_t i = 0; i < done_.size(); ++i) {
        if (!done_[i] && covers(processor_->grid().axisOf(columns), placeOf(i).x)) {
            done_[i] = measure(*processor_, processor_->collect().targets()[i], pulses, context);
        }
    }
}

std::string TargetMeter::findings() const {
    std::vector<MeasuredPoint> points;
    for (std::size_t i = 0; i < done_.size(); ++i) {
        if (const auto& done = done_[i]) {
            points.push_back({i, *done});
        }
    }
    return packed(points);
}

void TargetMeter::adopt(std::string_view findings) {
    std::vector<MeasuredPoint> points;
    unpackInto(findings, points);
    for (auto& [index, measurement] : points) {
        done_.at(index) = std::move(measurement);
    }
}

std::vector<Measurement> TargetMeter::finish(const RunContext& context) {
    std::vector<Measurement> all;
    for (std::size_t i = 0; i < done_.size(); ++i) {
        const Target& target = processor_->collect().targets()[i];
        if (const auto& done = done_[i]) {
            all.push_back(*done);
        } else if (const auto [from, to] =
                       processor_->lighting().spanLighting({&target.position, 1});
                   from < to) {
            const auto pulses = processor_->collect().pulses(from, to, silenced(context));
            all.push_back(measure(*processor_, target, *pulses, context));
        } else {
            all.push_back(unmeasured(placeOf(i), unlit));
        }
        all.back().title = fmt::format("Point {}", i + 1);
    }
    return all;
}

} // namespace cw::lunar
