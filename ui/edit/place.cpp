#include "ui/edit/place.hpp"

#include "ui/edit/document.hpp"
#include "ui/text.hpp"

namespace cw::ui {

QString Place::label() const {
    QString name = toQt(section->label);
    if (!section->isList()) {
        return name;
    }
    if (item) {
        return name + ' ' + QString::number(*item + 1);
    }
    if (name == "Aircraft") {
        return name;
    }
    return name.endsWith('y') ? name.chopped(1) + "ies" : name + 's';
}

Place placeOf(const Scenario& scenario, const Field& field, std::size_t item) {
    for (const Section& section : scenario.schema().sections) {
        const std::size_t row = section.isList() ? item : 0;
        if (std::ranges::count(section.fields, &field) > 0 && row < scenario.items(section.key)) {
            return {&section, row};
        }
    }
    return {};
}

bool isEditable(const Scenario& scenario, const Field& field, std::size_t item) {
    const bool allowsAuto = std::holds_alternative<std::monostate>(field.initial);
    return (field.choices.size() != 1 || allowsAuto) &&
           placeOf(scenario, field, item).section != nullptr && scenario.applies(field, item);
}

QString blame(const Document& document, const Field& field, std::size_t item) {
    const Fault& fault = document.fault();
    return fault.field == &field && placeOf(document.scenario(), field, item).item == fault.item
               ? fault.problem
               : QString();
}

void addItem(Document& document, const Section& list,
             const std::function<void(Scenario&, std::size_t)>& prepare) {
    Scenario next = document.scenario();
    const std::size_t item = next.items(list.key);
    next.addItem(list.key);
    if (prepare) {
        prepare(next, item);
    }
    document.change(std::move(next), "Add " + Place{&list, item}.label());
    document.select(list, item);
}

void removeItem(Document& document, const Section& list, std::size_t item) {
    Scenario next = document.scenario();
    next.removeItem(list.key, item);
    document.change(std::move(next), "Remove " + Place{&list, item}.label());
}

} // namespace cw::ui
