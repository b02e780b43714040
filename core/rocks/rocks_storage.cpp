#include "core/rocks/rocks_storage.h"

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>

namespace weir {
namespace {

/// Hot rows are in store memory above, and writes arrive in sorted batches, so little is needed here.
rocksdb::Options smallMemoryOptions() {
    rocksdb::BlockBasedTableOptions table;
    table.block_cache = rocksdb::NewLRUCache(8 << 20, 0);
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    rocksdb::Options options;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options.create_if_missing = true;
    options.write_buffer_size = 8 << 20;
    options.max_bytes_for_level_base = 64 << 20;
    options.compression = rocksdb::kNoCompression;
    options.allow_concurrent_memtable_write = false;
    options.max_open_files = 512;
    options.max_file_opening_threads = 1;
    options.info_log_level = rocksdb::WARN_LEVEL;
    options.keep_log_file_num = 2;
    options.stats_dump_period_sec = 0;
    options.stats_persist_period_sec = 0;
    return options;
}

Status check(const rocksdb::Status& status, const std::filesystem::path& folder) {
    if (status.ok()) return {};
    return fail("The stores in ", folder.string(), " cannot be used: ", status.ToString(),
                ". If the disk is sound and has room, delete that folder: it is restored from the changelogs.");
}

class RocksStorage final : public Storage {
public:
    RocksStorage(std::unique_ptr<rocksdb::DB> db, std::filesystem::path folder)
        : db_(std::move(db)), folder_(std::move(folder)) {}
    /// A failure only makes the next restore longer.
    ~RocksStorage() override { db_->Flush({}).PermitUncheckedError(); }

    Result<bool> get(std::string_view key, std::string& value) override {
        const rocksdb::Status status = db_->Get(reading_, key, &value);
        if (status.IsNotFound()) return false;
        WEIR_TRY(check(status, folder_));
        return true;
    }

    Status scan(std::string_view from, std::string_view until, Visitor visit) override {
        if (from >= until) return {};
        const rocksdb::Slice bound(until);
        rocksdb::ReadOptions options;
        options.iterate_upper_bound = &bound;
        const std::unique_ptr<rocksdb::Iterator> row(db_->NewIterator(options));
        row->Seek(from);
        while (row->Valid() && visit(row->key().ToStringView(), row->value().ToStringView())) row->Next();
        return check(row->status(), folder_);
    }

    Status write(const WriteBatch& batch) override {
        rocksdb::WriteBatch updates;
        for (const auto& [from, until] : batch.erased) {
            if (from < until) WEIR_TRY(check(updates.DeleteRange(from, until), folder_));
        }
        for (const auto& [key, value] : batch.writes) {
            WEIR_TRY(check(value ? updates.Put(key, *value) : updates.Delete(key), folder_));
        }
        rocksdb::WriteOptions options;
        options.disableWAL = true;
        return check(db_->Write(options, &updates), folder_);
    }

private:
    std::unique_ptr<rocksdb::DB> db_;
    std::filesystem::path folder_;
    rocksdb::ReadOptions reading_;
};

}  // namespace

Result<std::unique_ptr<Storage>> openRocksStorage(const std::filesystem::path& folder) {
    std::unique_ptr<rocksdb::DB> db;
    WEIR_TRY(check(rocksdb::DB::Open(smallMemoryOptions(), folder.string(), &db), folder));
    return std::make_unique<RocksStorage>(std::move(db), folder);
}

}  // namespace weir
