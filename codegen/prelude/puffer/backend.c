/* Steps PufferLib's environments, as <tabula/backend.h> asks. They read and write the runtime's arrays in place.
 *
 * One of Tabula's environments is a *pack* of seats. It is one of PufferLib's, or several if those are packed. */
#include <tabula/backend.h>
#include <tabula/env_call.h>
#include <tabula/random.h>
#include <tabula/staging.h>

#include "puffer_calls.h"

#define BINDING tb_puffer_binding

typedef struct {
    const TbEnvSetup *setup;
    TbPufferHerd herd;
    int *members;      /* by pack, and one more: its first in the herd */
    uint64_t *streams; /* by pack: the state of its rand() */
    float *terminals;  /* by seat, like the masks */
    unsigned char *masks;
    bool is_broken; /* a call ended midway, so no environment can be trusted to close */
} Packs;

typedef struct {
    Packs *all;
    TbEnvRange range;
    TbEnvKey key;
} Call;

static uint64_t stream_for(TbEnvKey key, uint32_t pack) {
    Rng rng = tb_rng(key.seed, key.stream, key.step, pack);
    uint64_t high = tb_rng_word(&rng);
    return high << 32 | tb_rng_word(&rng);
}

/* A head that allows nothing, as a dead agent's may, allows everything. */
static void read_masks(const Packs *all, int pack) {
    const TbEnvShape *shape = all->setup->shape;
    size_t at = (size_t)pack * (size_t)shape->agents * (size_t)tb_shape_choices(shape);
    bool *legal = all->setup->arrays.now.legal;
    for (int agent = 0; agent < shape->agents; agent++)
        for (int head = 0; head < shape->head_count; at += (size_t)shape->heads[head++]) {
            bool any = false;
            for (int i = 0; i < shape->heads[head]; i++) any |= legal[at + i] = all->masks[at + i];
            if (!any) memset(legal + at, true, (size_t)shape->heads[head]);
        }
}

static TbPufferSeats seats_from(const Packs *all, size_t seat) {
    const TbEnvShape *shape = all->setup->shape;
    const TbEnvArrays *arrays = &all->setup->arrays;
    int choices = tb_shape_choices(shape);
    return (TbPufferSeats){(char *)arrays->now.obs + seat * tb_shape_obs_bytes(shape),
                           arrays->actions + seat * (size_t)BINDING.action_count,
                           arrays->rewards + seat,
                           all->terminals + seat,
                           shape->masks ? all->masks + seat * (size_t)choices : NULL,
                           choices};
}

/* Gives the end of the pack that begins at this member of the herd. */
static int end_of_pack(const Packs *all, int member) {
    int wanted = all->setup->shape->agents, agents = 0;
    while (agents < wanted && member < all->herd.count && (tb_puffer_choices.packed || !agents))
        agents += tb_puffer_agents(tb_puffer_env(&all->herd, member++));
    if (agents != wanted)
        tb_puffer_fail(tb_puffer_choices.packed ? "my_vec_init put %d agents in a buffer that is for %d"
                                                : "an environment has %d agents, and the first had %d",
                       agents, wanted);
    return member;
}

/* my_vec_init numbers its environments from 0, so a rank has it make those of the earlier ranks too. */
static void create(Packs *all, TbEnvKey key) {
    const TbEnvSetup *setup = all->setup;
    int member = 0, packs = setup->first + setup->count;
    for (int i = 0; i < setup->count; i++) all->streams[i] = stream_for(key, (uint32_t)(setup->first + i));
    if (BINDING.create_all) {
        uint64_t shared = stream_for(key, UINT32_MAX);
        tb_puffer_stream = &shared;
        tb_puffer_add_all(&all->herd, packs * setup->shape->agents, tb_puffer_choices.packed ? packs : 1);
        for (int i = 0; i < setup->first; i++) member = end_of_pack(all, member);
    } else {
        tb_puffer_reserve(&all->herd, setup->count);
        for (int i = 0; i < setup->count; i++) {
            tb_call_narrow(setup->first + i, 1);
            tb_puffer_stream = &all->streams[i];
            tb_puffer_add(&all->herd);
        }
    }
    all->members[0] = member;
    for (int i = 0; i < setup->count; i++) all->members[i + 1] = end_of_pack(all, all->members[i]);
}

