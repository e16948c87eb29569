#!/bin/sh
# interrupt.sh SIGNAL WHOM FOLDER COMMAND...
# Starts a run with ranks. Once it has logged a line, signals the `launcher` or one `rank`. When every rank has
# ended too, exits with the run's status.
signal=$1 whom=$2 folder=$3
shift 3
env --default-signal=INT "$@" --out "$folder" &
launcher=$!
while [ ! -s "$folder/metrics.jsonl" ] && kill -0 $launcher; do sleep 0.02; done

children() { cat "/proc/$1"/task/*/children; }
ranks=$(children "$(children $launcher | tr -d ' ')")
target=$launcher
[ "$whom" = launcher ] || for target in $ranks; do :; done
kill -s "$signal" "$target"
wait $launcher
status=$?

for rank in $ranks; do
    while grep -qs '^State:.[^Z]' "/proc/$rank/status"; do sleep 0.02; done
done
exit $status
