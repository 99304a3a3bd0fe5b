#pragma once

// The CPU's loops over the rings of a search, each for a part that one thread does.

#include "core/burst/engine/dedisperser.hpp"

namespace cw::cpu {

/// The rings of one level.
struct LevelRings {
    burst::Half* memory = nullptr;
    std::span<const burst::Ring> rows;
};

/// Sums one tile of a stage's rows from `firstRow` to before `endRow`.
void sumRows(const burst::Stage& stage, const LevelRings& rings, std::size_t firstRow,
             std::size_t endRow, std::int64_t tileStart);

/// Each of the cellSamples values of `out` is the mean of `ratio` of `in`, a power of two to 16.
void decimateCell(const burst::Half* in, int ratio, burst::Half* out);

inline constexpr std::size_t boxcarScratchFloats =
    std::size_t{3} * (burst::tileSamples + 2 * burst::cellSamples);

/// Adds the peaks of one tile of a trial, without their level and trial.
void searchTile(const burst::Trial& trial, const LevelRings& rings, std::int64_t tileStart,
                float threshold, float* scratch, std::vector<burst::Peak>& peaks);

} // namespace cw::cpu
