#include "core/base/numbers.hpp"
#include "core/signal/response.hpp"
#include "tests/support/suite.hpp"

using namespace cw;

class ResponseTest : public QObject {
    Q_OBJECT

private slots:
    static void measuresASinc() {
        constexpr double step = 0.1;
        std::vector<double> power;
        for (int i = -20000; i <= 20000; ++i) {
            power.push_back(std::pow(sinc(step * i + 0.03), 2));
        }
        const ResponseShape shape = shapeOf(power, 20000, step);
        CW_COMPARE_NEAR(shape.width, 0.8859, 0.002);
        CW_COMPARE_NEAR(shape.peakSidelobe, -13.26, 0.02);
        CW_COMPARE_NEAR(shape.integratedSidelobes, -9.68, 0.02);
    }

    static void leavesUnknownWhatTheCutLacks() {
        const ResponseShape lobe = shapeOf(std::array{0.1, 0.4, 1.0, 0.4, 0.1}, 2, 1);
        CW_COMPARE_NEAR(lobe.width, 2 * 0.5 / 0.6, 1e-12);
        QVERIFY(std::isnan(lobe.peakSidelobe));
        QVERIFY(std::isnan(shapeOf(std::array{1.0, 0.4, 0.1}, 0, 1).width));
        QVERIFY(std::isnan(shapeOf(std::array{0.0, 0.0, 0.0}, 1, 1).width));
    }
};

CW_TEST_SUITE(ResponseTest)
#include "response_test.moc"
