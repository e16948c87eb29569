/* A program running on a device. Every command of a training binary is built on this.
 *
 * Ranks all make the same calls. Each has its own range of each buffer that is per environment, and the same other
 * state. A snapshot, a view and a hash are of the whole; tb_session_read is not.
 *
 * Bulk state is hashed, inspected, saved and loaded with the rest. It is in no snapshot or view, so restoring one
 * leaves it as it is. A session that only evaluates neither loads it nor has memory for it.
 *
 * After a call fails with TB_NO_RESOURCE, only tb_session_close is safe. */
#ifndef TABULA_RUNTIME_SESSION_SESSION_H
#define TABULA_RUNTIME_SESSION_SESSION_H

#include <tabula/checkpoint.h>
#include <tabula/recording.h>

/* For `warmup`: one iteration where there are graphs to capture, and otherwise none. */
enum { TB_USUAL_WARMUP = -1 };

typedef struct TbGrid TbGrid; /* in device/grid.h */

typedef struct {
    TbGrid *grid; /* if not NULL, the session is a member of it, and the next two do not count */
    TbDeviceChoice device;
    TbPrecision precision;
    int threads;    /* 0 for as many as the machine allows */
    int env_groups; /* in which environments on the host step; 0 for what suits the device */
    int warmup;     /* iterations to run, and then undo, before capturing */
    bool no_graphs;
    bool all_phases; /* run every phase in every iteration, as warmup does, so that a short check reaches them */
    bool only_evaluates;
    bool will_evaluate; /* so it opens only if evaluation's kernels can be had too */
    bool will_load;     /* a checkpoint is loaded next, so environments on the host are created only then */
    bool profile;       /* time each kernel of each iteration */
    int64_t seed;
    int64_t steps;                /* of the whole run; 0 for the spec's */
    const char *const *overrides; /* "key=value", of run-time floats */
    int override_count;
} TbSessionOptions;

typedef struct TbDevice TbDevice;
typedef struct TbQueue TbQueue;

/* What profiling has seen of a kernel. */
typedef struct {
    double seconds, skipped_seconds; /* in the iterations in which it ran, and in those in which its condition failed */
    double rounds;                   /* the former, each counted by the share of its launches that ran */
    int64_t since;                   /* the first of them */
} TbKernelTime;

/* Callers may read every field. They may change only `inputs`, and must then call tb_session_write_inputs. */
typedef struct {
    const TbProgram *program;
    const TbPlan *plan;
    TbDevice *device;
    TbQueue *queue;
    const char *device_name, *arch; /* the latter is "cpu", or such as "sm_90" */
    int threads;                    /* 0 on a GPU */
    TbError why_not_cuda;           /* empty unless TB_DEVICE_AUTO took the CPU */
    int warmup;                     /* the iterations that it ran */
    uint64_t warmed_hash;           /* of the state that they left; of its bulk too, if they were asked for */
    bool all_phases, only_evaluates;
    TbInputs inputs;
    TbMakers makers; /* of the state: a loaded checkpoint's, until an iteration changes it */
    TbMakers own_makers;
    int64_t iteration;   /* completed and collected */
    int pending;         /* launched and not yet collected */
    double *metrics;     /* for each of program->metrics, from the iteration last collected; NaN for none */
    double *terms;       /* how many values each of those is the mean of */
    double *held;        /* likewise for program->conditions: their runs, as a share of the most */
    TbKernelTime *times; /* when profiling, for each of plan->kernels, over the iterations collected; else NULL */
    bool diverged;       /* the iteration last collected had a loss, or left a parameter, that is not finite */
    TbError divergence;  /* which, if so */
} TbSession;

/* Opens the device, initialises the state, warms up, captures graphs and restores the state. On failure nothing is
 * left to close. */
TbStatus tb_session_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options, TbError *error);

/* Releases everything. `status` is that of the work before: a failure there is returned, with its message untouched. */
TbStatus tb_session_close(TbSession *session, TbStatus status, TbError *error);

TbStatus tb_session_write_inputs(TbSession *session, TbError *error);

/* After an entry that starts episodes: fails if it gave the environment an input that is not finite, and forgets it. */
TbStatus tb_session_check_env_inputs(TbSession *session, const char *when, TbError *error);

/* Runs `count` iterations to their end. */
TbStatus tb_session_iterate(TbSession *session, int64_t count, TbError *error);

/* The same in two halves, to keep a GPU busy: launch while there is room, and collect the oldest iteration otherwise.
 * A launch is of one iteration, or of up to `most` where they are brief. The functions after these need `pending` to be
 * 0. */
bool tb_session_has_room(const TbSession *session);
TbStatus tb_session_launch(TbSession *session, int64_t most, TbError *error);
TbStatus tb_session_collect(TbSession *session, TbError *error);

/* Launches one iteration, waits for it, and writes the buffers of TB_ROLE_DUMP to a file in `folder`. */
TbStatus tb_session_launch_dumping(TbSession *session, const char *folder, TbError *error);

/* TB_MEAN_RETURN from the iteration last collected, or NaN. */
double tb_mean_return(const TbSession *session);
void tb_set_mean_return(TbSession *session, double value); /* for a session that has loaded that iteration */

/* Non-finite flags watch only losses and parameters. This reads all the state, and sets `diverged` if it is spoilt. */
TbStatus tb_session_inspect(TbSession *session, TbError *error);

/* Fills all scratch with bytes that are NaN as floats and -1 as integers. That must change no result. */
TbStatus tb_session_poison(TbSession *session, TbError *error);

