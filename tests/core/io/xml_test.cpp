#include "core/io/xml.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

class XmlTest : public QObject {
    Q_OBJECT

private slots:
    static void findsElementsWhateverTheirNamespace() {
        const auto document = XmlDocument::parse(
            "<n:A xmlns:n='urn:a'><n:B k='3'> +1.5e3\n</n:B><!--B--><C/><B>2</B></n:A>", "f");
        const XmlElement root = document.root();
        QCOMPARE(root.namespaceName(), "urn:a");
        QCOMPARE(root.number("B"), 1500);
        QCOMPARE(root.whole("B/@k"), 3);
        QCOMPARE(root.all("B").size(), 2U);
        QCOMPARE(root.all("C/D").size(), 0U);
        QCOMPARE(root.textOr("D", "none"), "none");
    }

    static void namesTheFileAndTheElement() {
        const auto document = XmlDocument::parse("<A><B><C>NaN</C><D>-1</D></B></A>", "my f.xml");
        const XmlElement root = document.root();
        QCOMPARE(refusal([&] { (void)root.number("B/C"); }),
                 "my f.xml: A/B/C is \"NaN\", but must be a finite number");
        QCOMPARE(refusal([&] { (void)root.count("B/D", 0, 9); }),
                 "my f.xml: A/B/D is -1, but must be from 0 to 9");
        QVERIFY(refusal([&] { (void)root.text("B/E"); }).contains("A has no B/E"));
        QVERIFY(refusal([] { XmlDocument::parse("<A>\n<B></A>", "f"); }).contains("line 2"));
        QVERIFY(refusal([] { XmlDocument::parse("", "f"); }).contains("damaged"));
    }

    static void refusesEntities() {
        QVERIFY(refusal([] {
                    XmlDocument::parse("<!DOCTYPE A [<!ENTITY e 'text'>]><A>&e;</A>", "f");
                }).contains("DOCTYPE"));
    }

    static void readsBackWhatItBuilt() {
        const XmlDocument built("A", "urn:a");
        built.root().add("Text", "<a> &amp; \"é\"\x01!").with("key", "<&\">");
        // A stray byte, half of a surrogate pair, a non-character and an overlong "<".
        built.root().add("Bytes", "é\xff \xed\xa0\x80 \xef\xbf\xbf \xe0\x80\xbc");
        built.root().add("Number", 0.1 + 0.2);
        built.root().add("Count", 1e15);
        const auto document = XmlDocument::parse(built.toString(), "f");
        const XmlElement root = document.root();
        QCOMPARE(root.text("Text"), "<a> &amp; \"é\" !");
        QCOMPARE(root.text("Text/@key"), "<&\">");
        QVERIFY(root.text("Bytes").starts_with("é? ?"));
        QVERIFY(root.number("Number") == 0.1 + 0.2);
        QCOMPARE(root.text("Count"), "1000000000000000");
        QCOMPARE(root.at("Count").namespaceName(), "urn:a");
    }
};

CW_TEST_SUITE(XmlTest)
#include "xml_test.moc"
