#pragma once

#include "core/io/atomic_file.hpp"
#include "core/io/sample_file.hpp"

namespace cw {

/// Opens a NumPy array of integers, floats or complex numbers. Throws InputError.
SampleFile openNpy(const std::filesystem::path& file);

/// Writes a NumPy array of Complex, float or double, whole or not at all.
template <class T>
class NpyWriter {
public:
    /// All that comes before the values.
    static std::string header(const std::vector<std::size_t>& shape);

    NpyWriter(const std::filesystem::path& file, const std::vector<std::size_t>& shape);

    /// Appends, with the last index running fastest.
    void write(std::span<const T> values);
    /// Every value must have been written.
    void commit();

private:
    AtomicFile file_;
    std::size_t missing_ = 1;
};

} // namespace cw
