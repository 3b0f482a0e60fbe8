#!/usr/bin/env bash
# run.sh TARGET [SECONDS]: fuzzes one target with its dictionaries.
set -euo pipefail
cd "$(dirname "$0")"
target=$1 length=4096
case $target in
tree) words=(tree expression) ;;
analysis) words=(tree expression test scene) ;;
expression) words=(expression) length=512 ;;
debug_port) words=(debug_port expression) length=2048 ;;
map) words=(map) ;;
scene | test) words=("$target" tree) ;;
trace) words=(state tree) length=24576 ;;
snapshot) words=(state) length=16384 ;;
*) echo "no target is called $target" >&2; exit 2 ;;
esac
mkdir -p target
for name in numbers "${words[@]}"; do cat "dictionaries/$name.dict"; done >"target/$target.dict"
# No sanitizer, since the code has no `unsafe`. Debug assertions and overflow checks are on.
cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- -dict="$PWD/target/$target.dict" \
    -max_len=$length -timeout=10 -rss_limit_mb=1024 -max_total_time="${2:-300}" -print_final_stats=1
