#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>

namespace cw {

/// The finished parts of a long run, in a file beside its output. It only grows, and each record
/// has a checksum, so whatever ends the program costs at most the record being written.
class Journal {
public:
    using Visitor = std::function<void(std::size_t part, std::string_view bytes)>;

    /// Opens or starts the journal for `key`, and locks it. Throws std::runtime_error if another
    /// process is at work on this output. Journals of different suffixes do not see one another.
    Journal(std::filesystem::path output, std::uint64_t key, std::string suffix = ".resume");
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    /// Removes the file if it holds nothing.
    ~Journal();

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    /// Reads what earlier runs left, up to the first damaged record. Call it once, before add().
    void recover(const Visitor& take, const std::stop_token& stop);
    void add(std::size_t part, std::string_view bytes);
    [[nodiscard]] bool has(std::size_t part) const { return offsets_.contains(part); }
    [[nodiscard]] std::string read(std::size_t part) const;
    /// Lets recover() remove a temporary file, should a kill leave it behind.
    void noteTemporary(const std::filesystem::path& temporary);
    /// Forgets every part.
    void clear();
    /// Removes this journal and those of earlier runs for the same output.
    void discard();

private:
    [[nodiscard]] std::vector<std::filesystem::path> others() const;
    void append(std::uint64_t part, std::string_view payload);
    /// The part and the payload; nothing if the record is not whole.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, std::string>>
    recordAt(std::uint64_t offset) const;
    [[noreturn]] void fail() const;

    std::filesystem::path output_;
    std::string suffix_;
    std::filesystem::path file_;
    int descriptor_ = -1;
    std::uint64_t end_ = 0;
    std::map<std::size_t, std::uint64_t> offsets_;
};

} // namespace cw
