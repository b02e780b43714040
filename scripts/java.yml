# For the local broker and the benchmark. `./dev` installs it only on a machine that has no JDK 17 and Maven.
name: weir-java
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk>=17
  - maven
