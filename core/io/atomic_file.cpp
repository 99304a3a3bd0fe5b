#include "core/io/atomic_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

namespace cw {
namespace {

namespace fs = std::filesystem;

std::string reason(int error) {
    return std::generic_category().message(error);
}

[[noreturn]] void refuse(const fs::path& target, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", target.string(), problem));
}

/// Where the name leads, also through a link to a file that does not exist yet.
fs::path followLinks(const fs::path& target) {
    constexpr int mostLinks = 40;
    fs::path path = target;
    std::error_code ignored;
    for (int links = 0; fs::is_symlink(path, ignored); ++links) {
        if (links == mostLinks) {
            refuse(target, "its links form a loop; choose another name");
        }
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

} // namespace

AtomicFile::AtomicFile(fs::path target) : target_(std::move(target)) {
    std::error_code error;
    const fs::file_status earlier = fs::status(target_, error);
    if (error == std::errc::filename_too_long) {
        refuse(target_, "the name is too long; choose a shorter one");
    }
    if (!target_.has_filename() || (fs::exists(earlier) && !fs::is_regular_file(earlier))) {
        refuse(target_, "this is a folder or a device; name a file to write");
    }
    if (fs::exists(earlier) && access(target_.c_str(), W_OK) != 0) {
        refuse(target_, "the file is write-protected; choose another name");
    }

    resolved_ = followLinks(target_);
    std::random_device random;
    temporary_ = resolved_.parent_path() / fmt::format("chirpwright-{:08x}.part", random());
    descriptor_ = open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        const int cause = errno;
        if (cause == ENOSPC || cause == EDQUOT) {
            fail(cause);
        }
        refuse(target_,
               cause == ENOENT
                   ? "its folder does not exist; create it or choose another"
                   : fmt::format("cannot write in its folder ({}); choose another", reason(cause)));
    }
    if (fs::exists(earlier)) {
        fs::permissions(temporary_, earlier.permissions(), error);
    }
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
    if (!committed_) {
        unlink(temporary_.c_str());
    }
}

void AtomicFile::reserve(std::uint64_t bytes) {
    // Asking first spares other programs a disk that a failing fallocate has filled.
    struct statvfs disk{};
    if (fstatvfs(descriptor_, &disk) == 0 && disk.f_blocks > 0 &&
        bytes > disk.f_bavail * disk.f_frsize) {
        throw std::runtime_error(fmt::format(
            "{}: needs {:.3f} GB, but its disk has {:.3f} GB free; make room or write elsewhere",
            target_.string(), static_cast<double>(bytes) / 1e9,
            static_cast<double>(disk.f_bavail * disk.f_frsize) / 1e9));
    }
    // Where the file system cannot set space aside, the writes report a full disk.
    if (fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(reserved_),
                  static_cast<off_t>(bytes)) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
        fail(errno);
    }
    reserved_ += bytes;
}

void AtomicFile::write(std::string_view bytes) {
    writeAt(appended_, bytes);
    appended_ += bytes.size();
}

void AtomicFile::writeAt(std::uint64_t first, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written =
            pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(first));
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
            first += static_cast<std::uint64_t>(written);
        } else if (errno != EINTR) {
            fail(errno);
        }
    }
}

void AtomicFile::readAt(std::uint64_t first, std::span<char> bytes) {
    if (pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(first)) < 0) {
        fail(errno);
    }
}

void AtomicFile::commit() {
    // Truncating to the present size gives back what reserve() took and nothing used.
    struct stat status{};
    if (fstat(descriptor_, &status) != 0 ||
        (reserved_ > 0 && ftruncate(descriptor_, status.st_size) != 0)) {
        fail(errno);
    }
    // An earlier file gives way only to one that is on the disk, lest a power cut take both.
    const bool replaces = access(resolved_.c_str(), F_OK) == 0;
    if ((replaces && fdatasync(descriptor_) != 0) || close(std::exchange(descriptor_, -1)) != 0 ||
        rename(temporary_.c_str(), resolved_.c_str()) != 0) {
        fail(errno);
    }
    committed_ = true;
}

void AtomicFile::fail(int error) const {
    throw writeFailure(target_, reason(error));
}

std::runtime_error writeFailure(const fs::path& target, std::string_view cause) {
    return std::runtime_error(fmt::format("{}: writing failed ({}); make room or write elsewhere",
                                          target.string(), cause));
}

void writeFile(const fs::path& target, std::string_view bytes) {
    AtomicFile file(target);
    file.write(bytes);
    file.commit();
}

} // namespace cw
