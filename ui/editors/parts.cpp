#include "ui/editors/parts.hpp"

#include "ui/run/findings.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QProxyStyle>
#include <QTabBar>
#include <QToolButton>

namespace cw::ui {
namespace {

class NarrowTabs : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    int pixelMetric(PixelMetric metric, const QStyleOption* option,
                    const QWidget* widget) const override {
        const int usual = QProxyStyle::pixelMetric(metric, option, widget);
        return metric == PM_TabBarTabHSpace ? usual / 3 : usual;
    }
};

} // namespace

QTabBar* compactTabs(const QString& name) {
    auto* tabs = new QTabBar;
    auto* style = new NarrowTabs(tabs->style()->name());
    style->setParent(tabs);
    tabs->setStyle(style);
    tabs->setObjectName(name);
    tabs->setElideMode(Qt::ElideRight);
    return tabs;
}

QToolButton* buttonFor(QAction* action, const QString& text) {
    action->setIconText(text);
    action->setToolTip(
        QString("%1 (%2)").arg(action->text().remove('&'), action->shortcut().toString()));
    QToolButton* button = textButton(text, action->objectName() + ".button");
    button->setDefaultAction(action);
    return button;
}

double pointedValue(double value, double span, const Field& field) {
    const double decimals = std::ceil(-std::log10(span / 1000));
    const double scale = std::pow(10.0, std::abs(decimals));
    const double round =
        decimals > 0 ? std::round(value * scale) / scale : std::round(value / scale) * scale;
    return std::clamp(round, field.minimum, field.maximum);
}

QString problemOf(const std::exception& error, const Scenario& scenario) {
    return sentence(describe(faultOf(Failure::of(error)), scenario));
}

} // namespace cw::ui
