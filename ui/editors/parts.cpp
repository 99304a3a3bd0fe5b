#include "ui/editors/parts.hpp"

#include "ui/run/findings.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"

#include <QProxyStyle>
#include <QTabBar>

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

QString problemOf(const std::exception& error, const Scenario& scenario) {
    return sentence(describe(faultOf(Failure::of(error)), scenario));
}

} // namespace cw::ui
