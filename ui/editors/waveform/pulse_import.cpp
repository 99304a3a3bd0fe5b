#include "ui/editors/waveform/pulse_import.hpp"

#include "core/io/npy.hpp"
#include "core/io/sigmf.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"
#include "core/signal/pulse_file.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>

namespace cw::ui {
namespace {

/// In seconds. A longer pulse can still be imported by the editor's own command.
constexpr double longestPulse = 0.01;

std::optional<Value> askForRate(QWidget& parent, const QString& question, const Field& rate) {
    QDialog dialog(&parent);
    dialog.setObjectName("rateDialog");
    dialog.setWindowTitle("Import Samples");
    auto* input = new QLineEdit;
    input->setObjectName("rate");
    input->setAccessibleName("Sample rate");
    input->setPlaceholderText("Such as 120 MHz");
    auto* problem = new Note(Tone::problem);
    problem->setObjectName("rate.problem");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    for (QWidget* widget : std::array<QWidget*, 4>{plainLabel(question), input, problem, buttons}) {
        layout->addWidget(widget);
    }
    layout->setSizeConstraint(QLayout::SetFixedSize);
    input->setMinimumWidth(22 * dialog.fontMetrics().height());
    problem->hide();
    input->setFocus();

    std::optional<Value> answer;
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        try {
            const Value value = checkedValue(rate, parseValue(rate, input->text().toStdString()));
            if (value == Value()) {
                throw InputError("the file has no rate to take; type one such as 120 MHz");
            }
            answer = value;
            dialog.accept();
        } catch (const InputError& error) {
            problem->setText(sentence(error.what()));
            problem->show();
        }
    });
    dialog.exec();
    return answer;
}

} // namespace

bool holdsEchoes(const std::filesystem::path& file) {
    if (isSigmfFile(file)) {
        const SigmfRecording recording = openSigmf(file);
        const std::size_t count = recording.samples.count();
        return !recording.numbers.empty() || recording.samples.shape().back() > 1 ||
               count > mostPulseSamples ||
               static_cast<double>(count) / recording.sampleRate.value_or(INFINITY) > longestPulse;
    }
    // An axis of two may hold I and Q.
    return lowerCase(file.extension().string()) == ".npy" &&
           std::ranges::count_if(openNpy(file).shape(), [](std::size_t n) { return n > 2; }) > 1;
}

std::optional<Value> ratePulseFile(QWidget& parent, const std::filesystem::path& file,
                                   const SampledPulse& pulse, const Field& rate) {
    if (pulse.statedRate()) {
        return Value();
    }
    return askForRate(
        parent,
        QString("%1 holds a pulse of %2 samples. At what rate were they taken?")
            .arg(toQt(file.filename().string()), QString::number(pulse.samples().size())),
        rate);
}

} // namespace cw::ui
