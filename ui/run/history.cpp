#include "ui/run/history.hpp"

#include "core/run/output_check.hpp"
#include "core/scenario/differences.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/units.hpp"
#include "ui/edit/place.hpp"
#include "ui/text.hpp"

#include <QRegularExpression>

#include <ranges>

namespace cw::ui {
namespace {

/// The field of a key such as "satellite.2.power", and the item that it is in, if any.
std::pair<const Field*, Place> locate(const Schema& schema, const std::string& key) {
    static const QRegularExpression inList(R"(^(.*)\.(\d+)(\..*)$)");
    const QRegularExpressionMatch parts = inList.match(toQt(key));
    if (!parts.hasMatch()) {
        return {findField(schema, key), {}};
    }
    return {
        findField(schema, (parts.captured(1) + parts.captured(3)).toStdString()),
        {findSection(schema, parts.captured(1).toStdString()), parts.captured(2).toULong() - 1}};
}

/// What a table such as the masks has gained or lost. Its text would look the same on every card.
QString describeRows(const Field& field, std::span<const double> before,
                     std::span<const double> after) {
    QString text =
        QString("%1 → %2").arg(before.size() / field.columns).arg(after.size() / field.columns);
    if (field.unit == Unit::none || after.size() != before.size() + field.columns) {
        return text;
    }
    const std::size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
    QStringList row;
    for (const double value : after.subspan(same - same % field.columns, field.columns)) {
        row << toQt(formatFigure(value, unitSymbol(field.unit)));
    }
    return text + " (" + row.join(", ") + ')';
}

QString describe(const Scenario& before, const Scenario& after, const Difference& change) {
    const Schema& schema = after.schema();
    const QString label = labelOfKey(schema, change.key) + ' ';
    if (findSection(schema, change.key) != nullptr) {
        return label + toQt(change.before) + " → " + toQt(change.after);
    }
    const auto [field, place] = locate(schema, change.key);
    if (field != nullptr && field->columns > 1) {
        const std::vector<double>& had = before.numbers(*field, place.item.value_or(0));
        const std::vector<double>& has = after.numbers(*field, place.item.value_or(0));
        if (had.size() != has.size()) {
            return label + describeRows(*field, had, has);
        }
    }
    const bool isPath = field != nullptr && field->type == FieldType::path;
    return label + (isPath ? toQt(change.after).section('/', -1) : toQt(change.after).left(60));
}

} // namespace

QString nameOf(const Outcome& outcome) {
    return outcome.number > 0 ? QString("Run %1").arg(outcome.number) : "Sweep";
}

QString labelOfKey(const Schema& schema, const std::string& key) {
    if (const Section* list = findSection(schema, key)) {
        return Place{list}.label();
    }
    const auto [field, item] = locate(schema, key);
    if (field == nullptr) {
        return toQt(key);
    }
    return (item.section == nullptr ? QString() : item.label() + ": ") + toQt(field->label);
}

FileTimes fileTimesOf(const Scenario& scenario) {
    FileTimes times;
    std::error_code missing;
    for (const std::string& name : filesNamedBy(scenario)) {
        for (const std::filesystem::path& file : filesReadFor(name)) {
            times.push_back(std::filesystem::last_write_time(file, missing));
        }
    }
    return times;
}

QStringList describeChanges(const Scenario& before, const Scenario& after) {
    constexpr std::size_t mostLines = 12;
    const std::vector<Difference> changes = differences(before, after);
    QStringList lines;
    for (const Difference& change : std::span(changes).first(std::min(changes.size(), mostLines))) {
        lines << describe(before, after, change);
    }
    if (changes.size() > mostLines) {
        lines << QString("and %1 more").arg(changes.size() - mostLines);
    }
    return lines;
}

void History::add(Entry entry) {
    const auto same = std::ranges::find_if(entries_, [&](const Entry& old) {
        return old.outcome != pinned_ && !old.outcome->isLive && old.inputs == entry.inputs &&
               old.outcome->scenario == entry.outcome->scenario;
    });
    if (same != entries_.end()) {
        entry.changes = entry.changes.isEmpty() ? same->changes : entry.changes;
        entries_.erase(same);
    }
    entry.lastUse = ++uses_;
    entries_.push_back(std::move(entry));
    trim();
    emit changed();
}

SharedOutcome History::recall(const Scenario& scenario) {
    for (Entry& entry : std::views::reverse(entries_)) {
        if (entry.outcome->scenario == scenario && entry.inputs == fileTimesOf(scenario)) {
            entry.lastUse = ++uses_;
            return entry.outcome;
        }
    }
    return nullptr;
}

void History::pin(SharedOutcome outcome) {
    pinned_ = std::move(outcome);
    trim();
    emit pinChanged();
    emit changed();
}

void History::clear() {
    std::erase_if(entries_, [this](const Entry& entry) { return entry.outcome != pinned_; });
    emit changed();
}

void History::trim() {
    std::size_t bytes = 0;
    for (const Entry& entry : entries_) {
        bytes += bytesOf(entry.outcome->result);
    }
    const auto worth = [this](const Entry& entry) {
        return std::tuple(entry.outcome == pinned_ || entry.lastUse == uses_, entry.outcome->isLive,
                          entry.lastUse);
    };
    while (bytes > budget_ || entries_.size() > mostEntries) {
        const auto least = std::ranges::min_element(entries_, {}, worth);
        if (std::get<0>(worth(*least))) {
            return;
        }
        bytes -= bytesOf(least->outcome->result);
        entries_.erase(least);
    }
}

} // namespace cw::ui
