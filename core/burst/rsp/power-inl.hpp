// The power of fine channels, on lanes of beamlets. Included inside a namespace of lane operations,
// after power_kernel.hpp, decode-inl.hpp and fft-inl.hpp.

/// Adds one pass over one frame. `wordBefore(end)` loads what voltageOf takes. A lost sample counts
/// as 0.
template <std::size_t Length, class V, class Load>
CW_INLINE void addFrame(const burst::rsp::PowerShape& shape, const std::byte* const* rows,
                        const float* weights, const Load& wordBefore,
                        std::array<V, Length>& powers) {
    const int bits = shape.bits;
    const auto fine = static_cast<std::size_t>(shape.fine);
    for (int polarization = 0; polarization < 2; ++polarization) {
        const int end = endOfPolarization(polarization, bits);
        std::array<Phasor<V>, Length> folded;
        CW_UNROLL
        for (std::size_t t = 0; t < Length; ++t) {
            folded[t] = {splat<V>(0), splat<V>(0)};
        }
        for (std::size_t first = 0; first < fine; first += Length) {
            CW_UNROLL
            for (std::size_t t = 0; t < Length; ++t) {
                if (const std::byte* row = rows[first + t]) [[likely]] {
                    const float* weight = weights + 2 * (first + t);
                    folded[t] = timesPlus(voltageOf(wordBefore(row + end), bits),
                                          {splat<V>(weight[0]), splat<V>(weight[1])}, folded[t]);
                }
            }
        }
        const std::array<Phasor<V>, Length> bins = smallFft<-1>(folded);
        CW_UNROLL
        for (std::size_t k = 0; k < Length; ++k) {
            powers[k] = mulAdd(bins[k].re, bins[k].re, mulAdd(bins[k].im, bins[k].im, powers[k]));
        }
    }
}
