#pragma once

// Bad input through the real program, under a memory cap.

#include "tests/app/shell.hpp"
#include "tests/support/memory_cap.hpp"

namespace cw::test {

/// Runs `line` with other bytes in the file `name`, and puts the file back. The program must exit
/// with 2, say `cause` and the file's name, and leave no file. `what` names the case in a failure.
inline void verifyRefused(Shell& shell, const QString& line, const QString& name,
                          const QByteArray& bytes, const QString& cause, const char* what) {
    const QByteArray whole = shell.read(name);
    shell.write(name, bytes);
    const QStringList before = shell.files();
    shell.process.setChildProcessModifier(capMemory);
    const Answer answer = shell.run(line, {"--backend", "cpu", "--threads", "2"});
    shell.process.setChildProcessModifier({});
    shell.write(name, whole);
    QVERIFY2(answer.status == 2 && answer.err.contains(name) && answer.err.contains(cause),
             qPrintable(QString("%1, %2: status %3: %4")
                            .arg(name, what, QString::number(answer.status), answer.err)));
    QCOMPARE(shell.files(), before);
}

/// What any format must refuse: an empty file, one cut off after `cut` bytes, and other kinds.
inline void verifyRefusesDamage(Shell& shell, const QString& line, const QString& name,
                                qsizetype cut) {
    verifyRefused(shell, line, name, {}, "empty", "empty");
    verifyRefused(shell, line, name, shell.read(name).first(cut), {}, "cut off");
    verifyRefused(shell, line, name, QByteArray("<!DOCTYPE html>\n<p>Not found</p>\n"), {},
                  "a web page");
    verifyRefused(shell, line, name, QByteArray("\x1f\x8b\x08\0\0\0\0\0", 8).repeated(99), {},
                  "compressed");
}

} // namespace cw::test
