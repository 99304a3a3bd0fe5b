#include "ui/figure/export_dialog.hpp"

#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace cw::ui {
namespace {

constexpr double fewestPixels = 100;
constexpr double mostPixels = 12'000;
constexpr double millimetresPerInch = 25.4;

} // namespace

ExportDialog::ExportDialog(std::shared_ptr<const Drawing> drawing, QWidget* parent)
    : QDialog(parent), drawing_(std::move(drawing)), size_(drawing_->naturalSize()),
      preview_(plainLabel()), format_(new QComboBox), unit_(new QComboBox),
      width_(new QDoubleSpinBox), height_(new QDoubleSpinBox),
      keepShape_(new QCheckBox("&Keep the shape")), resolution_(new QSpinBox),
      summary_(plainLabel()) {
    setWindowTitle("Export Figure");
    setObjectName("exportDialog");
    preview_->setObjectName("preview");
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setFixedSize(QSize(36, 26) * fontMetrics().height());
    preview_->setFrameShape(QFrame::StyledPanel);
    preview_->setBackgroundRole(QPalette::Mid);
    preview_->setAutoFillBackground(true);

    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    QPushButton* save = buttons->addButton("&Save…", QDialogButtonBox::AcceptRole);
    save->setObjectName("save");
    QPushButton* copy = buttons->addButton("&Copy to Clipboard", QDialogButtonBox::ResetRole);
    copy->setObjectName("copy");
    auto* layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(fontMetrics().height());
    layout->addWidget(preview_, 0, 0);
    layout->addLayout(makeForm(), 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);
    save->setDefault(true);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy, &QPushButton::clicked, this, [this] { done(copied); });
    connect(unit_, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
    connect(resolution_, &QSpinBox::valueChanged, this, &ExportDialog::resolutionChanged);
    for (QDoubleSpinBox* side : {width_, height_}) {
        connect(side, &QDoubleSpinBox::valueChanged, this, [this, side] { sideChanged(side); });
    }
    refresh();
}

QLayout* ExportDialog::makeForm() {
    for (const std::string& extension : figureExtensions()) {
        format_->addItem(toQt(extension).mid(1).toUpper(), toQt(extension));
    }
    unit_->addItems({"Pixels", "Millimetres"});
    keepShape_->setChecked(true);
    resolution_->setRange(50, 2400);
    resolution_->setSingleStep(50);
    resolution_->setSuffix(" dpi");
    resolution_->setValue(dotsPerInch_);
    for (auto* box : std::initializer_list<QAbstractSpinBox*>{width_, height_, resolution_}) {
        box->setKeyboardTracking(false);
        box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    }
    summary_->setForegroundRole(QPalette::PlaceholderText);

    auto* form = new QFormLayout;
    form->setSpacing(fontMetrics().height() / 2);
    const auto add = [form](const char* label, QWidget* field, const char* name) {
        field->setObjectName(name);
        field->setMinimumWidth(9 * field->fontMetrics().height());
        form->addRow(label, field);
    };
    add("&Format", format_, "format");
    add("&Unit", unit_, "unit");
    add("&Width", width_, "width");
    add("&Height", height_, "height");
    add("", keepShape_, "keepShape");
    add("&Resolution", resolution_, "resolution");
    add("", summary_, "summary");
    return form;
}

FigureSize ExportDialog::figureSize() const {
    return {qRound(size_.width()), qRound(size_.height()), dotsPerInch_};
}

QString ExportDialog::extension() const {
    return format_->currentData().toString();
}

double ExportDialog::pixelsPerUnit() const {
    return unit_->currentIndex() == 0 ? 1 : dotsPerInch_ / millimetresPerInch;
}

void ExportDialog::sideChanged(const QDoubleSpinBox* side) {
    qreal& length = side == width_ ? size_.rwidth() : size_.rheight();
    const double pixels = side->value() * pixelsPerUnit();
    if (keepShape_->isChecked()) {
        size_ *= pixels / length;
    }
    length = pixels;
    refresh();
}

void ExportDialog::resolutionChanged(int dotsPerInch) {
    // The size stays as it is in the unit that is shown.
    const QSizeF shown = size_ / pixelsPerUnit();
    dotsPerInch_ = dotsPerInch;
    size_ = shown * pixelsPerUnit();
    refresh();
}

void ExportDialog::refresh() {
    size_ *= std::min(1.0, mostPixels / std::max(size_.width(), size_.height()));
    size_ = size_.expandedTo({fewestPixels, fewestPixels});
    const bool inPixels = unit_->currentIndex() == 0;
    for (QDoubleSpinBox* side : {width_, height_}) {
        const QSignalBlocker blocker(side);
        side->setDecimals(inPixels ? 0 : 1);
        side->setSuffix(inPixels ? " px" : " mm");
        side->setSingleStep(inPixels ? 50 : 5);
        side->setRange(fewestPixels / pixelsPerUnit(), mostPixels / pixelsPerUnit());
        side->setValue((side == width_ ? size_.width() : size_.height()) / pixelsPerUnit());
    }
    const QSizeF other = inPixels ? size_ * millimetresPerInch / dotsPerInch_ : size_;
    summary_->setText(QString("%1 × %2 %3")
                          .arg(qRound(other.width()))
                          .arg(qRound(other.height()))
                          .arg(inPixels ? "mm" : "pixels"));

    const int margin = fontMetrics().height();
    const QSizeF room = (preview_->size() - QSize(margin, margin)) * devicePixelRatioF();
    const QSize shown = size_.scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
    // Text scales with the size, so a smaller drawing looks the same.
    const QSize drawn = size_.toSize().boundedTo(3 * shown);
    worker_.submit([this, shown, drawn](const std::stop_token& stop) {
        QImage image;
        QString problem;
        try {
            image = renderFigure(*drawing_, {drawn.width(), drawn.height()})
                        .scaled(shown, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        } catch (const std::exception& error) {
            problem = sentence(Failure::of(error).message);
        }
        if (!stop.stop_requested()) {
            handOver(this, [=, this] { showPreview(image, problem); });
        }
    });
}

void ExportDialog::showPreview(const QImage& image, const QString& problem) {
    QPixmap pixmap = QPixmap::fromImage(image);
    pixmap.setDevicePixelRatio(devicePixelRatioF());
    preview_->setPixmap(pixmap);
    if (image.isNull()) {
        preview_->setText(problem);
    }
}

} // namespace cw::ui
