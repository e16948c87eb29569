/* What an environment calls, in place of PufferLib and of a few functions of libc; and how it is called. */
#include <setjmp.h>
#include <stdarg.h>

#include "puffer_calls.h"

static _Thread_local jmp_buf *way_out;
static _Thread_local TbPufferFailure *cause;
_Thread_local uint64_t *tb_puffer_stream;

bool tb_puffer_try(void (*body)(void *context), void *context, TbPufferFailure *failure) {
    jmp_buf here;
    way_out = &here;
    cause = failure;
    cause->exited = false;
    if (_setjmp(here) == 0) body(context);
    bool returned = way_out;
    way_out = NULL;
    tb_puffer_stream = NULL;
    return returned;
}

/* On a thread that the environment started itself, there is no call to return from. */
void tb_puffer_fail(const char *format, ...) {
    TbPufferFailure own;
    jmp_buf *target = way_out;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(target ? cause->text : own.text, sizeof own.text, format, arguments);
    va_end(arguments);
    way_out = NULL;
    if (target) _longjmp(*target, 1);
    fprintf(stderr, "tabula: %s\n", own.text);
    _Exit(2);
}

void tb_puffer_exit(int status) {
    if (way_out) cause->exited = true, cause->status = status;
    tb_puffer_fail("the environment called exit(%d)", status);
}

void *tb_puffer_allocate(size_t count, size_t each) {
    void *memory = calloc(count ? count : 1, each);
    if (!memory) tb_puffer_fail("out of memory for the environments");
    return memory;
}

static uint64_t *current_stream(void) {
    static _Thread_local uint64_t unowned;
    return tb_puffer_stream ? tb_puffer_stream : &unowned;
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
int tb_puffer_rand(void) {
    uint64_t bits = *current_stream() += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (int)((bits ^ bits >> 31) >> 33) & RAND_MAX;
}

/* srand(time(NULL)) asks for any numbers at all, and those of the run's seed can be had again. */
void tb_puffer_srand(unsigned seed) {
    enum { SECONDS = 2 };
    if ((unsigned)time(NULL) - seed > SECONDS) *current_stream() = seed;
}

/* PufferLib runs in its checkout, so its environments name their resources from there. */
FILE *tb_puffer_fopen(const char *path, const char *mode) {
    char whole[4096];
    bool in_checkout = *path != '/' && *mode == 'r' &&
                       snprintf(whole, sizeof whole, "%s/%s", tb_puffer_choices.checkout, path) < (int)sizeof whole;
    FILE *file = in_checkout ? fopen(whole, mode) : NULL;
    return file ? file : fopen(path, mode);
}

Dict *tb_puffer_dict(int capacity) { return tb_puffer_allocate(1, sizeof(Dict)); }

static DictItem *item_of(Dict *dict, const char *key) {
    for (int i = 0; i < dict->size; i++)
        if (strcmp(dict->items[i].key, key) == 0) return &dict->items[i];
    return NULL;
}

DictItem *tb_puffer_find(Dict *dict, const char *key) {
    DictItem *item = item_of(dict, key);
    if (item) item->tb_was_read = true;
    return item;
}

DictItem *tb_puffer_need(Dict *dict, const char *key, bool as_text) {
    DictItem *item = tb_puffer_find(dict, key);
    if (!item)
        tb_puffer_fail("the environment needs the parameter '%s': give it to Env, or under [env] in %s", key,
                       tb_puffer_choices.config);
    if (as_text != (item->str != NULL))
        tb_puffer_fail("the environment's parameter '%s' must be %s", key, as_text ? "text" : "a number");
    return item;
}

void tb_puffer_set(Dict *dict, const char *key, double value) {
    DictItem *item = item_of(dict, key);
    if (!item && dict->tb_is_fixed) return;
    if (!item && dict->size == dict->capacity) {
        DictItem *items = tb_puffer_allocate((size_t)dict->size * 2 + 16, sizeof *items);
        for (int i = 0; i < dict->size; i++) items[i] = dict->items[i];
        free(dict->items);
        *dict = (Dict){items, dict->size, dict->size * 2 + 16};
    }
    if (!item) {
        const char *copy = strcpy(tb_puffer_allocate(strlen(key) + 1, 1), key);
        *(item = &dict->items[dict->size++]) = (DictItem){.key = copy};
    }
    item->value = value;
}

/* An environment may change what it is given. */
static void copy_items(Dict *dict, const DictItem *items) {
    for (int i = 0; items[i].key; i++) {
        tb_puffer_set(dict, items[i].key, items[i].value);
        dict->items[i].str = items[i].str;
    }
}

static void free_items(Dict *dict) {
    for (int i = 0; i < dict->size; i++) free((void *)dict->items[i].key);
    free(dict->items);
}

void tb_puffer_seed(char *env) {
    unsigned seed = (unsigned)tb_puffer_rand();
    if (tb_puffer_binding.has_seed) memcpy(env + tb_puffer_binding.rng_at, &seed, sizeof seed);
}

int tb_puffer_agents(const char *env) {
    int agents = *(const int *)(env + tb_puffer_binding.agents_at);
    if (agents < 1) tb_puffer_fail("the environment must set num_agents to 1 or more, and left it at %d", agents);
    if (agents > tb_puffer_binding.most_agents)
        tb_puffer_fail("the environment set num_agents to %d, and its Env has room for %d", agents,
                       tb_puffer_binding.most_agents);
    return agents;
}

void tb_puffer_reserve(TbPufferHerd *herd, int count) {
    copy_items(&herd->parameters, tb_puffer_choices.parameters);
    herd->envs = tb_puffer_allocate((size_t)count, tb_puffer_binding.env_bytes);
}

void tb_puffer_add(TbPufferHerd *herd) {
    char *env = tb_puffer_env(herd, herd->count);
    tb_puffer_seed(env);
    tb_puffer_binding.create(env, &herd->parameters);
    herd->count++;
}

void tb_puffer_add_all(TbPufferHerd *herd, int agents, int buffers) {
    copy_items(&herd->parameters, tb_puffer_choices.parameters);
    copy_items(&herd->sizes, tb_puffer_choices.sizes);
    tb_puffer_set(&herd->sizes, "total_agents", agents);
    tb_puffer_set(&herd->sizes, "num_buffers", buffers);
    int count = 0, *ranges = tb_puffer_allocate((size_t)buffers, 2 * sizeof(int));
    herd->envs = tb_puffer_binding.create_all(&count, ranges, ranges + buffers, &herd->sizes, &herd->parameters);
    free(ranges);
    if (!herd->envs || count < 1) tb_puffer_fail("my_vec_init made no environments");
    herd->count = count;
}

void tb_puffer_free(TbPufferHerd *herd) {
    free_items(&herd->parameters);
    free_items(&herd->sizes);
    free(herd->envs);
    *herd = (TbPufferHerd){0};
}
