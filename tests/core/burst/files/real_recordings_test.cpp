// Real recordings, against the values that other programs read from them.

#include "tests/support/burst_files.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

class RealRecordingsTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<const Source> open(const std::string& name,
                                              const std::string& polarization = "total") {
        return openFiles({dataFolder() / "burst" / name}, {"input.polarization=" + polarization});
    }

    static double sumOf(const Source& source) {
        const std::vector<float> values = valuesOf(source);
        return std::accumulate(values.begin(), values.end(), 0.0);
    }

private slots:
    static void readsEachSum() {
        CW_REQUIRE_DATA()
        const std::map<std::string, double> sums{
            {"28.fil", 219206550},          {"28.fits", 219206550},
            {"small.fil", 431861},          {"parkes_1bit.fil", 1707422},
            {"parkes_4bit.fil", 25658391},  {"parkes_8bit_1.fil", 436194585},
            {"sample.fil", 15865294499.31}, {"astrotypes_16bit.fil", 2013068},
            {"riptide_int8.tim", 120}};
        for (const auto& [name, sum] : sums) {
            const auto source = open(name);
            CW_COMPARE_NEAR(sumOf(*source), sum, 0.01);
            QCOMPARE(warningsOf(*source), "");
        }
    }

    static void readsOneBurstFromBothFormats() {
        CW_REQUIRE_DATA()
        const auto filterbank = open("28.fil");
        const auto psrfits = open("28.fits");
        QCOMPARE(psrfits->info().samples, 5120);
        QCOMPARE(filterbank->info().band, evenBand(336, 1465e6, 1e6, 0.00126646875));
        QCOMPARE(psrfits->info().band, filterbank->info().band);
        QVERIFY(valuesOf(*psrfits) == valuesOf(*filterbank));
        const Observation& a = filterbank->info().observation;
        const Observation& b = psrfits->info().observation;
        CW_COMPARE_NEAR(a.startMjd.value_or(0), b.startMjd.value_or(1), 1e-10);
        CW_COMPARE_NEAR(a.rightAscension.value_or(0), b.rightAscension.value_or(1), 1e-6);
        CW_COMPARE_NEAR(a.declination.value_or(0), b.declination.value_or(1), 1e-6);
    }

    static void readsStokesParameters() {
        CW_REQUIRE_DATA()
        constexpr double count = 512 * 200;
        CW_COMPARE_NEAR(sumOf(*open("test_4pol.fits")) / count, 18.2688, 1e-4);
        for (const char* other : {"second", "third", "fourth"}) {
            CW_COMPARE_NEAR(sumOf(*open("test_4pol.fits", other)) / count, 0, 5);
        }
    }

    static void readsCoherencyProducts() {
        CW_REQUIRE_DATA()
        CW_COMPARE_NEAR(valuesOf(*open("parkes_4bit.sf", "first"))[0], 198042.3297, 0.02);
        const auto source = open("parkes_4bit.sf");
        CW_COMPARE_NEAR(sumOf(*source) / 2.66834977576e13, 1, 1e-7);
        QCOMPARE(source->info().band.coherentDm, 56.712);
    }

    static void keepsFineChannelsApart() {
        CW_REQUIRE_DATA()
        const Band band = open("sample.fil")->info().band;
        CW_COMPARE_NEAR(band.frequencies[0] - band.frequencies[1], 1.39698386, 1e-5);
    }

    static void readsATimeSeries() {
        CW_REQUIRE_DATA()
        const auto source = open("GBT_J1807-0847.tim");
        QCOMPARE(source->info().observation.dm, 112.3802);
        const std::vector<float> values = valuesOf(*source);
        std::vector<float> sums;
        for (auto first = values.begin(); first + 16 <= values.end(); ++first) {
            sums.push_back(std::accumulate(first, first + 16, 0.F));
        }
        const auto brightest = std::ranges::max_element(sums) - sums.begin();
        CW_COMPARE_NEAR(brightest, 121342, 8);
    }
};

CW_TEST_SUITE(RealRecordingsTest)
#include "real_recordings_test.moc"
