#pragma once

#include "ui/edit/field_form.hpp"
#include "ui/edit/place.hpp"

namespace cw::ui {

/// The fields of one place in the scenario, and help on the one that has the focus.
class PlaceForm : public QWidget {
public:
    explicit PlaceForm(Document& document);

    [[nodiscard]] FieldForm& fields() const { return *fields_; }
    void showPlace(Place place);

private:
    QLabel* heading_;
    FieldForm* fields_;
    QLabel* help_;
};

} // namespace cw::ui
