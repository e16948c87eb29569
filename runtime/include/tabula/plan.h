/* Questions about a program's tables that the runtime and the `tabula` command both ask. */
#ifndef TABULA_PLAN_H
#define TABULA_PLAN_H

#include <stdio.h>

#include <tabula/json.h>
#include <tabula/program.h>
#include <tabula/status.h>

const char *tb_dtype_name(TbDtype dtype); /* as safetensors spells it: "F32" */
size_t tb_dtype_bytes(TbDtype dtype);
const char *tb_kind_name(TbKind kind);
const char *tb_processor_name(TbProcessor processor);
const char *tb_precision_name(TbPrecision precision);
const char *tb_entry_name(TbEntry entry);

typedef struct {
    char text[24 * TB_BUFFER_RANK];
} TbShapeText;

TbShapeText tb_show_shape(const int64_t *shape, int rank); /* [64, 4] */

/* The host gets the buffers of these roles after each iteration, in one copy. */
static inline bool tb_is_read_back(TbRole role) {
    return role == TB_ROLE_METRIC || role == TB_ROLE_FAULT || role == TB_ROLE_NON_FINITE || role == TB_ROLE_INDEX ||
           role == TB_ROLE_GIVEN_INPUTS;
}

/* Declares `buffer`, and runs the next statement for each of the program's. */
#define TB_EACH_BUFFER(buffer, program)                                                                              \
    for (const TbBufferDesc *(buffer) = (program)->buffers; (buffer) < (program)->buffers + (program)->buffer_count; \
         (buffer)++)

/* The program's first buffer with this role, or NULL. */
const TbBufferDesc *tb_buffer_with_role(const TbProgram *program, TbRole role);

/* Its state buffer with this name, or NULL. So may the name be. */
const TbBufferDesc *tb_state_buffer(const TbProgram *program, const char *name);

/* Whether it may be large, and is touched only by TB_ENTRY_TRAIN. */
static inline bool tb_only_trains(const TbBufferDesc *buffer) {
    return buffer->kind == TB_BULK || buffer->role == TB_ROLE_DATASET;
}

/* Whether the policy cannot be played without it. */
static inline bool tb_policy_needs(const TbBufferDesc *buffer) {
    return buffer->role == TB_ROLE_PARAMETER || buffer->travel == TB_POLICY_READS;
}

/* Of the program's metric with this name, or -1. */
int tb_metric_index(const TbProgram *program, const char *name);

/* Of the innermost of the program's conditions that a kernel is under, or -1. */
int tb_condition_index(const TbProgram *program, const TbKernel *kernel);

/* Buffer `index` of the program's buffers followed by the plan's, or NULL past the end. */
const TbBufferDesc *tb_buffer_at(const TbProgram *program, const TbPlan *plan, int index);

/* What a device offers. */
typedef struct {
    TbProcessor processor;
    int arch;            /* 90 for sm_90 */
    size_t shared_bytes; /* the most for one block */
} TbCapability;

/* The program's best plan that the device can run at `precision`. */
TbStatus tb_plan_choose(const TbProgram *program, TbCapability device, TbPrecision precision, const TbPlan **plan,
                        TbError *error);

/* The distance between the arenas of a population on a GPU. Each is aligned as an allocation of its own would be. */
static inline size_t tb_member_pitch(const TbPlan *plan) { return (plan->arena_bytes + 255) / 256 * 256; }

/* Iterations count from 1. In this one, every phase is due. */
enum { TB_ALL_PHASES = 0 };

static inline bool tb_is_due(int every, int64_t iteration) { return every == 0 || iteration % every == 0; }

/* Whether the ranks of this run each take a range of the kernel, or of the terms of its partial sums. */
bool tb_is_divided(const TbKernel *kernel);

/* Calls `visit` for each launch of the entry that is due on this rank, in order and with its loops unrolled, until one
 * fails. */
typedef TbStatus TbVisitLaunch(void *context, int kernel, TbLoops loops);
TbStatus tb_plan_walk(const TbPlan *plan, TbEntry entry, int64_t iteration, TbVisitLaunch *visit, void *context);

/* How many trips of a loop, which its body follows, go into one graph on a GPU. A loop is long if that is not all of
 * them. Its graph is then replayed, so that graphs do not grow with its count. */
int tb_unrolled_trips(const TbLaunch *loop);

/* A variable beside such a loop's kernels, int32_t [TB_LOOP_DEPTH], whose element they add to its index in TbLoops. It
 * is 0 except while the graph is replayed. */
#define TB_FIRST_TRIPS "tb_first_trips"

/* A part of a long loop: `times` replays of `trips` trips each, of which the first has the index `first`. */
typedef struct {
    int depth, first, trips, times;
    int every; /* as in TbKernel */
} TbRepeat;

/* A repeat's launches are visited once, between `open` and `close`, and its index counts from 0 in them. */
typedef struct {
    TbVisitLaunch *launch;
    TbStatus (*open)(void *context, TbRepeat repeat);
    TbStatus (*close)(void *context);
} TbGraphVisitor;

/* Like tb_plan_walk, for the launches that a GPU's graphs hold. */
TbStatus tb_plan_walk_graphs(const TbPlan *plan, TbEntry entry, int64_t iteration, TbGraphVisitor visitor,
                             void *context);

/* How often a run of an entry in which `kernel` is due launches it. For -1, all the launches of the first iteration. */
int64_t tb_plan_launches(const TbPlan *plan, TbEntry entry, int kernel);

/* Prints every buffer of the arena, and the totals. */
void tb_print_buffers(FILE *stream, const TbProgram *program, const TbPlan *plan);

/* A list of the program's buffers and the plan's. */
json_t *tb_json_buffers(const TbProgram *program, const TbPlan *plan);

/* The hash covers the state buffers in the table's order, and not their padding. A session's goes on through any bulk
 * state, by chaining the XXH3-64 of each buffer. */
uint64_t tb_state_hash(const TbProgram *program, const char *state);
uint64_t tb_hash_chain(uint64_t hash, uint64_t next);

#endif
