#pragma once

#include "core/base/numbers.hpp"
#include "ui/editors/constellation/flight_view.hpp"

namespace cw::ui {

/// The satellites about the formation's centre, in the axes of closeUp.
class FormationView : public FlightView {
public:
    explicit FormationView(Document& document);

    [[nodiscard]] QStringList presets() const override { return {"3-D", "Top", "Rear", "Side"}; }
    [[nodiscard]] Camera camera() const override;
    [[nodiscard]] std::optional<QPointF> pixelOf(std::size_t satellite) const override;

    /// The rows of the table of baselines, from the selected satellite or else the first.
    [[nodiscard]] std::vector<QStringList> baselines() const;

protected:
    void paint(Sketch& sketch) override;
    void applyPreset(int preset) override;
    void follow(std::optional<int> preset) override;
    void zoom(QPointF at, double factor) override;
    Drag dragView(bool other) override;
    Drag dragHandle(const Handle& handle, Qt::KeyboardModifiers modifiers) override;

private:
    [[nodiscard]] Vec3 placeOf(std::size_t satellite) const;
    void fit();
    void paintGrid(Sketch& sketch) const;
    void paintAxes(Sketch& sketch) const;
    void labelBaselines(Sketch& sketch) const;
    void paintSatellitePaths(Sketch& sketch) const;

    Vec3 pivot_;
    double span_ = 200;
    double heading_ = -50 * degree;
    double tilt_ = 62 * degree;
};

} // namespace cw::ui
