#include "core/scan/targets.hpp"

#include "core/scan/fields.hpp"

#include <fmt/format.h>

namespace cw::scan {
namespace {

constexpr double mostPatches = 1 << 21;

/// Adds the lit sides of targets to a scene.
struct Mesher {
    /// Patches a quarter of the shortest wavelength apart have no grating lobes.
    double spacing;
    /// In the middle of the band.
    double wavelength;
    const Layout& layout;
    sar::Scene scene{};

    [[nodiscard]] Vec3 towardsScan(const Target& target) const {
        const sar::Bounds& e = layout.extent;
        const Vec3 sight = 0.5 * Vec3{e.left + e.right, e.bottom + e.top} - target.center;
        const bool isPipe = target.shape == Target::Shape::cylinder && layout.isPlanar;
        return isPipe ? Vec3{sight.x, 0, sight.z} : sight;
    }

    [[nodiscard]] double patchesAlong(double length) const {
        return std::max(std::ceil(length / spacing), 8.0);
    }

    /// The patches of a cylinder lie in one ring beside a rail, and along a plane's whole side.
    [[nodiscard]] double ringsOf(const Target& target) const {
        if (target.shape == Target::Shape::sphere) {
            return patchesAlong(pi / 2 * target.radius);
        }
        return layout.isPlanar ? patchesAlong(layout.extent.top - layout.extent.bottom) : 1;
    }

    void add(Vec3 position, double amplitude) {
        scene.position.push_back(position);
        scene.reflectivity.emplace_back(static_cast<float>(amplitude));
    }

    /// By stationary phase, a line of patches that curves away from the wave with radius r echoes
    /// as a length sqrt(wavelength r / 2) of it would.
    [[nodiscard]] double glintLength(const Target& target) const {
        const double centre = length(towardsScan(target));
        return std::sqrt(wavelength * target.radius * (centre - target.radius) / centre / 2);
    }

    void addCylinder(const Target& target) {
        const Vec3 front = unit(towardsScan(target));
        const Vec3 axis = layout.isPlanar ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
        const double count = patchesAlong(pi * target.radius);
        const double rings = ringsOf(target);
        const double pitch =
            layout.isPlanar ? (layout.extent.top - layout.extent.bottom) / rings : 0;
        double weight =
            std::sqrt(target.crossSection) * pi * target.radius / count / glintLength(target);
        if (layout.isPlanar) {
            weight *=
                pitch / std::sqrt(wavelength * (length(towardsScan(target)) - target.radius) / 2);
        }
        for (int ring = 0; ring < rings; ++ring) {
            const Vec3 middle = target.center + (ring - (rings - 1) / 2) * pitch * axis;
            for (int i = 0; i < count; ++i) {
                const double angle = pi * ((i + 0.5) / count - 0.5);
                add(middle + target.radius *
                                 (std::cos(angle) * front + std::sin(angle) * cross(axis, front)),
                    weight * std::cos(angle));
            }
        }
    }

    void addSphere(const Target& target) {
        const Vec3 front = unit(towardsScan(target));
        const Vec3 side = unit(cross(front, {0, 1, 0}));
        const double rings = ringsOf(target);
        const double density = std::sqrt(target.crossSection) / std::pow(glintLength(target), 2);
        for (int ring = 0; ring < rings; ++ring) {
            const double angle = pi / 2 * (ring + 0.5) / rings;
            const double girth = twoPi * target.radius * std::sin(angle);
            const double count = patchesAlong(girth);
            const double area = girth / count * pi / 2 * target.radius / rings;
            for (int i = 0; i < count; ++i) {
                const double turn = twoPi * i / count;
                const Vec3 out = std::cos(turn) * side + std::sin(turn) * cross(front, side);
                add(target.center +
                        target.radius * (std::cos(angle) * front + std::sin(angle) * out),
                    density * area * std::cos(angle));
            }
        }
    }
};

} // namespace

std::vector<Target> targetsOf(const Scenario& scenario, const Layout& layout) {
    const TargetFields& f = fields().target;
    std::vector<Target> targets;
    for (std::size_t i = 0; i < scenario.items(targetSection); ++i) {
        const Target& target =
            targets.emplace_back(chosen<Target::Shape>(scenario, f.shape, i),
                                 Vec3{scenario.quantity(f.x, i), scenario.quantity(f.y, i),
                                      layout.isPlanar ? -scenario.quantity(f.depth, i) : 0},
                                 scenario.applies(f.radius, i) ? scenario.quantity(f.radius, i) : 0,
                                 scenario.quantity(f.crossSection, i));
        if ((layout.isPlanar ? -target.center.z : target.center.x) <= target.radius) {
            scenario.reject(layout.isPlanar ? f.depth : f.x,
                            "must put the whole target in front of the antenna; raise it", i);
        }
    }
    return targets;
}

sar::Scene sceneOf(const Scenario& scenario, const Layout& layout, const Axis& frequency) {
    Mesher mesher{speedOfLight / frequency.last() / 4, speedOfLight / frequency.middle(), layout};
    std::size_t item = 0;
    for (const Target& target : targetsOf(scenario, layout)) {
        const double most = mesher.ringsOf(target) * mesher.patchesAlong(twoPi * target.radius);
        if (target.shape == Target::Shape::point) {
            mesher.add(target.center, std::sqrt(target.crossSection));
        } else if (static_cast<double>(mesher.scene.position.size()) + most > mostPatches) {
            scenario.reject(
                fields().target.radius,
                fmt::format("takes the scene past {} patches; make the targets smaller, "
                            "or the frequencies lower",
                            mostPatches),
                item);
        } else if (target.shape == Target::Shape::cylinder) {
            mesher.addCylinder(target);
        } else {
            mesher.addSphere(target);
        }
        ++item;
    }
    return std::move(mesher.scene);
}

std::vector<Complex> clutterOf(const Scenario& scenario, const Axis& frequency) {
    const DisturbanceFields& f = fields().disturbance;
    const double cables = scenario.quantity(fields().path.delay);
    const double toWall =
        2 * scenario.quantity(f.wallRange) * refractiveIndex(scenario) / speedOfLight;
    const double coupling = std::sqrt(powerOfLevel(scenario, f.coupling));
    const double wall = std::sqrt(powerOfLevel(scenario, f.wall));
    std::vector<Complex> clutter;
    for (std::size_t k = 0; k < frequency.count; ++k) {
        const double turning = -twoPi * frequency.at(k);
        clutter.emplace_back(std::polar(coupling, turning * cables) +
                             std::polar(wall, turning * (cables + toWall)));
    }
    return clutter;
}

double powerOfLevel(const Scenario& scenario, const Field& field) {
    const double level = scenario.quantity(field);
    return level > field.minimum ? fromDecibels(level) : 0;
}

} // namespace cw::scan
