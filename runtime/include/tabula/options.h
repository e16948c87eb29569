/* The command line of `tabula` and of a training binary, which takes the part of it that needs no compiler. */
#ifndef TABULA_OPTIONS_H
#define TABULA_OPTIONS_H

#include <tabula/session.h>

#define TB_VERSION "0.1.0"

/* The edition of the spec language, which a run's config.json records as the run begins. One without it is of 1. */
enum { TB_LANGUAGE = 2 };

/* Variables through which `tabula` tells a binary what the user typed, and when, by tb_now(). */
#define TB_COMMAND_VARIABLE "TABULA_COMMAND"
#define TB_STARTED_VARIABLE "TABULA_STARTED"

/* How the user starts `tabula`, for the commands that a run suggests. It is empty if they did not start this run. */
#define TB_CALLED_AS_VARIABLE "TABULA_CALLED_AS"

typedef enum { TB_FOR_TABULA, TB_FOR_BINARY } TbAudience;

typedef enum {
    TB_COMMAND_TRAIN,
    TB_COMMAND_EVAL,
    TB_COMMAND_BUILD,
    TB_COMMAND_GEN,
    TB_COMMAND_EXPLAIN,
    TB_COMMAND_TUNE,
    TB_COMMAND_CHECK,
    TB_COMMAND_SWEEP,
    TB_COMMAND_EXPORT,
    TB_COMMAND_REPORT,
    TB_COMMAND_NEW,
    TB_COMMAND_DOCTOR,
    TB_COMMAND_STATE,
    TB_COMMAND_NONE, /* help or the version was asked for, and has been printed */
} TbCommand;

/* What `eval` plays by default, and what a checkpoint's score is of. */
enum { TB_USUAL_EPISODES = 100, TB_USUAL_MAX_LENGTH = 100000 };

/* Which checkpoints a run scores, besides those that it compares to choose its best. */
typedef enum { TB_SCORE_BEST, TB_SCORE_END, TB_SCORE_RUNGS } TbScoring;

/* For a count that was not given and has no default. */
enum { TB_UNSET = -1 };

typedef struct {
    TbCommand command;
    const char *operand;   /* SPEC, RUN or DIR */
    const char **operands; /* that and the rest, where a command takes several */
    int operand_count;
    bool takes_spec;
    const char **overrides;
    int override_count;

    int device, precision; /* a TbDeviceChoice and a TbPrecision */
    int64_t seed, threads, env_groups /* --buffers */, ranks, steps, warmup, stop_after, checkpoint_every, episodes,
        max_length;
    const char *out, *arch, *cpu, *dump, *format, *plan;
    const char *versus;
    const char *gif;
    int64_t gif_episodes, gif_frames, gif_fps; /* 0 unless given */
    const char *init, *init_parts;
    int scoring; /* a TbScoring */
    int64_t keep;
    bool resume;
    bool greedy, no_graphs, no_fuse, profile, json;

    const char *environment, *seeds, *metric;
    int64_t trials, jobs, candidates;
    double trial_timeout;
    bool minimize, no_prune;

    const char **passed_on; /* the words of the options that are a binary's business */
    int passed_on_count;
} TbOptions;

/* The strings are those of `arguments`. Free the options whatever the status. */
TbStatus tb_options_parse(TbOptions *options, TbAudience audience, int count, char **arguments, TbError *error);
void tb_options_free(TbOptions *options);

TbSessionOptions tb_session_options(const TbOptions *options);

/* The words as a shell would need them, to be freed; or NULL. */
char *tb_command_line(int count, char **arguments);

typedef struct {
    const TbProgram *program;
    TbOptions options;
    const char *command_line; /* as the user typed it */
    double started;           /* when they did, by tb_now() */
} TbInvocation;

#endif
