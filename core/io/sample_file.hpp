#pragma once

#include "core/io/sample_format.hpp"

#include <cstdio>
#include <filesystem>
#include <memory>
#include <vector>

namespace cw {

/// An array of samples on disk, to read in pieces from any thread. Faults throw InputError.
class SampleFile {
public:
    /// The samples from `first` on lie together, starting at `byte`.
    struct Chunk {
        std::uint64_t first = 0;
        std::uint64_t byte = 0;
    };

    struct Layout {
        SampleFormat format;
        std::vector<std::size_t> shape{};
        /// In ascending order, from sample 0.
        std::vector<Chunk> chunks{};
        /// The first index runs fastest in the file.
        bool fortranOrder = false;
    };

    /// Opens the file, whose own header or metadata then gives its layout.
    explicit SampleFile(std::filesystem::path file);

    [[nodiscard]] const std::filesystem::path& path() const { return file_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    void readBytes(std::uint64_t first, std::span<char> out) const;
    /// Refuses a layout that reaches beyond the end of the file.
    void setLayout(Layout layout);

    [[nodiscard]] const SampleFormat& format() const { return layout_.format; }
    [[nodiscard]] const std::vector<std::size_t>& shape() const { return layout_.shape; }
    [[nodiscard]] std::size_t count() const { return count_; }
    /// Counts with the last index running fastest, whatever the order in the file.
    void read(std::size_t first, std::span<Complex> out) const;
    [[nodiscard]] bool fortranOrder() const { return layout_.fortranOrder; }
    /// Whole samples as they are stored, counted in the order of the file.
    void readRaw(std::size_t first, std::span<char> out) const;

    [[noreturn]] void refuse(std::string_view problem) const;

private:
    void readStored(std::size_t first, std::span<Complex> out) const;
    void readTransposed(std::size_t first, std::span<Complex> out) const;

    std::filesystem::path file_;
    std::shared_ptr<std::FILE> stream_;
    std::uint64_t bytes_ = 0;
    Layout layout_;
    std::size_t count_ = 0;
};

} // namespace cw
