#include "tests/app/damage.hpp"
#include "tests/core/scatter/mesh/mesh_samples.hpp"
#include "tests/support/suite.hpp"

using namespace cw::test;
using namespace cw::test::tetrahedron;

namespace {

QByteArray arrayOf(const std::string& bytes) {
    return QByteArray::fromStdString(bytes);
}

/// Still a small file, whose faces are now placed 25 million times.
// NOLINTBEGIN(modernize-raw-string-literal): moc cannot pair the brackets of raw ones
QByteArray crowdOf(const std::string& file) {
    const auto repeated = [](const char* item) { return QByteArray(item).repeated(5000); };
    return arrayOf(file)
        .replace("scenes", "unused")
        .replace("{\"name\": \"Left", repeated("{\"mesh\": 0}, ") + "{\"name\": \"Left")
        .replace("{\"attributes",
                 repeated("{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}, ") +
                     "{\"attributes");
}
// NOLINTEND(modernize-raw-string-literal)

QString studyOf(const QString& mesh) {
    return QString("rcs \"%1\" --frequency 1GHz --phi 20 --set body.centered=true -o out.csv")
        .arg(mesh);
}

} // namespace

class ScatterInputTest : public QObject {
    Q_OBJECT

private slots:
    static void refusesDamagedMeshes_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("whole");
        QTest::addColumn<QByteArray>("withNan");
        QTest::addColumn<QByteArray>("absurd");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* name, const std::string& whole, const std::string& absurd,
                            const char* cause) {
            std::string withNan = replaced(whole, "1.3", "nan");
            withNan = replaced(withNan, bytesOf<float>({1.3F}), bytesOf<float>({NAN}));
            withNan = replaced(withNan, bytesOf<double>({1.3}), bytesOf<double>({NAN}));
            QTest::newRow(name) << name << arrayOf(whole) << arrayOf(withNan) << arrayOf(absurd)
                                << cause;
        };
        auto text = texts();
        const std::string ply = binaryPly(std::endian::little);
        add("pièce 1.obj", text["a.obj"], text["a.obj"] + "f 1 2 4000000000\n", "not one of the 4");
        add("text.stl", text["a.stl"], replaced(text["a.stl"], "1.3", "1e300"), "within ±");
        add("binary.stl", binaryStl(""), binaryStl("", 19'000'000), "counts 19000000");
        add("text.ply", text["a.ply"], replaced(text["a.ply"], "face 4", "face 19000000"),
            "cut off");
        add("binary.ply", ply, replaced(ply, "vertex 4", "vertex 4000000000"), "may have");
        add("a.inp", text["a.inp"], replaced(text["a.inp"], "4 4\n", "59000000 19000000\n"),
            "cut off");
        add("a.glb", glb(), glb(replaced(gltf(""), ": 12,", ": 57000000,")), "do not fit");
    }

    static void refusesDamagedMeshes() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, whole);
        QFETCH(const QByteArray, withNan);
        QFETCH(const QByteArray, absurd);
        QFETCH(const QString, cause);
        Shell shell;
        shell.write(name, whole);
        const QString line = studyOf(name);
        verifyRefusesDamage(shell, line, name, whole.size() / 2);
        verifyRefused(shell, line, name, withNan, "nan", "NaN");
        verifyRefused(shell, line, name, absurd, cause, "absurd");
        CW_VERIFY_STATUS(shell.run(line), 0);
    }

    static void refusesADamagedGltfOrItsBuffer() {
        Shell shell;
        const std::string whole = gltf("donn%C3%A9es%201.bin");
        const QString buffer = "données 1.bin";
        const QString line = studyOf("a.gltf");
        shell.write("a.gltf", arrayOf(whole));
        shell.write(buffer, arrayOf(gltfBuffer()));
        verifyRefusesDamage(shell, line, "a.gltf", 500);
        verifyRefused(shell, line, buffer, {}, "empty", "empty");
        verifyRefused(shell, line, buffer, shell.read(buffer).first(95), "cut off", "cut off");
        verifyRefused(shell, line, "a.gltf", arrayOf(replaced(whole, ": 96", ": 2000000000")),
                      "96 of 2000000000 bytes", "absurd");
        verifyRefused(shell, line, "a.gltf", crowdOf(whole), "may have 20000000", "instances");
        CW_VERIFY_STATUS(shell.run(line), 0);
    }

    static void neverOpensAMaterialFile() {
        Shell shell;
        shell.write("a.obj", arrayOf("mtllib a.mtl\nusemtl Peint\xE9\n" + texts()["a.obj"]));
        shell.write("a.mtl", QByteArray(99, '\0'));
        const Answer answer = shell.run("info a.obj --json");
        CW_VERIFY_STATUS(answer, 0);
        QVERIFY(!answer.json().isEmpty());
        CW_VERIFY_CONTAINS(answer.out, "Peint");
    }

    static void refusesDamagedReferenceTables() {
        Shell shell;
        const QString name = "mesuré 1.csv";
        const QString line = QString("rcs plate --reference \"%1\" -o out.csv").arg(name);
        const QByteArray whole = "1e10,90,0,-3.5\n1e10,90,1,-4.5\n1e10,90,2,-5.5\n";
        shell.write(name, whole);
        verifyRefusesDamage(shell, line, name, whole.size() - 8);
        verifyRefused(shell, line, name, QByteArray(whole).replace("-4.5", "nan"), "nan", "NaN");
        verifyRefused(shell, line, name, QByteArray(whole).replace(",1,", ",1e30,"), "too large",
                      "angle");
        verifyRefused(shell, line, name, QByteArray(whole).replace("1e10", "1e300"), "too high",
                      "frequency");
        verifyRefused(shell, line, name, QByteArray(whole).replace("-4.5", "1e300"), "decibels",
                      "level");
        CW_VERIFY_STATUS(shell.run(line), 0);
    }

    static void refusesDamagedDatasets() {
        for (const QString study :
             {"rcs plate --phi 0 2 1", "run example:knife-edge --set plane.rows=1"}) {
            Shell shell;
            CW_VERIFY_STATUS(shell.run(study + " -o a.h5"), 0);
            verifyRefusesDamage(shell, "run a.h5 -o out.h5", "a.h5", 3000);
        }
    }
};

CW_TEST_SUITE(ScatterInputTest)
#include "scatter_input_test.moc"
