#include "core/sar/sicd/plan.hpp"

#include "core/sar/sicd/spectrum.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar::sicd {
namespace {

/// SICD recommends this range of samples for each that the bandwidth needs.
constexpr double leastOversampling = 1.1;
constexpr double mostOversampling = 2.2;
/// Along each axis. More would take far longer than the image that was asked for.
constexpr double mostRefinement = 4;
/// In pixels, or in half resolutions if those are larger.
constexpr double harmlessShift = 0.1;
/// A spectrum this near to the extent of a window with its resolution has that window's shape.
constexpr double windowTolerance = 0.06;
constexpr std::size_t windowSamples = 256;
constexpr std::size_t describedOrder = 3;
constexpr std::size_t shiftOrder = 4;

class Planner {
public:
    Planner(std::filesystem::path file, const Subject& subject)
        : file_(std::move(file)), subject_(&subject) {
        plan_.grid = subject.settings.grid;
        requireImageOfEarth();
        const Vec3 center = imageAt(0, 0);
        std::optional<Timeline> timeline = timelineOf(subject, center);
        if (!timeline) {
            refuse("needs an antenna that moves; write .h5 instead");
        }
        plan_.timeline = *std::move(timeline);
        plan_.projection.center = center;
        plan_.projection.paths = plan_.timeline.paths;
    }

    Plan plan() {
        const Spectrum spectrum(*subject_, plan_.timeline);
        Projection& projection = plan_.projection;
        orient(spectrum.middleAt(projection.center).time);
        const FocusSettings& settings = subject_->settings;
        plan_.row = direction(
            spectrum.profileAt(projection.center, projection.rowAxis, projection.columnAxis),
            settings.rangeWindow, plan_.cosine, plan_.sine);
        plan_.column = direction(
            spectrum.profileAt(projection.center, projection.columnAxis, projection.rowAxis),
            subject_->collection.beams.empty() ? settings.azimuthWindow : Taper::none, -plan_.sine,
            plan_.cosine);
        projection.time = fit(describedOrder, [&](double xrow, double ycol) {
            return spectrum.middleAt(imageAt(xrow, ycol)).time;
        });
        const double detail = std::max(std::min(plan_.grid.x.step, plan_.grid.y.step),
                                       std::min(plan_.row.width, plan_.column.width) / 2);
        plan_.resamples = largestShift() > harmlessShift * detail;
        follow(plan_.row, spectrum, {1, 0, 0});
        follow(plan_.column, spectrum, {0, 1, 0});
        std::ranges::transform(plan_.cornerPlaces(), plan_.corners.begin(), [&](Vec3 place) {
            const Vec3 shown = shownAt(place.x, place.y);
            return toGeodetic(wgs84, imageAt(shown.x, shown.y));
        });
        return plan_;
    }

private:
    [[noreturn]] void refuse(std::string_view problem) const {
        throw InputError(fmt::format("{}: SICD {}", file_.string(), problem));
    }

    [[noreturn]] void refuseSpacing(const Direction& direction, double spacing) const {
        refuse(fmt::format("does not allow pixels too coarse for the data's bandwidth; lower the "
                           "spacing from {} to {}, or leave it at auto",
                           formatFigure(spacing, "m"),
                           formatFigure(1 / (1.2 * direction.extent), "m")));
    }

    void requireImageOfEarth() const {
        if (const Frame frame = subject_->collection.frame; frame != Frame::earth) {
            refuse(frame == Frame::local
                       ? "needs a place on the Earth, and these data are in a local frame; write "
                         ".h5 instead"
                       : "describes only the Earth, not the Moon; write .tif or .h5 instead");
        }
        if (!subject_->products.image) {
            refuse("holds an image; add image to --products");
        }
        if (subject_->settings.ground) {
            refuse("cannot describe pixels on a map or on terrain; focus onto level ground, or "
                   "write .tif or .h5 instead");
        }
        if (plan_.grid.x.count < 2 || plan_.grid.y.count < 2) {
            refuse("needs an image of at least 2 x 2 pixels; make it larger");
        }
    }

