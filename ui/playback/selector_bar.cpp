#include "ui/playback/selector_bar.hpp"

#include "ui/figure/ticks.hpp"
#include "ui/playback/player.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"
#include "ui/window/shortcuts.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>

namespace cw::ui {
namespace {

constexpr std::array keys{"Alt+7", "Alt+8", "Alt+9"};

bool areSame(const Selector& a, const Selector& b) {
    return a.label == b.label && a.options == b.options;
}

} // namespace

SelectorBar::SelectorBar(Player& player) : player_(player) {
    setObjectName("selectors");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        addAction(
            makeAction(this, QString("nextOption%1").arg(i + 1), {}, {}, [this, i] { step(i); }));
    }
    rebuild();
    hide();
}

void SelectorBar::offer(bool offered) {
    const std::vector<Selector> none;
    const std::vector<Selector>& wanted = offered ? player_.take()->selectors : none;
    if (!std::ranges::equal(wanted, selectors_, areSame)) {
        selectors_ = wanted;
        rebuild();
    }
    // Not while a choice is on its way, or an older frame would take it back.
    for (std::size_t i = 0; i < lists_.size() && player_.isAnswered(); ++i) {
        lists_[i]->setCurrentIndex(static_cast<int>(player_.take()->choices[i]));
    }
    setVisible(!lists_.empty());
}

void SelectorBar::rebuild() {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    lists_.clear();
    for (const auto& [label, options] : selectors_) {
        auto* list = new QComboBox;
        list->setObjectName("selector." + toQt(label));
        list->setAccessibleName(toQt(label));
        list->setToolTip(toolTipOf(toQt(label)));
        list->setMaxVisibleItems(24);
        list->setMinimumWidth(4 * fontMetrics().height());
        for (const std::string& option : options) {
            list->addItem(withMinusSigns(toQt(option)));
        }
        list->setCurrentIndex(static_cast<int>(player_.take()->choices[lists_.size()]));
        list->view()->setMinimumWidth(list->sizeHint().width());
        connect(list, &QComboBox::activated, this,
                [this, selector = lists_.size()](int option) { player_.choose(selector, option); });
        auto* name = new ElidedLabel({}, 2);
        name->setLine(toQt(label));
        layout()->addWidget(name);
        layout()->addWidget(list);
        lists_.push_back(list);
    }
    for (std::size_t i = 0; QAction * action : actions()) {
        const bool isUsed = i < selectors_.size();
        action->setVisible(isUsed);
        action->setText(isUsed ? "Next " + toQt(selectors_[i].label) : QString());
        action->setShortcut(isUsed ? QKeySequence(keys.at(i)) : QKeySequence());
        ++i;
    }
}

void SelectorBar::step(std::size_t selector) {
    QComboBox& list = *lists_.at(selector);
    list.setCurrentIndex((list.currentIndex() + 1) % list.count());
    player_.choose(selector, list.currentIndex());
}

} // namespace cw::ui
