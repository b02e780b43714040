# shellcheck shell=bash
# Installs Weir's tools and libraries from conda-forge into the user's cache folder. The caller sets $root.
: "${root:?}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/weir

micromamba_release=2.3.3-0
micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b

die() {
  echo "dev: $*" >&2
  exit 1
}

download_micromamba() {
  local program=$1
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-linux-64
  local remedy="Put micromamba, mamba or conda on PATH and try again."
  [[ $(uname -sm) == "Linux x86_64" ]] || die "there is no pinned micromamba for $(uname -sm). $remedy"
  echo "Downloading micromamba $micromamba_release." >&2
  if command -v curl >/dev/null; then
    curl -fsSL --retry 2 -o "$program.part" "$url"
  else
    wget -q -O "$program.part" "$url"
  fi || die "could not download $url with curl or wget. $remedy"
  if [[ $(sha256sum <"$program.part") != "$micromamba_sha256  -" ]]; then
    rm "$program.part"
    die "$url does not have the expected checksum, so it was not run. $remedy"
  fi
  chmod +x "$program.part"
  mv "$program.part" "$program"
}

# Usage: create_environment FILE PREFIX
create_environment() {
  local downloaded=$cache/micromamba-$micromamba_release
  if command -v micromamba >/dev/null; then
    micromamba create -y -q -p "$2" -f "$1"
  elif command -v mamba >/dev/null; then
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true mamba env create -q -p "$2" -f "$1"
  elif command -v conda >/dev/null; then
    CONDA_ALWAYS_YES=true conda env create -q -p "$2" -f "$1"
  else
    [[ -x $downloaded ]] || download_micromamba "$downloaded"
    "$downloaded" create -y -q -r "$cache/mamba" -p "$2" -f "$1"
  fi
}

# Usage: install_once FILE. Sets $prefix, which is named after the file's content, so an edit makes a new one.
install_once() {
  prefix=$cache/env-$(sha256sum <"$1" | cut -c1-12)
  [[ ! -f $prefix/.complete ]] || return 0
  mkdir -p "$cache"
  (
    flock 9
    [[ ! -f $prefix/.complete ]] || exit 0
    echo "Installing ${1#"$root/"} into $prefix. This happens once, and takes a few minutes."
    rm -rf "$prefix" # What an interrupted attempt left.
    create_environment "$1" "$prefix" || die "could not install ${1#"$root/"}. The cause is above."
    touch "$prefix/.complete"
  ) 9>"$cache/environment.lock" </dev/null >&2
}

use_environment() {
  install_once "$root/environment.yml"
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CXX=$prefix/bin/g++
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

# Apache Kafka needs Java 17, and Maven fetches it.
use_java() {
  if [[ $(javac -version 2>/dev/null) =~ ^javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17)) &&
    command -v mvn >/dev/null; then
    return
  fi
  install_once "$root/scripts/java.yml"
  export PATH=$prefix/bin:$PATH JAVA_HOME=$prefix/lib/jvm
}
