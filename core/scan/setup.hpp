#pragma once

#include "core/run/report.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/scan/echoes.hpp"
#include "core/scan/targets.hpp"

namespace cw::scan {

/// All that follows from a scenario without computing: the scan, and the image that it asks for.
/// A medium becomes free space at frequencies that have its wavelengths.
class Setup {
public:
    /// Reads the scenario's files. Throws InputError or Cancelled.
    explicit Setup(Scenario scenario, const std::stop_token& stop = {});

    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    /// Null for a simulation.
    [[nodiscard]] const std::shared_ptr<const Sweeps>& recorded() const { return recorded_; }
    /// As they were sent, whatever the medium.
    [[nodiscard]] const Axis& frequency() const { return frequency_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }
    [[nodiscard]] const Echoes& echoes() const { return echoes_; }
    [[nodiscard]] const sar::FocusSettings& settings() const { return settings_; }
    /// Of the slices of a planar scan.
    [[nodiscard]] const Axis& depths() const { return depths_; }

    /// The longest distance from the antenna to anything that the images show, roughly.
    [[nodiscard]] double reach() const;
    /// With a planar scan `depth` above the pixels. A rail ignores it.
    [[nodiscard]] sar::Collection collection(double depth) const;
    [[nodiscard]] Report report() const;

private:
    [[nodiscard]] double wavelengthAt(double hertz) const;
    [[nodiscard]] double rangeCell() const;
    [[nodiscard]] double unambiguousRange() const;
    /// Of the angle from the middle of the scan's longer side to its end, seen from a range.
    [[nodiscard]] double sineAt(double range) const;
    /// Of the widest angle that the step samples well.
    [[nodiscard]] double widestSine() const;
    [[nodiscard]] double crossRangeCell(double range) const;
    [[nodiscard]] sar::Collection collectionOf(const std::vector<Vec3>& positions,
                                               double depth) const;

    void simulate();
    [[nodiscard]] sar::Bounds regionOfTargets() const;
    [[nodiscard]] sar::Bounds regionOfEchoes() const;
    [[nodiscard]] double chooseSpacing(const sar::Bounds& region) const;
    void chooseGrid();
    void chooseDepths();
    [[nodiscard]] std::vector<std::string> warnings() const;

    Scenario scenario_;
    std::shared_ptr<const Sweeps> recorded_;
    Axis frequency_;
    Layout layout_;
    std::vector<Target> targets_;
    Echoes echoes_;
    sar::FocusSettings settings_;
    Axis depths_;
};

} // namespace cw::scan
