#include "ui/editors/constellation/formation_dialog.hpp"

#include "core/sar/fields.hpp"
#include "core/scenario/keys.hpp"
#include "ui/editors/constellation/edits.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

namespace cw::ui {

std::optional<Scenario> askForFormation(Scenario scenario, QWidget* parent) {
    static constexpr std::array descriptions{
        "Pearls: one behind another", "Pendulum: swinging from side to side",
        "Cartwheel: circling in the orbit's plane", "Helix: circling and swinging"};
    const sar::Fields& f = sar::fields();
    const bool aircraft = scenario.applies(f.platform.speed);

    QDialog dialog(parent);
    dialog.setObjectName("formation.start");
    dialog.setWindowTitle("Start from a Formation");
    auto* shape = new QComboBox;
    shape->setObjectName("formation.start.shape");
    for (std::size_t i = 0; i < (aircraft ? 1 : descriptions.size()); ++i) {
        shape->addItem(descriptions[i]);
    }
    shape->setCurrentIndex(aircraft ? 0 : chosen<int>(scenario, f.formation.shape));
    auto* count = new QSpinBox;
    count->setObjectName("formation.start.count");
    count->setRange(1,
                    static_cast<int>(findSection(f.schema, sar::satelliteSection)->maximumItems));
    const auto present = static_cast<int>(scenario.items(sar::satelliteSection));
    count->setValue(present > 1 ? present : 3);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* form = new QFormLayout(&dialog);
    form->addRow("&Shape", shape);
    form->addRow(aircraft ? "&Aircraft" : "S&atellites", count);
    form->addRow(plainLabel("Offsets and own orbits are cleared."));
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    scenario.set(f.formation.shape, f.formation.shape.choices[shape->currentIndex()]);
    regroup(scenario, count->value());
    return scenario;
}

} // namespace cw::ui
