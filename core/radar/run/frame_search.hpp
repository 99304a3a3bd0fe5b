#pragma once

#include "core/radar/detection/detection.hpp"
#include "core/radar/run/false_alarms.hpp"
#include "core/radar/run/processor.hpp"

namespace cw::radar {

/// What consecutive frames hold.
struct Findings {
    std::size_t firstFrame = 0;
    std::vector<std::vector<Detection>> frames;
    /// Zero without a truth.
    FalseAlarms falseAlarms{};
};

/// Takes what a search makes: into a run's result and files, or on its way to another process.
class Collector {
public:
    virtual ~Collector() = default;

    [[nodiscard]] virtual Extras wanted() const = 0;
    /// As Outputs takes them.
    virtual void takeSamples(const Block& block, std::span<const Complex> samples) = 0;
    virtual void takeMap(const MapIndex& index, std::vector<float> levels) = 0;
    /// In the order of the frames.
    virtual void takeFindings(Findings findings) = 0;
    /// While its maps are at hand. If it `endsFrames`, their findings have been given.
    virtual void noteBlock(const Block& /*block*/, bool /*endsFrames*/) {}
};

/// Turns any stretch of frames into detections, in blocks. Frames need nothing from one another.
class FrameSearch {
public:
    /// The setup and the source outlive this. No collector may want more than `extras`. Throws
    /// InputError if the memory cannot hold a burst.
    FrameSearch(const Setup& setup, const Source& source, const RunContext& context, Extras extras);

    /// Throws Cancelled.
    void run(std::size_t firstFrame, std::size_t frames, Collector& collector,
             const RunContext& context);

    [[nodiscard]] Processor& processor() { return processor_; }

private:
    /// The blocks are those of some whole frames.
    void searchBlocks(std::span<const Block> blocks, std::span<const Block> following,
                      Collector& collector, const RunContext& context);
    std::vector<Cell> process(const Block& block, std::span<const Block> later,
                              Collector& collector, const RunContext& context);

    const Setup* setup_;
    Processor processor_;
};

} // namespace cw::radar
