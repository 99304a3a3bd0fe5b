#pragma once

#include "core/signal/fft.hpp"
#include "core/transponder/engine/kernels.hpp"

#include <memory>

namespace cw::cpu {

std::unique_ptr<transponder::Kernels> makeTransponderKernels();

/// The memory of one search by the matched filters.
struct BankMemory {
    AlignedVector<float> planes;
    AlignedVector<transponder::Level> levels;
    std::vector<transponder::Flags> preambles;
    std::vector<transponder::Flags> brackets;
    /// The first point of each vector of levels, and of those that a filter has not ruled out.
    std::vector<int> points;
    std::vector<int> kept;
};

/// For video that the host has changed. Its size is a multiple of `flagsInWord`.
transponder::Findings searchVideo(const transponder::Bank& bank, std::span<const Complex> video,
                                  float noise, BankMemory& memory);

} // namespace cw::cpu
