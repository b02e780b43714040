#include "core/kafka/client_settings.h"

#include <QTemporaryDir>

#include "core/base/files.h"
#include "tests/support/suite.h"

namespace weir::test {
namespace {

using kafka::ClientSettings;
using kafka::Role;

constexpr std::string_view kCloudFile =
    "\xEF\xBB\xBF# As a cloud console writes it\r\n"
    "bootstrap.servers = broker.example:9092  \r\n"
    "\r\n"
    "security.protocol: SASL_SSL\r\n"
    "sasl.mechanism PLAIN\r\n"
    "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\\r\n"
    "    username='alice' \\\r\n"
    "    password=\"p=a; \\\\\"ss\\u00e9\";\r\n"
    "ssl.endpoint.identification.algorithm=\r\n"
    "client.dns.lookup=use_all_dns_ips\r\n"
    "key.serializer=org.apache.kafka.common.serialization.StringSerializer\r\n"
    "basic.auth.user.info=a:b\r\n"
    "acks=all";

Result<ClientSettings> settingsIn(std::string_view text) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("client.properties").toStdString();
    WEIR_TRY(writeFileAtomically(path, text));
    return kafka::loadClientConfig(path).and_then(ClientSettings::of);
}

}  // namespace

class ClientSettingsTest : public QObject {
    Q_OBJECT

private slots:
    void aJavaFileIsTranslated() {
        const auto settings = settingsIn(kCloudFile);
        WEIR_VERIFY_OK(settings);
        const Properties expected{{"bootstrap.servers", "broker.example:9092"},
                                  {"client.dns.lookup", "use_all_dns_ips"},
                                  {"sasl.mechanism", "PLAIN"},
                                  {"sasl.password", "p=a; \"ss\u00e9"},
                                  {"sasl.username", "alice"},
                                  {"security.protocol", "SASL_SSL"},
                                  {"ssl.endpoint.identification.algorithm", "none"}};
        for (const Role role : kafka::kRoles) QVERIFY((*settings)[role] == expected);
        QVERIFY(settings->ignored().empty());
    }

    void prefixesChooseTheClient() {
        const auto settings = ClientSettings::of({{"fetch.max.wait.ms", "1"},
                                                  {"consumer.fetch.max.wait.ms", "2"},
                                                  {"restore.consumer.fetch.max.wait.ms", "3"},
                                                  {"producer.buffer.memory", "4096"},
                                                  {"consumer.enable.auto.commit", "true"}});
        WEIR_VERIFY_OK(settings);
        QCOMPARE((*settings)[Role::Admin].at("fetch.wait.max.ms"), "1");
        QCOMPARE((*settings)[Role::Member].at("fetch.wait.max.ms"), "2");
        QCOMPARE((*settings)[Role::Follower].at("fetch.wait.max.ms"), "3");
        QCOMPARE((*settings)[Role::Producer].at("queue.buffering.max.kbytes"), "4");
        QVERIFY(!(*settings)[Role::Member].contains("enable.auto.commit"));
        QCOMPARE(settings->ignored(), std::vector<std::string>{"enable.auto.commit"});
        QCOMPARE(settings->bootstrapServers(), "localhost:9092");
    }

    void errorsNameTheLineAndNoSecret_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("unknown") << "\nsasl.pasword=Hunter2" << "client.properties:2: 'sasl.pasword' is not a setting";
        QTest::newRow("stray secret") << "sasl.password=\nHunter2"
                                      << "client.properties:2: this is not a client setting";
        QTest::newRow("bad value") << "linger.ms=soon" << "client.properties:1: linger.ms";
        QTest::newRow("login module") << "sasl.jaas.config=a.Custom required password=Hunter2;" << "login modules";
        QTest::newRow("truststore") << "ssl.truststore.password=Hunter2\nssl.truststore.location=t.jks" << "keytool";
    }
    void errorsNameTheLineAndNoSecret() {
        QFETCH(const QString, text);
        QFETCH(const QString, expected);
        const auto settings = settingsIn(text.toStdString());
        QVERIFY(!settings);
        WEIR_VERIFY_CONTAINS(settings.error().message, expected.toStdString());
        QVERIFY(!settings.error().message.contains("Hunter2"));
    }

    void aPemTruststoreIsKnownByItsType() {
        const auto settings = settingsIn("ssl.truststore.location=/etc/ca\nssl.truststore.type=PEM");
        WEIR_VERIFY_OK(settings);
        QCOMPARE((*settings)[Role::Admin].at("ssl.ca.location"), "/etc/ca");
    }
};

WEIR_SUITE(ClientSettingsTest);

}  // namespace weir::test

#include "client_settings_test.moc"
