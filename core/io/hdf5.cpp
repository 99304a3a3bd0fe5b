#include "core/io/hdf5.hpp"

#include "core/base/error.hpp"
#include "core/io/signature.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <array>
#include <cerrno>

namespace cw::hdf5 {
namespace {

/// The innermost entry of the error stack, which is the cause.
hid_t lastCause() {
    hid_t cause = H5E_NONE_MINOR;
    H5Ewalk2(
        H5E_DEFAULT, H5E_WALK_UPWARD,
        [](unsigned /*depth*/, const H5E_error2_t* error, void* out) {
            *static_cast<hid_t*>(out) = error->min_num;
            return 1;
        },
        &cause);
    return cause;
}

std::string inWords(hid_t cause) {
    std::array<char, 128> text{};
    H5Eget_msg(cause, nullptr, text.data(), text.size());
    return text.data();
}

std::string readProblem(hid_t cause) {
    if (cause == H5E_TRUNCATED) {
        return "is cut off; copy or write it again";
    }
    if (cause == H5E_NOTHDF5) {
        return "is not in HDF5 format; check that it is the right file";
    }
    if (cause == H5E_CANTLOCKFILE || cause == H5E_CANTLOCK) {
        return "is locked; close it in the program that is writing it";
    }
    return fmt::format("cannot be read by HDF5 {}.{} ({}); if the file is not damaged, write it "
                       "again without libver='latest'",
                       H5_VERS_MAJOR, H5_VERS_MINOR, inWords(cause));
}

} // namespace

std::unique_lock<std::recursive_mutex> lock() {
    static std::recursive_mutex mutex;
    std::unique_lock held(mutex);
    // HDF5's exit handler crashes on a file whose closing failed, as on a full disk.
    [[maybe_unused]] static const herr_t once = H5dont_atexit();
    // This setting is per thread, and matio changes it.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return held;
}

bool hasSignature(const std::filesystem::path& path) {
    return fileStartsWith(path, "\x89HDF\r\n\x1a\n");
}

Handle::~Handle() {
    if (id_ >= 0) {
        const auto held = lock();
        H5Idec_ref(id_);
    }
}

std::int64_t Object::check(std::int64_t result) const {
    if (result >= 0) {
        return result;
    }
    const int systemError = errno;
    const hid_t cause = lastCause();
    if (!writing_) {
        refuse(readProblem(cause));
    }
    const bool fromSystem = cause == H5E_WRITEERROR || cause == H5E_SEEKERROR;
    throw writeFailure(file_,
                       fromSystem ? std::generic_category().message(systemError) : inWords(cause));
}

void Object::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {} {}", file_.string(), name_, problem));
}

std::optional<std::string> Object::attribute(const char* key) const {
    const auto held = lock();
    if (check(H5Aexists(id(), key)) == 0) {
        return std::nullopt;
    }
    const Handle attribute = own(H5Aopen(id(), key, H5P_DEFAULT));
    const Handle type = own(H5Aget_type(attribute.id()));
    const H5T_class_t kind = H5Tget_class(type.id());
    if (H5Sget_simple_extent_npoints(own(H5Aget_space(attribute.id())).id()) != 1 ||
        (kind != H5T_STRING && kind != H5T_INTEGER && kind != H5T_FLOAT)) {
        refuse(fmt::format("has a malformed attribute '{}'; store one string or number", key));
    }
    if (kind != H5T_STRING) {
        double number = 0;
        check(H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, &number));
        return fmt::to_string(number);
    }
    if (check(H5Tis_variable_str(type.id())) > 0) {
        char* text = nullptr;
        check(H5Aread(attribute.id(), type.id(), static_cast<void*>(&text)));
        const std::unique_ptr<char, decltype(&H5free_memory)> owner(text, H5free_memory);
        return text == nullptr ? "" : text;
    }
    std::string text(H5Tget_size(type.id()), '\0');
    check(H5Aread(attribute.id(), type.id(), text.data()));
    text.resize(std::min(text.find('\0'), text.find_last_not_of(' ') + 1));
    return text;
}

void Object::setAttribute(const char* key, const std::string& text) const {
    const auto held = lock();
    const Handle type = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type.id(), H5T_VARIABLE));
    check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
    const char* characters = text.c_str();
    writeAttribute(key, type.id(), static_cast<const void*>(&characters));
}

void Object::setAttribute(const char* key, int number) const {
    const auto held = lock();
    writeAttribute(key, H5T_NATIVE_INT, &number);
}

std::vector<double> Object::numbers(const char* key) const {
    const auto held = lock();
    if (check(H5Aexists(id(), key)) == 0) {
        return {};
    }
    const Handle attribute = own(H5Aopen(id(), key, H5P_DEFAULT));
    const H5T_class_t kind = H5Tget_class(own(H5Aget_type(attribute.id())).id());
    const std::int64_t count =
        check(H5Sget_simple_extent_npoints(own(H5Aget_space(attribute.id())).id()));
    if (count == 0 || (kind != H5T_INTEGER && kind != H5T_FLOAT)) {
        return {};
    }
    std::vector<double> values(static_cast<std::size_t>(count));
    check(H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, values.data()));
    return values;
}

void Object::setNumbers(const char* key, std::span<const double> numbers) const {
    const auto held = lock();
    writeAttribute(key, H5T_NATIVE_DOUBLE, numbers.data(), numbers.size());
}

void Object::writeAttribute(const char* key, std::int64_t type, const void* value,
                            std::size_t count) const {
    const hsize_t length = count;
    const Handle space =
        own(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, nullptr));
    const Handle attribute = own(H5Acreate2(id(), key, type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(attribute.id(), type, value));
}

File File::open(const std::filesystem::path& path) {
    const auto held = lock();
    File file(path, "the file", false);
    file.handle_ = file.own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    return file;
}

File File::create(const AtomicFile& output) {
    const auto held = lock();
    File file(output.target(), "the file", true);
    const Handle access = file.own(H5Pcreate(H5P_FILE_ACCESS));
    // Nobody else knows the temporary file, and some network file systems cannot lock.
    file.check(H5Pset_file_locking(access.id(), false, true));
    // Without this buffer, a write that fails says so at once and not as its dataset closes.
    file.check(H5Pset_sieve_buf_size(access.id(), 0));
    file.handle_ =
        file.own(H5Fcreate(output.temporary().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()));
    return file;
}

bool File::has(const std::string& name) const {
    const auto held = lock();
    const std::size_t slash = name.rfind('/');
    for (std::size_t end = name.find('/', 1); end <= slash; end = name.find('/', end + 1)) {
        if (check(H5Lexists(id(), name.substr(0, end).c_str(), H5P_DEFAULT)) == 0) {
            return false;
        }
    }
    // The call fails where a parent is a dataset, and then too there is no such object.
    return H5Lexists(id(), name.c_str(), H5P_DEFAULT) > 0;
}

Object File::child(const std::string& name, std::int64_t result) const {
    Object object(file_, name, writing_);
    object.handle_ = object.own(result);
    return object;
}

Object File::group(const std::string& name) const {
    const auto held = lock();
    return child(name, H5Gopen2(id(), name.c_str(), H5P_DEFAULT));
}

Object File::createGroup(const std::string& name) const {
    const auto held = lock();
    return child(name, H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void File::close() {
    const auto held = lock();
    check(H5Fclose(handle_.release()));
}

} // namespace cw::hdf5
