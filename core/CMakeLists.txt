# A folder may use only those above it.
weir_library(base base USES absl::strings PRIVATE absl::time)
weir_library(value value USES weir_base PRIVATE simdjson::simdjson absl::hash absl::time)
weir_library(expr expr USES weir_value PRIVATE re2::re2 absl::time ICU::uc)