    /// The image's ground, at some metres from its centre along the rows and columns.
    [[nodiscard]] Vec3 imageAt(double u, double v) const {
        return plan_.grid.surface.at(plan_.grid.x.middle() + plan_.cosine * u - plan_.sine * v,
                                     plan_.grid.y.middle() + plan_.sine * u + plan_.cosine * v);
    }

    /// The ground's change with a metre along `unitStep`.
    [[nodiscard]] Vec3 tangent(Vec3 place, Vec3 unitStep) const {
        const Vec3 ahead = place + 0.5 * unitStep;
        const Vec3 behind = place - 0.5 * unitStep;
        return imageAt(ahead.x, ahead.y) - imageAt(behind.x, behind.y);
    }

    /// Rows run away from the radar, on the plane that touches the ground at the image's centre.
    void orient(double time) {
        Projection& projection = plan_.projection;
        const Vec3 sight = projection.center - projection.paths.referenceAt(time).position;
        const double x = dot(sight, tangent({}, {1, 0, 0}));
        const double y = dot(sight, tangent({}, {0, 1, 0}));
        if (!(std::hypot(x, y) > 1e-6 * length(sight))) {
            refuse("cannot describe ground that is seen from straight above; write .h5 instead");
        }
        const auto sign = [](double value) { return value > 0 ? 1 : -1; };
        plan_.cosine = std::abs(x) > std::abs(y) ? sign(x) : 0;
        plan_.sine = plan_.cosine == 0 ? sign(y) : 0;
        projection.rowAxis = unit(tangent({}, {1, 0, 0}));
        projection.columnAxis = unit(perpendicular(tangent({}, {0, 1, 0}), projection.rowAxis));
    }

    /// Along the image's direction (x, y), of which one is 0.
    [[nodiscard]] Direction direction(const Spectrum::Profile& profile, Taper window, int x,
                                      int y) {
        if (profile.weights.empty()) {
            refuse("needs data that resolve the ground along both axes; write .h5 instead");
        }
        Direction made{.values = {},
                       .carrier = profile.center,
                       .bandwidth = profile.extent,
                       .extent = profile.extent,
                       .width = widthTimesExtent(profile.weights) / profile.extent,
                       .weights = profile.weights};
        const std::vector<double> taper = taperWeights(window, windowSamples);
        if (const double bandwidth = widthTimesExtent(taper) / made.width;
            std::abs(profile.extent / bandwidth - 1) < windowTolerance) {
            made.bandwidth = bandwidth;
            made.window = window;
            made.weights = taper;
        }
        Axis& axis = x != 0 ? plan_.grid.x : plan_.grid.y;
        // A sheared spectrum's ends may wrap without meeting, so its chord is what must fit.
        const double chordOversampling = 1 / (profile.chord * axis.step);
        if (!made.window && leastOversampling * profile.extent * axis.step > 1 &&
            profile.chord < (1 - windowTolerance) * profile.extent &&
            chordOversampling >= leastOversampling && chordOversampling <= mostOversampling) {
            made.bandwidth = profile.chord;
            made.weights.clear();
        }
        axis = refined(axis, made);
        sample(made, axis, x + y > 0 ? axis.count / 2 : (axis.count - 1) / 2);
        return made;
    }

    /// With pixels put between the axis's own, if it has too few for the bandwidth.
    [[nodiscard]] Axis refined(const Axis& axis, const Direction& direction) const {
        const double factor = std::ceil(leastOversampling * direction.bandwidth * axis.step);
        if (factor > mostRefinement) {
            refuseSpacing(direction, axis.step);
        }
        return factor > 1 ? Axis::around(axis.middle(), axis.step / factor,
                                         axis.count * static_cast<std::size_t>(factor))
                          : axis;
    }

    /// Keeps as many pixels as the bandwidth needs. `before` of them come before the centre.
    static void sample(Direction& direction, const Axis& axis, std::size_t before) {
        const double oversampling = 1 / (direction.bandwidth * axis.step);
        const std::size_t after = axis.count - 1 - before;
        direction.stride =
            static_cast<std::size_t>(std::min(std::ceil(oversampling / mostOversampling),
                                              static_cast<double>(std::max(before, after))));
        const double step = axis.step * static_cast<double>(direction.stride);
        const std::size_t kept = before / direction.stride;
        direction.values = {-step * static_cast<double>(kept), step,
                            kept + 1 + after / direction.stride};
    }

