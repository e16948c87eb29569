/* The entry points of the programs that `tabula` links: a training binary, and an environment's tester and library. */
#ifndef TABULA_MAIN_H
#define TABULA_MAIN_H

#include <tabula/backend.h>

/* Runs the command that the arguments name, and returns the exit status. */
int tb_main(const TbProgram *program, int count, char **arguments);

/* The same for the program that tables.c defines, with the files and CPU features of `linked`. The caller is compiled
 * for the kernels' CPU, which this one may not be, so it must not do so much as copy a struct. */
int tb_main_linked(const TbProgram *tables, const TbProgram *linked, int count, char **arguments);

/* A training binary's command `population N` is for sweeps. It trains the runs that it is asked for, which are its
 * *members*, up to N at once. Its options are those of `train`, and apply to them all.
 *
 * Requests come on stdin. One to train is followed by `size` bytes of further words for `train`, each ended by a zero.
 * Stopping a member is like a signal to it alone. After the last request, or the end of stdin, the command finishes its
 * members and exits. */
typedef enum { TB_REQUEST_TRAIN, TB_REQUEST_STOP, TB_REQUEST_END } TbRequestKind;

typedef struct {
    int64_t member; /* any number, not below 0, that no other has meanwhile */
    TbRequestKind kind;
    uint32_t size;

    /* If not 0, the member makes its folder and then waits until fewer than so many are iterating. With more places
     * than that, no core waits while a member's files go to the disk. */
    int64_t turns;
} TbRequest;

/* On stdout, this begins a line that has a member's number, a space and a line of its output; or else a JSON object.
 * What has no mark is the only member's, if there is but one. The first object says that the command is ready:
 *
 *     places    how many members it takes at once, and `limit`: why, if that is fewer than N
 *     once      whether it may train only one run in all, since an environment's globals would outlast that
 *     floats    an object whose keys are the settings in which members may differ
 *     on_gpu    if false, `bytes` is the memory of a member, and `threads`, if it is there, the most that one can use
 *
 * Each later one says that a member has `ended`, with the exit `status` that `train` would have, and how many `steps`
 * it trained. If there is only one place, or the GPU is lost, a failure instead ends the command as it would end
 * `train`.
 */
#define TB_POPULATION_MARK '\x1e'

/* How `tabula check` tests an environment by itself, through its backend. The arguments are a seed, and how many
 * environments to time. The last line of stdout is a JSON object:
 *
 *     checks    a list of `claim`, `passed` and `detail`
 *     env_sps   agent steps a second on one thread, or null
 *     usable    false if it cannot be trained with at all
 *
 * The exit status is 0 whatever those say. If the backend fails for a reason of its own, that is printed instead. */
int tb_env_check_main(const TbEnvShape *shape, const TbEnvBackend *backend, int count, char **arguments);

/* The library that `tabula wrap` writes has the next four functions, and two names more:
 *
 *     TbEnvLibrary *tabula_environment_open(int count, int waits, const TbCallersArrays *arrays);
 *     const char *const tabula_environment;
 *
 * The second is JSON, with `agents`, `obs_shape`, `bytes`, `heads`, `continuous`, `masks` and `metrics`. */
typedef struct TbEnvLibrary TbEnvLibrary;

/* The caller's memory, with a row for each environment, as in TbEnvArrays. It fills only `actions`. */
typedef struct {
    float *actions;
    void *obs;
    bool *legal;
    void *last_obs;
    bool *last_legal;
    float *rewards, *metrics;
    bool *terminated, *truncated;
} TbCallersArrays;

/* NULL if memory is short. A step that ends an episode shows the next one's first state, with the last state beside it.
 * If the library `waits`, that step shows the last state, and the next ignores its action and shows the first. */
TbEnvLibrary *tb_env_library_open(const TbEnvShape *shape, const TbEnvBackend *backend, int count, bool waits,
                                  const TbCallersArrays *callers);

/* Each gives NULL, or what went wrong. A reset makes the environments afresh, and must come first. */
const char *tb_env_library_reset(TbEnvLibrary *library, uint64_t seed);
const char *tb_env_library_step(TbEnvLibrary *library);
void tb_env_library_close(TbEnvLibrary *library);

#endif
