#pragma once

#include "core/sar/refocus/held_cube.hpp"
#include "core/sar/refocus/phase_errors.hpp"

namespace cw::sar {

/// The search for a cube's phase errors. docs/sar/autofocus.md has the method.
class Autofocus {
public:
    /// Whether the scenario asks for one that its cube allows. If not, `warnings` may say why.
    static bool isWanted(const Scenario& scenario, const Collection& collection,
                         std::vector<std::string>& warnings);

    /// Searches, and passes each better image to the context's `onFrame`. Throws as `process` does.
    Autofocus(const Scenario& scenario, const Source& source, HeldCube& cube,
              const RunContext& context);

    /// For FocusSettings. Empty if none makes the image sharper.
    [[nodiscard]] const std::vector<double>& corrections() const { return corrections_; }
    /// What was found, and what it did for the finished image.
    [[nodiscard]] std::vector<Figure> figures(const Raster& image, const RunContext& context) const;
    /// What could not be found.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// The errors over the aperture, beside the true ones of a simulation.
    [[nodiscard]] std::vector<Plot> plots() const;

private:
    /// Takes an estimate if it makes a sharper image than `best`. True if another round may help.
    bool consider(PhaseErrors errors, HeldCube& cube, ImageSurvey& best, const RunContext& context);
    [[nodiscard]] std::shared_ptr<const Raster> form(Job job, std::vector<double> corrections,
                                                     const RunContext& context);

    const Source* source_;
    ErrorFinder finder_;
    PhaseErrors errors_;
    std::vector<double> corrections_;
    double firstSharpness_ = 0;
    int passes_ = 0;
};

} // namespace cw::sar
