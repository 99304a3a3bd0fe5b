#pragma once

#include "core/base/axis.hpp"
#include "core/io/picture.hpp"
#include "core/sar/model/bounds.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar {

/// What covers the ground beneath the strokes.
class Pattern {
public:
    /// In the order of the field's choices.
    enum class Type { harbour, picture, checkerboard, rings, random, points, landscape, blank };

    /// Throws FieldError if a picture is missing or cannot be read.
    Pattern(const Scenario& scenario, const PictureReader& readPicture);

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] bool reflects() const { return type_ != Type::points && type_ != Type::blank; }
    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] double height() const { return height_; }
    [[nodiscard]] Bounds bounds() const {
        return {-width_ / 2, width_ / 2, -height_ / 2, height_ / 2};
    }

    /// The part of a cell that lies on the pattern, from 0 to 1.
    [[nodiscard]] double share(double x, double y, double xStep, double yStep) const;
    /// In rows of ascending y. A picture's power is averaged over each cell.
    [[nodiscard]] std::vector<float> sigmaZero(const Axis& x, const Axis& y) const;

private:
    /// Null for a pattern that is a formula.
    [[nodiscard]] std::shared_ptr<const Picture> picture() const;
    [[nodiscard]] double formula(double x, double y) const;

    Type type_;
    std::shared_ptr<const Picture> picture_;
    double width_ = 0;
    double height_ = 0;
    double repeats_;
    double backscatter_;
    std::uint64_t seed_;
};

} // namespace cw::sar
