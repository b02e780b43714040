#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace weir {

struct WriteBatch {
    struct Range {
        std::string from;
        std::string until;  ///< Not included.
    };
    struct Write {
        std::string key;
        OwnedBytes value;  ///< Null deletes.
    };
    std::vector<Range> erased;  ///< Applied first.
    std::vector<Write> writes;  ///< Applied in order; sorted runs are fastest.
};

/// The local disk: one ordered map of bytes for all of a process's stores.
/// The changelogs are the truth, so a crash may lose the latest batches, but only whole ones, and only from the end.
class Storage {
public:
    /// Returns false to stop. It must not call the storage.
    using Visitor = absl::FunctionRef<bool(std::string_view key, std::string_view value)>;

    virtual ~Storage() = default;
    /// False if the key is absent.
    virtual Result<bool> get(std::string_view key, std::string& value) = 0;
    /// Visits the keys from `from` up to but not including `until`, in unsigned byte order.
    virtual Status scan(std::string_view from, std::string_view until, Visitor visit) = 0;
    virtual Status write(const WriteBatch& batch) = 0;
};

}  // namespace weir
