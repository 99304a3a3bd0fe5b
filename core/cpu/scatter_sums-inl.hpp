// The sums of echoes on the CPU. Included after core/scatter/engine/all_rays-inl.hpp.

/// The frequencies of a job, and the nodes that may stand in for them.
struct Band {
    explicit Band(const scatter::EchoJob& job)
        : frequencies(job.frequencies), rates(roundUp(frequencies, lanes)),
          sets(scatter::bandNodesOf(job.firstRate, job.rateStep, frequencies,
                                    static_cast<int>(rates.size()))) {
        for (int f = 0; f < frequencies; ++f) {
            rates[f] = rateOf(job, f);
        }
    }

    int frequencies;
    /// In whole vectors.
    std::vector<float> rates;
    std::vector<scatter::BandNodes> sets;
};

/// A task's sums, lane by lane. Packets whose paths lie close share a window of nodes.
class LaneSums {
public:
    struct Sampling {
        int slot;
        int samples;
        const float* rates;
        float path;

        [[nodiscard]] CW_INLINE int count() const { return samples; }
        [[nodiscard]] CW_INLINE float rate(int sample) const { return rates[sample]; }
    };

    static std::size_t scratchFor(const Band& band, int slots) {
        return static_cast<std::size_t>(slots + slotsOfWindows(band)) * scatter::partsOfEcho *
               lanes;
    }

    LaneSums(const Band& band, int slots, float* scratch)
        : band_(&band), slots_(slots), nextSlot_(slots), values_(scratch),
          isUsed_(slots + slotsOfWindows(band)),
          totals_(static_cast<std::size_t>(slots + lanes) * scatter::partsOfEcho) {}

    CW_INLINE Sampling samplingOf(int slot, const PathSpan<Floats>& paths) {
        if (band_->sets.empty()) {
            return everyFrequency(slot);
        }
        const auto far = splat<Floats>(anyReach);
        const Floats shortest = hn::MinOfLanes(FloatTag(), where(paths.mask, paths.shortest, far));
        const Floats longest =
            hn::MaxOfLanes(FloatTag(), where(paths.mask, paths.longest, negated(far)));
        return windowFor(slot, hn::GetLane(shortest), hn::GetLane(longest), paths.isOfEdge);
    }

    CW_INLINE void add(int slot, const Matrix<Floats>& matrix) {
        float* to = partsOf(slot);
        if (isUsed_[slot] == 0) [[unlikely]] {
            isUsed_[slot] = 1;
            std::fill_n(to, scatter::partsOfEcho * lanes, 0.0F);
        }
        CW_UNROLL
        for (std::ptrdiff_t i = 0; i < 4; ++i) {
            float* re = to + 2 * i * lanes;
            store(load(re) + matrix[i / 2][i % 2].re, re);
            store(load(re + lanes) + matrix[i / 2][i % 2].im, re + lanes);
        }
    }

    void addTo(std::int64_t* sums, float scale) {
        closeWindows();
        for (int slot = 0; slot < slots_; ++slot) {
            const Parts own = isUsed_[slot] != 0 ? sumOfLanes(slot) : Parts{};
            for (int part = 0; part < scatter::partsOfEcho; ++part) {
                if (const float total = own[part] + totalsOf(part)[slot]; total != 0) {
                    std::atomic_ref(sums[slot * scatter::partsOfEcho + part])
                        .fetch_add(std::llrint(total * scale), std::memory_order_relaxed);
                }
            }
        }
    }

private:
    using Parts = std::array<float, scatter::partsOfEcho>;

    struct Window {
        /// That of the first frequency, and that of the first node.
        int target;
        int slot;
        const scatter::BandNodes* nodes;
        float path;
    };

    static int slotsOfWindows(const Band& band) { return band.sets.empty() ? 0 : 768; }

    [[nodiscard]] CW_INLINE Sampling everyFrequency(int slot) const {
        return {slot, band_->frequencies, band_->rates.data(), 0};
    }

