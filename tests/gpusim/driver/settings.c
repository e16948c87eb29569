/* The environment variables, which docs/simulator.md lists. */
#include "driver.h"
#include "machine/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_DEVICES = 8, DEFAULT_TIMEOUT = 120 };

/* Each is modelled on one card: T4, A100, RTX 3090, RTX 4090, H100, B200 and RTX 5090. */
static const Architecture architectures[] = {
    {75, 64, 64, 1024, 16, 40, 16},    {80, 163, 164, 2048, 32, 108, 40}, {86, 99, 100, 1536, 16, 82, 24},
    {89, 99, 100, 1536, 24, 128, 24},  {90, 227, 228, 2048, 32, 132, 80}, {100, 227, 228, 2048, 32, 148, 180},
    {120, 99, 100, 1536, 24, 170, 32},
};

Settings sim_settings = {.timeout = DEFAULT_TIMEOUT};

/* The text after the number that `text` begins with, or null if it begins with none. */
static const char *skip_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' ? end : NULL;
}

static bool read_number(const char *text, uint64_t *number) {
    const char *end = skip_number(text, number);
    return end && !*end;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* This process's rank, as its launcher gives it. */
static uint64_t launched_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
    uint64_t rank;
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const char *text = setting(names[index]);
        if (text && read_number(text, &rank)) return rank;
    }
    return 0;
}

static CUresult read_failure(Settings *settings, const char *text) {
    if (!text) return CUDA_SUCCESS;
    size_t length = strcspn(text, ":@");
    (void)snprintf(settings->failing, sizeof settings->failing, "%.*s", (int)length, text);
    uint64_t count = 1, rank = launched_rank();
    const char *rest = text + length;
    if (*rest == ':') rest = skip_number(rest + 1, &count);
    if (rest && *rest == '@') rest = skip_number(rest + 1, &rank);
    if (!rest || *rest || !count || !sim_is_entry_point(settings->failing))
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_FAIL=%s is not FUNCTION[:COUNT][@RANK]", text);
    settings->calls_to_failure = rank == launched_rank() ? count : 0;
    return CUDA_SUCCESS;
}

static CUresult read_card(Settings *settings) {
    const char *name = setting("GPUSIM_ARCH");
    uint64_t number = 90;
    if (name && (strncmp(name, "sm_", 3) != 0 || !read_number(name + 3, &number))) number = 0;
    for (size_t index = 0; index < COUNT_OF(architectures); index++)
        if ((uint64_t)architectures[index].number == number) settings->architecture = &architectures[index];
    if (!settings->architecture)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_ARCH=%s is none of sm_75, 80, 86, 89, 90, 100 and 120",
                          name);

    const char *size = setting("GPUSIM_MEMORY");
    settings->memory = (uint64_t)settings->architecture->memory_gib << 30;
    if (size && !read_number(size, &settings->memory))
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_MEMORY=%s is not a number of bytes", size);
    return CUDA_SUCCESS;
}

