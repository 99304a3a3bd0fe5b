#include "core/base/random.hpp"
#include "core/cpu/long_fft.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;

namespace {

void compareWithDirectSum(std::size_t size, FftSign sign) {
    const Random random(1, "test");
    AlignedVector<Complex> in(size);
    for (std::size_t t = 0; t < size; ++t) {
        in[t] = random.complexNormal(t);
    }
    AlignedVector<Complex> lost = in;
    AlignedVector<Complex> out(size);
    cpu::LongFft(size, sign)(lost.data(), out.data());
    const double step = static_cast<int>(sign) * twoPi / static_cast<double>(size);
    for (std::size_t k = 0; k < size; k += size / 19) {
        std::complex<double> sum;
        for (std::size_t t = 0; t < size; ++t) {
            sum += std::complex<double>(in[t]) * std::polar(1.0, step * static_cast<double>(k * t));
        }
        CW_VERIFY_BELOW(std::abs(sum - std::complex<double>(out[k])), 1e-5 * std::sqrt(size));
    }
}

} // namespace

class LongFftTest : public QObject {
    Q_OBJECT

private slots:
    static void equalsADirectSum() {
        test::onEveryTarget([](const std::shared_ptr<Backend>& /*backend*/) {
            for (const std::size_t size : {128, 256, 512, 768, 16384}) {
                compareWithDirectSum(size, FftSign::forward);
                compareWithDirectSum(size, FftSign::inverse);
            }
        });
    }
};

CW_TEST_SUITE(LongFftTest)
#include "long_fft_test.moc"
