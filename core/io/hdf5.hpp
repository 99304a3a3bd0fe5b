#pragma once

#include "core/io/atomic_file.hpp"
#include "core/io/sample_format.hpp"

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cw::hdf5 {

/// HDF5 serves one thread at a time. Everything here takes this lock, and so must whoever calls a
/// library built on HDF5. Taking it also stops HDF5 from printing its error stack.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock();

/// Whether a file starts as HDF5 does.
bool hasSignature(const std::filesystem::path& path);

/// Owns an identifier of any type.
class Handle {
public:
    explicit Handle(std::int64_t id = -1) : id_(id) {}
    Handle(Handle&& other) noexcept : id_(other.release()) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle();

    [[nodiscard]] std::int64_t id() const { return id_; }
    std::int64_t release() { return std::exchange(id_, -1); }

private:
    std::int64_t id_;
};

using Shape = std::vector<std::size_t>;

/// Consecutive indices on each axis of a dataset.
struct Slab {
    Shape start;
    Shape count;
};

/// complex64 is a compound of `r` and `i`, as h5py has it.
enum class Element { float64, complex64, float32, int64, int16, uint8 };

/// A file, group or dataset. Failures name the file and the object. They are InputError when
/// reading and std::runtime_error when writing.
class Object {
public:
    [[nodiscard]] const std::string& name() const { return name_; }

    /// A single string or number, as text.
    [[nodiscard]] std::optional<std::string> attribute(const char* key) const;
    void setAttribute(const char* key, const std::string& text) const;
    void setAttribute(const char* key, int number) const;
    /// Empty unless there is such an attribute and it holds numbers.
    [[nodiscard]] std::vector<double> numbers(const char* key) const;
    void setNumbers(const char* key, std::span<const double> numbers) const;

    /// Throws InputError "FILE: NAME PROBLEM".
    [[noreturn]] void refuse(std::string_view problem) const;

protected:
    Object(std::filesystem::path file, std::string name, bool writing)
        : file_(std::move(file)), name_(std::move(name)), writing_(writing) {}

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    [[nodiscard]] std::int64_t id() const { return handle_.id(); }
    /// Passes the result of an HDF5 call through, unless it reports a failure.
    std::int64_t check(std::int64_t result) const; // NOLINT(modernize-use-nodiscard): most are 0
    [[nodiscard]] Handle own(std::int64_t result) const { return Handle(check(result)); }

private:
    friend class File;
    void writeAttribute(const char* key, std::int64_t type, const void* value,
                        std::size_t count = 1) const;

    Handle handle_;
    std::filesystem::path file_;
    std::string name_;
    bool writing_;
};

class Dataset : public Object {
public:
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] Slab whole() const { return {Shape(shape_.size()), shape_}; }
    [[nodiscard]] bool holdsSinglePrecision() const;

    /// Reading converts from any numeric type; real values serve as complex ones.
    void read(const Slab& slab, std::span<double> values) const;
    void read(const Slab& slab, std::span<Complex> values) const;
    /// All of a list of bytes. A list longer than `most` is refused.
    [[nodiscard]] std::string readBytes(std::size_t most) const;
    /// Nothing unless the values are numbers, or compounds of a real and an imaginary part.
    [[nodiscard]] std::optional<SampleFormat> sampleFormat() const;
    /// Reads in that format.
    void readRaw(const Slab& slab, std::span<char> bytes) const;
    /// Where the values begin in the file, if they lie there in one piece and in that format.
    [[nodiscard]] std::optional<std::uint64_t> plainOffset() const;
    /// `values` are of the dataset's element type.
    void write(const Slab& slab, std::span<const std::byte> values) const;
    /// Lengthens the first axis of a chunked dataset made empty. Without values it only makes room.
    void append(std::size_t count, std::span<const std::byte> values);

    void setLabel(unsigned axis, const char* label) const;
    /// Makes `scale` the coordinates of an axis.
    void attachScale(unsigned axis, const Dataset& scale) const;

private:
    friend class File;
    explicit Dataset(Object object);

    void requireReadable() const;
    void readAs(const Slab& slab, std::int64_t type, std::span<std::byte> values) const;
    template <class Stored>
    void readInPieces(const Slab& slab, std::int64_t type, std::span<Complex> values) const;
    /// The spaces in memory and in the file.
    [[nodiscard]] std::pair<Handle, Handle> select(const Slab& slab, std::int64_t type,
                                                   std::size_t bytes) const;

    Shape shape_;
};

/// A dataset that has a Dataset::sampleFormat.
struct ArrayEntry {
    std::string name;
    Shape shape;
    bool isComplex = false;
};

class File : public Object {
public:
    static File open(const std::filesystem::path& path);
    static File create(const AtomicFile& output);

    /// Names are absolute, as in "/cube/samples".
    [[nodiscard]] bool has(const std::string& name) const;
    [[nodiscard]] Object group(const std::string& name) const;
    /// Refuses a dataset with unwritten parts or an unknown filter. A chunked one gets a cache for
    /// reading it in order along its last axis but one.
    [[nodiscard]] Dataset dataset(const std::string& name) const;
    [[nodiscard]] std::vector<ArrayEntry> sampleArrays() const;

    [[nodiscard]] Object createGroup(const std::string& name) const;
    /// Never filled, so that each value is written once. Contiguous unless a chunk is given.
    [[nodiscard]] Dataset createDataset(const std::string& name, Element element,
                                        const Shape& shape, const Shape& chunk = {}) const;
    /// A list of UTF-8 strings.
    [[nodiscard]] Dataset createTexts(const std::string& name,
                                      const std::vector<std::string>& texts) const;
    /// Finishes a created file, after its groups and datasets are gone.
    void close();

private:
    using Object::Object;
    [[nodiscard]] Dataset createOf(const std::string& name, const Handle& type, const Shape& shape,
                                   const Shape& chunk) const;
    [[nodiscard]] Object child(const std::string& name, std::int64_t result) const;
};

} // namespace cw::hdf5
