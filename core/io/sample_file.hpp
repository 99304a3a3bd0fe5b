#pragma once

#include "core/base/numbers.hpp"

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace cw {

/// How a file stores one sample.
struct SampleFormat {
    enum class Number { signedInteger, unsignedInteger, floating };

    Number number = Number::floating;
    /// The bytes of one part: 1, 2, 4 or 8, and at least 2 for a float.
    std::size_t width = 4;
    /// The imaginary part follows the real one.
    bool isComplex = true;
    std::endian order = std::endian::little;
    /// Integers are a converter's counts, whose range maps onto -1 to 1.
    bool fullScale = false;

    [[nodiscard]] std::size_t size() const { return isComplex ? 2 * width : width; }
};

/// `bytes` holds at least out.size() samples, at any alignment.
void convertSamples(const SampleFormat& format, std::span<const char> bytes,
                    std::span<Complex> out);

/// An array of samples on disk, to read in pieces from one thread. Faults throw InputError.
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
    void readBytes(std::uint64_t first, std::span<char> out);
    /// Refuses a layout that reaches beyond the end of the file.
    void setLayout(Layout layout);

    [[nodiscard]] const SampleFormat& format() const { return layout_.format; }
    [[nodiscard]] const std::vector<std::size_t>& shape() const { return layout_.shape; }
    [[nodiscard]] std::size_t count() const { return count_; }
    /// Counts with the last index running fastest, whatever the order in the file.
    void read(std::size_t first, std::span<Complex> out);

    [[noreturn]] void refuse(std::string_view problem) const;

private:
    void readStored(std::size_t first, std::span<Complex> out);
    void readTransposed(std::size_t first, std::span<Complex> out);

    std::filesystem::path file_;
    std::ifstream stream_;
    std::uint64_t bytes_ = 0;
    Layout layout_;
    std::size_t count_ = 0;
    std::vector<char> buffer_;
};

} // namespace cw
