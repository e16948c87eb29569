/* The oracle: runs a spec's graph, as it was traced, in float64. It is slow and plain, and it shares nothing with the
 * planner or the kernels but the environment and the definitions of random draws. Integers are exact up to 2^53.
 *
 * As in the harness, anything that goes wrong fails the current test. */
#ifndef TABULA_TEST_ORACLE_H
#define TABULA_TEST_ORACLE_H

#include "ir/ir.h"

#include <tabula/random.h>

/* The calls of "environment.h", compiled for this host. */
typedef struct {
    void (*reset)(void *env, Rng *rng);
    void (*observe)(const void *env, int agent, float *obs, int stride);
    void (*step)(void *env, const float *action, float *result, int stride, Rng *rng);
    bool (*rules)(const void *env, int agent, float *rules, int stride);
} TbOracleEnvironment;

TbOracleEnvironment tb_oracle_environment(const TbEnvironment *environment);

typedef struct {
    const TbVar *var;
    size_t count;
    double *values;       /* [row][step][feature] */
    unsigned char *bytes; /* instead, of a U8 variable */
} TbOracleVar;

typedef struct {
    double *values; /* [row][step][feature], without the axes that the node lacks */
    bool *known;    /* [row][step] */
} TbOracleNode;

typedef struct {
    TbGraph *graph; /* with its state table */
    TbOracleEnvironment environment;
    TbOracleVar *vars;    /* by id */
    TbOracleNode *nodes;  /* by id */
    const bool *observed; /* by id */
    int turns[TB_LOOP_DEPTH];
    bool bf16;          /* rounds the operands of a product with rows, as tensor cores do */
    bool tf32;          /* with that, it rounds those of a large product without rows, as a GPU does */
    bool hold_detached; /* makes each `detach` keep the value that it last had, as differentiation supposes */
} TbOracle;

/* Traces the spec at `path`, sets its inputs and runs `init`. `overrides` is "key=value" words. */
TbOracle *tb_oracle_open(const char *path, const char *overrides, int64_t seed);
void tb_oracle_close(TbOracle *oracle);
void tb_oracle_run(TbOracle *oracle, TbEntry entry);

TbOracleVar *tb_oracle_var(const TbOracle *oracle, const char *name);

/* A copy of every variable, by id; and putting it back. */
TbOracleVar *tb_oracle_save(const TbOracle *oracle);
void tb_oracle_restore(TbOracle *oracle, const TbOracleVar *saved);

/* Compares each state buffer with the checkpoint of `run`, and each metric with its last log line. Floats may miss by
 * `relative` of their buffer's largest, plus `absolute`. Gives a line for each that differs, so "" when all agree. */
const char *tb_oracle_differences(const TbOracle *oracle, const char *run, double relative, double absolute);

#endif
