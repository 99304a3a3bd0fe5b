#pragma once

// What the header of one file says, in terms that suit both formats.

#include "core/burst/source.hpp"
#include "core/io/sample_file.hpp"

namespace cw::burst {

inline constexpr int mostChannels = 1 << 20;
inline constexpr int mostPolarizations = 16;

/// A column of big-endian floats or doubles in each row of a FITS table.
struct RowColumn {
    /// From the start of the row.
    std::uint64_t byte = 0;
    /// 0 if the table lacks it.
    std::size_t count = 0;
    bool isDouble = false;
};

/// Where the values lie, as [row][sample][polarization][channel], and what they mean.
struct Storage {
    /// Those of 32 are floats.
    int bits = 8;
    int channels = 0;
    int polarizations = 1;
    /// The polarizations from this one on are signed.
    int firstSigned = mostPolarizations;
    /// FITS puts the most significant byte first, and the first of a byte's values in its high
    /// bits. SIGPROC does the opposite.
    bool highFirst = false;

    std::uint64_t firstRow = 0;
    std::uint64_t rowBytes = 0;
    /// A SIGPROC file is one row.
    std::int64_t rowSamples = 0;
    /// From the start of a row to its values.
    std::uint64_t dataByte = 0;

    /// A value is ((stored - zero) * scale + offset) * weight.
    double zero = 0;
    RowColumn scales{};
    RowColumn offsets{};
    RowColumn weights{};

    [[nodiscard]] std::int64_t sampleBits() const {
        return std::int64_t{bits} * channels * polarizations;
    }
    [[nodiscard]] std::uint64_t rowStart(std::int64_t row) const {
        return firstRow + static_cast<std::uint64_t>(row) * rowBytes;
    }
};

/// Samples that follow each other both in time and in the file.
struct StoredStretch {
    /// In time, where lost samples count too.
    std::int64_t first = 0;
    std::int64_t count = 0;
    /// In the file.
    std::int64_t stored = 0;

    [[nodiscard]] std::int64_t end() const { return first + count; }
};

/// What a file's polarizations are.
enum class Products { stokes, powers, unknown };

struct StoredFile {
    std::filesystem::path path;
    /// Such as "SIGPROC filterbank".
    std::string format;
    Band band{};
    bool ascending = false;
    Observation observation{};
    Storage storage{};
    /// As the header has it.
    Products products = Products::unknown;
    /// In order, from sample 0. There is at least one.
    std::vector<StoredStretch> stretches{};
    /// In the file's order of channels.
    std::vector<int> deadChannels{};
    /// Without the file's name.
    std::vector<std::string> warnings{};
};

/// Throws InputError unless a header's `key` has a value within these limits.
double requireWithin(const SampleFile& file, std::string_view key, std::optional<double> value,
                     double least, double most);
int requireCount(const SampleFile& file, std::string_view key, std::optional<double> value,
                 int most);
int requireBits(const SampleFile& file, std::string_view key, std::optional<double> value);
double requireSampleTime(const SampleFile& file, std::string_view key, std::optional<double> value);

/// Checks the channels' centres, in the file's order, and gives them to the band. Without a
/// `width` it is their least distance. Both are in megahertz.
void setChannels(const SampleFile& file, std::string_view keys, std::vector<double> centres,
                 double width, StoredFile& stored);

/// The hertz from one channel down to the next, if that is the same throughout.
std::optional<double> evenSpacing(const Band& band);

/// A header's text without its padding, and with "?" for all that is not printable ASCII.
std::string printable(std::string_view text);

} // namespace cw::burst
