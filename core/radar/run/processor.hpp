#pragma once

#include "core/radar/engine/chain.hpp"
#include "core/radar/files/outputs.hpp"

namespace cw::radar {

/// A feed and a chain for each burst on one back end. It holds the maps of each burst's last block.
class Processor {
public:
    /// The source and the design outlive this.
    Processor(const Source& source, const Design& design, std::shared_ptr<Backend> backend,
              const Block& largest, bool keepsLevels);

    [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }
    [[nodiscard]] const Block& largest() const { return largest_; }

    /// Gets the samples of a block, or of each part of it, on the host.
    using SampleSink = std::function<void(const Block&, std::span<const Complex>)>;

    /// Replaces the maps of the block's burst, and returns their crossings. `later` are the
    /// blocks that will follow, as far as they are known. Throws Cancelled.
    std::vector<Cell> process(const Block& block, std::span<const Block> later,
                              const RunContext& context, const SampleSink& onSamples = {});
    /// Of a burst that has been processed.
    [[nodiscard]] const Chain& chain(std::size_t burst) const { return *stages_[burst].chain; }

    [[nodiscard]] bool holds(const MapIndex& map) const;
    /// Processes the map's block first, unless it holds the map.
    [[nodiscard]] std::shared_ptr<const Raster> picture(const MapIndex& map, RasterInfo info,
                                                        const RunContext& context);

private:
    struct Stage {
        std::unique_ptr<Chain> chain;
        Block held{.frames = 0};
    };

    [[nodiscard]] Block partOf(Block block, int part) const;
    [[nodiscard]] std::span<const Complex> samplesOnHost(const Block& block);

    const Design* design_;
    std::shared_ptr<Backend> backend_;
    Block largest_;
    int parts_;
    bool keepsLevels_;
    Buffer<Complex> samples_;
    Buffer<Complex> hostSamples_;
    std::unique_ptr<Feed> feed_;
    std::vector<Stage> stages_;
};

} // namespace cw::radar
