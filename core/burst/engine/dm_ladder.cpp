#include "core/burst/engine/dm_ladder.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

constexpr std::size_t mostTrials = 500'000;
constexpr int coarsestOctave = 20;
constexpr int wideOctaves = 4;
/// With it, a level's boxcars begin where those of a level `wideOctaves` finer end.
constexpr int narrowestWide = 4;

/// A channel in which a burst is w wide adds 1 / w to the square of its S/N.
class Sensitivity {
public:
    Sensitivity(const Band& band, std::span<const int> channels, double loss)
        : band_(&band), loss_(loss) {
        const std::size_t count = std::min<std::size_t>(channels.size(), 16);
        for (std::size_t i = 0; i < count; ++i) {
            sampled_.push_back(channels[(2 * i + 1) * channels.size() / (2 * count)]);
        }
    }

    [[nodiscard]] int octave(double dm) const {
        const double least = power(dm, 0) * std::pow(1 - loss_, 2);
        int octave = 0;
        while (octave < coarsestOctave && power(dm, octave + 1) >= least) {
            ++octave;
        }
        return octave;
    }

    /// `blur` is a squared width in samples of the input.
    [[nodiscard]] double step(double dm, double blur) const {
        double power = 0;
        std::array<double, 3> moments{};
        for (const int channel : sampled_) {
            const double width = widthIn(channel, dm, blur);
            const double weight = 1 / (width * width * width);
            const double delay = band_->delay(1, channel);
            power += 1 / width;
            moments = {moments[0] + weight, moments[1] + weight * delay,
                       moments[2] + weight * delay * delay};
        }
        const double spread = moments[2] - moments[1] * moments[1] / moments[0];
        return sampled_.size() > 1 ? std::sqrt(4 * loss_ * power / spread) : HUGE_VAL;
    }

private:
    [[nodiscard]] double widthIn(int channel, double dm, double blur) const {
        const double smear = band_->smear(dm, channel);
        return std::sqrt(blur + smear * smear);
    }

    [[nodiscard]] double power(double dm, int octave) const {
        double sum = 0;
        for (const int channel : sampled_) {
            sum += 1 / widthIn(channel, dm, 1 + std::ldexp(2, 2 * octave));
        }
        return sum;
    }

    const Band* band_;
    double loss_;
    std::vector<int> sampled_;
};

/// From the lowest DM to the highest, both included unless one step spans them all.
template <class Step>
std::vector<Rung> climb(double lowest, double highest, const Step& stepAt) {
    std::vector<Rung> rungs{{lowest, stepAt(lowest)}};
    while (highest - rungs.back().dm > rungs.back().step / 2) {
        if (rungs.size() == mostTrials) {
            throw InputError(fmt::format("this search needs more than {} trials; narrow the range "
                                         "of DM or raise the tolerance",
                                         mostTrials));
        }
        const double dm = std::min(rungs.back().dm + rungs.back().step, highest);
        rungs.push_back({dm, stepAt(dm)});
    }
    return rungs;
}

std::vector<Rung> listed(std::span<const double> dms) {
    std::vector<Rung> rungs;
    rungs.reserve(dms.size());
    for (std::size_t i = 0; i < dms.size(); ++i) {
        rungs.push_back({dms[i], dms.size() > 1 ? dms[std::max<std::size_t>(i, 1)] -
                                                      dms[std::max<std::size_t>(i, 1) - 1]
                                                : 0});
    }
    return rungs;
}

} // namespace

DmLadder climbDms(const Band& band, std::span<const int> channels, const SearchSettings& settings,
                  double loss) {
    const Sensitivity sensitivity(band, channels, loss);
    const bool isListed = !settings.dms.empty();
    const double lowest = isListed ? settings.dms.front() : settings.lowestDm;
    const double highest = isListed ? settings.dms.back() : settings.highestDm;
    const auto octaveAt = [&](double dm) {
        return isListed || band.channels() == 1 ? 0 : sensitivity.octave(dm);
    };
    const auto climbFor = [&](int narrowest, const auto& octaveOf) {
        return climb(lowest, highest, [&](double dm) {
            return sensitivity.step(dm, std::ldexp(blurOf(narrowest), 2 * octaveOf(dm)));
        });
    };

    DmLadder ladder{{0, {}}};
    for (const Rung& rung : isListed ? listed(settings.dms) : climbFor(1, octaveAt)) {
        ladder[octaveAt(rung.dm)].push_back(rung);
    }
    const auto reach = [](int octave) { return std::ldexp(widestBoxcar, octave); };
    for (int octave = wideOctaves;
         octave <= coarsestOctave && reach(octave - wideOctaves) < settings.widest;
         octave += wideOctaves) {
        for (const Rung& rung : climbFor(narrowestWide, [&](double) { return octave; })) {
            const int own = octaveAt(rung.dm);
            if (own < octave && reach(own) < settings.widest) {
                ladder[octave].push_back({rung.dm, rung.step, narrowestWide});
            }
        }
    }
    for (int octave = 0; octave < ladder.rbegin()->first; octave += wideOctaves) {
        ladder.try_emplace(octave);
    }
    for (auto& [octave, rungs] : ladder) {
        std::ranges::sort(rungs, {}, &Rung::dm);
    }
    return ladder;
}

} // namespace cw::burst
