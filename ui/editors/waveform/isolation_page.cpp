#include "core/signal/analysis/compression.hpp"
#include "core/signal/analysis/isolation.hpp"
#include "ui/editors/waveform/pages.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTableWidget>

namespace cw::ui {
namespace {

/// A cell of the matrix stands for its column's echo in its row's filter.
class IsolationPage final : public WaveformPage {
public:
    IsolationPage() {
        matrix_->setObjectName("isolationMatrix");
        matrix_->setAccessibleName("Isolation of each pair");
        matrix_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        matrix_->setSelectionMode(QAbstractItemView::SingleSelection);
        matrix_->setTabKeyNavigation(false);
        matrix_->setCornerButtonEnabled(false);
        matrix_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        for (QHeaderView* header : {matrix_->horizontalHeader(), matrix_->verticalHeader()}) {
            header->setSectionsClickable(false);
            header->setSectionResizeMode(QHeaderView::Stretch);
        }
        matrix_->horizontalHeader()->setMinimumSectionSize(
            fontMetrics().horizontalAdvance("-00.0") + 10);
        matrix_->verticalHeader()->setMinimumSectionSize(rowHeight());
        slimScrollBars(*matrix_);
        caption_->setForegroundRole(QPalette::PlaceholderText);
        addFigures();
        column().addWidget(caption_);
        column().addWidget(matrix_, 2);
        connect(matrix_, &QTableWidget::currentCellChanged, this, [this] { showPair(); });
        connect(&pairs_, &Errand::failed, this, &WaveformPage::failed);
    }

    [[nodiscard]] bool isBusy() const override { return WaveformPage::isBusy() || pairs_.isBusy(); }

private:
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 5; }

    void refresh() override {
        const int count = static_cast<int>(subject().bank->waveforms().size());
        const int chosen = static_cast<int>(subject().chosen);
        int row = matrix_->currentRow();
        int other = matrix_->currentColumn();
        if (std::exchange(chosen_, chosen) != chosen || count != matrix_->rowCount()) {
            row = chosen;
            other = (chosen + 1) % count;
        }
        const QSignalBlocker quiet(matrix_);
        if (measured_ != subject().bank) {
            clearMatrix(count);
            measureMatrix();
        }
        matrix_->setCurrentCell(row, other);
        showPair();
    }

    void stop() override {
        WaveformPage::stop();
        if (pairs_.isBusy()) {
            measured_.reset();
            pairs_.cancel();
        }
    }

    void clearMatrix(int count) {
        QStringList numbers;
        for (const NamedWaveform& waveform : subject().bank->waveforms()) {
            numbers.append(QString::number(waveform.number));
        }
        matrix_->clearContents();
        matrix_->setRowCount(count);
        matrix_->setColumnCount(count);
        matrix_->setHorizontalHeaderLabels(numbers);
        matrix_->setVerticalHeaderLabels(numbers);
        matrix_->setMaximumHeight(matrix_->horizontalHeader()->sizeHint().height() +
                                  count * rowHeight() + 2 * matrix_->frameWidth());
        caption_->setVisible(count > 1);
        matrix_->setVisible(count > 1);
    }

    void measureMatrix() {
        measured_ = subject().bank;
        pairs_.cancel();
        pairs_.submit([this, bank = measured_](const std::stop_token& stop) -> Errand::Reply {
            const auto post = [&](std::size_t a, std::size_t b, Isolation isolation) {
                handOver(this, [this, stop, a, b, isolation] {
                    if (!stop.stop_requested()) {
                        showCell(a, b, isolation.peak);
                        showCell(b, a, isolation.integrated);
                    }
                });
            };
            isolateEveryPair(bank->onOneGrid(stop), post, stop);
            return [] {};
        });
    }

    void showCell(std::size_t row, std::size_t column, double decibels) {
        auto* cell = new QTableWidgetItem(
            std::isinf(decibels) ? "∞"
                                 : QString::number(std::round(10 * decibels) / 10 + 0.0, 'f', 1));
        cell->setTextAlignment(Qt::AlignCenter);
        // The worse the isolation, the stronger the tint.
        QColor tint = colourOf(Tone::warning);
        tint.setAlphaF(static_cast<float>(0.4 * std::clamp(1 - decibels / 40, 0.0, 1.0)));
        cell->setBackground(tint);
        matrix_->setItem(static_cast<int>(row), static_cast<int>(column), cell);
    }

    void showPair() {
        if (matrix_->rowCount() < 2 || !matrix_->currentIndex().isValid()) {
            WaveformPage::stop();
            plot_->setPlaceholder("Cross-correlation needs a second transmitter.");
            plot_->setPlot({});
            showFigures({}, {});
            return;
        }
        const auto filter = static_cast<std::size_t>(matrix_->currentRow());
        const auto echo = static_cast<std::size_t>(matrix_->currentColumn());
        compute([this, bank = subject().bank, filter,
                 echo](const std::stop_token& stop) -> Errand::Reply {
            const std::vector<Pulse> pulses = bank->onOneGrid(stop);
            const NamedWaveform& own = bank->waveforms()[filter];
            const NamedWaveform& other = bank->waveforms()[echo];
            CrossCorrelation leak = crossCorrelate(pulses[echo], pulses[filter], other.name());
            std::vector<Curve> curves;
            if (!leak.curve.x.empty() && echo != filter) {
                stopIfAsked(stop);
                curves.push_back(compress(pulses[filter], Taper::none, own.name()).curve);
            }
            curves.push_back(std::move(leak.curve));
            return [this, pair = own.name() + " and " + std::to_string(other.number),
                    figures = leak.figures,
                    apart = own.name() + " and " + other.name() +
                            " share no frequency, so neither leaks into the other's filter.",
                    plot = levelPlot("Echoes in the filter of " + own.name(), {"Delay", "s"},
                                     std::move(curves))] {
                plot_->setPlaceholder(toQt(apart));
                plot_->setPlot(plot);
                showFigures(pair, figures);
            };
        });
    }

    PlotView* plot_ = addPlot(column(), "crossCorrelation", 3);
    QLabel* caption_ = plainLabel("Isolation in dB: peak above the diagonal, integrated below.");
    QTableWidget* matrix_ = new QTableWidget;
    int chosen_ = -1;
    /// The bank that the matrix shows, or is being filled from.
    std::shared_ptr<PulseBank> measured_;
    Errand pairs_;
};

} // namespace

WaveformPage* makeIsolationPage() {
    return new IsolationPage;
}

} // namespace cw::ui
