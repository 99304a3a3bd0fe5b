#pragma once

// A stage's rows in groups, each of whose sources fit a block's shared memory.

#include "core/burst/engine/dedisperser.hpp"
#include "core/burst/engine/tree.hpp"

namespace cw::gpu::groups {

/// The samples of each row that a block sums.
inline constexpr int span = 1024;
inline constexpr int vectorSamples = sizeof(uint4) / sizeof(burst::Half);
inline constexpr int mostRows = 128;
inline constexpr int mostStrands = 96;
inline constexpr unsigned noTerm = 0xffff;

/// The samples of one source that a group reads.
struct Strand {
    burst::Ring ring;
    /// They begin this far before the block's first sample. Whole vectors, as are the others.
    int back = 0;
    int count = 0;
    int place = 0;
};

struct alignas(uint4) Offsets {
    /// In shared memory, of each term's first sample.
    std::array<std::uint16_t, roundUp(burst::widestBranching, vectorSamples)> ofTerms{};
};

struct Group {
    int firstRow = 0;
    int rows = 0;
    int firstStrand = 0;
    int strands = 0;
};

struct Grouping {
    std::vector<Group> groups;
    std::vector<Strand> strands;
    std::vector<Offsets> offsets;
    std::vector<burst::Ring> outputs;
    int mostSamples = 0;
    int mostTerms = 0;
};

/// Consecutive rows, as many as have their strands within `room` samples.
Grouping groupRows(const burst::Stage& stage, std::span<const burst::Ring> rings, int room);

} // namespace cw::gpu::groups
