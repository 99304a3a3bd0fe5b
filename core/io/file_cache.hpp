#pragma once

#include <algorithm>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>

namespace cw {

/// Tells whether a file has changed.
struct FileStamp {
    explicit FileStamp(std::filesystem::path path) : file(std::move(path)) {
        std::error_code missing;
        size = std::filesystem::file_size(file, missing);
        written = std::filesystem::last_write_time(file, missing);
    }
    bool operator==(const FileStamp&) const = default;

    std::filesystem::path file;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;
};

/// Keeps what was read from the last few files, since a scenario is checked at every keystroke.
/// Any thread may use it.
template <class Content>
class FileCache {
public:
    /// Calls `read` unless the file is as it was the last time.
    template <class Read>
    std::shared_ptr<const Content> get(const std::filesystem::path& file, const Read& read) {
        const FileStamp stamp(file);
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, stamp, &Entry::stamp);
        if (found != entries_.end()) {
            return found->content;
        }
        std::erase_if(entries_, [&](const Entry& entry) { return entry.stamp.file == file; });
        entries_.push_front({stamp, std::make_shared<const Content>(read())});
        if (entries_.size() > mostFiles) {
            entries_.pop_back();
        }
        return entries_.front().content;
    }

private:
    static constexpr std::size_t mostFiles = 20;

    struct Entry {
        FileStamp stamp;
        std::shared_ptr<const Content> content;
    };

    std::mutex mutex_;
    std::deque<Entry> entries_;
};

} // namespace cw
