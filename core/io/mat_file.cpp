#include "core/io/mat_file.hpp"

#include "core/base/error.hpp"
#include "core/io/signature.hpp"

#include <matio.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>

namespace cw {
namespace {

/// matio reports some damage only to its log, and carries on. hdf5::lock() guards this.
bool matioComplained = false;

/// In double, since a damaged shape may overflow.
std::size_t sizeOf(const std::vector<std::size_t>& shape) {
    const double size = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    return static_cast<std::size_t>(std::min(size, 0x1p62));
}

/// Calls visit(real, imaginary) with a loaded array's parts. The second is null for a real one.
void visitParts(const matvar_t& variable, const auto& visit) {
    const mat_complex_split_t parts = variable.isComplex != 0
                                          ? *static_cast<const mat_complex_split_t*>(variable.data)
                                          : mat_complex_split_t{variable.data, nullptr};
    // In the order of matio's classes.
    int next = MAT_C_DOUBLE;
    const auto among = [&]<class... T>(T... /*types*/) {
        ((next++ == variable.class_type
              ? visit(static_cast<const T*>(parts.Re), static_cast<const T*>(parts.Im))
              : void()),
         ...);
    };
    among(double(), float(), std::int8_t(), std::uint8_t(), std::int16_t(), std::uint16_t(),
          std::int32_t(), std::uint32_t(), std::int64_t(), std::uint64_t());
}

/// The tags of a version 5 file. matio does not notice that an array ends before its shape does,
/// and returns whatever was in memory.
class Tags {
public:
    explicit Tags(const std::filesystem::path& path)
        : file_(path, std::ios::binary),
          size_(static_cast<std::streamoff>(std::filesystem::file_size(path))) {
        constexpr std::uint32_t nativeOrder = 'M' << 8 | 'I';
        const std::uint32_t versionAndOrder = wordAt(headerBytes - 4);
        swapped_ = versionAndOrder >> 16U != nativeOrder;
    }

    /// Whether the variables fill the file, and each plain array has the values for its shape.
    bool areWhole() {
        std::streamoff offset = headerBytes;
        for (; offset < size_; offset += 8 + std::streamoff{wordAt(offset + 4)}) {
            const std::uint32_t type = wordAt(offset);
            if (type == 0 || (type == MAT_T_MATRIX && wordAt(offset + 4) > 0 && isShort(offset))) {
                return false;
            }
        }
        return offset == size_;
    }

private:
    static constexpr std::streamoff headerBytes = 128;

    /// A tag's type and bytes, and where the next tag lies.
    struct Element {
        std::uint32_t type;
        std::streamoff bytes;
        std::streamoff next;
    };

    /// 0 beyond the end.
    std::uint32_t wordAt(std::streamoff offset) {
        std::uint32_t word = 0;
        file_.clear();
        file_.seekg(offset).read(reinterpret_cast<char*>(&word), sizeof word);
        return swapped_ ? __builtin_bswap32(word) : word;
    }

    /// Up to four bytes share their tag's eight.
    Element elementAt(std::streamoff offset) {
        const std::uint32_t first = wordAt(offset);
        if (first >> 16U != 0) {
            return {first & 0xffffU, first >> 16U, offset + 8};
        }
        const std::streamoff bytes = wordAt(offset + 4);
        return {first, bytes, offset + 8 + roundUp<std::streamoff>(bytes, 8)};
    }

    /// A matrix holds its flags, its shape, its name and then its values.
    bool isShort(std::streamoff matrix) {
        if (const std::uint32_t kind = wordAt(matrix + 16) & 0xffU;
            kind < MAT_C_DOUBLE || kind > MAT_C_UINT64) {
            return false;
        }
        const Element shape = elementAt(matrix + 24);
        double count = 1;
        for (std::streamoff at = 0; at < std::min<std::streamoff>(shape.bytes, 256); at += 4) {
            count *= wordAt(matrix + 32 + at);
        }
        const Element values = elementAt(elementAt(shape.next).next);
        const std::size_t width =
            values.type <= MAT_T_UINT64 ? Mat_SizeOf(static_cast<matio_types>(values.type)) : 0;
        return count * static_cast<double>(width) > static_cast<double>(values.bytes);
    }

