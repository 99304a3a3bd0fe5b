// Datasets of samples, which are read as they are stored and converted elsewhere.

#include "core/io/hdf5.hpp"

#include "core/scenario/words.hpp"

#include <hdf5.h>

#include <algorithm>
#include <array>

namespace cw::hdf5 {
namespace {

struct SampleType {
    SampleFormat format;
    /// The same, for HDF5.
    Handle type;
};

std::optional<SampleType> realType(hid_t stored) {
    using Number = SampleFormat::Number;
    const H5T_class_t kind = H5Tget_class(stored);
    const std::size_t width = H5Tget_size(stored);
    if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || !std::has_single_bit(width) || width > 8) {
        return std::nullopt;
    }
    const Number integer =
        H5Tget_sign(stored) == H5T_SGN_NONE ? Number::unsignedInteger : Number::signedInteger;
    SampleType result{
        {kind == H5T_FLOAT ? Number::floating : integer, width, false,
         H5Tget_order(stored) == H5T_ORDER_BE ? std::endian::big : std::endian::little},
        Handle(H5Tcopy(stored))};
    const std::array<std::size_t, 4> ieeeBias{0, 15, 127, 1023};
    const bool usual =
        H5Tget_precision(stored) == 8 * width &&
        (kind == H5T_INTEGER ||
         (width > 1 && H5Tget_ebias(stored) == ieeeBias.at(std::countr_zero(width))));
    // HDF5 itself converts such types as 12-bit integers.
    return usual ? std::move(result)
                 : SampleType{{Number::floating, sizeof(float), false, std::endian::native},
                              Handle(H5Tcopy(H5T_NATIVE_FLOAT))};
}

std::string memberName(hid_t compound, unsigned index) {
    const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(compound, index),
                                                               H5free_memory);
    return name ? name.get() : "";
}

std::optional<SampleType> sampleType(hid_t dataset) {
    const Handle stored(H5Dget_type(dataset));
    if (H5Tget_class(stored.id()) != H5T_COMPOUND || H5Tget_nmembers(stored.id()) != 2) {
        return realType(stored.id());
    }
    const Handle first(H5Tget_member_type(stored.id(), 0));
    const Handle second(H5Tget_member_type(stored.id(), 1));
    const std::optional<SampleType> part =
        H5Tequal(first.id(), second.id()) > 0 ? realType(first.id()) : std::nullopt;
    constexpr std::array pairs{"r i", "re im", "real imag", "real imaginary", "i q"};
    for (const unsigned real : {0U, 1U}) {
        const std::string realName = memberName(stored.id(), real);
        const std::string imaginaryName = memberName(stored.id(), 1 - real);
        const std::string names = lowerCase(realName).append(" ").append(lowerCase(imaginaryName));
        if (part && std::ranges::count(pairs, names) > 0) {
            const std::size_t width = part->format.width;
            SampleType whole{part->format, Handle(H5Tcreate(H5T_COMPOUND, 2 * width))};
            whole.format.isComplex = true;
            H5Tinsert(whole.type.id(), realName.c_str(), 0, part->type.id());
            H5Tinsert(whole.type.id(), imaginaryName.c_str(), width, part->type.id());
            return whole;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<SampleFormat> Dataset::sampleFormat() const {
    const auto held = lock();
    const std::optional<SampleType> type = sampleType(id());
    return type ? std::optional(type->format) : std::nullopt;
}

void Dataset::readRaw(const Slab& slab, std::span<char> bytes) const {
    const auto held = lock();
    const std::optional<SampleType> type = sampleType(id());
    if (!type) {
        throw std::logic_error(name() + " holds no samples");
    }
    readAs(slab, type->type.id(), std::as_writable_bytes(bytes));
}

std::optional<std::uint64_t> Dataset::plainOffset() const {
    const auto held = lock();
    const std::optional<SampleType> type = sampleType(id());
    const haddr_t offset = H5Dget_offset(id());
    // A link may have led to another file.
    std::array<char, 4096> holder{};
    H5Fget_name(id(), holder.data(), holder.size());
    if (!type || offset == HADDR_UNDEF || file() != holder.data() ||
        H5Tequal(type->type.id(), own(H5Dget_type(id())).id()) <= 0) {
        return std::nullopt;
    }
    return offset;
}

std::vector<ArrayEntry> File::sampleArrays() const {
    const auto held = lock();
    std::vector<std::string> names;
    check(H5Lvisit(
        id(), H5_INDEX_NAME, H5_ITER_INC,
        [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* out) {
            if (link->type == H5L_TYPE_HARD) {
                static_cast<std::vector<std::string>*>(out)->push_back(std::string("/") + name);
            }
            return 0;
        },
        &names));
    std::vector<ArrayEntry> arrays;
    for (const std::string& name : names) {
        Object object = child(name, H5Oopen(id(), name.c_str(), H5P_DEFAULT));
        if (H5Iget_type(object.id()) != H5I_DATASET) {
            continue;
        }
        const Dataset array(std::move(object));
        if (const std::optional<SampleFormat> format = array.sampleFormat()) {
            arrays.push_back({name, array.shape(), format->isComplex});
        }
    }
    return arrays;
}

} // namespace cw::hdf5
