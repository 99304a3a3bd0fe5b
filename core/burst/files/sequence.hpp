#pragma once

#include "core/burst/files/stored_file.hpp"

namespace cw::burst {

/// Files that follow each other, on the time axis of the first.
struct Sequence {
    struct Part {
        StoredStretch stretch;
        /// An index into `files`.
        std::size_t file = 0;
    };

    /// In the order of their starts.
    std::vector<std::shared_ptr<const StoredFile>> files;
    /// In order, and without overlaps. What lies between them was lost.
    std::vector<Part> parts{};
    /// Those of the files too, each with its file's name.
    std::vector<std::string> warnings{};

    [[nodiscard]] std::int64_t samples() const { return parts.back().stretch.end(); }
};

/// Throws InputError if the files, of which there is at least one, are not one recording.
Sequence joinFiles(std::vector<std::shared_ptr<const StoredFile>> files);

} // namespace cw::burst