    Sampling windowFor(int target, float shortest, float longest, bool isOfEdge) {
        const auto reachOf = [&](const scatter::BandNodes& nodes) {
            return isOfEdge ? nodes.edgeReach : nodes.surfaceReach;
        };
        const auto samplingIn = [](const Window& window) {
            return Sampling{window.slot, static_cast<int>(window.nodes->rates.size()),
                            window.nodes->rates.data(), window.path};
        };
        // A new window leaves room for the packets that follow.
        const auto nodes = std::ranges::find_if(band_->sets, [&](const scatter::BandNodes& set) {
            return longest - shortest < 1.6F * reachOf(set);
        });
        if (nodes == band_->sets.end()) {
            return everyFrequency(target);
        }
        for (const Window& window : std::views::reverse(windows_)) {
            if (window.target == target && window.nodes - &*nodes <= 1 &&
                std::max(longest - window.path, window.path - shortest) < reachOf(*window.nodes)) {
                return samplingIn(window);
            }
        }
        if (nextSlot_ + std::ssize(nodes->rates) > std::ssize(isUsed_)) {
            closeWindows();
        }
        windows_.push_back({target, nextSlot_, &*nodes, (shortest + longest) / 2});
        nextSlot_ += static_cast<int>(nodes->rates.size());
        return samplingIn(windows_.back());
    }

    void closeWindows() {
        for (const Window& window : windows_) {
            interpolate(window);
        }
        windows_.clear();
        std::fill(isUsed_.begin() + slots_, isUsed_.begin() + std::exchange(nextSlot_, slots_), 0);
    }

    /// Here the lanes hold frequencies.
    void interpolate(const Window& window) {
        const auto count = static_cast<int>(window.nodes->rates.size());
        const auto pitch = std::ssize(band_->rates);
        std::array<Parts, scatter::Chebyshev::mostNodes> nodes;
        for (int node = 0; node < count; ++node) {
            nodes[node] = sumOfLanes(window.slot + node);
        }
        for (int f = 0; f < pitch; f += lanes) {
            std::array<Floats, scatter::partsOfEcho> sums;
            sums.fill(splat<Floats>(0));
            for (int node = 0; node < count; ++node) {
                const Floats weight = load(&window.nodes->weights[node * pitch + f]);
                CW_UNROLL
                for (int part = 0; part < scatter::partsOfEcho; ++part) {
                    sums[part] = mulAdd(weight, splat<Floats>(nodes[node][part]), sums[part]);
                }
            }
            const Floats rate = load(&band_->rates[f]);
            const auto path = splat<Floats>(window.path);
            const Phasor<Floats> turn = unitPhasor(negMulAdd(rate, path, nearest(rate * path)));
            for (int part = 0; part < scatter::partsOfEcho; part += 2) {
                float* re = totalsOf(part) + window.target + f;
                float* im = totalsOf(part + 1) + window.target + f;
                const Phasor<Floats> total =
                    timesPlus({sums[part], sums[part + 1]}, turn, {load(re), load(im)});
                store(total.re, re);
                store(total.im, im);
            }
        }
    }

    [[nodiscard]] CW_INLINE Parts sumOfLanes(int slot) const {
        Parts parts;
        for (std::ptrdiff_t part = 0; part < scatter::partsOfEcho; ++part) {
            parts[part] =
                hn::GetLane(hn::SumOfLanes(FloatTag(), load(partsOf(slot) + part * lanes)));
        }
        return parts;
    }

    [[nodiscard]] float* partsOf(std::ptrdiff_t slot) const {
        return values_ + slot * scatter::partsOfEcho * lanes;
    }

    [[nodiscard]] float* totalsOf(std::ptrdiff_t part) { return &totals_[part * (slots_ + lanes)]; }

    const Band* band_;
    /// The job's. Those of the windows follow.
    int slots_;
    int nextSlot_;
    float* values_;
    std::vector<std::int32_t> isUsed_;
    std::vector<Window> windows_;
    /// [part][slot], of closed windows.
    std::vector<float> totals_;
};
