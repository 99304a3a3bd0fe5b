#pragma once

#include <QWidget>

#include <memory>

namespace cw::ui {

class Document;

/// Pulse rate against look angle, with the bands in which echoes meet a transmit pulse or the
/// nadir echo. A click, or a drag of the marker, sets both. It works only while it is visible.
class TimingDiagram : public QWidget {
    Q_OBJECT

public:
    explicit TimingDiagram(Document& document, QWidget* parent = nullptr);
    ~TimingDiagram() override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Private;
    std::unique_ptr<Private> d_;
};

} // namespace cw::ui
