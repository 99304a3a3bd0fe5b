#include "ui/edit/field_editor.hpp"

#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/place.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>

namespace cw::ui {

bool isCheckBox(const Field& field) {
    return std::holds_alternative<bool>(field.initial);
}

QString shownValue(const Scenario& scenario, const Field& field, std::size_t item) {
    if (field.type == FieldType::numbers && field.columns == 1) {
        if (field.unit == Unit::hertz && scenario.numbers(field, item).size() > 3) {
            return toQt(scenario.text(field, item)) + " Hz"; // a unit for each would not fit
        }
        QStringList quantities;
        for (const double number : scenario.numbers(field, item)) {
            quantities << withMinusSigns(toQt(formatQuantity(number, field.unit)));
        }
        return quantities.join(", ");
    }
    const QString text = toQt(scenario.text(field, item));
    return field.type == FieldType::quantity ? withMinusSigns(text) : text;
}

QStringList choicesOf(const Field& field) {
    QStringList choices;
    if (std::holds_alternative<std::monostate>(field.initial)) {
        choices << "auto";
    }
    for (const std::string& choice : field.choices) {
        choices << toQt(choice);
    }
    return choices;
}

FieldEditor::FieldEditor(Document& document, const Field& field, std::size_t item)
    : document_(document), field_(field), item_(item) {
    QWidget* input = makeInput();
    input->setObjectName(toQt(field.key));
    input->setAccessibleName(toQt(field.label));
    input->setFocusPolicy(Qt::StrongFocus);
    input->installEventFilter(this);
    setFocusProxy(input);
    setToolTip(toolTipOf(toQt(field.help)));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(input);
    if (field.type == FieldType::path || field.type == FieldType::paths) {
        auto* button = new QToolButton;
        button->setText("…");
        button->setAccessibleName("Browse");
        layout->addWidget(button);
        connect(button, &QToolButton::clicked, this, &FieldEditor::browse);
    }
    showValue();
}

FieldEditor::~FieldEditor() {
    if (text_ != nullptr) {
        text_->disconnect(this); // it loses the focus after our members have gone
    }
}

QWidget* FieldEditor::makeInput() {
    if (isCheckBox(field_)) {
        flag_ = new QCheckBox;
        connect(flag_, &QCheckBox::clicked, this,
                [this](bool on) { enter(toQt(formatValue(field_, on))); });
        return flag_;
    }
    if (field_.type == FieldType::choice) {
        choice_ = new QComboBox;
        choice_->addItems(choicesOf(field_));
        choice_->setMinimumWidth(4 * fontMetrics().height());
        connect(choice_, &QComboBox::textActivated, this, &FieldEditor::enter);
        return choice_;
    }
    text_ = new QLineEdit;
    text_->setMaxLength(std::numeric_limits<int>::max()); // a list of files must not be cut short
    connect(text_, &QLineEdit::textEdited, this, &FieldEditor::draft);
    connect(text_, &QLineEdit::editingFinished, this, &FieldEditor::commit);
    return text_;
}

bool FieldEditor::exists() const {
    return placeOf(document_.scenario(), field_, item_).section != nullptr;
}

bool FieldEditor::hasTypedText() const {
    return text_ != nullptr && text_->text() != shown_ && exists();
}

void FieldEditor::setItem(std::size_t item) {
    discard();
    item_ = item;
}

void FieldEditor::refresh() {
    if (exists() && shownValue(document_.scenario(), field_, item_) != shown_) {
        showValue();
    }
}

void FieldEditor::showValue() {
    if (!exists()) {
        return;
    }
    shown_ = shownValue(document_.scenario(), field_, item_);
    if (flag_ != nullptr) {
        flag_->setChecked(document_.scenario().flag(field_, item_));
    } else if (choice_ != nullptr) {
        choice_->setCurrentText(shown_);
    } else {
        text_->setText(shown_);
        if (field_.type == FieldType::numbers && field_.columns == 1) {
            // So that a form gives a list of several a line of its own.
            setMinimumWidth(shown_.contains(',') ? 10 * fontMetrics().height() : 0);
            text_->setToolTip(shown_.contains(',') ? toolTipOf(shown_ + ". " + toQt(field_.help))
                                                   : QString());
        }
        if (!text_->hasFocus()) {
            // A long value shows its start, and a long path its file's name.
            const bool isPath = field_.type == FieldType::path || field_.type == FieldType::paths;
            text_->setCursorPosition(isPath ? static_cast<int>(shown_.size()) : 0);
        }
    }
    setProblem({});
}

bool FieldEditor::commit() {
    return !hasTypedText() || enter(text_->text());
}

void FieldEditor::discard() {
    if (text_ != nullptr) {
        text_->setText(shown_);
    }
    problem_.clear();
}

bool FieldEditor::enter(const QString& text) {
    Scenario next = document_.scenario();
    try {
        next.setText(field_, text.toStdString(), item_);
    } catch (const FieldError& error) {
        setProblem(toQt(error.problem()));
        emit drafted(document_.scenario());
        return false;
    }
    document_.change(std::move(next), "Change " + toQt(field_.label));
    showValue(); // in its usual spelling, even where the value is the same
    return true;
}

void FieldEditor::draft(const QString& text) {
    Scenario next = document_.scenario();
    try {
        next.setText(field_, text.toStdString(), item_);
    } catch (const FieldError&) {
        return; // half-typed text is no mistake yet
    }
    setProblem({});
    emit drafted(next);
}

void FieldEditor::browse() {
    const QString title = "Choose " + toQt(field_.label);
    if (field_.type == FieldType::path) {
        if (const QString file = QFileDialog::getOpenFileName(this, title, shown_);
            !file.isEmpty()) {
            enter(file);
        }
        return;
    }
    const std::vector<std::string> files = toStd(QFileDialog::getOpenFileNames(this, title));
    if (!files.empty()) {
        enter(toQt(formatValue(field_, files)));
    }
}

void FieldEditor::setProblem(const QString& problem) {
    if (problem != problem_) {
        problem_ = problem;
        emit problemChanged();
    }
}

bool FieldEditor::eventFilter(QObject* /*watched*/, QEvent* event) {
    switch (event->type()) {
    case QEvent::FocusIn:
        emit focused();
        return false;
    case QEvent::Wheel: // scrolls the form, and must not change a choice on the way
        event->ignore();
        return true;
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
        return filterKey(*static_cast<QKeyEvent*>(event));
    default:
        return false;
    }
}

/// Esc and Undo drop typed text first. Without any, they and Redo belong to the window.
bool FieldEditor::filterKey(QKeyEvent& event) {
    const bool drops = event.matches(QKeySequence::Cancel) || event.matches(QKeySequence::Undo);
    if (!drops && !event.matches(QKeySequence::Redo)) {
        return false;
    }
    event.setAccepted(hasTypedText());
    if (drops && hasTypedText() && event.type() == QEvent::KeyPress) {
        showValue();
        emit drafted(document_.scenario());
    }
    return true;
}

} // namespace cw::ui
