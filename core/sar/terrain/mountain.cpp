#include "core/sar/terrain/mountain.hpp"

#include "core/base/random.hpp"

namespace cw::sar {
namespace {

class Mountain final : public Elevation {
public:
    Mountain(Geodetic foot, double relief, double width, std::uint64_t seed)
        : foot_(foot), compass_(compassAt(foot)), centre_(toCartesian(wgs84, foot)),
          relief_(relief), radius_(width / 2) {
        const Random random(seed, "mountain");
        std::uint64_t draw = 0;
        double wavenumber = 4;
        for (Octave& octave : octaves_) {
            double heading = twoPi * random.uniform(draw++);
            for (Wave& wave : octave) {
                heading += twoPi / 3 + 0.6 * random.uniform(draw++);
                wave = {wavenumber * std::cos(heading), wavenumber * std::sin(heading),
                        twoPi * random.uniform(draw++)};
            }
            wavenumber *= 2.1;
        }
    }

    /// East and north of the summit, in radii.
    [[nodiscard]] maps::Point locate(Geodetic place) const override {
        place.height = foot_.height;
        const Vec3 offset = (1 / radius_) * (toCartesian(wgs84, place) - centre_);
        return {dot(offset, compass_.east), dot(offset, compass_.north)};
    }

    [[nodiscard]] double heightAt(maps::Point p) const override {
        const double squared = p.x * p.x + p.y * p.y;
        if (!(squared < 1)) {
            return foot_.height;
        }
        // A crest runs along each line where a sum of waves is zero.
        double valleys = 0;
        double depth = 0.3;
        for (const Octave& octave : octaves_) {
            double sum = 0;
            for (const Wave& wave : octave) {
                sum += std::sin(wave.x * p.x + wave.y * p.y + wave.phase);
            }
            valleys += depth * std::sqrt(sum * sum + 0.05);
            depth *= 0.5;
        }
        const double cone = (1 - squared) * (1 - squared);
        return foot_.height + relief_ * cone * std::exp(-valleys * squared / (squared + 0.02));
    }

private:
    struct Wave {
        double x;
        double y;
        double phase;
    };
    using Octave = std::array<Wave, 3>;

    Geodetic foot_;
    Compass compass_;
    Vec3 centre_;
    double relief_;
    double radius_;
    std::array<Octave, 4> octaves_{};
};

} // namespace

std::shared_ptr<const Elevation> mountain(Geodetic foot, double relief, double width,
                                          std::uint64_t seed) {
    return std::make_shared<const Mountain>(foot, relief, width, seed);
}

} // namespace cw::sar
