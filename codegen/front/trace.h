/* Runs a spec, and gives the graph that it builds. */
#ifndef TABULA_FRONT_TRACE_H
#define TABULA_FRONT_TRACE_H

#include "ir/ir.h"

/* A run folder has this file if its environment is on the host, and so may need files that the folder does not keep. */
#define TB_ORIGIN_FILE "origin.json"

typedef struct {
    const char *spec;             /* path of the spec */
    const char *root;             /* the folder that holds specs/lib, specs/envs and codegen/prelude */
    const char *environment;      /* if not NULL, the header to read whatever Env() names: a run folder's own copy */
    const char *modules;          /* if not NULL, a run folder's copy of the Python modules that Env() imports */
    const char *files;            /* if not NULL, a checkpoint's files.json, which stands in for all beside the spec */
    const char *const *overrides; /* "key=value" */
    int override_count;
    /* Whether overrides of run-time floats become the program's defaults. Without it the output does not depend on
     * them, and the caller passes them to the binary. */
    bool bake_floats;
    /* The spec is that of a run that began in the first edition of the language, and must mean what it meant then. Its
     * slips are warnings. */
    bool first_edition;
    const char *resumed_run;               /* the folder of a run that it resumes, or NULL */
    const struct json_t *resumed_settings; /* that run's: its floats replace the defaults */
    bool exports;          /* traces one more step of the policy, for its ports. Such a graph is not for planning */
    bool samples;          /* that step also has the input `sample`, which chooses a draw over the likeliest action */
    bool only_environment; /* runs the spec, and traces nothing */
    bool records;          /* gives evaluation the outputs of TB_ROLE_EVAL_RECORD */
    bool probe;            /* adds what <tabula/probe.h> describes */
    bool dumps;            /* keeps what the spec gives to `dump` */

    /* For `eval --versus` with another spec. That is traced with `is_rival`, much as with `exports`, and its graph is
     * then the `rival` in this spec's evaluation. */
    bool is_rival;
    const TbGraph *rival;

    bool changes_environment; /* for `eval` in another environment than the run's */

    /* For a sweep. Each environment and module is copied into `kept_environments` when it is first read, and read from
     * there ever after. If `spec` is a copy, its paths are relative to `original_spec`. */
    const char *kept_environments, *original_spec;
    struct TbSearchSpace *space; /* if not NULL, the spec must have a `sweep` table, which is read into it */
} TbTraceOptions;

/* Every variable has its name, and every entry its blocks. Exits through tb_fail on a mistake in the spec. */
TbGraph *tb_trace(const TbTraceOptions *options);

/* By id, the nodes that the graph's `outputs` need. A draw needs no others. */
bool *tb_nodes_of_ports(const TbGraph *graph);

#endif
