#pragma once

#include "core/lunar/model/clocks.hpp"
#include "core/lunar/model/rough_ground.hpp"

#include <map>

namespace cw::lunar {

/// Amplitudes in the converter's counts, of both polarisations together but for the noise.
struct Levels {
    double direct = 0;
    /// Header::calibration.
    double unitEcho = 0;
    double noise = 0;
};

/// Makes the receiver's samples in blocks, each of which depends on nothing but the scenario.
class SimulatedSamples final : public Samples {
public:
    /// `elevation` may be null. It and the geometry outlive the samples.
    SimulatedSamples(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                     const sar::Elevation* elevation);

    [[nodiscard]] const RoughGround& ground() const { return ground_; }
    [[nodiscard]] const Clocks& clocks() const { return clocks_; }
    [[nodiscard]] const Levels& levels() const { return levels_; }
    /// Those that each pulse meets in the middle of the collect.
    [[nodiscard]] double patches() const;

    [[nodiscard]] Conversion conversion() const override;
    void prepare(SampleRange range, const RunContext& context) override;
    void read(std::size_t polarisation, SampleRange range, char* bytes) const override;

private:
    using Block = std::array<std::vector<char>, polarisations>;
    struct Bursts;

    [[nodiscard]] SampleRange rangeOf(std::int64_t block) const;
    [[nodiscard]] std::array<Sight, 3> sightsOver(SampleRange range) const;
    [[nodiscard]] std::vector<RoughGround::TileIndex>
    tilesSeen(std::span<const Sight> sights) const;
    [[nodiscard]] std::vector<std::shared_ptr<const Scatterers>>
    gatherScatterers(std::span<const Sight> sights);
    /// When the pulses that were sent arrive by the direct path, from `from` to `to` at least.
    [[nodiscard]] std::vector<double> arrivals(double from, double to) const;
    [[nodiscard]] Bursts directBursts(SampleRange range) const;
    [[nodiscard]] Bursts echoBursts(SampleRange range, const RunContext& context);
    [[nodiscard]] Block simulate(SampleRange range, const RunContext& context);

    const Geometry* geometry_;
    RoughGround ground_;
    Clocks clocks_;
    bool wide_;
    Levels levels_;
    std::uint64_t seed_;
    std::int64_t blockSamples_;
    std::map<RoughGround::TileIndex, std::shared_ptr<const Scatterers>> tiles_;
    std::map<std::int64_t, Block> blocks_;
};

} // namespace cw::lunar
