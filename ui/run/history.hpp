#pragma once

#include "ui/run/outcome.hpp"

#include <QObject>

namespace cw::ui {

using SharedOutcome = std::shared_ptr<const Outcome>;

/// When each file that a scenario names was last written.
using FileTimes = std::vector<std::filesystem::file_time_type>;
FileTimes fileTimesOf(const Scenario& scenario);

/// Such as "Run 4".
QString nameOf(const Outcome& outcome);

/// What the window calls the key of a Difference, such as "Satellite 2: Power".
QString labelOfKey(const Schema& schema, const std::string& key);

/// One line for each difference, such as "Carrier 9 GHz".
QStringList describeChanges(const Scenario& before, const Scenario& after);

/// Finished runs, the oldest first. It drops the least recently used to stay within its limits,
/// live runs after all others, but never the pinned one or the last one used.
class History : public QObject {
    Q_OBJECT

public:
    struct Entry {
        SharedOutcome outcome;
        /// What sets it apart from the run before.
        QStringList changes;
        /// Without them it never stands in for a run.
        std::optional<FileTimes> inputs{};
        int lastUse = 0;
    };

    static constexpr std::size_t mostEntries = 24;

    /// `budget` is the bytes of rasters, which stay where they were made: on the host or a GPU.
    explicit History(std::size_t budget) : budget_(budget) {}

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const SharedOutcome& pinned() const { return pinned_; }

    /// Takes the place of an unpinned run of the same scenario and files, unless that was live.
    void add(Entry entry);
    /// A run of this scenario whose files are still as they were, or null.
    SharedOutcome recall(const Scenario& scenario);
    /// Null unpins.
    void pin(SharedOutcome outcome);
    /// All but the pinned one.
    void clear();

signals:
    void changed();
    void pinChanged();

private:
    void trim();

    std::size_t budget_;
    std::vector<Entry> entries_;
    SharedOutcome pinned_;
    int uses_ = 0;
};

} // namespace cw::ui
