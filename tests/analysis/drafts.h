#pragma once

#include <absl/strings/str_replace.h>

#include <QString>

#include "core/analysis/compile.h"

namespace weir::test {

/// A pipeline from the text of its nodes, with backticks for double quotes. The stream `in` and the table `rows` come
/// first; they and `other` have 4 partitions unless `outline`, the text of more top-level fields, has its own topics.
inline Result<Pipeline> draft(const QString& nodes, const QString& outline = {}) {
    const QString topics =
        "`topics`: {`in`: {`partitions`: 4}, `rows`: {`partitions`: 4}, `other`: {`partitions`: 4}},";
    const QString text = "{`weir`: 1, `name`: `app`, " + outline + (outline.isEmpty() ? "" : ",") +
                         (outline.contains("`topics`") ? "" : topics) +
                         "`nodes`: [{`id`: `in`, `op`: `stream`, `topic`: `in`}, "
                         "{`id`: `rows`, `op`: `table`, `topic`: `rows`}, " +
                         nodes + "]}";
    return parsePipeline(absl::StrReplaceAll(text.toStdString(), {{"`", "\""}}));
}

/// The text of a node. `from` may be a list.
inline QString node(const QString& id, const QString& op, const QString& from, const QString& settings = {}) {
    const QString wires = from.isEmpty() ? "" : from.startsWith('[') ? ", `from`: " + from : ", `from`: `" + from + "`";
    return "{`id`: `" + id + "`, `op`: `" + op + "`" + wires + (settings.isEmpty() ? "" : ", " + settings) + "}";
}

}  // namespace weir::test
