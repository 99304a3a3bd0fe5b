#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string_view>

namespace cw {

/// An output that appears whole or not at all. It grows as a temporary file beside its target,
/// takes the target's name on commit(), and is removed otherwise.
class AtomicFile {
public:
    /// Throws InputError if the target cannot be written. A link is followed, not replaced.
    explicit AtomicFile(std::filesystem::path target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    [[nodiscard]] const std::filesystem::path& target() const { return target_; }
    /// For libraries that write by name. They must close it before commit().
    [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

    /// Sets disk space aside for `bytes` more, or throws std::runtime_error if there is not enough.
    void reserve(std::uint64_t bytes);
    /// Appends.
    void write(std::string_view bytes);
    /// Writes anywhere, and leaves alone the place at which write() goes on.
    void writeAt(std::uint64_t first, std::string_view bytes);
    /// Reads back. What lies past the end stays as it is.
    void readAt(std::uint64_t first, std::span<char> bytes);
    void commit();

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path target_;
    std::filesystem::path resolved_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    std::uint64_t reserved_ = 0;
    std::uint64_t appended_ = 0;
    bool committed_ = false;
};

/// The error for an output that could not be finished.
std::runtime_error writeFailure(const std::filesystem::path& target, std::string_view cause);

/// Writes a whole file through an AtomicFile.
void writeFile(const std::filesystem::path& target, std::string_view bytes);

} // namespace cw
