#include <absl/strings/escaping.h>
#include <librdkafka/rdkafka.h>

#include <random>

#include "core/operators/join/subscription.h"
#include "core/value/partitioner.h"
#include "tests/support/suite.h"

namespace weir::test {

class HashesTest : public QObject {
    Q_OBJECT

private slots:
    void murmur2GivesKafkasVectors() {
        QCOMPARE(murmur2("21"), -973932308);
        QCOMPARE(murmur2("foobar"), -790332482);
        QCOMPARE(murmur2("abc"), 479470107);
    }

    void byteHashesPlaceKeysAsLibrdkafkaDoes() {
        for (std::uint64_t seed = 0; seed < 2'000; ++seed) {
            std::mt19937_64 random(seed);
            std::string key(random() % 20, '\0');
            for (char& byte : key) byte = static_cast<char>(random());
            const auto count = static_cast<std::int32_t>(1 + random() % 1'000);
            const auto theirs = [&](auto partitioner) {
                return partitioner(nullptr, key.data(), key.size(), count, nullptr, nullptr);
            };
            QCOMPARE(partitionFor(Partitioner::Murmur2, key, count), theirs(rd_kafka_msg_partitioner_murmur2));
            QCOMPARE(partitionFor(Partitioner::Crc32, key, count), theirs(rd_kafka_msg_partitioner_consistent));
            QCOMPARE(partitionFor(Partitioner::Fnv1a, key, count), theirs(rd_kafka_msg_partitioner_fnv1a));
        }
    }

    void hashCodesPlaceKeysAsJavaDoes() {
        // What String.hashCode() returns: also the least int, and over characters of two and three bytes and a pair.
        const std::map<std::string, std::int64_t> hashes{{"", 0},
                                                         {"a", 97},
                                                         {"order-1001", 708180863},
                                                         {"customer-42", -1772111155},
                                                         {"polygenelubricants", -2147483648},
                                                         {"Zürich-東京", -1457894966},
                                                         {"😀 smile", -1559691765}};
        for (const auto& [key, hash] : hashes) {
            for (const std::int32_t count : {1, 6, 7, 1'000}) {
                QCOMPARE(partitionFor(Partitioner::HashCodeAbs, key, count), std::abs(hash) % count);
                QCOMPARE(partitionFor(Partitioner::HashCodeMask, key, count), (hash & 0x7fffffff) % count);
            }
        }
    }

    void fingerprintIsKafkasMurmur3() {
        // What Murmur3.hash128() of Kafka Streams 4.4.0 returns.
        const std::map<std::string, std::string> hashes{
            {"", "9d2764a018e329428c3cf3b035938518"},
            {"1", "6572f6d66606fd081869b9c2ddb1c59d"},
            {"12345678", "ddec8f9026074d665e35523e4a34fe8c"},
            {"123456789", "5a3e531c14a5f700faf8cf22625f37e7"},
            {"0123456789abcdef", "1a6e941ec6a76967d7d82808f505d6b1"},
            {R"({"category":"café","price":1250,"x":"ÿ"})", "4f126ee9e46b1025118b302ca5b74ead"}};
        Arena arena;
        for (const auto& [value, hash] : hashes) QCOMPARE(absl::BytesToHexString(*fingerprint(value, arena)), hash);
        QVERIFY(!fingerprint(std::nullopt, arena));
    }
};

WEIR_SUITE(HashesTest);

}  // namespace weir::test

#include "hashes_test.moc"
