#include "tests/app/damage.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

using namespace cw::test;

namespace {

constexpr const char* simulate =
    "run example:adsb --set simulation.duration=0.05 --set traffic.count=100 --backend cpu";

QByteArray wavOf(const QByteArray& samples, std::uint32_t rate = 2400000, int channels = 2) {
    const std::string header = "RIFF" + littleEndian(36 + samples.size(), 4) + "WAVEfmt " +
                               littleEndian(16, 4) + littleEndian(1, 2) +
                               littleEndian(channels, 2) + littleEndian(rate, 4) +
                               littleEndian(2ULL * rate, 4) + littleEndian(2, 2) +
                               littleEndian(8, 2) + "data" + littleEndian(samples.size(), 4);
    return QByteArray::fromStdString(header) + samples;
}

} // namespace

class DecodeInputTest : public QObject {
    Q_OBJECT

private slots:
    static void refusesDamagedRecordings() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate, {"-o", "a.cu8"}), 0);
        verifyRefusesDamage(shell, "decode a.cu8 -o a.csv", "a.cu8", 1);
        verifyRefused(shell, "decode a.cu8 -o a.csv", "a.cu8", "*8d4840d6202cc371c32ce0576098;\n",
                      "is text", "decoded lines");

        const QByteArray samples = shell.read("a.cu8");
        shell.write("a.wav", wavOf(samples));
        const QString line = "decode a.wav -o a.csv";
        verifyRefusesDamage(shell, line, "a.wav", 30);
        verifyRefused(shell, line, "a.wav", wavOf(samples).first(9999), "cut off", "short");
        verifyRefused(shell, line, "a.wav", wavOf(samples, 4000000000U), "1 GHz", "absurd rate");
        verifyRefused(shell, line, "a.wav", wavOf(samples, 0), "rate", "no rate");
        verifyRefused(shell, line, "a.wav", wavOf(samples, 2400000, 65535), "two channels", "wide");
    }

    static void takesAccentsAndSpacesInNames() {
        Shell shell;
        const QString name = QString::fromUtf8("réponses à 1090");
        CW_VERIFY_STATUS(shell.run(simulate, {"-o", name + ".cu8", "-o", "sent.txt"}), 0);
        shell.write(name + ".wav", wavOf(shell.read(name + ".cu8")));
        CW_VERIFY_STATUS(shell.run("decode --backend cpu", {name + ".wav", "-o", name + ".txt"}),
                         0);
        QVERIFY(shell.read("sent.txt").size() > 100);
        QCOMPARE(shell.read(name + ".txt"), shell.read("sent.txt"));
    }

    static void neverReplacesItsInput() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate, {"-o", "a.cu8", "-o", "a.sigmf-meta"}), 0);
        const QByteArray samples = shell.read("a.cu8");
        CW_VERIFY_STATUS(shell.run("decode a.cu8 -o ./a.cu8"), 2);
        CW_VERIFY_STATUS(shell.run("decode a.sigmf-meta -o a.sigmf-data"), 2);
        QCOMPARE(shell.read("a.cu8"), samples);
        QCOMPARE(shell.read("a.sigmf-data"), samples);
    }
};

CW_TEST_SUITE(DecodeInputTest)
#include "decode_input_test.moc"