/* Creating one may have set its `rng` or its rand() to a constant, so both are seeded again. */
static void begin(void *context) {
    const Call *call = context;
    Packs *all = call->all;
    const TbEnvSetup *setup = all->setup;
    size_t seat = 0, seats = (size_t)setup->count * (size_t)setup->shape->agents;
    memset(setup->arrays.now.obs, 0, seats * tb_shape_obs_bytes(setup->shape));
    if (all->masks) memset(all->masks, 1, seats * (size_t)tb_shape_choices(setup->shape));
    create(all, call->key);
    for (int pack = 0; pack < setup->count; pack++) {
        tb_call_narrow(setup->first + pack, 1);
        tb_puffer_stream = &all->streams[pack];
        *tb_puffer_stream = ~stream_for(call->key, (uint32_t)(setup->first + pack));
        for (int member = all->members[pack]; member < all->members[pack + 1]; member++) {
            char *env = tb_puffer_env(&all->herd, member);
            tb_puffer_seed(env);
            BINDING.attach(env, seats_from(all, seat));
            seat += (size_t)tb_puffer_agents(env);
            BINDING.restart(env);
            if (*(float *)(env + BINDING.episodes_at) != 0) memset(env + BINDING.log_at, 0, BINDING.log_bytes);
        }
        if (all->masks) read_masks(all, pack);
    }
}

/* The environment reports means, and the runtime takes sums. */
static void empty_log(const Packs *all, int pack, char *env, float episodes) {
    const TbEnvArrays *arrays = &all->setup->arrays;
    int count = all->setup->shape->metric_count;
    float *log = (float *)(env + BINDING.log_at), *sums = arrays->metrics + (size_t)pack * (size_t)count;
    DictItem items[count + 1];
    for (int i = 0; i < count; i++) items[i] = (DictItem){.key = tb_puffer_choices.metrics[i]};
    for (size_t i = 0; i < BINDING.log_bytes / sizeof(float); i++) log[i] /= episodes;
    BINDING.report(log, &(Dict){items, count, count, .tb_is_fixed = true});
    for (int i = 0; i < count; i++)
        sums[i] = (arrays->episodes[pack] > 0 ? sums[i] : 0) + (float)items[i].value * episodes;
    arrays->episodes[pack] += episodes;
    memset(log, 0, BINDING.log_bytes);
}

/* An environment resets itself, so the new episode's first state stands in for the last, as it does in PufferLib. */
static void show_last(const Packs *all, size_t seat) {
    const TbEnvShape *shape = all->setup->shape;
    const TbEnvArrays *arrays = &all->setup->arrays;
    size_t bytes = tb_shape_obs_bytes(shape), choices = shape->masks ? (size_t)tb_shape_choices(shape) : 0;
    memcpy((char *)arrays->last.obs + seat * bytes, (char *)arrays->now.obs + seat * bytes, bytes);
    memcpy(arrays->last.legal + seat * choices, arrays->now.legal + seat * choices, choices);
}

/* A lone agent whose episode is logged with no terminal flag has met a time limit. */
static void truncate_episode(const Packs *all, size_t seat) {
    show_last(all, seat);
    all->setup->arrays.outcomes[seat] = TB_TRUNCATED;
    all->setup->arrays.over[seat] = true;
}

