#include "ui/edit/notes.hpp"

#include "ui/edit/document.hpp"

namespace cw::ui {
namespace {

Scenario withNotes(Scenario scenario, const std::function<const Value&(const Field&)>& noteOf) {
    for (const Section& section : scenario.schema().sections) {
        for (const Field* field : section.fields) {
            if (field->isNote) {
                scenario.set(*field, noteOf(*field));
            }
        }
    }
    return scenario;
}

} // namespace

Scenario withoutNotes(Scenario scenario) {
    return withNotes(std::move(scenario),
                     [](const Field& field) -> const Value& { return field.initial; });
}

Scenario withNotesOf(Scenario scenario, const Scenario& noted) {
    return withNotes(std::move(scenario),
                     [&](const Field& field) -> const Value& { return noted.value(field); });
}

void followStudy(const Document& document, QObject& receiver, std::function<void()> slot) {
    const auto last = std::make_shared<std::optional<Scenario>>(withoutNotes(document.scenario()));
    QObject::connect(&document, &Document::replaced, &receiver, [last] { *last = std::nullopt; });
    QObject::connect(&document, &Document::changed, &receiver,
                     [&document, last, slot = std::move(slot)] {
                         const Scenario now = withoutNotes(document.scenario());
                         if (std::exchange(*last, now) != now) {
                             slot();
                         }
                     });
}

} // namespace cw::ui
