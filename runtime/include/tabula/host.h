/* What this machine allows the process, its environment variables, and its clock. */
#ifndef TABULA_HOST_H
#define TABULA_HOST_H

#include <signal.h>
#include <stdlib.h>

/* An environment variable, or `otherwise` if it is unset or empty. */
static inline const char *tb_variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* Seconds on a monotonic clock that every process shares. */
double tb_now(void);

/* The CPUs that the affinity mask and the cgroup's quota allow; at least 1. */
int tb_host_cpus(void);

/* The bytes that can be had, by the system's estimate and the cgroup's limit; infinity when neither is known. */
double tb_host_memory(void);

/* The most bytes that this program has had resident. */
double tb_host_peak_memory(void);

/* The tightest limits on the cgroups listed in `membership` (the text of /proc/self/cgroup) and on their ancestors, in
 * a version 1 or 2 hierarchy under `mount`. Infinity means none. */
typedef struct {
    double cpus, bytes;
} TbLimits;
TbLimits tb_cgroup_limits(const char *mount, const char *membership);

/* The signals that ask a run or a sweep to save and stop: SIGINT, SIGTERM, SIGUSR1, and SIGHUP unless `nohup` has it
 * ignored. */
sigset_t tb_stop_requests(void);

/* `timeout` and terminals can deliver one request twice, so only a repeat after so long means "do not wait". */
enum { TB_INSIST_AFTER_SECONDS = 2 };

#endif
