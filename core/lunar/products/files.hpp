#pragma once

#include "core/lunar/products/checkpoint.hpp"

namespace cw::lunar {

struct Products {
    bool maps = false;
    bool images = false;
    bool recording = false;

    [[nodiscard]] bool needFocusing() const { return maps || images; }
};

/// What a run's files are about.
struct Subject {
    const Scenario& scenario;
    const RunContext& context;
    const Collect& collect;
    const TrackGrid& grid;
    Products products;
};

/// `strips` holds the whole grid, and is null if the products need no focusing.
void writeDataset(const std::filesystem::path& path, const Subject& subject, Checkpoint* strips);

/// The maps, or the images if they alone are asked for.
void writeGeoTiff(const std::filesystem::path& path, const Subject& subject,
                  const Checkpoint& strips);

/// Nothing unless the file holds maps or images that writeDataset wrote.
std::optional<Description> describeDataset(const std::filesystem::path& path);

} // namespace cw::lunar