    std::ifstream file_;
    std::streamoff size_;
    bool swapped_ = false;
};

} // namespace

MatFile::MatFile(std::filesystem::path path) : path_(std::move(path)) {
    if (std::error_code missing; std::filesystem::file_size(path_, missing) == 0) {
        throw InputError(path_.string() + ": is empty; copy or save it again");
    }
    if (fileStartsWith(path_, "MATLAB 7.3") || hdf5::hasSignature(path_)) {
        listVersion73();
    } else {
        listVersion5();
    }
}

// Not through matio, which overlooks arrays whose class h5py has written.
void MatFile::listVersion73() {
    hdf5_ = hdf5::File::open(path_);
    for (const auto& [path, shape, isComplex] : hdf5_->sampleArrays()) {
        Array array{path.substr(1), {shape.rbegin(), shape.rend()}, sizeOf(shape), isComplex};
        std::ranges::replace(array.name, '/', '.');
        // MATLAB keeps the contents of cells and objects under names that start with #.
        if (array.size > 0 && !array.name.starts_with('#') && !shape.empty() &&
            hdf5_->dataset(path).attribute("MATLAB_class") != "char") {
            arrays_.push_back(std::move(array));
        }
    }
}

hdf5::Dataset MatFile::datasetOf(const Array& array) const {
    std::string path = '/' + array.name;
    std::ranges::replace(path, '.', '/');
    return hdf5_.value().dataset(path); // NOLINT(bugprone-unchecked-optional-access): callers check
}

void MatFile::listVersion5() {
    matioComplained = false;
    // The message is const in some versions of matio and not in others.
    Mat_LogInitFunc("chirpwright", [](int level, auto* /*message*/) {
        matioComplained |= level <= MATIO_LOG_LEVEL_WARNING;
    });
    mat_t* opened = Mat_Open(path_.c_str(), MAT_ACC_RDONLY);
    requireIntact(opened != nullptr);
    file_.reset(opened, Mat_Close);
    // matio takes a file too short for a header for version 4.
    requireIntact(Mat_GetVersion(opened) == MAT_FT_MAT5 && Tags(path_).areWhole());
    while (matvar_t* variable = Mat_VarReadNextInfo(opened)) {
        variables_.emplace_back(variable, Mat_VarFree);
        list(*variable, "", 2);
    }
    // It also complains of objects that it does not know, such as strings, which do no harm.
    matioComplained = false;
}

// NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it
void MatFile::list(matvar_t& variable, const std::string& prefix, int levels) {
    if (variable.name == nullptr || variable.dims == nullptr || variable.rank < 1) {
        return;
    }
    const std::vector<std::size_t> shape(variable.dims, variable.dims + variable.rank);
    const std::size_t size = sizeOf(shape);
    const std::string name = prefix + variable.name;
    if (variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 && size > 0) {
        arrays_.push_back({name, shape, size, variable.isComplex != 0, &variable});
    }
    if (variable.class_type != MAT_C_STRUCT || size != 1 || levels == 0) {
        return;
    }
    for (std::size_t i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i) {
        if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0)) {
            list(*field, name + ".", levels - 1);
        }
    }
}

std::vector<Complex> MatFile::values(const Array& array) const {
    if (hdf5_) {
        const hdf5::Dataset dataset = datasetOf(array);
        const SampleFormat format = dataset.sampleFormat().value_or(SampleFormat{});
        std::vector<Complex> all(array.size);
        std::vector<char> stored(all.size() * format.size());
        dataset.readRaw(dataset.whole(), stored);
        convertSamples(Conversion(format), stored.data(), all);
        return all;
    }
    load(array);
    std::vector<Complex> all(array.size);
    visitParts(*array.variable, [&](const auto* real, const auto* imaginary) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = {static_cast<float>(real[i]),
                      imaginary != nullptr ? static_cast<float>(imaginary[i]) : 0};
        }
    });
    return all;
}

std::vector<double> MatFile::realParts(const Array& array) const {
    std::vector<double> all;
    if (hdf5_) {
        const hdf5::Dataset dataset = datasetOf(array);
        all.resize(array.size);
        dataset.read(dataset.whole(), all);
        return all;
    }
    load(array);
    visitParts(*array.variable, [&](const auto* real, const auto* /*imaginary*/) {
        all.assign(real, real + array.size);
    });
    return all;
}

void MatFile::load(const Array& array) const {
    // A number takes a byte or more, and deflating shrinks nothing further than this.
    constexpr std::size_t bestCompression = 1032;
    requireIntact(array.size / bestCompression < std::filesystem::file_size(path_));
    requireIntact(Mat_VarReadDataAll(file_.get(), array.variable) == 0 &&
                  array.variable->data != nullptr && !matioComplained);
}

void MatFile::requireIntact(bool succeeded) const {
    if (!succeeded) {
        throw InputError(path_.string() + ": the file is cut off, damaged or not in MAT format; "
                                          "copy or save it again");
    }
}

} // namespace cw
