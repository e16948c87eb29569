/* What the files of the Lua front end share. */
#ifndef TABULA_FRONT_TRACER_H
#define TABULA_FRONT_TRACER_H

#include <lauxlib.h>
#include <lua.h>
#include <time.h>

#include "beside.h"
#include "sites.h"

#define TB_SCRIPT_CHUNK "script#" /* and its number: what Lua calls a TbScript */
#define TB_LIBRARY_FOLDER "specs/lib/"

/* Fields of the Lua registry. */
#define TB_TENSOR_TYPE "Tensor"
#define TB_KEY_LIBRARY "tabula.library"   /* the library's globals */
#define TB_KEY_MODULES "tabula.modules"   /* the library's modules, by name */
#define TB_KEY_REQUIRED "tabula.required" /* and the spec's */
#define TB_KEY_SPEC "tabula.spec"         /* the spec's globals */
#define TB_KEY_INITS "tabula.inits"       /* initialisers, by variable id */

/* The Lua userdata. It is a variable, read afresh at each use, or else a node. With neither, it stands for a
 * Param that a layer has yet to make. */
typedef struct {
    TbNode *node;
    TbVar *var;
    bool rehearsed; /* made inside core.rehearse */
} TbTensor;

/* A call that the spec is about to make. */
typedef struct {
    const TbSite *site;
    int given;        /* arguments, counted as `written` is */
    bool after_table; /* the last that is written is a call, which gave a table and then more */
} TbCall;

/* The spec, or a module that it requires. All that is said here of the spec holds for those too. */
typedef struct {
    const char *path, *name; /* the spec has no name */
    TbTokens tokens;
    bool is_running;
} TbScript;

/* A running Lua function. A tail call keeps its caller's, which Lua's own stack forgets. */
typedef struct {
    TbLocation location;    /* the spec's line that it runs for */
    const char *called;     /* the library function that the spec called, if Lua knows its name */
    const TbScript *script; /* NULL for a function of the library */
    bool called_by_spec;
    bool began_in_library; /* before any tail call */
    int parameters;
} TbFrame;

typedef TB_LIST(const char *) TbNames;

typedef struct {
    const TbTraceOptions *options;
    TbGraph *graph;
    TB_LIST(TbFrame) frames;
    TB_LIST(TbScript *) scripts;
    TbBeside beside;
    TbSites sites;
    const char *doubt; /* a slip that stands unless this pass fixes a float */
    TbLocation doubt_place;
    TB_LIST(TbVar *) replaced; /* in their layers, by the spec */
    bool rehearsing;
    TbLocation train_location;      /* at which the spec first set `train` */
    TB_LIST(uint64_t) fingerprints; /* by node */
    TbCall call;
    bool left_library; /* whether the latest function to return was the library's */
    int64_t events;
    clock_t began;
    size_t lua_bytes;
    const TbVar *initialising;
    TbNames *fixed; /* floats known to be used as sizes; it grows, and the spec is then traced again */
} TbTracer;

static inline TbTracer *tb_tracer(lua_State *lua) { return *(TbTracer **)lua_getextraspace(lua); }
static inline TbGraph *tb_graph_of(lua_State *lua) { return tb_tracer(lua)->graph; }

/* locations.c: keeps graph->location at the spec's line, and names nodes after the locals that hold them */
void tb_follow_places(lua_State *lua);
const char *tb_called_function(lua_State *lua);          /* "NAME: ", or "" */
void tb_work_for(TbTracer *tracer, TbLocation location); /* as core.at does, for the C function that is running */
TbLocation tb_location_of(const TbTracer *tracer, lua_Integer line); /* from core.line */
int tb_lua_line(lua_State *lua);
int tb_lua_line_text(lua_State *lua);
int tb_lua_at(lua_State *lua);
int tb_lua_called_by_spec(lua_State *lua);
int tb_lua_arity(lua_State *lua);
int tb_lua_error(lua_State *lua); /* a message handler that never returns */

/* modules.c */
const char *tb_read_lua(const char *path);
void tb_push_chunk(lua_State *lua, const char *source, const char *name, const char *globals_key);
const TbScript *tb_script_at(const TbTracer *tracer, const char *text); /* whose chunk's name begins it, or NULL */
void tb_run_spec(lua_State *lua);
int tb_lua_require(lua_State *lua);

/* slips.c. A slip can be traced, but would not do what it says. It ends the process, unless the spec is of the first
 * edition */
void tb_slip(const TbTracer *tracer, const char *message);
void tb_check_arguments(lua_State *lua, lua_Debug *debug, TbCall call); /* as a function of the library is entered */
int tb_lua_site(lua_State *lua);                                        /* the W of sites.h */
int tb_lua_mentions(lua_State *lua);
int tb_lua_slip(lua_State *lua);
int tb_lua_warn(lua_State *lua);
int tb_lua_is_condition(lua_State *lua);

/* values.c. tb_give pushes a node and returns 1, to end a Lua function */
void tb_push_tensor(lua_State *lua, TbTensor tensor);
void tb_push_node(lua_State *lua, TbNode *node);
int tb_give(lua_State *lua, TbNode *node);
void tb_push_shape(lua_State *lua, TbShape shape);
const TbTensor *tb_made(lua_State *lua, const TbTensor *tensor); /* refuses one that a layer has yet to make */
TbNode *tb_to_node(lua_State *lua, int index);
TbVar *tb_to_var(lua_State *lua, int index);
int tb_to_int(lua_State *lua, int index);
int tb_list_item(lua_State *lua, int list, int position);
TbShape tb_to_shape(lua_State *lua, int index);

/* core.c and effects.c: the `core` table, which specs/lib/core.d.lua describes */
void tb_open_core(lua_State *lua);
extern const luaL_Reg tb_lua_effects[], tb_lua_file_values[], tb_lua_numbers[], tb_lua_rival[], tb_lua_tables[];

/* settings.c */
const char *tb_override_of(const TbTraceOptions *options, const char *name); /* its value, or NULL */
int tb_lua_hyper(lua_State *lua);
int tb_lua_fix(lua_State *lua);
void tb_read_steps(lua_State *lua);
void tb_check_overrides(lua_State *lua);

/* evaluation.c */
int tb_lua_evaluate(lua_State *lua);

/* fingerprint.c */
int tb_lua_fingerprint(lua_State *lua);

/* limits.c */
int tb_lua_limit(lua_State *lua);
void tb_check_space(const TbTracer *tracer); /* refuses a sweep that could take an option out of its range */

/* environment.c */
int tb_lua_environment(lua_State *lua);
int tb_lua_number(lua_State *lua);
int tb_lua_feed(lua_State *lua);
void tb_push_json(lua_State *lua, json_t *value);

/* origin.c: the folder that the spec's paths start from, and the text of origin.json, or NULL if a run needs none. For
 * a run folder's spec, they say what has moved or changed since the run */
const char *tb_spec_folder(const TbTraceOptions *options);
const char *tb_origin(const TbTraceOptions *options, const TbEnvironment *environment, const char *folder);

/* space.c */
void tb_read_space(lua_State *lua, struct TbSearchSpace *space);

/* names.c */
int tb_lua_parameters_in(lua_State *lua);
int tb_lua_contents(lua_State *lua);
void tb_name_variables(lua_State *lua);

#endif
