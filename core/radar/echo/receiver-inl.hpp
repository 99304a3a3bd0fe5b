// The receiver's per-sample maths, on lanes. Included inside a namespace of lane operations, after
// receiver_plan.hpp and the SAR's echo-inl.hpp.

/// `early` and `late` are the table's two rows at `index`, which counts from the echo's first
/// sample.
template <class V, class U>
CW_INLINE Phasor<V> addEcho(Phasor<V> sum, const radar::Arrival& arrival, Phasor<V> amplitude,
                            Phasor<V> early, Phasor<V> late, U index) {
    constexpr std::uint32_t halfTurn = 1U << 31;
    const U phase = splat<U>(arrival.turns + halfTurn) + index * splat<U>(arrival.step);
    const V turns = mulAdd(upperBits(phase), splat<V>(0x1p-31F), splat<V>(-0.5F));
    const V blend = splat<V>(arrival.blend);
    const Phasor<V> pulse{mulAdd(late.re - early.re, blend, early.re),
                          mulAdd(late.im - early.im, blend, early.im)};
    return timesPlus(times(pulse, unitPhasor(turns)), amplitude, sum);
}

/// Every beam hears the same jammer. The receiver's own noise goes on while its gate is shut.
template <class V, class U>
CW_INLINE Phasor<V> finishSample(Phasor<V> echoes, V gate, const radar::RowNoise& row, U sample) {
    if (row.jammerAmplitude != 0) {
        echoes = addNoise(echoes, row.jammerAmplitude, row.jammerKey, 0, row.pulse, sample);
    }
    return addNoise(scaled(echoes, gate), 1.0F, row.thermalKey, row.beam, row.pulse, sample);
}
