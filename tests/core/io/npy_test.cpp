#include "core/io/npy.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <numeric>
#include <random>

using namespace cw;
using namespace cw::test;

namespace {

using Values = std::vector<Complex>;

Values readBack(const std::string& bytes) {
    const Scratch scratch;
    writeFile(scratch / "a.npy", bytes);
    const SampleFile file = openNpy(scratch / "a.npy");
    Values values(file.count());
    file.read(0, values);
    return values;
}

template <class T>
void checkType(const std::string& type, const std::vector<T>& parts, const Values& expected) {
    for (const auto& [mark, order] :
         {std::pair{"<", std::endian::little}, {">", std::endian::big}}) {
        const std::string shape = "(" + std::to_string(expected.size()) + ",)";
        QCOMPARE(readBack(npyOf(npyHeader(mark + type, shape), bytesOf(parts, order))), expected);
    }
}

} // namespace

class NpyTest : public QObject {
    Q_OBJECT

private slots:
    static void readsEveryTypeInBothOrders() {
        checkType<std::int8_t>("i1", {-128, 127}, {-128, 127});
        checkType<std::int16_t>("i2", {-300, 2}, {-300, 2});
        checkType<std::int32_t>("i4", {-70000, 2}, {-70000, 2});
        checkType<std::int64_t>("i8", {-(1LL << 40), 2}, {-0x1p40F, 2});
        checkType<std::uint8_t>("u1", {255, 0}, {255, 0});
        checkType<std::uint16_t>("u2", {65535, 1}, {65535, 1});
        checkType<std::uint32_t>("u4", {1U << 31U, 1}, {0x1p31F, 1});
        checkType<std::uint64_t>("u8", {1ULL << 63U, 1}, {0x1p63F, 1});
        checkType<std::uint16_t>("f2", {0x3c00, 0xc100, 0x7bff, 0x0001},
                                 {1, -2.5, 65504, 0x1p-24F});
        checkType<float>("f4", {1.5, -2}, {1.5, -2});
        checkType<double>("f8", {1.5, -2}, {1.5, -2});
        checkType<float>("c8", {1, 2, 3, -4}, {{1, 2}, {3, -4}});
        checkType<double>("c16", {1, 2, 3, -4}, {{1, 2}, {3, -4}});
        const Values special =
            readBack(npyOf(npyHeader("<f2", "(2,)"), bytesOf<std::uint16_t>({0xfc00, 0x7e00})));
        QVERIFY(std::isinf(special[0].real()) && std::isnan(special[1].real()));
    }

    static void readsEveryVersionAndSpellingOfTheHeader() {
        const std::string one = bytesOf<float>({7});
        for (const char version : {'\1', '\2', '\3'}) {
            QCOMPARE(readBack(npyOf(npyHeader("<f4", "()"), one, version)), Values{7});
        }
        QCOMPARE(readBack(npyOf(R"({"shape":(1L,1L),"fortran_order":False,"descr":"<f4"})", one)),
                 Values{7});
        QCOMPARE(readBack(npyOf(npyHeader("<f4", "(0, 5)", "True"), "")), Values{});
    }

    static void readsFortranOrderInAnyPieces() {
        for (const std::size_t rows : {3, 1500}) {
            std::vector<float> stored(rows * 20);
            for (std::size_t i = 0; i < stored.size(); ++i) {
                stored[i / 20 + rows * (i / 5 % 4 + 4 * (i % 5))] = static_cast<float>(i);
            }
            const Scratch scratch;
            writeFile(scratch / "a.npy",
                      npyOf(npyHeader("<f4", "(" + std::to_string(rows) + ", 4, 5)", "True"),
                            bytesOf(stored)));
            const SampleFile file = openNpy(scratch / "a.npy");
            QCOMPARE(file.shape(), (std::vector<std::size_t>{rows, 4, 5}));
            for (const auto& [first, count] :
                 {std::pair<std::size_t, std::size_t>{0, rows * 20}, {17, 6}, {13, 45}, {59, 1}}) {
                Values piece(count);
                file.read(first, piece);
                for (std::size_t i = 0; i < count; ++i) {
                    QCOMPARE(piece[i], Complex(static_cast<float>(first + i)));
                }
            }
        }
    }

    static void refusesWhatIsNoArrayOfNumbers() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"", "is empty"},
            {"\x93NUM", "cut short"},
            {"1, 2, 3", "not a NumPy array"},
            {"PK\3\4 and so on", "archive"},
            {npyOf(npyHeader("|O", "(1,)"), "x"), "pickled"},
            {npyOf(npyHeader("<U3", "(1,)"), "x"), "astype"},
            {npyOf("{'descr': [('i', '<i2')], 'fortran_order': False, 'shape': (1,)}", "xx"),
             "named fields"},
            {npyOf(npyHeader("<f4", "(3,)"), "12345678"), "cut short"},
            {npyOf(npyHeader("<f4", "(4294967296, 4294967296)"), ""), "cut short"},
            {npyOf(npyHeader("<f4", "(-1,)"), ""), "damaged"},
            {npyOf(npyHeader("<f4", "(1,)", "1"), "1234"), "damaged"},
            {npyOf("{'descr': '<f4'}", "1234"), "damaged"},
            {npyOf(npyHeader("<f4", "(1,)"), "1234", 4), "version 4"},
            {std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12), "damaged"}};
        for (const auto& [bytes, cause] : cases) {
            const QString message = refusal([&] { readBack(bytes); });
            CW_VERIFY_CONTAINS(message, "a.npy: ");
            CW_VERIFY_CONTAINS(message, cause);
        }
    }

    static void anyArrayComesBackAsItWasWritten() {
        const Scratch scratch;
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            std::vector<std::size_t> shape(random() % 7);
            std::ranges::generate(shape, [&] { return random() % 5; });
            Values values(std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies()));
            std::normal_distribution<float> part(0, std::ldexp(1.0F, round - 100));
            std::ranges::generate(values, [&] { return Complex(part(random), part(random)); });
            const auto name = scratch / (std::to_string(round) + ".npy");
            NpyWriter<Complex> writer(name, shape);
            writer.write(values);
            writer.commit();
            QCOMPARE(openNpy(name).shape(), shape);
            QCOMPARE(readBack(contentsOf(name)), values);
        }
    }

    // The header is what numpy.save writes for this shape.
    static void writesInPiecesAsNumpyDoes() {
        const Scratch scratch;
        const Values values{{1, 2}, {3, 4}, {5, 6}};
        NpyWriter<Complex> writer(scratch / "a.npy", {3});
        writer.write(std::span(values).first(2));
        QVERIFY_THROWS_EXCEPTION(std::logic_error, writer.commit());
        QVERIFY(!std::filesystem::exists(scratch / "a.npy"));
        writer.write(std::span(values).last(1));
        writer.commit();
        std::string header = npyHeader("<c8", "(3,)");
        header.resize(117, ' ');
        QCOMPARE(contentsOf(scratch / "a.npy"), npyOf(header, bytesOf(values)));
    }
};

CW_TEST_SUITE(NpyTest)
#include "npy_test.moc"
