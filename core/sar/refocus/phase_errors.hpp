#pragma once

#include "core/sar/refocus/clocks.hpp"
#include "core/sar/refocus/range_walk.hpp"
#include "core/sar/refocus/refocus_fields.hpp"

namespace cw::sar {

/// The phase errors in a cube's samples. Each part is empty if it is zero.
struct PhaseErrors {
    /// What all pairs share.
    Phases common{};
    /// [pair]: what each has besides, as when one satellite leaves its path.
    std::vector<Phases> own{};
    ClockErrors clocks{};

    /// 0 with clocks alone, 1 with a common error, and 2 with the pairs' own. The more freedom an
    /// estimate has, the better it fits clutter.
    [[nodiscard]] int freedom() const;
    /// Of one pair, without the clocks'.
    [[nodiscard]] Phases ofPath(std::size_t pair, std::size_t pulses) const;
};

/// Finds phase errors from what the pulses add to some bright points.
class ErrorFinder {
public:
    ErrorFinder(const Scenario& scenario, const Source& source);

    [[nodiscard]] AutofocusMethod method() const { return method_; }
    [[nodiscard]] const Clocks& clocks() const { return clocks_; }
    [[nodiscard]] const RangeWalk& walk() const { return walk_; }

    /// One pass over the cube of `job`, at the bright points of an image that was formed with the
    /// errors `known`. It gives estimates of the whole errors, and not of what is left of them, in
    /// the order of their freedom.
    [[nodiscard]] std::vector<PhaseErrors> find(Job job, const ImageSurvey& image,
                                                const PhaseErrors& known,
                                                const RunContext& context) const;
    /// As FocusSettings takes them.
    [[nodiscard]] std::vector<double> corrections(const PhaseErrors& errors) const;

private:
    struct Probed;

    [[nodiscard]] bool findsPaths() const { return method_ != AutofocusMethod::satellites; }
    [[nodiscard]] bool findsClocks() const { return method_ != AutofocusMethod::pga; }
    [[nodiscard]] std::vector<Vec3> choosePoints(const ImageSurvey& image,
                                                 const RunContext& context) const;
    [[nodiscard]] Probed gather(std::span<const Complex> values, std::size_t probes) const;
    [[nodiscard]] std::vector<Phases> ownErrors(const PairHistories& histories,
                                                const Phases& common,
                                                const RunContext& context) const;
    [[nodiscard]] Phases clockError(const PhaseErrors& errors, std::size_t pair) const;

    const Source* source_;
    AutofocusMethod method_;
    std::size_t mostPoints_;
    Clocks clocks_;
    RangeWalk walk_;
};

} // namespace cw::sar