    [[nodiscard]] Polynomial2 fit(std::size_t order,
                                  const std::function<double(double, double)>& function) const {
        return fitOver(plan_.row.values, plan_.column.values, order, function);
    }

    /// How far from its pixel SICD's projection would put a corner of the image as it is.
    [[nodiscard]] double largestShift() const {
        const Projection& projection = plan_.projection;
        Vec3 sight;
        Vec3 turning;
        for (const Platform& end : projection.paths.endsAt(projection.time(0, 0))) {
            const Vec3 toEnd = end.position - projection.center;
            sight = sight + unit(toEnd);
            turning = turning + (1 / length(toEnd)) * perpendicular(end.velocity, unit(toEnd));
        }
        const Vec3 contour = cross(sight, turning);
        const Vec3 up = cross(projection.rowAxis, projection.columnAxis);
        if (!(std::abs(dot(contour, up)) > 1e-6 * length(contour))) {
            refuse("cannot describe ground that lies on the track; write .h5 instead");
        }
        double largest = 0;
        for (const Vec3 place : plan_.cornerPlaces()) {
            const Vec3 off = imageAt(place.x, place.y) - projection.onPlane(place.x, place.y);
            largest = std::max(largest, length(off - dot(off, up) / dot(contour, up) * contour));
        }
        return largest;
    }

    /// Where in the image a place of the SICD is taken from, as for `imageAt`.
    [[nodiscard]] Vec3 shownAt(double xrow, double ycol) const {
        if (!plan_.resamples) {
            return {xrow, ycol, 0};
        }
        const std::optional<Vec3> place = plan_.projection.meet(plan_.grid.surface, xrow, ycol);
        if (!place) {
            refuse("cannot describe an image that reaches beneath the track; make it smaller");
        }
        const double x = place->x - plan_.grid.x.middle();
        const double y = place->y - plan_.grid.y.middle();
        return {plan_.cosine * x + plan_.sine * y, plan_.cosine * y - plan_.sine * x, 0};
    }

    /// Fits what changes over the image.
    void follow(Direction& direction, const Spectrum& spectrum, Vec3 unitStep) const {
        const Projection& projection = plan_.projection;
        const Vec3 axis = projection.onPlane(unitStep.x, unitStep.y) - projection.center;
        const auto inImage = [&](double xrow, double ycol) {
            const Vec3 shown = shownAt(xrow, ycol);
            return dot(spectrum.middleAt(imageAt(shown.x, shown.y)).frequency,
                       tangent(shown, unitStep));
        };
        const auto onPlane = [&](double xrow, double ycol) {
            return dot(spectrum.middleAt(projection.onPlane(xrow, ycol)).frequency, axis);
        };
        // A lopsided spectrum's mean is not the middle of its extent, but moves as that does.
        const double mean = onPlane(0, 0);
        direction.offset = fit(describedOrder, [&](double xrow, double ycol) {
            return (plan_.resamples ? onPlane(xrow, ycol) : inImage(xrow, ycol)) - mean;
        });
        if (plan_.resamples) {
            if (direction.extent * direction.imageSpacing() > 1 + windowTolerance) {
                refuseSpacing(direction, direction.imageSpacing());
            }
            direction.imageCarrier = fit(describedOrder, [&](double xrow, double ycol) {
                return inImage(xrow, ycol) + direction.carrier - mean;
            });
            direction.shift = fit(shiftOrder, [&](double xrow, double ycol) {
                return dot(shownAt(xrow, ycol) - Vec3{xrow, ycol, 0}, unitStep);
            });
        }
    }

    std::filesystem::path file_;
    const Subject* subject_;
    Plan plan_{};
};

} // namespace

std::array<Vec3, 4> Plan::cornerPlaces() const {
    const Axis& x = row.values;
    const Axis& y = column.values;
    return {{{x.start, y.start, 0},
             {x.start, y.last(), 0},
             {x.last(), y.last(), 0},
             {x.last(), y.start, 0}}};
}

Plan planSicd(const std::filesystem::path& file, const Subject& subject) {
    return Planner(file, subject).plan();
}

} // namespace cw::sar::sicd
