#!/usr/bin/env bash
# Fills fuzz/corpus from the repository's own files. A form feed parts the files of one input.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p fuzz/corpus/{tree,expression,map,scene,test,trace,snapshot,debug_port}

# put TARGET: keeps standard input as a seed, without its comment lines and indentation.
put() {
    local text
    text=$(sed -E '/^ *\/\//d; s/^ +//')
    printf '%s\n' "$text" >"fuzz/corpus/$1/$(cksum <<<"$text" | cut -d' ' -f1)"
}

for file in $(git ls-files '*.ron' | grep -v '^fuzz/'); do
    case $file in
    trees/*.test.ron) sed -E 's#(tree|map): "#&trees/#' "$file" | put test ;;
    tests/conformance/*.test.ron)
        { sed -E 's#tree: "[^"]*"#tree: "tree.ron"#' "$file" | sed -E '9,${/^ {8}/d}'
          printf '\f'; cat "${file%.test.ron}.ron"; } | put test ;;
    examples/scenes/*) sed -E 's#\.\./\.\./##; s/count: 500/count: 5/' "$file" | put scene ;;
    *.test.ron | */scene.ron) ;;
    *) put tree <"$file" ;;
    esac
done
{ sed 's/part.ron/1.ron/' fuzz/seeds/every_node.ron; printf '\f'; cat fuzz/seeds/part.ron; } | put tree
{ cat fuzz/seeds/reuse.ron; printf '\f'; cat fuzz/seeds/included.ron; printf '\f'
  cat fuzz/seeds/node_parameter.ron; } | put tree
put tree <fuzz/seeds/every_group_node.ron
{ cat fuzz/seeds/group_steps.ron; printf '\f'; cat fuzz/seeds/every_group_node.ron; } | put test
for file in $(git ls-files '*.xml' 'maps/*.tmx'); do put map <"$file"; done
{ cat fuzz/seeds/tiled.tmx; printf '\f'; cat fuzz/seeds/tiled.tx; printf '\f'; cat fuzz/seeds/tiled.tsx; } | put map
iconv -f UTF-8 -t UTF-16 trees/tests.xml >fuzz/corpus/map/utf-16
put test <fuzz/seeds/steps.ron
{ cat fuzz/seeds/scene.ron; printf '\f'; cat crates/tools/src/starter/yard.xml; printf '\f'
  echo 'Tree(root: Forever(Sequence([MoveTo(target: (3, 0, 3)), Wait(0.1)])))'; } | put scene
cp -r fuzz/corpus/tree/. fuzz/corpus/analysis
while read -r line; do put analysis <<<"$line"; done <fuzz/seeds/cursors.txt

# Of each pair, the one of odd length is let in.
while read -r requests; do
    for padding in '' ' '; do printf '%b' "$requests$padding" >"fuzz/corpus/debug_port/$(cksum <<<"$requests$padding" | cut -d' ' -f1)"; done
done <fuzz/seeds/requests.txt

place=0
while read -r expression; do
    printf "\\x$(printf %x $((place % 14)))%s" "$expression" >"fuzz/corpus/expression/$place"
    place=$((place + 1))
done <fuzz/seeds/expressions.txt

cargo run --quiet --manifest-path fuzz/Cargo.toml --example recordings
