#include "core/io/hdf5.hpp"

#include "core/io/hdf5_links.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace cw::hdf5 {
namespace {

std::vector<hsize_t> extents(const Shape& shape) {
    return {shape.begin(), shape.end()};
}

std::size_t product(const Shape& shape) {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

Handle complexOf(hid_t part) {
    const std::size_t size = H5Tget_size(part);
    Handle type(H5Tcreate(H5T_COMPOUND, 2 * size));
    H5Tinsert(type.id(), "r", 0, part);
    H5Tinsert(type.id(), "i", size, part);
    return type;
}

Handle typeOf(Element element) {
    if (element == Element::complex64) {
        return complexOf(H5T_NATIVE_FLOAT);
    }
    if (element == Element::uint8 || element == Element::int16) {
        return Handle(H5Tcopy(element == Element::uint8 ? H5T_NATIVE_UCHAR : H5T_NATIVE_INT16));
    }
    const hid_t real = element == Element::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    return Handle(H5Tcopy(element == Element::int64 ? H5T_NATIVE_INT64 : real));
}

bool isReal(hid_t type) {
    return H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER;
}

/// HDF5 matches members by name, and silently leaves alone those that it does not find.
bool isComplex(hid_t type) {
    return H5Tget_class(type) == H5T_COMPOUND && H5Tget_member_index(type, "r") >= 0 &&
           H5Tget_member_index(type, "i") >= 0;
}

/// Empty if the dataset is not chunked.
Shape chunkShape(hid_t dataset) {
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank =
        H5Pget_chunk(Handle(H5Dget_create_plist(dataset)).id(), sizes.size(), sizes.data());
    return {sizes.begin(), sizes.begin() + std::max(rank, 0)};
}

/// HDF5 reads what was never written as zeros, which would pass for data.
bool isWhollyWritten(hid_t dataset, Shape shape) {
    const Shape chunk = chunkShape(dataset);
    if (chunk.empty()) {
        H5D_space_status_t status{};
        return product(shape) == 0 || (H5Dget_space_status(dataset, &status) >= 0 &&
                                       status != H5D_SPACE_STATUS_NOT_ALLOCATED);
    }
    std::ranges::transform(shape, chunk, shape.begin(), divideUp<std::size_t>);
    hsize_t stored = 0;
    return H5Dget_num_chunks(dataset, Handle(H5Dget_space(dataset)).id(), &stored) >= 0 &&
           stored >= product(shape);
}

/// The bytes of the chunks that one index of the last axis but one touches; 0 if not chunked.
std::size_t chunkLayerBytes(hid_t dataset, Shape shape) {
    const Shape chunk = chunkShape(dataset);
    if (chunk.size() < 2) {
        return 0;
    }
    shape[shape.size() - 2] = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        shape[axis] = roundUp<std::size_t>(shape[axis], chunk[axis]);
    }
    return product(shape) * H5Tget_size(Handle(H5Dget_type(dataset)).id());
}

} // namespace

Dataset File::dataset(const std::string& name) const {
    const auto held = lock();
    std::size_t layer = 0;
    {
        Object object = child(name, H5Oopen(id(), name.c_str(), H5P_DEFAULT));
        if (H5Iget_type(object.id()) != H5I_DATASET) {
            object.refuse("is not a dataset; store an array under that name");
        }
        const Dataset probe(std::move(object));
        probe.requireReadable();
        layer = chunkLayerBytes(probe.id(), probe.shape());
    }
    // With the default cache of 1 MiB, each block would unpack the same chunks again.
    constexpr std::size_t largestCache = std::size_t{256} << 20;
    constexpr std::size_t slots = 65521;
    const Handle access = own(H5Pcreate(H5P_DATASET_ACCESS));
    check(H5Pset_chunk_cache(access.id(), slots, std::min(layer, largestCache / 2) * 2, 0));
    return Dataset(child(name, H5Dopen2(id(), name.c_str(), access.id())));
}

Dataset File::createDataset(const std::string& name, Element element, const Shape& shape,
                            const Shape& chunk) const {
    const auto held = lock();
    return createOf(name, typeOf(element), shape, chunk);
}

