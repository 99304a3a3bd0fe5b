#include "ui/editors/waveform/waveform_editor.hpp"

#include "core/scenario/words.hpp"
#include "core/signal/pulse_file.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_form.hpp"
#include "ui/edit/place.hpp"
#include "ui/editors/waveform/pulse_import.hpp"
#include "ui/editors/waveform/waveform_views.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace cw::ui {
namespace {

/// Reads files, so it runs off the GUI thread.
Errand::Reply readWaveforms(const Scenario& scenario, std::size_t station, WaveformViews* views) {
    try {
        const SentPulses sent = transmissionOf(scenario).read(scenario);
        const auto found = std::ranges::find(sent.waveforms, station + 1, &NamedWaveform::number);
        const std::size_t chosen =
            found == sent.waveforms.end() ? 0 : found - sent.waveforms.begin();
        return [=] { views->showWaveforms(sent.waveforms, chosen, sent.window); };
    } catch (const FieldError& error) {
        // The form and the list of problems say what is wrong.
        const QString problem = QString("The pulses cannot be shown until %1 › %2 is mended.")
                                    .arg(placeOf(scenario, error.field(), error.item()).label(),
                                         toQt(error.field().label));
        return [=] { views->showProblem(problem); };
    }
}

} // namespace

WaveformEditor::WaveformEditor(Document& document)
    : Editor(document, "waveform"), document_(document),
      transmission_(transmissionOf(document.scenario())),
      pulseForm_(new FieldForm(document, transmission_.pulseFields)),
      views_(new WaveformViews(transmission_.stations != nullptr)) {
    QToolButton* importButton = textButton("Import…", "importSamples");
    importButton->setToolTip("Take the samples of a CSV, .npy or SigMF file for the pulse");
    command("&Import Samples…", "importPulse", Qt::Key_I, [this] { chooseFile(); });
    setFocusProxy(views_);
    if (transmission_.stations != nullptr) {
        makeChooser();
    }
    addSeparator();
    addActions(views_->actions());
    layOut(importButton);
    connect(importButton, &QToolButton::clicked, this, &WaveformEditor::chooseFile);
    connect(&reading_, &Errand::failed, views_, &WaveformViews::showProblem);
    connect(&document, &Document::changed, this, &WaveformEditor::refresh);
}

void WaveformEditor::makeChooser() {
    chooser_ = new QComboBox;
    chooser_->setObjectName("transmitter");
    chooser_->setAccessibleName("Transmitter");
    chooser_->setToolTip("The transmitter to show and edit");
    setFocusProxy(chooser_);
    command("Next &Transmitter", "nextTransmitter", Qt::Key_T,
            [this] { choose((chooser_->currentIndex() + 1) % std::max(chooser_->count(), 1)); });
    connect(chooser_, &QComboBox::activated, this, &WaveformEditor::choose);
    connect(&document_, &Document::selected, this, [this](const Section* list, std::size_t item) {
        if (list == transmission_.stations && item < document_.scenario().items(list->key) &&
            document_.scenario().flag(*transmission_.transmits, item)) {
            station_ = item;
            refresh();
        }
    });
}

void WaveformEditor::layOut(QWidget* importButton) {
    auto* left = new QVBoxLayout;
    left->setSpacing(3);
    left->addWidget(pulseForm_);
    if (chooser_ != nullptr) {
        auto* top = new QHBoxLayout;
        top->addWidget(chooser_, 1);
        top->addWidget(importButton);
        left->insertLayout(0, top);
    } else {
        left->addWidget(importButton, 0, Qt::AlignRight);
    }
    left->addStretch();
    auto* bandForm = new FieldForm(document_, transmission_.bandFields);
    auto* grid = new QGridLayout(this);
    const int gap = fontMetrics().height() / 3;
    grid->setContentsMargins(gap, gap, gap, gap);
    grid->setHorizontalSpacing(3 * gap);
    grid->setVerticalSpacing(gap);
    grid->addLayout(left, 0, 0);
    grid->addWidget(bandForm, 0, 1, Qt::AlignTop);
    grid->addWidget(views_, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(1, 1);
}

void WaveformEditor::choose(int entry) {
    document_.select(*transmission_.stations, chooser_->itemData(entry).toUInt());
}

bool WaveformEditor::isBusy() const {
    return reading_.isBusy() || views_->isBusy();
}

void WaveformEditor::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void WaveformEditor::listTransmitters() {
    if (chooser_ == nullptr) {
        return;
    }
    const Scenario& scenario = document_.scenario();
    int entry = 0;
    for (std::size_t row = 0; row < scenario.items(transmission_.stations->key); ++row) {
        if (!scenario.flag(*transmission_.transmits, row)) {
            continue;
        }
        if (entry == chooser_->count()) {
            chooser_->addItem({});
        }
        chooser_->setItemText(entry, Place{transmission_.stations, row}.label());
        chooser_->setItemData(entry++, static_cast<uint>(row));
    }
    while (chooser_->count() > entry) {
        chooser_->removeItem(entry);
    }
    chooser_->setCurrentIndex(std::max(chooser_->findData(static_cast<uint>(station_)), 0));
    station_ = chooser_->currentData().toUInt();
}

void WaveformEditor::refresh() {
    if (!isVisible()) {
        return;
    }
    listTransmitters();
    pulseForm_->showItem(station_);
    reading_.cancel();
    reading_.submit([scenario = document_.scenario(), station = station_,
                     views = views_](const std::stop_token& /*stop*/) {
        return readWaveforms(scenario, station, views);
    });
}

void WaveformEditor::chooseFile() {
    browse("Import Samples", "Samples (*.csv *.tsv *.txt *.npy *.sigmf-meta *.sigmf-data)", read);
}

bool WaveformEditor::takes(const std::filesystem::path& file) {
    return (isPulseFile(file) && !holdsEchoes(file)) ||
           lowerCase(file.extension().string()) == ".txt";
}

Import WaveformEditor::read(const std::filesystem::path& file, const std::stop_token& /*stop*/) {
    return [file, pulse = readPulse(file)](Editor& editor) {
        dynamic_cast<WaveformEditor&>(editor).load(file, *pulse);
    };
}

void WaveformEditor::load(const std::filesystem::path& file, const SampledPulse& pulse) {
    const Transmission& t = transmission_;
    const std::filesystem::path path = std::filesystem::absolute(file);
    const std::optional<Value> rate =
        t.rate != nullptr ? ratePulseFile(*window(), path, pulse, *t.rate) : Value();
    if (!rate) {
        return;
    }
    listTransmitters();
    Scenario next = document_.scenario();
    for (const auto& [field, value] : t.switches) {
        next.set(*field, value, station_);
    }
    next.set(*t.file, path.string(), station_);
    if (t.rate != nullptr) {
        next.set(*t.rate, *rate, station_);
    }
    document_.change(std::move(next), "Import " + toQt(file.filename().string()));
    refresh(); // the name may be the same while the samples are new
}

} // namespace cw::ui
