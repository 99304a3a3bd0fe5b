#include "core/sar/omegak/migration.hpp"

#include "core/sar/engine/kernels.hpp"

#include <bit>
#include <ranges>

namespace cw::sar {
namespace {

// Seconds on one nominal core.
constexpr double pointSeconds = 2e-9;
constexpr double spreadSeconds = 4e-9;
constexpr double pixelSeconds = 4e-9;

/// A piece of a pass is a whole number of these columns, which leaves no thread idle.
constexpr int stripWidth = 2 * rowAlignment;

Sheet shifted(Sheet sheet, std::ptrdiff_t values) {
    sheet.values += values;
    return sheet;
}

} // namespace

Migration::Migration(const ScanView& view, MigrationPlan plan, Backend& backend)
    : view_(&view), plan_(std::move(plan)), backend_(&backend),
      migrator_(backend.sarKernels().migrator(plan_)) {
    for (const auto role : {MigrationPlan::spectrum, MigrationPlan::replica, MigrationPlan::sums}) {
        sheets_[role] = backend.allocate<Complex>(plan_.valuesFor(role));
    }
    const auto [width, height, count] = view.pixels.counts;
    images_ = backend.allocate<Complex>(static_cast<std::size_t>(width) * height * count);
    if (plan_.isOneSection()) {
        cubeMemory_ = sheets_[MigrationPlan::spectrum];
        cube_ = sheetOf(plan_.zones.front(), MigrationPlan::spectrum);
    } else {
        cubeMemory_ = backend.allocate<Complex>(plan_.cube.values());
        cube_ = plan_.cube.over(cubeMemory_.data());
        backend.sarKernels().clear(images_.data(), images_.size());
    }
    for (int axis = 0; axis < 2; ++axis) {
        int most = 0;
        for (const Zone& zone : plan_.zones) {
            most = std::max(most, zone.lateral[axis].rows);
        }
        rowWeights_[axis] = backend.allocate<Complex>(most);
    }
    depthGains_ = backend.allocate<float>(plan_.mostCells);

    for (int first = 0; first < plan_.cube.width; first += plan_.slab) {
        // The far zones are the larger and the quicker, so they are shown first.
        for (const Zone& zone : std::views::reverse(plan_.zones)) {
            const int from = std::max(first, zone.band.first);
            const int frequencies = std::min(first + plan_.slab, zone.band.end) - from;
            if (frequencies > 0) {
                addSection({zone,
                            from,
                            {view.wavenumber.at(from), view.wavenumber.step,
                             static_cast<std::size_t>(frequencies)}});
            }
        }
    }
}

void Migration::clearCube() const {
    backend_->sarKernels().clear(cubeMemory_.data(), cubeMemory_.size());
}

void Migration::run(const Former::Tick& tick) {
    double whole = 0;
    for (const Step& step : steps_) {
        whole += step.items * step.secondsEach;
    }
    const double cores = backend_->cores();
    double done = 0;
    double reported = 0;
    for (const Step& step : steps_) {
        const auto most = static_cast<int>(
            std::min<double>(step.items, std::ceil(blockSeconds / step.secondsEach) * cores));
        for (int first = 0; first < step.items; first += most) {
            const RowRange piece{first, std::min(most, step.items - first)};
            step.run(piece);
            done += piece.count * step.secondsEach;
            if (done - reported >= 0.5 * blockSeconds * cores) {
                backend_->finish();
                tick(std::min(done / whole, 1.0));
                reported = done;
            }
        }
    }
}

Sheet Migration::sheetOf(const Zone& zone, MigrationPlan::Role role) const {
    return plan_.shapeOf(zone, role).over(sheets_[role].data());
}

void Migration::addSection(const Section& section) {
    const Zone& zone = section.zone;
    const Sheet spectrum = sheetOf(zone, MigrationPlan::spectrum);
    addForward(section, shifted(cube_, section.firstFrequency), spectrum, false);
    // A device is busy with those transforms while the host makes the tables.
    steps_.push_back({1, pointSeconds, [this, &zone](RowRange) {
                          const std::vector<float> gains = zone.depthGains();
                          const std::array weights{zone.lateral[0].rowWeights(zone.isStacked),
                                                   zone.lateral[1].rowWeights(zone.isStacked)};
                          if (!zone.isStacked) {
                              backend_->copy(depthGains_.data(), gains.data(), gains.size());
                          }
                          for (int axis = 0; axis < view_->axes(); ++axis) {
                              backend_->copy(rowWeights_[axis].data(), weights[axis].data(),
                                             weights[axis].size());
                          }
                      }});
    if (zone.isStacked) {
        addStack(section);
    } else {
        addStolt(section);
    }
    const Sheet depths = zone.isStacked ? sheetOf(zone, MigrationPlan::sums) : spectrum;
    addInverse(zone, depths);
    addPlacement(section, depths);
}

void Migration::addPass(int axis, const Pass& pass, Columns columns) {
    if (axis == 1) {
        std::swap(columns.in.strides[0], columns.in.strides[1]);
        std::swap(columns.out.strides[0], columns.out.strides[1]);
    }
    const double lineSeconds = pointSeconds * std::max({pass.size, pass.inputs, pass.outputs});
    const auto someGroups = [this, pass, columns](RowRange groups) {
        migrator_->transform(pass, {shifted(columns.in, groups.first * columns.in.strides[1]),
                                    shifted(columns.out, groups.first * columns.out.strides[1]),
                                    columns.width, groups.count});
    };
    const auto someStrips = [this, pass, columns](RowRange strips) {
        const int first = strips.first * stripWidth;
        migrator_->transform(pass, {shifted(columns.in, first), shifted(columns.out, first),
                                    std::min(strips.count * stripWidth, columns.width - first), 1});
    };
    steps_.push_back(
        columns.groups > 1
            ? Step{columns.groups, lineSeconds * roundUp(columns.width, rowAlignment), someGroups}
            : Step{divideUp(columns.width, stripWidth), lineSeconds * stripWidth, someStrips});
}

void Migration::addForward(const Section& section, Sheet in, Sheet out, bool isReplica) {
    const auto inputsAlong = [&](int axis) {
        return isReplica ? static_cast<int>(section.zone.lateral[axis].offsets.count)
                         : plan_.cube.rows[axis];
    };
    for (int axis = 0; axis < view_->axes(); ++axis) {
        const LateralPlan& lateral = section.zone.lateral[axis];
        const int size = isReplica ? inputsAlong(axis) : lateral.size;
        addPass(axis, {inputsAlong(axis), 0, size, wrap(lateral.firstRow, size), lateral.rows},
                {axis == 0 ? in : out, out, static_cast<int>(section.wavenumber.count),
                 axis == 0 ? inputsAlong(1) : section.zone.lateral[0].rows});
    }
}

void Migration::addStolt(const Section& section) {
    Stolt stolt = section.zone.stolt;
    stolt.sheet = sheetOf(section.zone, MigrationPlan::spectrum);
    stolt.wavenumber = section.wavenumber;
    stolt.gains = depthGains_.data();
    steps_.push_back(
        {section.zone.rows(),
         spreadSeconds * static_cast<double>(section.wavenumber.count) + pointSeconds * stolt.cells,
         [this, stolt](RowRange rows) { migrator_->migrate(stolt, rows); }});
}

void Migration::addStack(const Section& section) {
    const Zone& zone = section.zone;
    const auto& [u, v] = zone.lateral;
    const auto frequencies = static_cast<int>(section.wavenumber.count);
    for (int cell = 0; cell < zone.depths.count; ++cell) {
        const double beyondFirst = cell / zone.depths.perMetre;
        const Replica replica{sheetOf(zone, MigrationPlan::replica),
                              section.wavenumber,
                              {u.offsets, v.offsets},
                              {u.fade, v.fade},
                              view_->separation,
                              zone.depths.start + beyondFirst,
                              -zone.depths.carrier * beyondFirst};
        steps_.push_back({static_cast<int>(u.offsets.count * v.offsets.count),
                          0.5 * pointSeconds * frequencies,
                          [this, replica](RowRange rows) { migrator_->replicate(replica, rows); }});
        addForward(section, replica.sheet, replica.sheet, true);
        const Correlation correlation{sheetOf(zone, MigrationPlan::spectrum), replica.sheet,
                                      shifted(sheetOf(zone, MigrationPlan::sums), cell), u.rows,
                                      frequencies};
        steps_.push_back(
            {zone.rows(), 0.5 * pointSeconds * frequencies,
             [this, correlation](RowRange rows) { migrator_->correlate(correlation, rows); }});
    }
}

void Migration::addInverse(const Zone& zone, Sheet sheet) {
    for (int axis = view_->axes() - 1; axis >= 0; --axis) {
        const LateralPlan& lateral = zone.lateral[axis];
        addPass(axis,
                {lateral.rows, wrap(lateral.firstRow - lateral.carrierRow, lateral.inverseSize),
                 lateral.inverseSize, 0, lateral.cells.count, true, rowWeights_[axis].data()},
                {sheet, sheet, zone.depths.count,
                 axis == 0 ? zone.lateral[1].cells.count : zone.lateral[0].rows});
    }
}

void Migration::addPlacement(const Section& section, Sheet sheet) {
    const Zone& zone = section.zone;
    const Placement placement{sheet,
                              {zone.lateral[0].cells, zone.lateral[1].cells, zone.depths},
                              view_->pixels,
                              zone.squaredDepths,
                              zone.recession,
                              zone.isStacked || !zone.depths.isInterpolated ? 0 : view_->axes(),
                              !plan_.isOneSection(),
                              images_.data()};
    const auto [width, height, count] = view_->pixels.counts;
    const int shown = section.firstFrequency + static_cast<int>(section.wavenumber.count);
    const double effort = std::pow(3, std::popcount(static_cast<unsigned>(placement.form())));
    steps_.push_back({height * count, pixelSeconds * effort * width,
                      [this, placement, shown, end = height * count](RowRange rows) {
                          migrator_->place(placement, rows);
                          if (rows.first + rows.count == end) {
                              frequenciesShown_ = shown;
                          }
                      }});
}

} // namespace cw::sar
