/* Cuts a kernel's tensors into slices. Those that meet elementwise share a width, and so do a tensor and its chunks,
 * while that leaves few slices. Any other view or join goes through a tile in shared memory. */
#include <string.h>

#include "fragments.h"

enum {
    /* Registers are assigned in time that grows faster than the kernel, here and in ptxas, and layers that keep their
     * values there cannot share code. */
    MOST_MEMBERS = 768,
    MOST_SLICES = 6,
    MOST_NARROW = 32, /* features that one thread may have of a value, if no layer takes it as its input */
};

static bool is_computed(const TbLowering *lowering, const TbNode *node) { return !tb_facts(lowering, node)->outside; }

static bool has_primitive(const TbLowering *lowering, const TbNode *node) {
    if (node->windows) return false;
    if (node->dtype == TB_I32 || TB_ANY(arg, node->args, arg->dtype == TB_I32)) return false;
    const TbGraph *graph = lowering->planner->graph;
    if (tb_calls_environment(node)) return !tb_is_hosted(graph) && !tb_env_is_large(graph->environment);
    switch (node->op) {
    case TB_OP_MATMUL: return node->m == 1;
    case TB_OP_WEIGHT_GRAD: return node->k == 1;
    case TB_OP_GATHER: return tb_arg(node, 1)->op == TB_OP_SHUFFLE;
    case TB_OP_SHIFT: return !tb_arg(node, 0)->timed;
    default: return !tb_ops[node->op].needs_tiles;
    }
}

/* Steps of a variable are read when they are needed, so none may be overwritten meanwhile. */
bool tb_suits_fragments(const TbLowering *lowering) {
    if (lowering->members.count > MOST_MEMBERS) return false;
    TB_EACH(node, lowering->members) {
        if (is_computed(lowering, node) && !has_primitive(lowering, node)) return false;
        if (node->op == TB_OP_LOAD && node->timed && TB_ANY(export, lowering->exports, export.array->var == node->var))
            return false;
    }
    return true;
}

/* Members that have one slice width. */
typedef struct {
    int slice_width, largest;
    bool feeds_layer;
} Cluster;

typedef struct {
    Cluster *of_sets;
    int *parents;
} Clusters;

static Cluster *cluster_of(const TbFragments *fragments, Clusters clusters, const TbNode *node) {
    return &clusters.of_sets[tb_set_of(clusters.parents, tb_member_index(fragments, node))];
}

static void merge(Clusters clusters, Cluster *into, const Cluster *other) {
    into->largest = tb_larger(into->largest, other->largest);
    into->feeds_layer |= other->feeds_layer;
    clusters.parents[other - clusters.of_sets] = (int)(into - clusters.of_sets);
}

static bool is_narrow(const Cluster *cluster) {
    return cluster->largest <= (cluster->feeds_layer ? TB_MMA_COLUMNS : MOST_NARROW);
}

static bool meets_elementwise(const TbNode *node, const TbNode *arg) {
    return tb_ops[node->op].elementwise && node->domain && arg->domain && tb_size(arg) == tb_size(node);
}

/* Whether a view or a join can be made of its arguments' own slices. If so, they all get one slice width. */
static bool share_slices(const TbFragments *fragments, Clusters clusters, const TbNode *node) {
    Cluster *own = cluster_of(fragments, clusters, node);
    int slice_width = own->slice_width, largest = own->largest;
    bool narrow = is_narrow(own);
    TB_EACH(arg, node->args) {
        const Cluster *other = cluster_of(fragments, clusters, arg);
        if (arg->domain && is_narrow(other) != narrow) return false;
        if (!narrow && !tb_view_is_slice(&node->views[arg_at])) return false;
        slice_width = tb_common_divisor(tb_common_divisor(slice_width, other->slice_width), node->views[arg_at].offset);
        largest = tb_larger(largest, other->largest);
    }
    if (narrow) return true;
    if (slice_width <= TB_MMA_COLUMNS ||
        (largest / slice_width > MOST_SLICES && slice_width != fragments->lowering->slice_width))
        return false;
    own->slice_width = slice_width;
    TB_EACH(arg, node->args)
        if (arg->domain) merge(clusters, own, cluster_of(fragments, clusters, arg));
    return true;
}

