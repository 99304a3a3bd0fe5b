#pragma once

#include "core/scan/scan.hpp"

#include <atomic>
#include <mutex>

namespace cw::scan {

/// A planar scan's images at all its depths. They are made when they are wanted, and kept if they
/// are small. Any thread may use it. Its functions throw InputError or Cancelled.
class Volume {
public:
    /// With `quickly`, omega-k serves wherever it can, whatever the scenario's method.
    Volume(std::shared_ptr<const Scan> scan, bool quickly);

    /// Where the strongest echo focuses, between the slices.
    [[nodiscard]] double bestDepth(const RunContext& context) const;
    /// The group /volume of an HDF5 file, which appears whole or not at all.
    void write(const std::filesystem::path& file, const RunContext& context) const;
    /// Each slice, and the strongest echoes from the front and from the side.
    static std::vector<LazyRaster> views(const std::shared_ptr<const Volume>& volume);

private:
    using Slices = std::vector<std::shared_ptr<const Raster>>;

    [[nodiscard]] std::size_t slicesInBatch(const RunContext& context) const;
    [[nodiscard]] Slices form(std::size_t first, std::size_t count,
                              const RunContext& context) const;
    /// Slices from `first` on: at least one, and up to `count`.
    [[nodiscard]] Slices slices(std::size_t first, std::size_t count,
                                const RunContext& context) const;
    void forEachSlice(const RunContext& context,
                      const std::function<void(std::size_t, const Raster&)>& visit) const;
    [[nodiscard]] std::shared_ptr<const Raster> project(bool fromSide, const std::string& title,
                                                        const RunContext& context) const;

    std::shared_ptr<const Scan> scan_;
    Axis depths_;
    mutable std::atomic<bool> triesOmegaK_;
    mutable std::mutex mutex_;
    mutable Slices kept_;
};

/// Nothing unless the file holds a volume.
std::optional<Description> describeVolume(const std::filesystem::path& path);

} // namespace cw::scan
