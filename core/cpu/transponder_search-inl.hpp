// The matched filters of transponder_kernels.cpp, which includes it for each instruction set.

template <std::size_t Taps>
void findLevels(const Bank& bank, Planes video, int length, float noise, Level* levels) {
    const auto on = pulseWeights<Taps>(bank.weights[0], noise);
    if (bank.phases == 1) {
        const hn::Rebind<Level, FloatTag> bytes;
        for (std::ptrdiff_t i = 0; i < length; i += lanes) {
            const Ints level = toInts(pulseLevel(on, video.from(i)));
            hn::StoreU(hn::DemoteTo(bytes, level), bytes, levels + i);
        }
        return;
    }
    const auto between = pulseWeights<Taps>(bank.weights[1], noise);
    const hn::Rebind<std::uint16_t, FloatTag> pairs;
    for (std::ptrdiff_t i = 0; i < length; i += lanes) {
        const Ints both = toInts(mulAdd(nearest(pulseLevel(between, video.from(i))),
                                        splat<Floats>(256), pulseLevel(on, video.from(i))));
        hn::StoreU(hn::DemoteTo(pairs, both), pairs, reinterpret_cast<std::uint16_t*>(levels) + i);
    }
}

CW_INLINE Flags flagsOf(Levels margin) {
    constexpr auto all = static_cast<Flags>((1ULL << hn::MaxLanes(LevelTag())) - 1);
    return lanesWhere<Levels>(margin == splat<Levels>(0)) ^ all;
}

/// Keeps the points from which `margin` flags any lane. A branch for each could not be foreseen.
template <class Margin>
std::span<int> keepFlagged(std::span<const int> points, int* kept, const Margin& margin) {
    std::size_t count = 0;
    for (const int point : points) {
        kept[count] = point;
        count += flagsOf(margin(point)) != 0 ? 1 : 0;
    }
    return {kept, count};
}

template <class Margin>
void flag(std::span<const int> points, std::vector<Flags>& words, const Margin& margin) {
    for (const unsigned point : points) {
        words[point / flagsInWord] |= flagsOf(margin(point)) << point % flagsInWord;
    }
}

/// Each filter runs only where fewer loads cannot rule it out.
HWY_FLATTEN void flagPoints(Bank bank, cpu::BankMemory& memory) {
    constexpr auto step = static_cast<int>(hn::MaxLanes(LevelTag()));
    const Level* levels = memory.levels.data();
    const int end = static_cast<int>(memory.levels.size()) - bank.reach;
    const auto count = static_cast<std::size_t>(std::max(end - flagsInWord, 0) / step);
    while (memory.points.size() < count) {
        memory.points.push_back(flagsInWord + step * static_cast<int>(memory.points.size()));
    }
    memory.kept.resize(memory.points.size());
    const std::span<const int> all = std::span(memory.points).first(count);
    int* const kept = memory.kept.data();

    std::span<int> left = keepFlagged(all, kept, [&](int at) HWY_ATTR {
        return most(pulsesMargin(bank, levels + at), bitsMargin(bank, levels + at));
    });
    left = keepFlagged(left, kept, [&](int at) HWY_ATTR {
        return replyMargin<5>(bank, levels + at, openingAt(bank, levels + at));
    });
    flag(left, memory.preambles, [&](std::ptrdiff_t at) HWY_ATTR {
        return replyMargin<bankBits>(bank, levels + at, openingAt(bank, levels + at));
    });
    left = keepFlagged(all, kept, [&](int at) HWY_ATTR {
        return excess(bracketLevel(bank, levels + at), splat<Levels>(bank.bracketLevel));
    });
    flag(left, memory.brackets,
         [&](std::ptrdiff_t at) HWY_ATTR { return bracketMargin(bank, levels + at); });
}

Findings search(const Bank& bank, Planes video, int length, float noise, cpu::BankMemory& memory) {
    const int points = length * bank.phases;
    memory.levels.resize(points);
    (bank.taps == 4 ? findLevels<4> : findLevels<8>)(bank, video, length, noise,
                                                     memory.levels.data());
    memory.preambles.assign(points / flagsInWord, 0);
    memory.brackets.assign(points / flagsInWord, 0);
    flagPoints(bank, memory);
    return {memory.levels, memory.preambles, memory.brackets};
}

Findings searchSamples(const Bank& bank, std::span<const Complex> video, float noise,
                       cpu::BankMemory& memory) {
    const auto length = static_cast<int>(video.size());
    memory.planes.assign(2UL * (length + 2 * rowMargin), 0);
    const Planes planes = planesIn(memory.planes, length, 0);
    for (int i = 0; i < length; i += lanes) {
        put(load(&video[i]), planes.from(i));
    }
    return search(bank, planes, length, noise, memory);
}
