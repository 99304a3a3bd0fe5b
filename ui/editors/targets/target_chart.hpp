#pragma once

#include "ui/editors/targets/picture.hpp"
#include "ui/plot/plot_view.hpp"

namespace cw {
struct Field;
struct Section;
} // namespace cw

namespace cw::ui {
class Document;
}

namespace cw::ui::targets {

/// The picture of the targets, on which a press selects one and a drag moves it.
class TargetChart : public PlotView {
    Q_OBJECT

public:
    explicit TargetChart(Document& document);
    ~TargetChart() override;

    /// Null empties it.
    void setSurvey(std::shared_ptr<const Survey> survey);
    void setOrdinate(Ordinate ordinate);
    /// Puts the marker on it, where the document has it.
    void mark(std::optional<std::size_t> target);

protected:
    bool event(QEvent* event) override;

private:
    [[nodiscard]] const Field& ordinateField() const;
    [[nodiscard]] QPointF placeOf(std::size_t target) const;
    void redraw();
    void selectNear(QPointF pixel);
    void moveTo(QPointF position);

    Document& document_;
    const Section& list_;
    std::shared_ptr<const Survey> survey_;
    Ordinate ordinate_ = Ordinate::velocity;
    std::optional<std::size_t> marked_;
    /// What the axes span when fitted.
    QRectF extent_;
    bool dragging_ = false;
};

} // namespace cw::ui::targets
