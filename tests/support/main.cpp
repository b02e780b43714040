// The linker takes this main only for programs that have none; the desktop tests bring their own.
#include <QCoreApplication>

#include "tests/support/suite.h"

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return weir::test::runSuites(argc, argv);
}
