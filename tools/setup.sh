# Shared by the scripts in tools/ and .ci/, which set `root` to the checkout and source this.
# Nothing here writes to stdout or reads stdin: those belong to the program that runs next.

# Installs the current builds of the named Debian packages.
fetch_packages() {
  local sudo=()
  if ((EUID != 0)); then
    sudo=(sudo)
  fi
  if ! command -v "${sudo[0]:-apt-get}" >/dev/null; then
    echo "Without ${sudo[0]:-apt-get}, these Debian packages cannot be installed: $*" >&2
    return 1
  fi
  echo "Installing $*" >&2
  quietly "${sudo[@]}" apt-get update &&
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install --yes --no-install-recommends "$@"
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Install your system's own $*; then build with CMake, as" \
      "docs/building.md shows." >&2
    return 1
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} != 0)); then
    fetch_packages "${missing[@]}"
  fi
}

# Debian mends Expat without changing its version. A build is old if it lacks the latest feature, or
# if apt knows of a newer one. Krait runs on it too, so a checkout tries once, and may fail.
upgrade_expat() {
  local mark=$root/build/expat.checked
  if [[ -e $mark ]]; then
    return
  fi
  if ! grep -q XML_SetAllocTrackerActivationThreshold /usr/include/expat.h ||
    [[ $(apt-get --simulate install libexpat1-dev 2>/dev/null </dev/null) == *$'\nInst '* ]]; then
    fetch_packages libexpat1 libexpat1-dev || echo "Keeping the older Expat." >&2
  fi
  mkdir -p "$root/build"
  touch "$mark"
}

install_build_packages() {
  install_packages g++ binutils dpkg-dev file pkgconf cmake ninja-build ccache python3 libboost-dev \
    libboost-context-dev libboost-program-options-dev libspdlog-dev libgmp-dev libgtest-dev \
    libgmock-dev libssl-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev \
    libffi-dev libsqlite3-dev libexpat1-dev libreadline-dev libncurses-dev libgdbm-dev \
    libgdbm-compat-dev uuid-dev tk-dev libxbyak-dev libzydis-dev locales make ca-certificates
  upgrade_expat
  # npm fetches the Unicode data. It often comes from elsewhere, and Debian's would conflict.
  if ! command -v npm >/dev/null; then
    install_packages npm
  fi
}

# The tests of `tkinter` start a display of their own.
install_test_packages() {
  install_packages xvfb
}

linters=$root/build/linters

# Clang and the linters, from conda-forge, in newer versions than Debian's.
install_linters() {
  if [[ ! -x $linters/bin/clang-22 || ! -x $linters/bin/mypy ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "The linters come from conda-forge: install micromamba." >&2
      return 1
    fi
    rm -rf "$linters"
    quietly micromamba create --yes --prefix "$linters" --override-channels --channel conda-forge \
      ruff=0.16 mypy=1.20 clang-tools=22 clang-22 compiler-rt=22
  fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  if ! output=$("$@" 2>&1 </dev/null); then
    echo "$output" >&2
    return 1
  fi
}

# Passes lines through, and meanwhile shows the latest step of CMake's or Ninja's on a terminal.
show_steps() {
  local line width
  if [[ ! -t 2 ]]; then
    cat
    return
  fi
  width=$(stty size <&2 2>/dev/null | cut -d ' ' -f 2)
  while IFS= read -r line || [[ -n $line ]]; do
    printf '%s\n' "$line"
    if [[ $line == '['[0-9]* || $line == '-- '* ]]; then
      printf '\r%.*s\e[K' "$((width > 1 ? width - 1 : 79))" "${line#-- }" >&2
    fi
  done
  printf '\r\e[K' >&2
}

# As `quietly`, for a step of the build. It shows its progress, and what the build has to leave out.
with_progress() {
  local output
  if ! output=$(set -o pipefail && "$@" 2>&1 </dev/null | show_steps); then
    echo "$output" >&2
    return 1
  fi
  sed -n '/^Skipping /p' <<<"$output" | sort -u >&2
}

# Builds the given targets of a preset. Two scripts that start together take turns.
build() {
  local preset=$1 folder=$root/build/$1
  shift
  mkdir -p "$root/build"
  (
    flock 9
    if [[ ! -f $folder/build.ninja ]]; then
      echo "Building Krait ($preset). The first build takes a few minutes." >&2
      with_progress cmake -S "$root" --preset "$preset"
    fi
    NINJA_STATUS='[%f/%t] ' with_progress cmake --build "$folder" --parallel "$(nproc)" --target "$@"
  ) 9>"$folder.lock"
}
