#pragma once

#include "core/io/hdf5.hpp"

#include <memory>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): matio's names
struct _mat_t;
struct matvar_t;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cw {

/// The numeric arrays of a MAT file of version 5, 7 or 7.3. It holds hdf5::lock() while it lives,
/// as matio serves one thread at a time. Faults throw InputError.
class MatFile {
public:
    struct Array {
        /// Such as "f", or "scan.f" for a field of a struct.
        std::string name;
        /// As MATLAB gives it, so the first index runs fastest.
        std::vector<std::size_t> shape;
        std::size_t size = 0;
        bool isComplex = false;
        /// Null in version 7.3.
        matvar_t* variable = nullptr;
    };

    explicit MatFile(std::filesystem::path path);

    [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }
    [[nodiscard]] std::vector<Complex> values(const Array& array) const;
    [[nodiscard]] std::vector<double> realParts(const Array& array) const;

private:
    void listVersion5();
    void listVersion73();
    [[nodiscard]] hdf5::Dataset datasetOf(const Array& array) const;
    void list(matvar_t& variable, const std::string& prefix, int levels);
    void load(const Array& array) const;
    void requireIntact(bool succeeded) const;

    std::unique_lock<std::recursive_mutex> lock_ = hdf5::lock();
    std::filesystem::path path_;
    std::optional<hdf5::File> hdf5_;
    std::shared_ptr<_mat_t> file_;
    std::vector<std::shared_ptr<matvar_t>> variables_;
    std::vector<Array> arrays_;
};

} // namespace cw
