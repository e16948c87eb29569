/* A hash of how a value is computed from the observation, the variables and numbers. It leaves out all in which a
 * batch differs from the rollout that made it, so a value of the policy and its replay in training have the same.
 * So has a twin's, whose variables count as their originals. */
#include <string.h>

#include "tracer.h"

static uint64_t mixed(uint64_t hash, uint64_t more) { return (hash ^ more ^ hash >> 29) * 0x9e3779b97f4a7c15U + 1; }

/* `hashes` has those of its arguments. A batch's fields are detached, and a choice's condition may be where an episode
 * starts or what its mask forbids. */
static uint64_t hash_of(const TbNode *node, const uint64_t *hashes) {
    bool is_map = node->op == TB_OP_MAP;
    const TbVar *original = node->var;
    while (original && original->copy_of) original = original->copy_of;
    if (original && !node->domain) return mixed(1, (uint64_t)original->id);
    if (node->var || (is_map && node->map == TB_MAP_DETACH)) return 2;
    if (node->op == TB_OP_SHIFT || node->op == TB_OP_RANDOM) return 3;
    uint64_t number;
    memcpy(&number, &node->number, sizeof number);
    uint64_t hash = mixed(mixed(mixed(node->op, node->map), number), (uint64_t)tb_size(node));
    if (node->views) hash = mixed(hash, (uint64_t)node->views->offset);
    for (int i = is_map && node->map == TB_MAP_WHERE; i < node->args.count; i++)
        hash = mixed(hash, hashes[tb_arg(node, i)->id]);
    return hash;
}

int tb_lua_fingerprint(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    const TbNode *x = tb_to_node(lua, 1);
    while (tracer->fingerprints.count <= x->id)
        TB_PUSH(tracer->fingerprints,
                hash_of(tracer->graph->nodes.items[tracer->fingerprints.count], tracer->fingerprints.items));
    if (lua_isinteger(lua, 2))
        tracer->fingerprints.items[x->id] = mixed((uint64_t)lua_tointeger(lua, 2), (uint64_t)tb_size(x));
    lua_pushinteger(lua, (lua_Integer)(tracer->fingerprints.items[x->id] >> 1));
    return 1;
}
