#pragma once

#include "core/burst/run/findings.hpp"
#include "ui/figure/look.hpp"
#include "ui/plot/plot_data.hpp"
#include "ui/run/own_backend.hpp"
#include "ui/view/errand.hpp"

#include <QElapsedTimer>

namespace cw::ui {

/// A raster, which may be null, with the ends of its palette.
struct Tile {
    Tile() = default;
    explicit Tile(std::shared_ptr<const Raster> values);

    std::shared_ptr<const Raster> raster;
    Distribution distribution;
    /// As the data choose it.
    Stretch stretch;
};

/// A scope's pictures, ready to draw.
struct Shot {
    Shot(const burst::Aim& aimed, burst::Pictures pictures);

    burst::Aim aim;
    Tile raw;
    Tile dedispersed;
    Tile plane;
    PlotData series;
    PlotData spectrum;
    PlotData bandpass;
    /// The plane's highest S/N at each DM.
    PlotData dmCurve;
    burst::Candidate peak;
};

/// Opens a scenario's data and makes their pictures, on a thread and a back end of its own. The
/// newest request wins.
class ScopeFeed : public QObject {
    Q_OBJECT

public:
    explicit ScopeFeed(const RunOptions& options) : backend_(options) {}

    void open(const Scenario& scenario);
    /// No more comes of any earlier request.
    void close();
    /// The candidates to mark. They may be null.
    void setFound(std::shared_ptr<const burst::Findings> found) { found_ = std::move(found); }
    /// Does nothing until the data are open. It gives up a long read for an earlier aim.
    void show(const burst::Aim& aim);
    /// The same for a clock, which gives up nothing and is not waited for.
    void follow(const burst::Aim& aim);
    [[nodiscard]] bool isBusy() const { return errand_.isBusy() && answered_ != asked_; }

signals:
    void opened(const std::shared_ptr<const cw::burst::Setup>& setup);
    void shown(const std::shared_ptr<const cw::ui::Shot>& shot);
    /// Only while there is much to read.
    void progressed(double fraction);
    void failed(const cw::ui::Failure& failure);

private:
    void submit(Errand::Job job);
    void noteProgress(double fraction);

    std::shared_ptr<const burst::Findings> found_;
    bool isOpen_ = false;
    /// Counts requests other than the clock's.
    int asked_ = 0;
    int answered_ = 0;
    /// Valid while the job in hand has reported progress.
    QElapsedTimer reading_;
    /// These two are touched only by the errand's thread.
    OwnBackend backend_;
    burst::Findings data_;
    /// Last, so that its thread ends before anything that it uses.
    Errand errand_;
};

} // namespace cw::ui
