#pragma once

// Notes (Field::isNote) are saved and undone like any value, but no result depends on them.

#include "core/scenario/scenario.hpp"

#include <functional>

class QObject;

namespace cw::ui {

class Document;

/// The form in which scenarios are kept with their results, and compared.
Scenario withoutNotes(Scenario scenario);

/// Both are of one kind.
Scenario withNotesOf(Scenario scenario, const Scenario& noted);

/// Like a connection to Document::changed that does not hear of changes to notes alone.
void followStudy(const Document& document, QObject& receiver, std::function<void()> slot);

} // namespace cw::ui
