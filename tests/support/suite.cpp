#include "tests/support/suite.h"

#include <map>
#include <vector>

namespace weir::test {
namespace {

std::map<std::string, SuiteFactory>& suites() {
    static std::map<std::string, SuiteFactory> registered;
    return registered;
}

}  // namespace

bool registerSuite(const char* name, SuiteFactory make) noexcept { return suites().emplace(name, make).second; }

int runSuites(int argc, char** argv) {
    std::vector<char*> arguments(argv, argv + argc);
    auto chosen = suites();
    if (argc > 1 && suites().contains(argv[1])) {
        chosen = {*suites().find(argv[1])};
        arguments.erase(arguments.begin() + 1);
    }
    int failures = 0;
    for (const auto& [name, make] : chosen) {
        failures += QTest::qExec(make().get(), static_cast<int>(arguments.size()), arguments.data());
    }
    return failures == 0 && !chosen.empty() ? 0 : 1;
}

}  // namespace weir::test
