#include "ui/document/samples.h"

#include <QDir>
#include <QStandardPaths>

#include "core/base/files.h"
#include "core/pipeline/pipeline.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

std::string sampleFile(const QString& sample, const QString& name) {
    QFile file(":/samples/" + sample + "/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

}  // namespace

std::vector<Sample> samples() {
    std::vector<Sample> all;
    for (const QString& name : QDir(":/samples").entryList(QDir::Dirs)) {
        const Result<Pipeline> pipeline = parsePipeline(sampleFile(name, name + ".weir.json"));
        if (pipeline) all.push_back({name, toQt(pipeline->otherFields["note"].text())});
    }
    return all;
}

Result<std::filesystem::path> installSample(const QString& name) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/samples/" + name);
    if (!folder.mkpath(".")) return fail("cannot create the folder ", folder.path().toStdString());
    for (const QString& file : QDir(":/samples/" + name).entryList(QDir::Files)) {
        if (!folder.exists(file))
            WEIR_TRY(writeFileAtomically(folder.filePath(file).toStdString(), sampleFile(name, file)));
    }
    return folder.filePath(name + ".weir.json").toStdString();
}

}  // namespace weir::ui
