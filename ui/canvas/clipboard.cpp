#include "ui/canvas/clipboard.h"

#include <QClipboard>
#include <QGuiApplication>

#include "ui/base/strings.h"

namespace weir::ui {
namespace {

void insertPart(Canvas& canvas, const QString& title, Pipeline part) {
    Document& document = canvas.document();
    if (document.pipeline().nodes.size() + part.nodes.size() > kMaxNodes) {
        return canvas.explain(Canvas::tr("A pipeline can have at most %1 nodes.").arg(kMaxNodes));
    }
    Point offset;
    if (!part.layout.empty()) {
        const Point first = part.layout.begin()->second;
        offset.y = canvas.graph().freePlace({first.x, first.y}).y() - first.y;
    }
    document.edit(title, [&](Pipeline& pipeline) { insertNodes(pipeline, std::move(part), offset); });
    if (!document.selection().empty())
        canvas.ensureVisible(canvas.graph().node(*document.selection().begin())->cardRect());
}

}  // namespace

void copySelection(Canvas& canvas) {
    const Pipeline part = extractNodes(canvas.document(), canvas.document().selection());
    if (!part.nodes.empty()) QGuiApplication::clipboard()->setText(toQt(formatPipeline(part)));
}

void pasteNodes(Canvas& canvas) {
    Result<Pipeline> part = parsePipeline(QGuiApplication::clipboard()->text().toStdString());
    if (!part) return canvas.explain(Canvas::tr("The clipboard holds no nodes."));
    insertPart(canvas, Canvas::tr("Paste"), *std::move(part));
}

void duplicateSelection(Canvas& canvas) {
    insertPart(canvas, Canvas::tr("Duplicate"), extractNodes(canvas.document(), canvas.document().selection()));
}

}  // namespace weir::ui
