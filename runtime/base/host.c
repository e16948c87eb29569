/* Reads the process's limits from Linux. */
#include <tabula/host.h>

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <tabula/files.h>

double tb_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The number after the first `label` in a file, or NaN. fmin passes over a NaN, so a missing limit is no limit. */
static double number_after(TbPath path, const char *label) {
    char *text = tb_file_load(path.text, NULL);
    const char *found = text ? strstr(text, label) : NULL;
    double number = NAN;
    if (found) {
        char *end = NULL;
        number = strtod(found + strlen(label), &end);
        if (end == found + strlen(label) || number < 0) number = NAN;
    }
    free(text);
    return number;
}

static void tighten(TbLimits *limits, const char *folder) {
    TbPath both = tb_path("%s/cpu.max", folder); /* "QUOTA PERIOD" */
    limits->cpus = fmin(limits->cpus, number_after(both, "") / number_after(both, " "));
    limits->cpus = fmin(limits->cpus, number_after(tb_path("%s/cpu.cfs_quota_us", folder), "") /
                                          number_after(tb_path("%s/cpu.cfs_period_us", folder), ""));
    limits->bytes = fmin(limits->bytes, number_after(tb_path("%s/memory.max", folder), ""));
    limits->bytes = fmin(limits->bytes, number_after(tb_path("%s/memory.limit_in_bytes", folder), ""));
}

TbLimits tb_cgroup_limits(const char *mount, const char *membership) {
    TbLimits limits = {INFINITY, INFINITY};
    for (const char *line = membership; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        /* "ID:CONTROLLERS:PATH", with no controllers in version 2 */
        TbPath fields = tb_path("%.*s", (int)strcspn(line, "\n"), line);
        char *path = fields.text;
        strsep(&path, ":");
        const char *controllers = strsep(&path, ":");
        if (!path || (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory"))) continue;
        for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
            *end = '\0';
            tighten(&limits, tb_path("%s/%s%s", mount, controllers, path).text);
        }
    }
    return limits;
}

static TbLimits own_limits(void) {
    char *membership = tb_file_load("/proc/self/cgroup", NULL);
    TbLimits limits = tb_cgroup_limits("/sys/fs/cgroup", membership ? membership : "");
    free(membership);
    return limits;
}

int tb_host_cpus(void) {
    cpu_set_t allowed;
    long cpus =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin((double)cpus, ceil(own_limits().cpus)));
}

double tb_host_memory(void) {
    return fmin(own_limits().bytes, 1024 * number_after(tb_path("/proc/meminfo"), "MemAvailable:"));
}

/* getrusage would count the peak of whatever ran before exec. */
double tb_host_peak_memory(void) { return 1024 * number_after(tb_path("/proc/self/status"), "VmHWM:"); }

sigset_t tb_stop_requests(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
    return signals;
}
