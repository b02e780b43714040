#include <QTemporaryDir>
#include <map>
#include <random>

#include "tests/live/worlds.h"
#include "tests/support/suite.h"

namespace weir::test {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows scanned(Storage& storage, std::string_view from, std::string_view until, std::size_t limit) {
    Rows rows;
    const Status status = storage.scan(from, until, [&](std::string_view key, std::string_view value) {
        rows.emplace_back(key, value);
        return rows.size() < limit;
    });
    return status ? rows : Rows{{"error", status.error().message}};
}

}  // namespace

class StorageContractTest : public QObject {
    Q_OBJECT

private slots:
    void itActsAsAnOrderedMap_data() {
        QTest::addColumn<bool>("real");
        QTest::newRow("RocksDB") << true;
        QTest::newRow("simulator") << false;
    }
    void itActsAsAnOrderedMap() {
        QFETCH(const bool, real);
        const QTemporaryDir folder;
        auto storage = makeStorage(real, folder.path().toStdString());
        std::map<std::string, std::string> model;
        std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must be repeatable.
        const auto text = [&] {
            std::string bytes(random() % 4, '\0');
            for (char& byte : bytes) byte = "\0a\x7f\x80\xff"[random() % 5];
            return bytes;
        };
        const auto range = [&] { return std::pair<std::string, std::string>(std::minmax({text(), text()})); };
        for (int round = 1; round <= 300; ++round) {
            WriteBatch batch;
            if (round % 10 == 0) {
                const auto [from, until] = range();
                batch.erased.push_back({from, until});
                model.erase(model.lower_bound(from), model.lower_bound(until));
            }
            for (int i = 0; i < 8; ++i) {
                const auto& write = batch.writes.emplace_back(text(), random() % 4 == 0 ? OwnedBytes() : text());
                write.value ? void(model[write.key] = *write.value) : void(model.erase(write.key));
            }
            WEIR_VERIFY_OK(storage->write(batch));
            if (real && round % 100 == 0) {
                storage.reset();
                storage = makeStorage(real, folder.path().toStdString());
            }

            const std::string key = text();
            std::string value = "stale";
            QCOMPARE(storage->get(key, value).value(), model.contains(key));
            if (model.contains(key)) QCOMPARE(value, model[key]);
            const auto [from, until] = range();
            const std::size_t limit = 1 + random() % 60;
            Rows expected(model.lower_bound(from), model.lower_bound(until));
            expected.resize(std::min(expected.size(), limit));
            QVERIFY2(scanned(*storage, from, until, limit) == expected, qPrintable(QString::number(round)));
        }
    }
};

WEIR_SUITE(StorageContractTest);

}  // namespace weir::test

#include "storage_contract_test.moc"
