#pragma once

#include <QObject>
#include <QTest>
#include <memory>
#include <string>

namespace weir::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();

template <class Suite>
std::unique_ptr<QObject> makeSuite() {
    return std::make_unique<Suite>();
}

bool registerSuite(const char* name, SuiteFactory make) noexcept;

/// Runs every suite of this program, or only the one that the first argument names. The rest goes to Qt Test.
int runSuites(int argc, char** argv);

}  // namespace weir::test

/// Adds a Qt Test class to its program.
#define WEIR_SUITE(Suite) \
    const bool registered##Suite = ::weir::test::registerSuite(#Suite, &::weir::test::makeSuite<Suite>)

/// Fails the test with the error's message unless `result` holds a value.
#define WEIR_VERIFY_OK(result)                                                            \
    do {                                                                                  \
        const auto& verified = (result);                                                  \
        QVERIFY2(verified.has_value(), verified ? "" : verified.error().message.c_str()); \
    } while (false)

/// Fails the test unless `text` contains `part`.
#define WEIR_VERIFY_CONTAINS(text, part)                     \
    do {                                                     \
        const std::string searched(text);                    \
        QVERIFY2(searched.contains(part), searched.c_str()); \
    } while (false)
