#include "ui/sweep/sweep_exports.hpp"

#include "core/run/inputs.hpp"
#include "core/sweep/table.hpp"
#include "ui/figure/export.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/sweep/sweep_figure.hpp"
#include "ui/text.hpp"
#include "ui/window/target_dialog.hpp"

#include <QWidget>

namespace cw::ui {

namespace fs = std::filesystem;

SweepExports::SweepExports(QWidget& pane, const Document& document)
    : QObject(&pane), pane_(pane), document_(document) {}

void SweepExports::exportTable(sweep::Results results) {
    const fs::path file = choose(results.plan(), "Export Sweep Table", {".csv"});
    write(file, [results = std::move(results), file] { writeCsv(results, file); });
}

void SweepExports::exportFigure(const sweep::Results& results, const std::string& metric) {
    const sweep::Metric* shown = results.find(metric);
    const auto drawing = drawingOf(results, shown != nullptr ? *shown : results.metrics().front());
    QStringList extensions;
    for (const std::string& extension : figureExtensions()) {
        extensions << toQt(extension);
    }
    const fs::path file = choose(results.plan(), "Export Sweep Figure", extensions);
    write(file, [drawing, file] { saveAtNaturalSize(*drawing, file); });
}

fs::path SweepExports::chooseDataset(const sweep::Plan& plan) {
    return choose(plan, "Export Sweep Dataset", {".h5"});
}

fs::path SweepExports::choose(const sweep::Plan& plan, const QString& title,
                              const QStringList& extensions) {
    Inputs inputs; // the points may each name a file of their own
    for (std::size_t point = 0; point < plan.size(); ++point) {
        inputs.add(plan.scenario(point));
    }
    return askForTarget(pane_, document_, title, extensions, "-sweep", inputs.files());
}

void SweepExports::write(const fs::path& file, std::function<void()> writer) {
    if (file.empty()) {
        return;
    }
    writing_.remove_if([](const std::future<void>& job) {
        return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    writing_.push_back(std::async(std::launch::async, [this, file, writer = std::move(writer)] {
        try {
            writer();
            handOver(this, [this, file] { emit wrote(file); });
        } catch (const std::exception& error) {
            handOver(this, [this, message = Failure::of(error).message] { emit failed(message); });
        }
    }));
}

} // namespace cw::ui
