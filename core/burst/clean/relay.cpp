#include "core/burst/clean/relay.hpp"

#include <utility>

namespace cw::burst {
namespace {

/// As long as the noise is averaged for.
constexpr double shortestLead = 16;
constexpr double longestLead = 0x1p30;

} // namespace

Shifts::Shifts(const CleanSettings& settings)
    : lead_(std::llround(
          std::clamp(settings.baselineSamples / 2 / tileSamples, shortestLead, longestLead))) {}

std::int64_t Shifts::startFor(std::int64_t tile, std::int64_t firstTile) const {
    return std::max(tile / period() * period() - lead_, firstTile);
}

Relay::Relay(const SourceInfo& source, const CleanSettings& settings, const MeasuredRing& cells,
             bool changes)
    : source_(&source), settings_(&settings), shifts_(settings),
      present_(std::make_unique<Shift>(source, settings, cells)),
      change_(changes ? changeAfter(cells.first / tileSegments + shifts_.lead()) : INT64_MAX) {}

std::int64_t Relay::changeAfter(std::int64_t tile) const {
    const std::int64_t change = roundUp(tile + 1, shifts_.period());
    return change * tileSegments < present_->cells.end ? change : INT64_MAX;
}

double Relay::bytesFor(const SourceInfo& source, const CleanSettings& settings) {
    const bool changes = source.samples > Shifts(settings).period() * tileSamples;
    return (changes ? 2 : 1) * Sieve::bytesFor(source, settings);
}

void Relay::decide(std::int64_t first, std::int64_t end, const CellTable<Remedy>* remedies) {
    for (std::int64_t tile = first; tile < end;) {
        if (tile == change_) {
            present_ = std::exchange(coming_, nullptr);
            change_ = changeAfter(tile);
        }
        if (tile == change_ - shifts_.lead()) {
            MeasuredRing cells = present_->cells;
            cells.first = tile * tileSegments;
            coming_ = std::make_unique<Shift>(*source_, *settings_, cells);
        }
        const std::int64_t until = std::min(end, coming_ ? change_ : change_ - shifts_.lead());
        const auto count = static_cast<int>(until - tile) * tileSegments;
        if (remedies != nullptr) {
            present_->sieve.decide(tile * tileSegments, count,
                                   remedies->from((tile - first) * tileSegments));
        } else {
            present_->sieve.watch(tile * tileSegments, count);
        }
        if (coming_) {
            coming_->sieve.watch(tile * tileSegments, count);
        }
        tile = until;
    }
}

} // namespace cw::burst
