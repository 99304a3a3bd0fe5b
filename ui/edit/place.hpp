#pragma once

#include "core/scenario/scenario.hpp"

#include <QString>

#include <functional>

namespace cw::ui {

class Document;

/// A table or an item of a list; a list itself has no item.
struct Place {
    const Section* section = nullptr;
    std::optional<std::size_t> item{};

    [[nodiscard]] QString label() const;
    bool operator==(const Place&) const = default;
};

/// Where a field is. It has no section if the scenario lacks the field or the item.
Place placeOf(const Scenario& scenario, const Field& field, std::size_t item);

/// Whether the field exists, has an effect, and leaves something to choose.
bool isEditable(const Scenario& scenario, const Field& field, std::size_t item);

/// What the last check holds against this very value; usually empty.
QString blame(const Document& document, const Field& field, std::size_t item);

/// Appends an item as one edit and selects it. `prepare` may set its values first.
void addItem(Document& document, const Section& list,
             const std::function<void(Scenario&, std::size_t item)>& prepare = {});
void removeItem(Document& document, const Section& list, std::size_t item);

} // namespace cw::ui
