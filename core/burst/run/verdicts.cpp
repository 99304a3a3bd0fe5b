#include "core/burst/run/verdicts.hpp"

#include "core/burst/detection/bow_tie.hpp"
#include "core/burst/fields.hpp"

#include <set>

namespace cw::burst {
namespace {

constexpr std::size_t columns = 3;
/// Only so many candidates on each side of a time are looked at.
constexpr std::ptrdiff_t neighbours = 64;

/// How far apart two sweeps are, on average at the band's two ends, over how far apart two
/// measurements of one burst may be.
double separation(const Band& band, const Candidate& candidate, double time, double dm,
                  double width) {
    const double top = candidate.time - time;
    const double bottom = top + band.sweep(candidate.dm - dm) * band.sampleTime;
    const double smear = smearIn(band, dm, band.channels() - 1);
    const double reach = 2 * std::max(candidate.width, width) + (3 + smear) * band.sampleTime;
    return (std::abs(top) + std::abs(bottom)) / (2 * reach);
}

} // namespace

std::optional<std::size_t> candidateAt(const Band& band, std::span<const Candidate> candidates,
                                       double time, double dm, double width) {
    const std::ptrdiff_t next =
        std::ranges::lower_bound(candidates, time, {}, &Candidate::time) - candidates.begin();
    const std::ptrdiff_t end = std::min(next + neighbours, std::ssize(candidates));
    std::optional<std::size_t> nearest;
    double least = 1;
    for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(next - neighbours, 0); index < end;
         ++index) {
        if (const double apart = separation(band, candidates[index], time, dm, width);
            apart < least) {
            least = apart;
            nearest = index;
        }
    }
    return nearest;
}

std::vector<Verdict> verdictsOn(const Scenario& scenario, const Band& band,
                                std::span<const Candidate> candidates) {
    const std::vector<double>& rows = scenario.numbers(fields().output.verdicts);
    std::vector<Verdict> verdicts(candidates.size(), Verdict::none);
    for (std::size_t row = 0; row < rows.size(); row += columns) {
        const auto index = candidateAt(band, candidates, rows[row], rows[row + 1]);
        if (index && rows[row + 2] != 0) {
            verdicts[*index] = rows[row + 2] > 0 ? Verdict::keep : Verdict::reject;
        }
    }
    return verdicts;
}

Value withVerdict(const Scenario& scenario, const Band& band, std::span<const Candidate> candidates,
                  std::span<const std::size_t> indices, Verdict verdict) {
    const std::vector<double>& rows = scenario.numbers(fields().output.verdicts);
    const std::set judged(indices.begin(), indices.end());
    std::vector<double> changed;
    for (std::size_t row = 0; row < rows.size(); row += columns) {
        const auto index = candidateAt(band, candidates, rows[row], rows[row + 1]);
        if (!index || !judged.contains(*index)) {
            changed.insert(changed.end(), {rows[row], rows[row + 1], rows[row + 2]});
        }
    }
    if (verdict != Verdict::none) {
        for (const std::size_t index : judged) {
            changed.insert(changed.end(), {candidates[index].time, candidates[index].dm,
                                           static_cast<double>(verdict)});
        }
    }
    return changed;
}

} // namespace cw::burst