/* As with a real driver, CUDA_VISIBLE_DEVICES ends at its first entry that names no device. */
static CUresult read_devices(Settings *settings) {
    const char *text = setting("GPUSIM_DEVICES"), *visible = getenv("CUDA_VISIBLE_DEVICES");
    uint64_t count = DEFAULT_DEVICES, card;
    if (text && (!read_number(text, &count) || count > MOST_DEVICES))
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_DEVICES=%s is not a count up to %d", text, MOST_DEVICES);
    for (card = 0; !visible && card < count; card++) settings->cards[settings->device_count++] = (int)card;
    for (const char *rest = visible; rest && (rest = skip_number(rest, &card)) && card < count;) {
        for (int index = 0; index < settings->device_count; index++)
            if (settings->cards[index] == (int)card)
                return sim_refuse(CUDA_ERROR_INVALID_DEVICE, "CUDA_VISIBLE_DEVICES=%s repeats a device", visible);
        settings->cards[settings->device_count++] = (int)card;
        rest = *rest == ',' ? rest + 1 : NULL;
    }
    return settings->device_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult read_timeout(Settings *settings, const char *text) {
    char *end = NULL;
    if (text) settings->timeout = strtod(text, &end);
    if (!text || (!*end && settings->timeout > 0)) return CUDA_SUCCESS;
    return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_TIMEOUT=%s is not a number of seconds", text);
}

static CUresult read_overlap(Settings *settings, const char *text) {
    settings->overlap = text && strcmp(text, "1") == 0;
    if (!text || settings->overlap || strcmp(text, "0") == 0) return CUDA_SUCCESS;
    return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_OVERLAP=%s is neither 0 nor 1", text);
}

static CUresult read_report(Settings *settings, const char *pattern) {
    size_t length = 0, room = sizeof settings->report;
    unsigned long long rank = launched_rank(), process = (unsigned long long)getpid();
    bool distinct = false;
    for (const char *rest = pattern; rest && *rest && length < room - 1; rest++) {
        if (rest[0] == '%' && (rest[1] == 'r' || rest[1] == 'p')) {
            length +=
                (size_t)snprintf(settings->report + length, room - length, "%llu", *++rest == 'r' ? rank : process);
            distinct = true;
        } else {
            settings->report[length++] = *rest;
        }
    }
    if (pattern && rank && !distinct)
        length += (size_t)snprintf(settings->report + length, room - length, ".%llu", rank);
    return length < room - 1 ? CUDA_SUCCESS : sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_REPORT is too long");
}

static CUresult read_trace(Settings *settings, const char *folder, const char *sample) {
    if (sample && !read_number(sample, &settings->sample))
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_SAMPLE=%s is not a number of instructions", sample);
    if (!folder) return CUDA_SUCCESS;
    if (strlen(folder) >= sizeof settings->trace || access(folder, W_OK | X_OK) != 0)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_TRACE=%s is not a folder that can be written", folder);
    (void)snprintf(settings->trace, sizeof settings->trace, "%s", folder);
    settings->counts_traffic = true;
    return CUDA_SUCCESS;
}

/* Reads the first KERNEL:COUNT of a list. Returns the rest, or null if it is malformed. */
static const char *next_skip(const char *list, size_t *name_length, uint64_t *count) {
    *name_length = strcspn(list, ":,");
    const char *rest = list[*name_length] == ':' ? skip_number(list + *name_length + 1, count) : NULL;
    return rest && *rest ? (*rest == ',' ? rest + 1 : NULL) : rest;
}

static CUresult read_skips(Settings *settings, const char *list) {
    size_t length;
    uint64_t count;
    settings->skips = list;
    while (list && *list)
        if (!(list = next_skip(list, &length, &count)))
            return sim_refuse(CUDA_ERROR_INVALID_VALUE, "GPUSIM_SKIP=%s is not KERNEL:COUNT,...", settings->skips);
    return CUDA_SUCCESS;
}

bool sim_skips(const Function *kernel) {
    size_t length;
    uint64_t count;
    for (const char *list = sim_settings.skips, *rest; list && (rest = next_skip(list, &length, &count)); list = rest)
        if (strncmp(list, kernel->name, length) == 0 && !kernel->name[length])
            return kernel->counters.kernel_launches < count;
    return false;
}

void sim_read_early_settings(void) {
    static bool done;
    const char *text = setting("GPUSIM_FAIL");
    if (!done && !sim_settings.architecture && text && strncmp(text, "cuGetProcAddress", 16) == 0)
        (void)read_failure(&sim_settings, text);
    done = true;
}

CUresult sim_read_settings(void) {
    Settings settings = {.timeout = DEFAULT_TIMEOUT};
    settings.counts_traffic = setting("GPUSIM_REPORT") || setting("GPUSIM_PROFILE");
    CUresult status = read_card(&settings);
    if (status == CUDA_SUCCESS) status = read_overlap(&settings, setting("GPUSIM_OVERLAP"));
    if (status == CUDA_SUCCESS) status = read_failure(&settings, setting("GPUSIM_FAIL"));
    if (status == CUDA_SUCCESS) status = read_timeout(&settings, setting("GPUSIM_TIMEOUT"));
    if (status == CUDA_SUCCESS) status = read_report(&settings, setting("GPUSIM_REPORT"));
    if (status == CUDA_SUCCESS) status = read_trace(&settings, setting("GPUSIM_TRACE"), setting("GPUSIM_SAMPLE"));
    if (status == CUDA_SUCCESS) status = read_skips(&settings, setting("GPUSIM_SKIP"));
    if (status == CUDA_SUCCESS) status = read_devices(&settings);
    if (status == CUDA_SUCCESS) sim_settings = settings;
    sim_unchecked = sim_settings.sample || sim_settings.skips;
    return status;
}
