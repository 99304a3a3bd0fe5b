#include "core/run/journal.hpp"

#include "core/base/stop.hpp"
#include "core/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// In place of a part's number.
constexpr std::uint64_t temporaryRecord = UINT64_MAX;
constexpr std::size_t keyDigits = 16;

struct Header {
    std::uint64_t part = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

std::uint64_t checksumOf(std::uint64_t part, std::string_view payload) {
    return std::hash<std::string_view>()(payload) + part;
}

/// Leaves room for the key and the suffix in the 255 bytes of a name.
std::string prefixOf(const fs::path& output) {
    return output.filename().string().substr(0, 200) + '.';
}

/// A file system that has no locks does not count as locked.
bool isTaken(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool isInUse(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDWR | O_CLOEXEC);
    const bool taken = descriptor >= 0 && isTaken(descriptor);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return taken;
}

struct stat statusOf(int descriptor) {
    struct stat status{};
    fstat(descriptor, &status);
    return status;
}

/// Repeats pread or pwrite until all is moved. False at an error or at the file's end.
bool moveAll(auto call, int descriptor, auto* bytes, std::size_t size, std::uint64_t offset) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t moved =
            call(descriptor, bytes + done, size - done, static_cast<off_t>(offset + done));
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
    }
    return true;
}

} // namespace

Journal::Journal(fs::path output, std::uint64_t key, std::string suffix)
    : output_(std::move(output)), suffix_(std::move(suffix)),
      file_(output_.parent_path() /
            fmt::format("{}{:0{}x}{}", prefixOf(output_), key, keyDigits, suffix_)) {
    const auto busy = [&] {
        return std::runtime_error(output_.string() + ": another run is writing it; wait for "
                                                     "that one, or choose another name");
    };
    if (std::ranges::any_of(others(), isInUse)) {
        throw busy();
    }
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        fail();
    }
    // The other process may have ended and removed the file between these two calls.
    if (isTaken(descriptor_) || statusOf(descriptor_).st_nlink == 0) {
        close(descriptor_);
        throw busy();
    }
}

Journal::~Journal() {
    if (const struct stat status = statusOf(descriptor_);
        status.st_size == 0 && status.st_nlink > 0) {
        unlink(file_.c_str());
    }
    close(descriptor_);
}

std::vector<fs::path> Journal::others() const {
    const std::string own = file_.filename();
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(fs::absolute(file_).parent_path(), ignored)) {
        const std::string name = entry.path().filename();
        if (name != own && name.size() == own.size() && name.starts_with(prefixOf(output_)) &&
            name.ends_with(suffix_) &&
            name.find_first_not_of("0123456789abcdef", prefixOf(output_).size()) ==
                name.size() - suffix_.size()) {
            files.push_back(entry.path());
        }
    }
    return files;
}

std::optional<std::pair<std::uint64_t, std::string>> Journal::recordAt(std::uint64_t offset) const {
    Header header;
    if (!moveAll(pread, descriptor_, reinterpret_cast<char*>(&header), sizeof(header), offset) ||
        std::cmp_greater(header.size, statusOf(descriptor_).st_size)) {
        return std::nullopt;
    }
    std::string payload(header.size, '\0');
    if (!moveAll(pread, descriptor_, payload.data(), payload.size(), offset + sizeof(header)) ||
        checksumOf(header.part, payload) != header.checksum) {
        return std::nullopt;
    }
    return std::pair{header.part, std::move(payload)};
}

void Journal::recover(const Visitor& take, const std::stop_token& stop) {
    while (const auto record = recordAt(end_)) {
        throwIfStopped(stop);
        const auto& [part, payload] = *record;
        if (part != temporaryRecord) {
            offsets_[part] = end_;
            take(part, payload);
        } else if (const std::string name = fs::path(payload).filename();
                   name.starts_with("chirpwright-") && name.ends_with(".part")) {
            unlink(payload.c_str());
        }
        end_ += sizeof(Header) + payload.size();
    }
    if (ftruncate(descriptor_, static_cast<off_t>(end_)) != 0) {
        fail();
    }
}

void Journal::append(std::uint64_t part, std::string_view payload) {
    const Header header{part, payload.size(), checksumOf(part, payload)};
    if (!moveAll(pwrite, descriptor_, reinterpret_cast<const char*>(&header), sizeof(header),
                 end_) ||
        !moveAll(pwrite, descriptor_, payload.data(), payload.size(), end_ + sizeof(header))) {
        const int cause = errno;
        // If this fails too, recover() drops the torn record.
        [[maybe_unused]] const int failed = ftruncate(descriptor_, static_cast<off_t>(end_));
        errno = cause;
        fail();
    }
    end_ += sizeof(header) + payload.size();
}

void Journal::add(std::size_t part, std::string_view bytes) {
    const std::uint64_t offset = end_;
    append(part, bytes);
    offsets_[part] = offset;
}

void Journal::noteTemporary(const fs::path& temporary) {
    append(temporaryRecord, fs::absolute(temporary).string());
}

std::string Journal::read(std::size_t part) const {
    auto record = recordAt(offsets_.at(part));
    if (!record) {
        throw std::runtime_error(file_.string() + ": was damaged meanwhile; run it again");
    }
    return std::move(record->second);
}

void Journal::clear() {
    offsets_.clear();
    end_ = 0;
    if (ftruncate(descriptor_, 0) != 0) {
        fail();
    }
}

void Journal::discard() {
    for (const fs::path& other : others()) {
        if (!isInUse(other)) {
            unlink(other.c_str());
        }
    }
    unlink(file_.c_str());
}

void Journal::fail() const {
    throw writeFailure(output_, std::generic_category().message(errno));
}

} // namespace cw
