#include "ui/view/compared_runs.hpp"

#include "core/scenario/differences.hpp"
#include "core/scenario/keys.hpp"
#include "ui/text.hpp"

namespace cw::ui {
namespace {

/// What the window calls a field, with its item if it is in a list.
QString labelOf(const Schema& schema, const std::string& key) {
    if (const Field* field = findField(schema, key)) {
        return toQt(field->label);
    }
    if (const Section* section = findSection(schema, key)) {
        return toQt(section->label);
    }
    // Such as "satellite.2.transmits".
    QStringList parts = toQt(key).split('.');
    const QString item = parts.size() > 2 ? parts.takeAt(parts.size() - 2) : QString();
    const Field* field = findField(schema, parts.join('.').toStdString());
    return field == nullptr ? toQt(key)
                            : toQt(field->label) + " of " + parts[parts.size() - 2] + ' ' + item;
}

} // namespace

QString runName(const Outcome& outcome) {
    return outcome.number > 0 ? QString("Run %1").arg(outcome.number) : "Sweep";
}

Table ComparedRuns::changedFields() const {
    Table table{{"", runName(*reference), runName(*present)}};
    for (const Difference& field : differences(reference->scenario, present->scenario)) {
        table.rows.push_back({labelOf(present->scenario.schema(), field.key), toQt(field.before),
                              toQt(field.after)});
        table.remarks << toQt(field.key + ": " + field.before + " → " + field.after);
    }
    return table;
}

Table ComparedRuns::changedFigures() const {
    const Table all = tableOf(runName(*reference), reference->result.report.figures,
                              runName(*present), present->result.report.figures);
    Table changed{all.header};
    std::ranges::copy_if(all.rows, std::back_inserter(changed.rows),
                         [](const QStringList& row) { return row[1] != row[2]; });
    return changed;
}

QString ComparedRuns::summary() const {
    constexpr std::size_t mostNamed = 6;
    constexpr int longestValue = 40;
    const auto value = [](const QString& text) {
        const QString end = text.size() > longestValue ? "…" + text.right(longestValue) : text;
        return end.isEmpty() ? "none" : end;
    };
    const Table fields = changedFields();
    QStringList parts;
    for (const QStringList& row :
         std::span(fields.rows).first(std::min(mostNamed, fields.rows.size()))) {
        parts << row[0] + ' ' + value(row[1]) + " → " + value(row[2]);
    }
    if (fields.rows.size() > mostNamed) {
        parts << QString("and %1 more").arg(fields.rows.size() - mostNamed);
    }
    return runName(*reference) + " → " + runName(*present) + ": " +
           (parts.isEmpty() ? "the same scenario" : parts.join("; "));
}

} // namespace cw::ui