static void advance(void *context) {
    const Call *call = context;
    const Packs *all = call->all;
    const TbEnvArrays *arrays = &all->setup->arrays;
    size_t agents = (size_t)all->setup->shape->agents, first = (size_t)call->range.first * agents;
    memset(arrays->rewards + first, 0, sizeof(float) * agents * (size_t)call->range.count);
    memset(all->terminals + first, 0, sizeof(float) * agents * (size_t)call->range.count);
    for (int pack = call->range.first; pack < call->range.first + call->range.count; pack++, first += agents) {
        tb_call_narrow(all->setup->first + pack, 1);
        tb_puffer_stream = &all->streams[pack];
        arrays->episodes[pack] = 0;
        for (int member = all->members[pack]; member < all->members[pack + 1]; member++) {
            char *env = tb_puffer_env(&all->herd, member);
            BINDING.advance(env);
            float episodes = *(float *)(env + BINDING.episodes_at);
            if (episodes > 0) empty_log(all, pack, env, episodes);
        }
        bool over = true;
        for (size_t seat = first; seat < first + agents; seat++) {
            arrays->outcomes[seat] = all->terminals[seat] != 0 ? TB_TERMINATED : TB_RUNNING;
            over &= all->terminals[seat] != 0;
        }
        arrays->over[pack] = over;
        if (all->masks) read_masks(all, pack);
        for (size_t seat = first; over && all->setup->shape->sees_endings && seat < first + agents; seat++)
            show_last(all, seat);
        if (agents == 1 && !over && arrays->episodes[pack] > 0) truncate_episode(all, first);
    }
}

static void destroy(void *context) {
    const TbPufferHerd *herd = context;
    for (int i = 0; i < herd->count; i++) BINDING.destroy(tb_puffer_env(herd, i));
    if (herd->count && BINDING.destroy_all) BINDING.destroy_all(herd->envs);
}

static void clear(Packs *all) {
    TbPufferFailure ignored; /* its work is done */
    if (!all->is_broken) tb_puffer_try(destroy, &all->herd, &ignored);
    tb_puffer_free(&all->herd);
}

static TbStatus attempt(void (*body)(void *), Call call, TbError *error) {
    TbPufferFailure failure;
    if (tb_puffer_try(body, &call, &failure)) return TB_OK;
    __atomic_store_n(&call.all->is_broken, true, __ATOMIC_RELAXED);
    /* One that exits as it is created has most likely refused its parameters, or missed a file. */
    if (failure.exited && body == advance)
        return TB_ERROR(error, TB_NO_RESOURCE, "%s: it called exit(%d)", tb_call_words("crashed").text, failure.status);
    return TB_ERROR(error, TB_BAD_INPUT, "%s", failure.text);
}

/* An environment draws random numbers as it is created, so that waits for the key that `reset` brings. */
static TbStatus open_packs(const TbEnvSetup *setup, void **self, TbError *error) {
    size_t count = (size_t)setup->count, seats = count * (size_t)setup->shape->agents;
    Packs *all = *self = calloc(1, sizeof *all);
    if (all)
        *all = (Packs){.setup = setup,
                       .members = calloc(count + 1, sizeof(int)),
                       .streams = calloc(count, sizeof(uint64_t)),
                       .terminals = calloc(seats, sizeof(float)),
                       .masks = setup->shape->masks ? calloc(seats, (size_t)tb_shape_choices(setup->shape)) : NULL};
    if (!all || !all->members || !all->streams || !all->terminals || (setup->shape->masks && !all->masks))
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    return TB_OK;
}

static TbStatus reset_packs(void *self, TbEnvKey key, TbError *error) {
    clear(self);
    return attempt(begin, (Call){.all = self, .key = key}, error);
}

static TbStatus step_packs(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error) {
    return attempt(advance, (Call){.all = self, .range = range}, error);
}

static void close_packs(void *self) {
    Packs *all = self;
    if (!all) return;
    clear(all);
    free(all->members);
    free(all->streams);
    free(all->terminals);
    free(all->masks);
    free(all);
}

const TbEnvBackend tb_env_backend = {
    .open = open_packs, .reset = reset_packs, .step = step_packs, .close = close_packs};
