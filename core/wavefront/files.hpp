#pragma once

// docs/wavefront.md has the layouts.

#include "core/io/csv.hpp"
#include "core/io/hdf5_writer.hpp"
#include "core/io/write_queue.hpp"
#include "core/run/kind.hpp"
#include "core/wavefront/frames.hpp"

#include <list>

namespace cw::wavefront {

/// What is known of the sensors at a run's end.
struct Summary {
    Listing sensors;
    /// Each sensor's latest frame.
    std::vector<std::vector<float>> latest;
};

/// Writes the context's tables and HDF5 files on a thread of its own.
class FrameFiles {
public:
    /// Unless it `waits`, a slow disk loses frames and does not hold up `add`.
    FrameFiles(const Scenario& scenario, const RunContext& context, bool waits);

    /// `block` is null if the pixels are not at hand.
    void add(const FrameEntry& entry, const stream::Block* block);
    /// Gives the frames that a slow disk has lost.
    std::size_t commit(const Summary& summary);

private:
    struct Store {
        explicit Store(const std::filesystem::path& file) : out(file) {}

        hdf5::Writer out;
        /// For each sensor, if frames are kept.
        std::vector<hdf5::Dataset> frames;
        std::vector<hdf5::Dataset> numbers;
    };

    void openStore(const std::filesystem::path& file, const Scenario& scenario,
                   const RunContext& context);
    void writeEntry(const FrameEntry& entry);
    void writeFrame(const FrameEntry& entry, const radar::Packing& packing,
                    std::span<const std::byte> bytes);

    std::vector<Sensor> sensors_;
    bool waits_;
    bool keepsFrames_;
    std::size_t lost_ = 0;
    std::list<CsvWriter> tables_;
    std::list<Store> stores_;
    /// Last, so that its thread ends first.
    WriteQueue queue_{std::size_t{256} << 20};
};

/// For Kind::describe.
std::optional<Description> describeFrames(const std::filesystem::path& path);

} // namespace cw::wavefront