Dataset File::createTexts(const std::string& name, const std::vector<std::string>& texts) const {
    const auto held = lock();
    std::size_t length = 1;
    for (const std::string& text : texts) {
        length = std::max(length, text.size());
    }
    const Handle type = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
    if (texts.empty()) {
        // No length is known yet, so Dataset::append takes pointers to C strings.
        check(H5Tset_size(type.id(), H5T_VARIABLE));
        return createOf(name, type, {0}, {256});
    }
    check(H5Tset_size(type.id(), length));
    check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
    std::string padded(texts.size() * length, '\0');
    for (std::size_t index = 0; index < texts.size(); ++index) {
        texts[index].copy(&padded[index * length], length);
    }
    Dataset dataset = createOf(name, type, {texts.size()}, {});
    dataset.write(dataset.whole(), std::as_bytes(std::span(padded)));
    return dataset;
}

Dataset File::createOf(const std::string& name, const Handle& type, const Shape& shape,
                       const Shape& chunk) const {
    const auto rank = static_cast<int>(shape.size());
    std::vector<hsize_t> most = extents(shape);
    const Handle creation = own(H5Pcreate(H5P_DATASET_CREATE));
    const Handle access = own(H5Pcreate(H5P_DATASET_ACCESS));
    if (!chunk.empty()) {
        most.front() = shape.front() == 0 ? H5S_UNLIMITED : shape.front();
        check(H5Pset_chunk(creation.id(), rank, extents(chunk).data()));
        // Without a cache, a write that fails says so at once and not as its dataset closes.
        check(H5Pset_chunk_cache(access.id(), 0, 0, 0));
    }
    const Handle space = own(H5Screate_simple(rank, extents(shape).data(), most.data()));
    if (check(H5Tis_variable_str(type.id())) == 0) { // HDF5 has to fill those
        check(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
    }
    // Without time stamps, equal results are equal files.
    check(H5Pset_obj_track_times(creation.id(), false));
    return Dataset(child(name, H5Dcreate2(id(), name.c_str(), type.id(), space.id(), H5P_DEFAULT,
                                          creation.id(), access.id())));
}

Dataset::Dataset(Object object) : Object(std::move(object)) {
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const Handle space = own(H5Dget_space(id()));
    const std::int64_t rank = check(H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr));
    shape_.assign(sizes.begin(), sizes.begin() + rank);
}

bool Dataset::holdsSinglePrecision() const {
    const auto held = lock();
    const Handle type = own(H5Dget_type(id()));
    return H5Tget_class(type.id()) == H5T_FLOAT && H5Tget_size(type.id()) <= sizeof(float);
}

void Dataset::requireReadable() const {
    if (!isWhollyWritten(id(), shape_)) {
        refuse(fmt::format(
            "has shape [{}], but not all of it was written; store every value, zeros too",
            fmt::join(shape_, ", ")));
    }
    const Handle creation = own(H5Dget_create_plist(id()));
    if (H5Pget_layout(creation.id()) == H5D_VIRTUAL || H5Pget_external_count(creation.id()) > 0) {
        // A link may have led to another file, and to another name.
        std::array<char, 4096> holder{};
        std::array<char, 4096> ownName{};
        check(H5Fget_name(id(), holder.data(), holder.size()));
        check(H5Iget_name(id(), ownName.data(), ownName.size()));
        requireWholeLinks(holder.data(), ownName.data());
    }
    const auto filters = static_cast<unsigned>(check(H5Pget_nfilters(creation.id())));
    for (unsigned index = 0; index < filters; ++index) {
        std::array<char, 32> name{};
        const H5Z_filter_t filter = H5Pget_filter2(creation.id(), index, nullptr, nullptr, nullptr,
                                                   name.size(), name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0) {
            refuse(fmt::format("is compressed with '{}', for which HDF5 has no plug-in here; "
                               "store it with gzip or uncompressed",
                               name.data()));
        }
    }
}

std::pair<Handle, Handle> Dataset::select(const Slab& slab, std::int64_t type,
                                          std::size_t bytes) const {
    if (slab.count.size() != shape_.size() || product(slab.count) * H5Tget_size(type) != bytes) {
        throw std::logic_error(fmt::format("the buffer does not match the slab of {}", name()));
    }
    const std::vector<hsize_t> count = extents(slab.count);
    Handle inFile = own(H5Dget_space(id()));
    check(H5Sselect_hyperslab(inFile.id(), H5S_SELECT_SET, extents(slab.start).data(), nullptr,
                              count.data(), nullptr));
    return {own(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr)),
            std::move(inFile)};
}

