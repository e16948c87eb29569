#!/bin/sh
# Runs a command as two ranks on two hosts, which are network namespaces joined by one link, and then prints the bytes
# that crossed the link on stderr. It exits with 77 where namespaces cannot be made. mpirun calls it in place of ssh too.
set -eu
if [ "$1" = 10.213.0.2 ]; then
    shift
    exec ip netns exec "$FAR" unshare --uts sh -c "hostname far && $*"
fi

near=tabula-near-$$
export FAR=tabula-far-$$
ip netns add "$near" 2>/dev/null || exit 77
trap 'ip netns delete "$near"; ip netns delete "$FAR"' EXIT
ip netns add "$FAR"
ip -n "$near" link add wire type veth peer name wire netns "$FAR" || exit 77
number=1
for host in "$near" "$FAR"; do
    ip -n "$host" address add "10.213.0.$number/24" dev wire
    ip -n "$host" link set wire up
    ip -n "$host" link set lo up
    number=2
done

ip netns exec "$near" mpirun --allow-run-as-root --bind-to none --host localhost,10.213.0.2 -n 2 \
    --mca plm_rsh_agent "$(realpath "$0")" --mca btl tcp,self "$@"
echo "crossed: $(ip netns exec "$near" cat /sys/class/net/wire/statistics/rx_bytes)" >&2
