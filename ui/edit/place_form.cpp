#include "ui/edit/place_form.hpp"

#include "core/scenario/values.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QFormLayout>
#include <QScrollArea>

namespace cw::ui {
namespace {

QString helpOn(const Field& field) {
    const bool isNumber = field.type == FieldType::integer || field.type == FieldType::quantity;
    return withMinusSigns(
        toQt(isNumber ? field.help + " Takes " + allowedValues(field) + "." : field.help));
}

} // namespace

PlaceForm::PlaceForm(Document& document)
    : heading_(headingLabel()), fields_(new FieldForm(document)), help_(plainLabel()) {
    help_->setObjectName("help");
    help_->setAlignment(Qt::AlignTop);
    help_->setForegroundRole(QPalette::PlaceholderText);
    help_->setFixedHeight(3 * fontMetrics().lineSpacing());
    fields_->setContentsMargins(0, 0, 2, 0);
    qobject_cast<QFormLayout*>(fields_->layout())->setRowWrapPolicy(QFormLayout::WrapLongRows);
    QScrollArea* scroller = plainScroller();
    scroller->setWidget(fields_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(heading_);
    layout->addWidget(scroller, 1);
    layout->addWidget(help_);
    connect(fields_, &FieldForm::focused, this,
            [this, scroller](const Field* field, QWidget* input) {
                help_->setText(helpOn(*field));
                help_->setToolTip(toolTipOf(help_->text()));
                scroller->ensureWidgetVisible(input, 0, 0);
            });
}

void PlaceForm::showPlace(Place place) {
    heading_->setText(place.label());
    help_->setText(place.item ? "" : "Select an item of this list, or add one.");
    help_->setToolTip({});
    fields_->showFields(place.item ? place.section->fields : std::vector<const Field*>(),
                        place.item.value_or(0));
}

} // namespace cw::ui
