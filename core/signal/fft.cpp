#include "core/signal/fft.hpp"

#include <fftw3.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace cw {
namespace {

/// FFTW's planner is not thread-safe.
std::mutex plannerMutex;

fftwf_complex* asFftw(const Complex* values) {
    return reinterpret_cast<fftwf_complex*>(const_cast<Complex*>(values));
}

} // namespace

Fft::Fft(std::size_t size, FftSign sign) {
    const AlignedVector<Complex> in(size);
    const AlignedVector<Complex> out(size);
    const std::scoped_lock lock(plannerMutex);
    // Measured plans would cost seconds at start-up and round differently from run to run.
    plan_ = {fftwf_plan_dft_1d(static_cast<int>(size), asFftw(in.data()), asFftw(out.data()),
                               static_cast<int>(sign), FFTW_ESTIMATE),
             [](fftwf_plan plan) {
                 const std::scoped_lock destroying(plannerMutex);
                 fftwf_destroy_plan(plan);
             }};
}

void Fft::operator()(const AlignedVector<Complex>& in, AlignedVector<Complex>& out) const {
    (*this)(in.data(), out.data());
}

void Fft::operator()(const Complex* in, Complex* out) const {
    fftwf_execute_dft(plan_.get(), asFftw(in), asFftw(out));
}

std::size_t fastFftSize(std::size_t minimum) {
    std::size_t best = std::bit_ceil(minimum);
    for (const std::size_t odd : {3U, 5U, 9U, 25U}) {
        best =
            std::min(best, odd * std::bit_ceil(std::max<std::size_t>(divideUp(minimum, odd), 4)));
    }
    return best;
}

} // namespace cw