void Dataset::readAs(const Slab& slab, std::int64_t type, std::span<std::byte> values) const {
    const auto [inMemory, inFile] = select(slab, type, values.size());
    check(H5Dread(id(), type, inMemory.id(), inFile.id(), H5P_DEFAULT, values.data()));
}

/// Converts here, through a small buffer: HDF5's own conversion of compounds is slow.
template <class Stored>
void Dataset::readInPieces(const Slab& slab, std::int64_t type, std::span<Complex> values) const {
    constexpr std::size_t pieceBytes = std::size_t{4} << 20;
    std::size_t axis = 0;
    while (axis + 1 < slab.count.size() && slab.count[axis] == 1) {
        ++axis;
    }
    if (values.empty()) {
        return;
    }
    const std::size_t perIndex = values.size() / slab.count[axis];
    const std::size_t step = divideUp(pieceBytes, perIndex * sizeof(Stored));
    std::vector<Stored> stored;
    for (std::size_t first = 0; first < slab.count[axis]; first += step) {
        Slab piece = slab;
        piece.start[axis] += first;
        piece.count[axis] = std::min(step, slab.count[axis] - first);
        stored.resize(piece.count[axis] * perIndex);
        readAs(piece, type, std::as_writable_bytes(std::span(stored)));
        std::ranges::transform(stored, values.subspan(first * perIndex).begin(),
                               [](Stored value) { return Complex(value); });
    }
}

void Dataset::read(const Slab& slab, std::span<double> values) const {
    const auto held = lock();
    if (!isReal(own(H5Dget_type(id())).id())) {
        refuse("does not hold real numbers; store it as float64");
    }
    readAs(slab, H5T_NATIVE_DOUBLE, std::as_writable_bytes(values));
}

void Dataset::read(const Slab& slab, std::span<Complex> values) const {
    const auto held = lock();
    const Handle stored = own(H5Dget_type(id()));
    if (!isReal(stored.id()) && !isComplex(stored.id())) {
        refuse("does not hold complex numbers; store it as complex64, a compound of 'r' and 'i'");
    }
    const Handle complex128 = complexOf(H5T_NATIVE_DOUBLE);
    if (isReal(stored.id())) {
        readInPieces<float>(slab, H5T_NATIVE_FLOAT, values);
    } else if (H5Tequal(stored.id(), complex128.id()) > 0) {
        readInPieces<std::complex<double>>(slab, complex128.id(), values);
    } else {
        readAs(slab, complexOf(H5T_NATIVE_FLOAT).id(), std::as_writable_bytes(values));
    }
}

std::string Dataset::readBytes(std::size_t most) const {
    const auto held = lock();
    if (shape_.size() != 1 || shape_[0] > most) {
        refuse("is not a list of at most " + std::to_string(most) +
               " bytes; export the file again");
    }
    std::string bytes(shape_[0], '\0');
    readAs(whole(), H5T_NATIVE_UCHAR, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

void Dataset::write(const Slab& slab, std::span<const std::byte> values) const {
    const auto held = lock();
    const Handle type = own(H5Dget_type(id()));
    const auto [inMemory, inFile] = select(slab, type.id(), values.size());
    check(H5Dwrite(id(), type.id(), inMemory.id(), inFile.id(), H5P_DEFAULT, values.data()));
}

void Dataset::append(std::size_t count, std::span<const std::byte> values) {
    const auto held = lock();
    const std::size_t first = std::exchange(shape_.front(), shape_.front() + count);
    check(H5Dset_extent(id(), extents(shape_).data()));
    Slab added = whole();
    added.start.front() = first;
    added.count.front() = count;
    // Without values, it only makes room for later writes.
    if (!values.empty()) {
        write(added, values);
    }
}

void Dataset::setLabel(unsigned axis, const char* label) const {
    const auto held = lock();
    check(H5DSset_label(id(), axis, label));
}

void Dataset::attachScale(unsigned axis, const Dataset& scale) const {
    const auto held = lock();
    if (check(H5DSis_scale(scale.id())) == 0) {
        check(H5DSset_scale(scale.id(), scale.name().substr(scale.name().rfind('/') + 1).c_str()));
    }
    check(H5DSattach_scale(id(), scale.id(), axis));
}

} // namespace cw::hdf5