/* Copy a whole buffer, whose size must be `size`. */
TbStatus tb_session_read(TbSession *session, const char *name, void *bytes, size_t size, TbError *error);
TbStatus tb_session_write(TbSession *session, const char *name, const void *bytes, size_t size, TbError *error);

/* Copies the arena's first program->state_bytes into new memory, which the caller frees; and copies them back.
 * Environments on the host are saved and loaded with them. If they cannot be, restoring makes them afresh and starts
 * new episodes. */
TbStatus tb_session_snapshot(TbSession *session, char **state, TbError *error);
TbStatus tb_session_restore(TbSession *session, const char *state, TbError *error);

/* The same of the state that a run with the session's inputs starts from. The session's own stays as it is.
 * Free `*state` whatever the status. */
TbStatus tb_session_initial_state(TbSession *session, char **state, TbError *error);

/* Whether restoring the state after so many iterations starts new episodes in place of those that were under way. */
bool tb_loses_episodes(const TbProgram *program, int64_t iteration);

/* The state, until the session next changes it. Where that takes a copy, `*copy` is it, to be freed; otherwise NULL. */
TbStatus tb_session_view(TbSession *session, const char **state, char **copy, TbError *error);

TbStatus tb_session_hash(TbSession *session, uint64_t *hash, TbError *error);

/* Writes a checkpoint. If the state has diverged it writes nothing and fails with TB_DIVERGED. Here and in
 * loading, only the lead rank needs the file. Its bulk state replaces that of any other in the same folder. */
TbStatus tb_session_save(TbSession *session, const char *path, TbError *error);

/* The lead rank's part of that, given a view of the state. It does not inspect bulk state, and leaves the caller to
 * prune the pieces beside the file, whatever the status. `unlogged` is for TbCheckpoint, and may be NULL. */
TbStatus tb_state_save(const TbSession *session, const char *state, const char *path, const char *unlogged,
                       TbError *error);

/* Refuses a checkpoint whose buffers or fixed settings are not the program's, and lists the differences. */
TbStatus tb_session_fits(const TbSession *session, const TbCheckpoint *checkpoint, const char *path, TbError *error);

/* Takes the state and the inputs from a checkpoint. A file that is refused changes nothing, unless that is for a piece
 * of its bulk state. */
TbStatus tb_session_load(TbSession *session, const char *path, TbError *error);

/* Takes the parameters, and the buffers that travel with them, from a file of weights, also for the buffers that start
 * as their copies. `parts` is as for --init-parts, or NULL for all. It fails, and changes nothing, unless the file and
 * the program have the same names and shapes in what is to be taken. */
TbStatus tb_session_load_parameters(TbSession *session, const char *path, const char *parts, TbError *error);

/* Takes the variables and floats that the policy reads from a checkpoint, for TB_VERSUS_RIVAL. */
TbStatus tb_session_load_rival(TbSession *session, const char *path, TbError *error);

typedef struct {
    int64_t episodes;
    bool greedy;
    int64_t max_length; /* an episode that outlasts this many steps is an error */
    TbVersus versus;    /* against another side, an episode is a game, and only the policy's own seat counts */
    struct TbTransitions *transitions; /* if not NULL, it keeps each step of those episodes */
    double *env_metrics; /* if not NULL, it gets the mean of each of the program's, or NaN if none was logged */
    bool cuts;           /* such an episode instead counts as it stands, and is its seat's last */

    /* Unless `seconds` is 0, no episode begins after so long. Those under way are then cut at the length that they
     * could have reached, or at `least_length`. */
    double seconds;
    int64_t least_length;
    int64_t steps;       /* unless it is 0, no episode begins once the seats have played so many in all */
    bool yields;         /* it fails a second after a signal to stop */
    const int64_t *seed; /* if not NULL, tb_session_evaluate_alone plays with it in place of the run's */
} TbEvaluationOptions;

typedef struct {
    int64_t episodes;
    double mean_return, std_return, mean_length; /* the deviation is the population's */
    double win_rate, draw_rate;                  /* against another side: by its return less the mean of theirs */
    bool only_logged;     /* the environment logged these episodes and ended no seat's, so the numbers above are NaN */
    int64_t cut, longest; /* how many were cut, and the length of the longest episode */
} TbEvaluation;

/* Plays fresh episodes, and leaves the state as it was. Each environment plays a number of them that is fixed
 * beforehand, since taking the first episodes to finish would favour short ones. */
TbStatus tb_session_evaluate(TbSession *session, TbEvaluationOptions options, TbEvaluation *result, TbError *error);

/* The same by one rank alone, for the session's state or, if there is one, for a checkpoint that fits, with its own
 * inputs. If the evaluation fails and the session can go on, that is TB_CHECK_FAILED. */
TbStatus tb_session_evaluate_alone(TbSession *session, const TbCheckpoint *checkpoint, TbEvaluationOptions options,
                                   TbEvaluation *result, TbError *error);

/* Plays environment 0 as that evaluation would, for as long as the recording wants, and leaves the state as it was. The
 * program must have a backend that `draws`. */
TbStatus tb_session_record(TbSession *session, TbEvaluationOptions options, TbRecording *recording, TbError *error);

/* Like tb_session_restore, for a snapshot since which the environments on the host have not moved. */
TbStatus tb_session_rewind(TbSession *session, const char *state, TbError *error);

/* Gives TB_DIVERGED and its message, for a session whose `diverged` was set by a non-finite flag, or else by
 * tb_session_inspect. To name what went wrong first it replays the run from `checkpoint`, which was saved after
 * iteration `saved`, so afterwards the session can only be closed. */
TbStatus tb_explain_divergence(TbSession *session, bool by_flag, const char *checkpoint, int64_t saved, TbError *error);

#endif
