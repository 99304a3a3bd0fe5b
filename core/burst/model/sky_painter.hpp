#pragma once

#include "core/burst/model/patch.hpp"
#include "core/burst/model/sky.hpp"

#include <memory>

namespace cw::burst {

/// Adds a sky's pulses to patches. No value depends on how the patches are cut, and any threads may
/// paint at once.
class SkyPainter {
public:
    /// The band outlives it. Channels whose `noise` is 0 get nothing and do not count towards any
    /// S/N. If it is empty, all are live.
    SkyPainter(const Sky& sky, const Band& band, std::vector<float> noise = {});
    ~SkyPainter();

    /// Whether any pulse may reach into these samples.
    [[nodiscard]] bool touches(std::int64_t first, std::int64_t end) const;
    void paint(const Patch& patch) const;

private:
    class Emitter;

    int channels_;
    std::vector<float> noise_;
    std::vector<std::unique_ptr<const Emitter>> emitters_;
};

/// What one nominal core takes to paint one spectrum, on average.
double paintingSeconds(const Sky& sky, const Band& band, std::int64_t samples);

} // namespace cw::burst
