#include "ui/view/compared_runs.hpp"

#include "core/scenario/differences.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

namespace cw::ui {

Table ComparedRuns::changedFields() const {
    Table table{{"", nameOf(*reference), nameOf(*present)}};
    for (const Difference& field : differences(reference->scenario, present->scenario)) {
        table.rows.push_back({labelOfKey(present->scenario.schema(), field.key),
                              withMinusSigns(toQt(field.before)),
                              withMinusSigns(toQt(field.after))});
        table.remarks << toQt(field.key + ": " + field.before + " → " + field.after);
    }
    return table;
}

Table ComparedRuns::changedFigures() const {
    const Table all = tableOf(nameOf(*reference), reference->result.report.figures,
                              nameOf(*present), present->result.report.figures);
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
    return nameOf(*reference) + " → " + nameOf(*present) + ": " +
           (parts.isEmpty() ? "the same scenario" : parts.join("; "));
}

} // namespace cw::ui
