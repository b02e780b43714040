#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/expr/expression.h"
#include "tests/support/suite.h"

namespace weir {

/// Runs the cases of google/cel-spec from the JSON Lines file that WEIR_CEL_CASES names. A case has `name`, `expr`,
/// optional `bindings`, and a `value` or `error`. A value is an object whose one field is named after its kind.
class ConformanceTest : public QObject {
    Q_OBJECT

    static Value decode(const QJsonObject& tagged, Arena& arena) {
        const QString tag = tagged.begin().key();
        const QJsonValue content = tagged.begin().value();
        const std::string_view text = arena.copy(content.toString().toStdString());
        if (tag == "bool") return Value::ofBool(content.toBool());
        if (tag == "int") return Value::ofInt(content.toString().toLongLong());
        if (tag == "uint") return Value::ofUint(content.toString().toULongLong());
        if (tag == "double") return Value::ofDouble(std::strtod(std::string(text).c_str(), nullptr));
        if (tag == "string") return Value::ofString(text);
        if (tag == "type") return Value::ofType(text);
        if (tag == "bytes")
            return Value::ofBytes(arena.copy(QByteArray::fromBase64(content.toString().toLatin1()).toStdString()));
        const QJsonArray items = content.toArray();
        if (tag == "list") {
            const std::span<Value> list = arena.allocate<Value>(items.size());
            for (qsizetype at = 0; at < items.size(); ++at) list[at] = decode(items[at].toObject(), arena);
            return Value::ofList(list);
        }
        if (tag != "map") return {};
        MapBuilder map(arena, items.size());
        for (const QJsonValue pair : items)
            map.put(decode(pair[0].toObject(), arena), decode(pair[1].toObject(), arena));
        return map.finish();
    }

    /// Stricter than CEL's equality: kinds must agree, and NaN equals itself.
    static bool same(Value a, Value b) {
        if (a.kind() != b.kind()) return false;
        if (a.is(Kind::Double)) return a.identical(b) || (std::isnan(a.asDouble()) && std::isnan(b.asDouble()));
        if (a.is(Kind::List)) return std::ranges::equal(a.asList(), b.asList(), same);
        if (!a.is(Kind::Map)) return equal(a, b);
        return a.asMap().size() == b.asMap().size() && std::ranges::all_of(a.asMap(), [&](const MapEntry& entry) {
                   return b.find(entry.key) != nullptr && same(entry.value, *b.find(entry.key));
               });
    }

    static bool passes(const QJsonObject& test) {
        Arena arena;
        std::vector<std::string_view> names;
        std::vector<Value> values;
        const QJsonObject bindings = test["bindings"].toObject();
        for (const QString& name : bindings.keys()) {
            names.push_back(arena.copy(name.toStdString()));
            values.push_back(decode(bindings[name].toObject(), arena));
        }
        const auto expression = Expression::compile(test["expr"].toString().toStdString(), names);
        if (!expression) return test.contains("error");
        const Result<Value> result = expression->evaluate(values, arena);
        return test.contains("error") ? !result : result && same(*result, decode(test["value"].toObject(), arena));
    }

private slots:
    void failsExactlyTheCasesThatTheManualLists() {
        QFile cases(qEnvironmentVariable("WEIR_CEL_CASES"));
        if (cases.fileName().isEmpty()) QSKIP("WEIR_CEL_CASES names no file of cases");
        QFile manual(WEIR_SOURCE_DIR "/docs/expressions.md");
        QVERIFY(cases.open(QIODevice::ReadOnly) && manual.open(QIODevice::ReadOnly));
        const QString page = manual.readAll();
        int total = 0, passed = 0, surprises = 0;
        while (!cases.atEnd()) {
            const QJsonObject test = QJsonDocument::fromJson(cases.readLine()).object();
            const QString name = test["name"].toString();
            const bool ok = passes(test);
            ++total;
            passed += ok ? 1 : 0;
            if (ok != page.contains("`" + name + "`")) continue;
            ++surprises;
            qWarning().noquote() << name << (ok ? "is listed but passes:" : "fails:") << test["expr"].toString();
        }
        qInfo() << passed << "of" << total << "cases pass";
        QVERIFY(total > 0);
        QCOMPARE(surprises, 0);
    }
};

WEIR_SUITE(ConformanceTest);

}  // namespace weir

#include "conformance_test.moc"
