#include "ui/sweep/variable_row.hpp"

#include "core/run/sweep_support.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"
#include "ui/edit/document.hpp"
#include "ui/text.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QCompleter>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace cw::ui {
namespace {

std::pair<std::string, std::string> usualSweep(const Document& document) {
    const SweepSupport* sweeps = document.kind().sweeps;
    return sweeps != nullptr ? sweeps->usualSweep : std::pair<std::string, std::string>();
}

} // namespace

VariableRow::VariableRow(const Document& document, QGridLayout& grid, int row)
    : QObject(&grid), document_(document), optional_(row > 0), field_(new QComboBox),
      values_(new QLineEdit) {
    field_->setObjectName(QString("sweepField%1").arg(row + 1));
    field_->setEditable(true);
    field_->setInsertPolicy(QComboBox::NoInsert);
    field_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    field_->setMinimumContentsLength(12);
    field_->setMaxVisibleItems(20);
    field_->lineEdit()->setPlaceholderText(optional_ ? "No second field" : "Type to search");
    field_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    field_->completer()->setFilterMode(Qt::MatchContains);
    const int popupWidth = 20 * field_->fontMetrics().height();
    field_->view()->setMinimumWidth(popupWidth);
    field_->completer()->popup()->setMinimumWidth(popupWidth);
    values_->setObjectName(QString("sweepValues%1").arg(row + 1));
    values_->setEnabled(false);

    auto* label = new QLabel(optional_ ? "and" : "Vary");
    label->setBuddy(field_);
    grid.addWidget(label, row, 0);
    grid.addWidget(field_, row, 1);
    grid.addWidget(values_, row, 2);

    connect(field_, &QComboBox::currentIndexChanged, this, &VariableRow::suggest);
    connect(field_, &QComboBox::editTextChanged, this, [this](const QString& text) {
        if (optional_ && text.isEmpty()) {
            field_->setCurrentIndex(0);
        }
    });
    connect(values_, &QLineEdit::textChanged, this, &VariableRow::edited);
    connect(values_, &QLineEdit::returnPressed, this, &VariableRow::submitted);
    connect(&document, &Document::replaced, this, [this] {
        keys_.clear();
        chosen_.clear();
    });
}

void VariableRow::offer(const std::vector<sweep::Variable>& variables) {
    QStringList keys;
    for (const sweep::Variable& variable : variables) {
        keys << toQt(variable.key());
    }
    if (keys == keys_) {
        return;
    }
    keys_ = keys;
    {
        const QSignalBlocker blocker(field_);
        field_->clear();
        if (optional_) {
            field_->addItem({}, QString());
        }
        for (const sweep::Variable& variable : variables) {
            field_->addItem(toQt(variable.label()), toQt(variable.key()));
            field_->setItemData(field_->count() - 1, toolTipOf(toQt(variable.field().help)),
                                Qt::ToolTipRole);
        }
        int index = field_->findData(chosen_);
        if (index < 0 && !optional_) {
            index = field_->findData(toQt(usualSweep(document_).first));
        }
        if (index < 0 && !optional_) {
            const auto list = std::ranges::find_if(variables, &sweep::Variable::isLength);
            index = list == variables.end() ? 0 : static_cast<int>(list - variables.begin());
        }
        field_->setCurrentIndex(std::max(index, 0));
    }
    suggest();
}

void VariableRow::choose(const QString& key, const QString& values) {
    if (!key.isEmpty() && field_->findData(key) < 0) {
        const sweep::Variable variable(document_.scenario(), key.toStdString(), {});
        field_->addItem(toQt(variable.label()), key);
    }
    field_->setCurrentIndex(key.isEmpty() ? 0 : field_->findData(key));
    field_->setEditText(field_->itemText(field_->currentIndex()));
    values_->setText(values);
}

void VariableRow::suggest() {
    const QString key = field_->currentData().toString();
    field_->lineEdit()->setCursorPosition(0);
    values_->setEnabled(!key.isEmpty());
    if (key.isEmpty()) {
        values_->clear();
    } else if (key != chosen_) {
        const Scenario& scenario = document_.scenario();
        const sweep::Variable variable(scenario, key.toStdString(), {});
        const auto [usualKey, usualValues] = usualSweep(document_);
        if (variable.key() == usualKey) {
            values_->setText(toQt(usualValues));
        } else {
            values_->setText(variable.existsIn(scenario) ? toQt(suggestValues(variable, scenario))
                                                         : "");
        }
        values_->setCursorPosition(0);
        values_->setToolTip(toolTipOf(
            "Values between commas, each " + toQt(allowedValues(variable.field())) + '.' +
            (variable.isNumeric() ? " A range is START:STOP:STEP, or START:STOP:x5 for five values."
                                  : "")));
    }
    chosen_ = key;
    emit edited();
}

std::optional<sweep::Request::Entry> VariableRow::entry() const {
    if (field_->currentText() != field_->itemText(field_->currentIndex())) {
        throw InputError(inQuotes(field_->currentText().toStdString()) +
                         " is not a field; choose one from the list");
    }
    if (chosen_.isEmpty()) {
        return std::nullopt;
    }
    return {{chosen_.toStdString(), values_->text().toStdString()}};
}

} // namespace cw::ui
