/* Each array lies between margins of a known value, and those between pages that nothing may touch. */
#include "env_trial.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <xxhash.h>

#include <tabula/env_call.h>
#include <tabula/host.h>
#include <tabula/staging.h>

#include "program/values.h"
#include "vector_env.h"

enum { MARGIN_BYTES = 4096, MARGIN_VALUE = 0xa5, MOAT_BYTES = 1 << 20, MOST_ARRAYS = 13, SOILED_BYTES = 32 << 10 };
enum { START_STREAM = 1, STEP_STREAM, RESET_STREAM };

/* As for TbMakeArray. */
typedef struct {
    const char *name;
    size_t calls, each, element;
    unsigned char *mapping, *start;
    size_t mapped;
} Array;

typedef struct {
    TbEnvTrial *trial;
    TbEnvSetup setup;
    size_t seats, choices;
    Array arrays[MOST_ARRAYS];
    int array_count;
    bool lacks_memory;
    uint64_t draws;
} Play;

static void *guarded(void *context, const char *name, size_t calls, size_t each, size_t element) {
    Play *play = context;
    size_t bytes = calls * each * element, open = bytes + 2 * (size_t)MARGIN_BYTES;
    Array array = {name, calls, each, element, .mapped = open + 2 * (size_t)MOAT_BYTES};
    array.mapping = mmap(NULL, array.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (array.mapping == MAP_FAILED) return play->lacks_memory = true, NULL;
    array.start = array.mapping + MOAT_BYTES + MARGIN_BYTES;
    play->arrays[play->array_count++] = array;
    if (mprotect(array.mapping + MOAT_BYTES, open, PROT_READ | PROT_WRITE) != 0) return play->lacks_memory = true, NULL;
    memset(array.start - MARGIN_BYTES, MARGIN_VALUE, MARGIN_BYTES);
    memset(array.start + bytes, MARGIN_VALUE, MARGIN_BYTES);
    return array.start;
}

static bool is_intact(const unsigned char *margin) {
    return *margin == MARGIN_VALUE && memcmp(margin, margin + 1, MARGIN_BYTES - 1) == 0;
}

static TbStatus check_margins(const Play *play, TbError *error) {
    for (const Array *array = play->arrays; array < play->arrays + play->array_count; array++) {
        const unsigned char *end = array->start + array->calls * array->each * array->element;
        if (!is_intact(array->start - MARGIN_BYTES))
            return TB_ERROR(error, TB_CHECK_FAILED, "it wrote before the start of %s", array->name);
        if (is_intact(end)) continue;
        size_t gap = 0;
        while (end[gap] == MARGIN_VALUE) gap++;
        return TB_ERROR(error, TB_CHECK_FAILED, "it wrote past the end of %s, at index %zu of %zu", array->name,
                        array->each + gap / array->element, array->each);
    }
    return TB_OK;
}

/* So that a variable which the next call does not initialise holds the garbage. */
static __attribute__((noinline)) void soil_stack(unsigned char garbage) {
    unsigned char below[SOILED_BYTES];
    memset(below, garbage, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

static uint64_t draw(Play *play) {
    play->draws++;
    return XXH3_64bits_withSeed(&play->draws, sizeof play->draws, play->trial->seed);
}

static bool acts(const Play *play, size_t seat) {
    return !play->setup.shape->turns || play->setup.arrays.now.acts[seat];
}

/* Any legal one, or -1. `legal` is NULL if they all are. */
static int pick(Play *play, const bool *legal, int size) {
    int open = legal ? 0 : size;
    for (int i = 0; legal && i < size; i++) open += legal[i];
    if (!open) return -1;
    int skipped = (int)(draw(play) % (uint64_t)open);
    for (int i = 0; legal; i++)
        if (legal[i] && skipped-- == 0) return i;
    return skipped;
}

static TbStatus choose_actions(Play *play, TbError *error) {
    const TbEnvShape *shape = play->setup.shape;
    float *action = play->setup.arrays.actions;
    for (size_t seat = 0; seat < play->seats; seat++) {
        const bool *legal = play->setup.arrays.now.legal + seat * play->choices;
        for (int head = 0; head < shape->head_count; head++) {
            int choice = pick(play, shape->masks && acts(play, seat) ? legal : NULL, shape->heads[head]);
            if (choice < 0)
                return TB_ERROR(error, TB_CHECK_FAILED, "agent %zu has no legal action in head %d",
                                seat % (size_t)shape->agents, head);
            *action++ = (float)choice;
            if (shape->masks) legal += shape->heads[head];
        }
        for (int i = 0; i < shape->continuous; i++) *action++ = (float)(draw(play) >> 40) / (1 << 23) - 1;
    }
    return TB_OK;
}

static const char *observation_of(const Play *play, TbSighting sighting, size_t seat) {
    return (const char *)sighting.obs + seat * tb_shape_obs_bytes(play->setup.shape);
}

static TbStatus examine_observation(const Play *play, TbSighting sighting, size_t seat, TbError *error) {
    const TbEnvShape *shape = play->setup.shape;
    const char *obs = observation_of(play, sighting, seat);
    for (int i = 0; i < shape->obs_size; i++) {
        uint32_t bits = (unsigned char)obs[i];
        if (!shape->byte_observations) {
            const float *value = (const float *)obs + i;
            memcpy(&bits, value, sizeof bits);
            if (tb_non_finite(value, 1))
                return TB_ERROR(error, TB_CHECK_FAILED, "element %d of agent %zu's observation is %s", i,
                                seat % (size_t)shape->agents, tb_non_finite(value, 1));
        }
        if (!play->trial->uses) continue;
        TbElementUse *use = &play->trial->uses[i];
        *use = (TbElementUse){use->seen ? use->first : bits, true, use->varied || (use->seen && use->first != bits)};
    }
    return TB_OK;
}

static void absorb(TbStepDigest *digest, int part, const void *bytes, size_t size) {
    digest->of[part] = XXH3_64bits_withSeed(bytes, size, digest->of[part]);
}

/* Looks at just what a rollout would read. */
static TbStatus examine_seat(const Play *play, size_t seat, TbStepDigest *digest, TbError *error) {
    const TbEnvShape *shape = play->setup.shape;
    const TbEnvArrays *arrays = &play->setup.arrays;
    size_t env = seat / (size_t)shape->agents, metrics = (size_t)shape->metric_count;
    bool stepped = play->trial->steps > 0, acting = acts(play, seat);
    bool valued = stepped && arrays->over[env] && arrays->outcomes[seat] == TB_TRUNCATED;
    for (int i = 0; i <= valued; i++) {
        TbSighting sighting = i ? arrays->last : arrays->now;
        TB_TRY(examine_observation(play, sighting, seat, error));
        absorb(digest, TB_GAVE_OBSERVATION, observation_of(play, sighting, seat), tb_shape_obs_bytes(shape));
    }
    absorb(digest, TB_GAVE_RULES, &acting, sizeof acting);
    if (acting) absorb(digest, TB_GAVE_RULES, arrays->now.legal + seat * play->choices, play->choices);
    if (!stepped) return TB_OK;
    const char *bad = tb_non_finite(arrays->rewards + seat, 1);
    if (bad) return TB_ERROR(error, TB_CHECK_FAILED, "agent %zu's reward is %s", seat % (size_t)shape->agents, bad);
    absorb(digest, TB_GAVE_REWARD, arrays->rewards + seat, sizeof(float));
    absorb(digest, TB_GAVE_OUTCOME, arrays->outcomes + seat, 1);
    if (arrays->episodes[env] > 0)
        absorb(digest, TB_GAVE_METRICS, arrays->metrics + env * metrics, metrics * sizeof(float));
    return TB_OK;
}

/* Judges the state that the latest call left, and prepares the next step. */
static TbStatus examine(Play *play, TbError *error) {
    TbEnvTrial *trial = play->trial;
    TbStepDigest digest = {0};
    TbStatus status = TB_OK;
    if (!trial->timing) TB_TRY(check_margins(play, error));
    for (size_t seat = 0; !trial->timing && status == TB_OK && seat < play->seats; seat++)
        status = examine_seat(play, seat, &digest, error);
    if (status == TB_OK) status = choose_actions(play, error);
    trial->unusable = status != TB_OK;
    if (trial->digests) trial->digests[trial->steps] = digest;
    for (int env = 0; trial->steps > 0 && env < trial->envs; env++) trial->episodes += play->setup.arrays.over[env];
    return status;
}

static void enter(const Play *play, TbTrialPlace place) {
    const TbEnvTrial *trial = play->trial;
    *trial->place = place;
    tb_call_begin(place.stage, 0, trial->envs, (uint64_t)place.step);
    if (trial->blank) memset(play->setup.arrays.now.obs, trial->blank, play->seats * tb_shape_obs_bytes(trial->shape));
    if (!trial->timing) soil_stack(trial->garbage);
}

static TbStatus play_steps(Play *play, void *self, TbError *error) {
    TbEnvTrial *trial = play->trial;
    enter(play, (TbTrialPlace){TB_CALL_RESET, 0});
    TB_TRY(trial->backend->reset(self, (TbEnvKey){trial->seed, START_STREAM, 0}, error));
    TB_TRY(examine(play, error));
    double deadline = tb_now() + trial->most_seconds;
    do {
        uint64_t step = (uint64_t)trial->steps;
        double began = tb_now();
        enter(play, (TbTrialPlace){TB_CALL_STEP, trial->steps});
        TB_TRY(trial->backend->step(self, (TbEnvRange){0, trial->envs}, (TbEnvKey){trial->seed, STEP_STREAM, step},
                                    (TbEnvKey){trial->seed, RESET_STREAM, step}, error));
        trial->seconds_stepping += tb_now() - began;
        trial->steps++;
        TB_TRY(examine(play, error));
    } while (trial->steps < trial->most_steps && tb_now() < deadline);
    return check_margins(play, error);
}

static TbStatus open_and_play(Play *play, TbError *error) {
    TbEnvTrial *trial = play->trial;
    void *self = NULL;
    /* New memory gets the complement of the low byte, and 0 turns it off. */
    mallopt(M_PERTURB, trial->timing ? 0 : 0x100 | (trial->garbage ^ 0xff));
    enter(play, (TbTrialPlace){TB_CALL_CREATE, 0});
    TbStatus status = trial->backend->open(&play->setup, &self, error);
    if (status == TB_OK) status = play_steps(play, self, error);
    if (status == TB_OK) enter(play, (TbTrialPlace){TB_CALL_CLOSE, 0});
    trial->backend->close(self);
    return tb_call_result(status);
}

TbStatus tb_env_trial(TbEnvTrial *trial, TbError *error) {
    const TbEnvShape *shape = trial->shape;
    const int cuts[] = {0, trial->envs};
    Play play = {.trial = trial,
                 .setup = {.shape = shape,
                           .count = trial->envs,
                           .threads = 1,
                           .cuts = cuts,
                           .groups = 1,
                           .checking = !trial->timing,
                           .blank = trial->blank,
                           .seeks_races = trial->seeks_races},
                 .seats = (size_t)trial->envs * (size_t)shape->agents,
                 .choices = shape->masks ? (size_t)tb_shape_choices(shape) : 0};
    trial->steps = trial->episodes = 0;
    trial->seconds_stepping = 0;
    tb_env_arrays_make(&play.setup, guarded, &play);
    TbStatus status = play.lacks_memory ? TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments")
                                        : open_and_play(&play, error);
    for (int i = 0; i < play.array_count; i++) munmap(play.arrays[i].mapping, play.arrays[i].mapped);
    return status;
}
