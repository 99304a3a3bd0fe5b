#pragma once

#include "core/base/axis.hpp"
#include "core/sar/model/strokes.hpp"

namespace cw::sar {

/// A scenario's strokes, ready to lay on any grid.
class Painting {
public:
    /// Throws FieldError for an empty path, and for more pieces than can be laid quickly.
    explicit Painting(const Scenario& scenario);

    /// Around each stroke that reflects.
    [[nodiscard]] std::vector<Bounds> extents() const;

    /// Lays the strokes in order over sigma zero, in rows of ascending y. A cell that is partly
    /// covered takes its share, so that a stroke keeps its cross-section on any grid.
    void apply(const Axis& x, const Axis& y, std::span<float> sigmaZero) const;

private:
    /// Bars of one level.
    struct Layer {
        std::vector<Bar> bars;
        Bounds bounds;
        float sigmaZero = 0;
    };

    std::vector<Layer> layers_;
};

} // namespace cw::sar
