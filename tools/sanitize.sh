#!/usr/bin/env bash
# Runs the tests under g++'s sanitizers, on Linux. The packages that they need must be installed.
#
#   tools/sanitize.sh address [FILTER]   AddressSanitizer and UBSan, on all the tests
#   tools/sanitize.sh thread [FILTER]    ThreadSanitizer, on those that exercise the threads
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
case ${1:-} in
  address)
    flags="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
    runtime=libasan.so filter=${2:-}
    ;;
  thread)
    flags=-fsanitize=thread runtime=libtsan.so filter=${2:-job|properties|interrupts|kernels|large}
    # TBB is not instrumented, so its synchronisation would look like races.
    export RCPP_PARALLEL_BACKEND=tinythread
    ;;
  *) echo "Say which: address or thread." >&2 && exit 2 ;;
esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir library
printf '%s\n' "CXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer $flags" "LDFLAGS += $flags" > Makevars
R CMD build --no-build-vignettes "$root" > /dev/null
R_MAKEVARS_USER=$PWD/Makevars MAKEFLAGS=-j$(nproc) R CMD INSTALL --no-test-load -l library ./*.tar.gz \
  > build.log 2>&1 || { tail -40 build.log && exit 1; }

# R itself is not instrumented, so the runtime is preloaded: into R alone, and not the shell that starts it.
cat > preload << EOF
#!/bin/sh
LD_PRELOAD="$(g++ -print-file-name=$runtime) $(g++ -print-file-name=libstdc++.so)" exec setarch -R "\$1" --no-echo --file=run.R
EOF
chmod +x preload
export R_LIBS="$PWD/library${R_LIBS:+:$R_LIBS}" TZ=UTC INTERPOLEARN_DAMAGE_ROUNDS=${INTERPOLEARN_DAMAGE_ROUNDS:-200}
reports="log_path=$PWD/report"
export ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1:$reports" UBSAN_OPTIONS="print_stacktrace=1:$reports"
export TSAN_OPTIONS="die_after_fork=0:$reports"
echo "source('$root/tools/setup.R'); run_tests('$root', if (nzchar('$filter')) '$filter')" > run.R
status=0
R --debugger="$PWD/preload" || status=$?
if compgen -G 'report.*' > /dev/null; then cat report.* && status=1; fi
exit $status
