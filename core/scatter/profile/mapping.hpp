#pragma once

#include "core/run/blocks.hpp"
#include "core/scatter/profile/field_files.hpp"

namespace cw::scatter {

using Maps = std::vector<std::shared_ptr<const Raster>>;

/// Works through a profile's plane in bands of rows, so that only its maps take memory for every
/// observer. The profile must outlive it.
class Mapping {
public:
    /// `heldMaps` are the most that the caller holds at once. Throws InputError if the context's
    /// memory is too small.
    Mapping(const Profile& profile, bool scatters, std::size_t heldMaps, const RunContext& context);

    /// A map of each layer. The files get every band, and the context's frames show the first
    /// layer: coarsely, and then filling in.
    Maps map(const Excitation& excitation, const Layers& layers,
             std::span<const std::unique_ptr<FieldFile>> files, const RunContext& context);

    /// The layers to map of the next excitation, and what takes its maps and its count of currents.
    using Wanted = std::function<Layers()>;
    using OnMaps = std::function<void(const Excitation&, const Maps&, std::size_t currents)>;

    /// As `map` for each excitation in turn, with the bands shared among the context's team.
    /// `layers` are all that the maps and the files need.
    void share(const Layers& layers, const Wanted& wanted,
               std::span<const std::unique_ptr<FieldFile>> files, const RunContext& context,
               const OnMaps& onMaps);

    /// Of each map.
    [[nodiscard]] std::size_t bands() const;
    [[nodiscard]] std::size_t currents() const { return solver_.currents(); }

private:
    /// [layer of those mapped][row][column]
    using Cells = std::vector<std::vector<Complex>>;

    [[nodiscard]] Plane bandAt(std::size_t firstRow) const;
    /// The rectangle is within the band from `firstRow`.
    void fill(const ElectricField& field, std::size_t firstRow, const PixelRect& rect,
              std::vector<Complex>& cells) const;
    void keep(const Excitation& excitation, const Layers& layers, std::size_t firstRow,
              const LayeredField& field, std::span<const std::unique_ptr<FieldFile>> files,
              const RunContext& context, Cells& cells);
    [[nodiscard]] Maps mapsOf(const Excitation& excitation, const Layers& layers,
                              Cells cells) const;

    /// Shows a coarse map and returns its cells, or none if the fine one is quick.
    std::vector<Complex> sketch(const Excitation& excitation, std::size_t layer,
                                const RunContext& context);
    std::vector<Complex> coarseCells(const Excitation& excitation, std::size_t layer,
                                     std::size_t stride, bool scatters, const RunContext& context);
    void offerFrame(const Excitation& excitation, std::size_t layer,
                    const std::vector<Complex>& cells, const RunContext& context);

    const Profile* profile_;
    bool scatters_;
    FieldSolver solver_;
    std::size_t rowsInBand_;
    FramePacer pacer_;
};

} // namespace cw::scatter
