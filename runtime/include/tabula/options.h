/* The command line of `tabula` and of a training binary, which takes the part of it that needs no compiler. */
#ifndef TABULA_OPTIONS_H
#define TABULA_OPTIONS_H

#include <tabula/program.h>
#include <tabula/status.h>

#define TB_VERSION "0.1.0"

/* The edition of the spec language, which a run's config.json records as the run begins. One without it is of 1. */
enum { TB_LANGUAGE = 2 };

/* Variables through which `tabula` tells a binary what the user typed, and when, by tb_now(). */
#define TB_COMMAND_VARIABLE "TABULA_COMMAND"
#define TB_STARTED_VARIABLE "TABULA_STARTED"

/* How the user starts `tabula`, for the commands that a run suggests. It is empty if they did not start this run. */
#define TB_CALLED_AS_VARIABLE "TABULA_CALLED_AS"

typedef enum { TB_FOR_TABULA, TB_FOR_BINARY } TbAudience;

typedef struct TbOptions TbOptions;

typedef struct {
    const char *name;

    /* What follows the name. The parser reads it too: a first word without brackets is an operand, of which "..."
     * allows several; "key=value" allows settings; and " -o " makes --out necessary. `tabula` finds the file that a
     * SPEC means. */
    const char *usage;
    const char *summary;
    const char *options[48]; /* those that it takes, from the table in runtime/run/options.c */

    /* For the commands of `tabula`. */
    const char *examples[4];              /* the words after the name */
    int (*run)(const TbOptions *options); /* gives the exit status */
} TbCommand;

/* What `tabula` and a binary have in common. */
#define TB_TRAIN_SUMMARY "train, and keep the run in a folder"
#define TB_EVAL_SUMMARY "play fresh episodes from a run or a checkpoint"
#define TB_CHECK_SUMMARY "test the spec's guarantees on this device"
#define TB_RUN_OPTIONS "--device", "--precision", "--seed", "--threads", "--buffers", "--no-graphs", "--json"
#define TB_TRAINING_OPTIONS                                                                                   \
    TB_RUN_OPTIONS, "--steps", "--out", "--resume", "--init", "--init-parts", "--checkpoint-every", "--keep", \
        "--warmup", "--ranks"
#define TB_TRAIN_OPTIONS TB_TRAINING_OPTIONS, "--stop-after", "--score", "--score-seed", "--profile", "--debug-values"
#define TB_CHECK_OPTIONS TB_RUN_OPTIONS, "--steps", "--stop-after"
#define TB_EVAL_OPTIONS                                                                                    \
    TB_RUN_OPTIONS, "--warmup", "--episodes", "--greedy", "--versus", "--max-length", "--record", "--gif", \
        "--gif-episodes", "--gif-frames", "--gif-fps"

/* What `eval` plays by default, and what a checkpoint's score is of. */
enum { TB_USUAL_EPISODES = 100, TB_USUAL_MAX_LENGTH = 100000 };

/* Which checkpoints a run scores, besides those that it compares to choose its best. TB_SCORE_LOG adds none, and
 * readies the log to score a trial. */
typedef enum { TB_SCORE_BEST, TB_SCORE_END, TB_SCORE_RUNGS, TB_SCORE_LOG } TbScoring;

enum { TB_MOST_TRIALS = 10000 };

/* For a count that was not given and has no default. */
enum { TB_UNSET = -1 };

struct TbOptions {
    const TbCommand *command; /* NULL if help or the version was asked for, and has been printed */
    const char *operand;      /* SPEC, RUN or DIR */
    const char **operands;    /* that and the rest, where a command takes several */
    int operand_count;
    bool takes_spec;
    const char **overrides;
    int override_count;

    int device, precision; /* a TbDeviceChoice and a TbPrecision */
    int64_t seed, threads, env_groups /* --buffers */, ranks, steps, warmup, stop_after, checkpoint_every, episodes,
        max_length;
    const char *out, *arch, *cpu, *dump, *format, *plan;
    const char *versus;
    const char *record, *gif;
    int64_t gif_episodes, gif_frames, gif_fps; /* 0 unless given */
    const char *init, *init_parts;
    const char *debug_values;
    int scoring; /* a TbScoring */
    int64_t score_seed, keep;
    bool resume;
    bool greedy, no_graphs, no_fuse, profile, json;

    const char *environment, *seeds, *metric, *normalize;
    int64_t trials, pbt, rounds, jobs, together, candidates;
    double trial_timeout;
    bool minimize, no_prune;

    const char **passed_on; /* the words of the options that are a binary's business */
    int passed_on_count;
};

/* `commands` ends with NULL. The strings are those of `arguments`. Free the options whatever the status. */
TbStatus tb_options_parse(TbOptions *options, TbAudience audience, const TbCommand *const *commands, int count,
                          char **arguments, TbError *error);
void tb_options_free(TbOptions *options);

/* The one that a run's folder says was asked for, or TB_PRECISION_AUTO. */
TbPrecision tb_kept_precision(const char *folder);

static inline int64_t tb_seed_of(const TbOptions *options) { return options->seed == TB_UNSET ? 1 : options->seed; }

static inline int64_t tb_rounds_of(const TbOptions *options) { return options->rounds ? options->rounds : 10; }

/* The words as a shell would need them, to be freed; or NULL. */
char *tb_command_line(int count, char **arguments);

typedef struct {
    const TbProgram *program;
    TbOptions options;
    const char *command_line; /* as the user typed it */
    double started;           /* when they did, by tb_now() */
} TbInvocation;

#endif
