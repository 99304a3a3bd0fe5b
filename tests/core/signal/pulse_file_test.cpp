#include "core/signal/pulse_file.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

using Values = std::vector<Complex>;

std::shared_ptr<const SampledPulse> pulseOf(const std::string& name, const std::string& contents) {
    const Scratch scratch;
    writeFile(scratch / name, contents);
    return readPulse(scratch / name);
}

Values expected() {
    return {{1, 0}, {0, 0.5}, {-0.5, -0.25}, {0, -1}};
}

} // namespace

class PulseFileTest : public QObject {
    Q_OBJECT

private slots:
    static void readsTablesAsPeopleWriteThem() {
        const std::vector<std::pair<const char*, double>> cases{
            {"I,Q\n4,0\n0,2\n-2,-1\n0,-4\n", 0},
            {"imag,real,envelope\n0,4,4\n2,0,2\n-1,-2,2.2\n-4,0,4\n", 0},
            {"0,0\n4,0\n0,2\n-2,-1\n0,-4\n0,0\n0,0\n", 0},
            {",I,Q\n0,4,0\n1,0,2\n2,-2,-1\n3,0,-4\n", 0},
            {"0,4,0\n1,0,2\n2,-2,-1\n3,0,-4\n", 0},
            {",pulse\n0,(4+0j)\n1,2j\n2,(-2-1j)\n3,-4j\n", 0},
            {" (4+0j)\n (0+2j)\n (-2-1j)\n (0-4j)\n", 0},
            {"4+0i,0+2i,-2-1i,0-4i\n", 0},
            {"0,4,0\n1e-6,0,2\n2e-6,-2,-1\n3e-6,0,-4\n", 1e6},
            {"0,4\n1e-6,2j\n2e-6,-2-1j\n3e-6,-4j\n", 1e6},
            {"Time (ns);I;Q\r\n0;4;0\r\n2,5;0;2\r\n5;-2;-1\r\n7,5;0;-4\r\n", 400e6},
            {"time_us,value\n0,4\n1,2j\n2,-2-1j\n3,-4j\n", 1e6}};
        for (const auto& [text, rate] : cases) {
            const auto pulse = pulseOf("a.csv", text);
            QVERIFY2(pulse->samples() == expected(), text);
            QVERIFY2(std::abs(pulse->statedRate().value_or(0) - rate) < 1e-3, text);
        }
        QCOMPARE(pulseOf("a.csv", "0,1\n0.5,1\n1,-1\n1.5,1\n")->samples(), (Values{1, 1, -1, 1}));
    }

    static void readsVectorsAndPairsOfColumns() {
        const std::string rows = bytesOf<std::int16_t>({4, 0, 0, 2, -2, -1, 0, -4});
        const std::string columns = bytesOf<std::int16_t>({4, 0, -2, 0, 0, 2, -1, -4});
        for (const std::string& file :
             {npyOf(npyHeader("<c8", "(1, 4)"), bytesOf(expected())),
              npyOf(npyHeader("<i2", "(4, 2)"), rows), npyOf(npyHeader("<i2", "(2, 4)"), columns),
              npyOf(npyHeader("<i2", "(4, 2)", "True"), columns)}) {
            QCOMPARE(pulseOf("a.npy", file)->samples(), expected());
        }
    }

    static void refusesWhatIsNoPulse() {
        const std::vector<std::array<std::string, 3>> cases{
            {"a.csv", "magnitude,phase\n1,0\n1,2\n", "head them I and Q"},
            {"a.csv", "t,I,Q\n0,1,0\n1,1,0\n2,1,0\n4,1,0\n5,1,0\n", "a.csv:5"},
            {"a.csv", "t,I,Q\n2,1,0\n1,1,0\n", "rise evenly"},
            {"a.csv", "t (m),I,Q\n0,1,0\n1,1,0\n", "unit of time"},
            {"a.csv", "I,Q\n0,0\n0,0\n", "other than zero"},
            {"a.csv", "I,Q\n1,0\n1e60,0\n", "sample 2"},
            {"a.npy", npyOf(npyHeader("<f4", "(2,)"), bytesOf<float>({1, NAN})), "sample 2"},
            {"a.npy", npyOf(npyHeader("|i1", "(3, 3)"), "123456789"), "shape (3, 3)"},
            {"a.npy", npyOf(npyHeader("|i1", "(4194305,)"), std::string(4194305, 'x')), "4194304"},
            {"a.sigmf", "x", "unpack"},
            {"a.wav", "x", "name a .csv"}};
        for (const auto& [name, contents, cause] : cases) {
            const QString message = refusal([&] { pulseOf(name, contents); });
            CW_VERIFY_CONTAINS(message, name.c_str());
            CW_VERIFY_CONTAINS(message, cause.c_str());
        }
    }

    static void remembersAFileUntilItChanges() {
        const Scratch scratch;
        const auto file = writeSigmf(scratch / "a", R"("core:datatype": "ri8")", "xx");
        const auto first = readPulse(file);
        QCOMPARE(readPulse(file).get(), first.get());
        writeFile(scratch / "a.sigmf-data", "xxx");
        QCOMPARE(readPulse(file)->samples().size(), 3U);
    }

    static void leavesTablesOfPositionsToOthers() {
        const Scratch scratch;
        const auto takes = [&](const char* name, const char* text) {
            writeFile(scratch / name, text);
            return isPulseFile(scratch / name);
        };
        QVERIFY(takes("a.CSV", "t,I,Q,envelope\n0,1,0,1\n1,1,0,1\n"));
        QVERIFY(takes("a.csv", "1,0\n0,1\n"));
        QVERIFY(!takes("a.csv", "time,x,y,z,vx,vy,vz\n0,1,2,3,4,5,6\n"));
        QVERIFY(!takes("a.csv", "0,1,2,3,4,5,6\n1,1,2,3,4,5,6\n"));
        QVERIFY(!takes("a.csv", "x (m),y (m)\n0,1\n"));
        QVERIFY(!takes("a.png", ""));
    }
};

CW_TEST_SUITE(PulseFileTest)
#include "pulse_file_test.moc"
