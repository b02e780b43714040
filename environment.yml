# Everything that builds, lints and tests Weir. `./dev` installs it on first use.
name: weir
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - cxx-compiler
  - cmake>=3.28
  - ninja
  - ccache
  - mold
  - pkg-config
  # Libraries
  - qt6-main>=6.10
  - libgl-devel
  - librdkafka>=2.14
  - rocksdb
  - graphviz
  - nlohmann_json
  - simdjson
  - libabseil
  - re2
  - icu
  - zlib
  - cli11
  - mimalloc
  # Linters
  - clang-tools=22
  - clang-22  # Holds the compiler headers that clang-tidy needs.
  - shellcheck
  - ruff
  - mypy
  # The scripts of `./dev`
  - python>=3.11
