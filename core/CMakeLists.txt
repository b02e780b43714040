# A folder may use only those above it.
weir_library(base base USES absl::strings PRIVATE absl::time)
weir_library(value value USES weir_base PRIVATE simdjson::simdjson absl::hash absl::time ICU::uc ZLIB::ZLIB)
weir_library(expr expr USES weir_value PRIVATE re2::re2 absl::time ICU::uc)
weir_library(ports ports USES weir_value)
weir_library(state state USES weir_ports absl::flat_hash_map absl::btree)
weir_library(pipeline pipeline USES weir_value PRIVATE nlohmann_json::nlohmann_json)
weir_library(plan plan USES weir_expr weir_state weir_pipeline)
weir_library(operators operators USES weir_plan PRIVATE re2::re2)
# Its many small files share their headers.
set_target_properties(weir_operators PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
weir_library(analysis analysis USES weir_operators PRIVATE absl::hash re2::re2)
set_target_properties(weir_analysis PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
weir_library(engine engine USES weir_plan)

weir_library(exchange exchange USES weir_analysis PRIVATE graphviz)
weir_library(kafka kafka USES weir_plan PRIVATE PkgConfig::rdkafka Threads::Threads)
weir_library(rocks rocks USES weir_ports PRIVATE PkgConfig::rocksdb)
weir_library(live live USES weir_analysis weir_engine weir_exchange PRIVATE weir_kafka weir_rocks)
