// A frame's noise and DC offset, from its quiet cells. It is included after front-inl.hpp, where
// there are also `lanes`, `loadCells`, and the `total` and `highestOf` of the lanes.

/// The mean and the power of a NoiseCell, from the sums over it of its runs less `pivot`, and of
/// their powers.
CW_INLINE CellSums cellOfSums(const transponder::FrameLayout& layout, CellSums sums,
                              Phasor<Floats> pivot) {
    const auto share = splat<Floats>(1 / static_cast<float>(layout.cellSamples()));
    const auto perRun = splat<Floats>(1 / static_cast<float>(layout.run));
    const Phasor<Floats> mean = scaled(sums.sum, share);
    // The mean takes one of a cell's 16 degrees of freedom.
    return {scaled(plus(pivot, mean), perRun),
            (sums.power * share - powerIn(mean)) * perRun * splat<Floats>(16.0F / 15)};
}

/// The mean of the cells of `values` at whose places `sum` has less power than `limit`.
CW_INLINE transponder::NoiseCell meanOfQuiet(const transponder::NoiseCell* sum,
                                             const transponder::NoiseCell* values,
                                             transponder::Extent cells, float limit) {
    const auto zero = splat<Floats>(0);
    const auto limits = splat<Floats>(limit);
    CellSums sums{{zero, zero}, zero};
    Floats counts = zero;
    for (int i = cells.first; i < cells.end; i += lanes) {
        const Floats power = loadCells(sum, i, cells.end).power;
        const CellSums own = loadCells(values, i, cells.end);
        sums = {plus(sums.sum, {selectBelow(power, limits, own.sum.re, zero),
                                selectBelow(power, limits, own.sum.im, zero)}),
                sums.power + selectBelow(power, limits, own.power, zero)};
        counts = counts + selectBelow(power, limits, splat<Floats>(1), zero);
    }
    const float count = total(counts) > 1 ? total(counts) : 1;
    return {total(sums.sum.re) / count, total(sums.sum.im) / count, total(sums.power) / count};
}

/// `cells` is [channel][cell]. The estimate climbs from the quietest cell to the mean of all that
/// are within twice itself, so it holds even when replies fill nearly every cell.
CW_INLINE transponder::Quiet findQuiet(const transponder::FrameLayout& layout,
                                       const transponder::NoiseCell* cells,
                                       transponder::Extent samples) {
    const transponder::Extent whole = samples.cells(layout);
    auto minima = splat<Floats>(HUGE_VALF);
    auto maxima = splat<Floats>(0);
    for (int i = whole.first; i < whole.end; i += lanes) {
        const Floats power = loadCells(cells, i, whole.end).power;
        minima = selectBelow(power, minima, power, minima);
        maxima = selectBelow(maxima, power, power, maxima);
    }
    const float lowest = -highestOf(splat<Floats>(0) - minima);
    // Where there is no noise at all, the replies' own rounding must not count as pulses.
    const float rounding = highestOf(maxima) * 1e-8F;
    const float floor = rounding > layout.leastNoise ? rounding : layout.leastNoise;
    transponder::Quiet quiet{};
    float noise = lowest > floor ? 1.5F * lowest : floor;
    for (int pass = 0; pass < 2; ++pass) {
        const float mean = meanOfQuiet(cells, cells, whole, 2 * noise).power;
        noise = mean > floor ? mean : floor;
    }
    quiet[0] = meanOfQuiet(cells, cells, whole, 2 * noise);
    quiet[0].power = quiet[0].power > floor ? quiet[0].power : floor;
    for (int channel = 1; channel < layout.channels; ++channel) {
        const transponder::NoiseCell* own = cells + std::ptrdiff_t{channel} * layout.cells();
        quiet[channel] = meanOfQuiet(cells, own, whole, 2 * noise);
    }
    return quiet;
}