static void find_slice_widths(TbFragments *fragments) {
    const TbLowering *lowering = fragments->lowering;
    Clusters clusters = {TB_NEW(Cluster, lowering->members.count), TB_NEW(int, lowering->members.count)};
    TB_EACH(node, lowering->members) {
        bool in_columns = lowering->slice_width && tb_size(node) % lowering->slice_width == 0;
        clusters.parents[node_at] = node_at;
        clusters.of_sets[node_at] = (Cluster){in_columns ? lowering->slice_width : tb_size(node), tb_size(node), false};
    }
    TB_EACH(node, lowering->members) {
        if (!is_computed(lowering, node)) continue;
        TB_EACH(arg, node->args)
            if (meets_elementwise(node, arg))
                merge(clusters, cluster_of(fragments, clusters, node), cluster_of(fragments, clusters, arg));
        if (node->op == TB_OP_MATMUL && !node->adjoint && !tb_is_streamed(lowering->planner, node))
            cluster_of(fragments, clusters, tb_arg(node, 0))->feeds_layer = true;
    }
    TB_EACH(node, lowering->members)
        if (is_computed(lowering, node) && node->domain && (node->op == TB_OP_VIEW || node->op == TB_OP_JOIN))
            tb_slicing(fragments, node)->in_place = share_slices(fragments, clusters, node);
    TB_EACH(node, lowering->members) {
        const Cluster *cluster = cluster_of(fragments, clusters, node);
        tb_slicing(fragments, node)->slice_width = is_narrow(cluster) ? 0 : cluster->slice_width;
    }
}

/* Guarded work is skipped only if nothing but the guards' own results leaves it. */
static void find_guards(TbFragments *fragments) {
    const TbLowering *lowering = fragments->lowering;
    bool *leaks = TB_NEW(bool, lowering->members.count);
    TB_EACH(node, lowering->members) {
        if (!is_computed(lowering, node)) continue;
        const TbNode *guard = tb_guard_of(lowering, node);
        if (guard && (node->op == TB_OP_SHIFT || tb_guard_of(lowering, guard) || tb_size(guard) > 1))
            leaks[tb_member_index(fragments, guard)] = true;
        TB_EACH(arg, node->args) {
            if (tb_reads_arena(lowering->planner, node, arg_at)) continue;
            const TbNode *inner = is_computed(lowering, arg) ? tb_guard_of(lowering, arg) : NULL;
            if (inner && inner != guard && arg->op != TB_OP_GUARD) leaks[tb_member_index(fragments, inner)] = true;
            tb_slicing(fragments, arg)->uses++;
        }
    }
    TB_EACH(export, lowering->exports) {
        tb_slicing(fragments, export.node)->uses++;
        const TbNode *guard = is_computed(lowering, export.node) ? tb_guard_of(lowering, export.node) : NULL;
        if (guard && export.node->op != TB_OP_GUARD) leaks[tb_member_index(fragments, guard)] = true;
    }
    TB_EACH(node, lowering->members) {
        const TbNode *guard = is_computed(lowering, node) && node->timed ? tb_guard_of(lowering, node) : NULL;
        if (guard && !leaks[tb_member_index(fragments, guard)]) tb_slicing(fragments, node)->guard = guard;
    }
}

void tb_find_slices(TbFragments *fragments) {
    const TbLowering *lowering = fragments->lowering;
    TB_EACH(node, lowering->members) lowering->planner->positions[node->id] = node_at;
    fragments->slicings = TB_NEW(TbSlicing, lowering->members.count);
    find_slice_widths(fragments);
    find_guards(fragments);
}

int tb_slice_count(const TbFragments *fragments, const TbNode *node) {
    return tb_size(node) / tb_larger(tb_slicing(fragments, node)->slice_width, 1);
}

const TbRegisterLayout *tb_add_layout(TbFragments *fragments, TbRegisterLayout layout) {
    TB_EACH(known, fragments->kernel->layouts)
        if (memcmp(known, &layout, sizeof layout) == 0) return known;
    TbRegisterLayout *added = TB_COPY(layout);
    TB_PUSH(fragments->kernel->layouts, added);
    return added;
}

/* Each slice width begins at the warp where the one before ended, so that small ones run side by side. */
const TbRegisterLayout *tb_slice_layout(TbFragments *fragments, int slice_width) {
    int rotation = 0;
    TB_EACH(known, fragments->kernel->layouts) {
        if (known->kind != TB_BY_FRAGMENT) continue;
        if (known->slice_width == slice_width) return known;
        rotation = known->rotation + known->blocks;
    }
    int width = fragments->lowering->tiling.fragments.width;
    if (slice_width == fragments->lowering->slice_width)
        return tb_add_layout(fragments, tb_column_layout(fragments->kernel->block, slice_width, width));
    return tb_add_layout(fragments, tb_fragment_layout(fragments->kernel->block, slice_width, width, rotation));
}

/* If one warp has all the rows of a step, it makes their narrow products itself, side by side, and so waits for no
 * other. */
const TbRegisterLayout *tb_narrow_product_layout(TbFragments *fragments, const TbNode *matmul) {
    TbBlockShape block = fragments->kernel->block;
    if (block.along_time || block.groups > 1 || block.chunk > TB_WARP || matmul->n > TB_MMA_COLUMNS)
        return tb_slice_layout(fragments, matmul->n);
    return tb_add_layout(fragments, tb_fragment_layout(block, TB_MMA_COLUMNS, 1, 0));
}

const TbRegisterLayout *tb_layout_of(TbFragments *fragments, const TbNode *node) {
    int slice_width = tb_slicing(fragments, node)->slice_width;
    return slice_width ? tb_slice_layout(fragments, slice_width) : fragments->lanes;
}
