#!/usr/bin/env bash
# Installs the built tarball into an empty library, and runs the tests and the demo's job there.
#
#   tools/matrix.sh FOLDER [LEG...]
#
# A leg is an R and a compiler, such as cran-clang; by default all six run, and then `git`.
#   debian   the system's R and packages, as they are
#   cran     the system's R, with the current release of every package from CRAN
#   current  the current R from conda-forge, which needs micromamba, and the same
#   git      remotes::install_git() on the current R, with nothing else installed
# FOLDER keeps R and the packages for the next run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?Give a folder for the libraries}"
cache=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- {debian,cran,current}-{gcc,clang} git
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TZ=UTC
R CMD build --no-build-vignettes "$root" > /dev/null

# Other packages need only work, and build far sooner unoptimised.
printf '%s = -O0\n' CFLAGS CXXFLAGS CXX{11,14,17,20}FLAGS > quick.mk
echo 'CXX17 = clang++' > clang.mk
touch gcc.mk

use_current_r() {
  [ -d "$cache/r" ] || micromamba create -y -q -p "$cache/r" -c conda-forge \
    r-base r-recommended clangxx cmake make pkg-config libuv
  export PATH="$cache/r/bin:$PATH"
}

# Runs R code that can call the functions of setup.R.
with_setup() { Rscript -e "root <- '$root'; source(file.path(root, 'tools', 'setup.R')); $1"; }

run_leg() {
  local leg=$1 origin=${1%-*} library="$scratch/$1"
  mkdir "$library"
  case $origin in current | git) use_current_r ;; esac
  if [ "$leg" = git ]; then
    R_LIBS=$library R_MAKEVARS_USER=$PWD/quick.mk MAKEFLAGS=-j$(nproc) with_setup \
      "use_cran(); install_missing('remotes'); remotes::install_git(paste0('file://', root))"
  else
    if [ "$origin" != debian ]; then
      export R_LIBS="$cache/$origin"
      mkdir -p "$R_LIBS"
      R_MAKEVARS_USER=$PWD/quick.mk with_setup "install_current(root)"
    fi
    R_MAKEVARS_USER=$PWD/${leg#*-}.mk MAKEFLAGS=-j$(nproc) R CMD INSTALL -l "$library" ./*.tar.gz
  fi
  export R_LIBS="$library${R_LIBS:+:$R_LIBS}"
  with_setup "library(interpolearn); stopifnot(dirname(find.package('interpolearn')) == '$library');
    plot(risk_curve(problem_linear(200, signal = 5), over = list(p = 1:800), reps = 50))"
  [ "$leg" = git ] || with_setup "run_tests(root)"
}

status=0
for leg in "$@"; do
  set +e
  (set -e; run_leg "$leg") > "$cache/$leg.log" 2>&1
  if [ $? = 0 ]; then verdict=ok; else verdict=FAILED status=1; fi
  set -e
  echo "$leg: $verdict. $(grep -E '^[0-9]+ passed' "$cache/$leg.log" || true)"
done
exit $status
