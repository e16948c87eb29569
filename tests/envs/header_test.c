/* Reading environment headers: what is measured, and that each mistake is reported at the user's own line. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tabula/files.h>
#include <unistd.h>

#include "base/process.h"
#include "read.h"
#include "support/harness.h"

static const TbLocation SPEC_PLACE = {"spec.lua", 7};

static const char *const WALK[] = {
    /* 1 */ "#include <tabula/env.h>",
    /* 2 */ "#ifndef ENV_LIMIT",
    /* 3 */ "#define ENV_LIMIT 50",
    /* 4 */ "#endif",
    /* 5 */ "#define OBS_SIZE 1",
    /* 6 */ "#define ACTIONS { 2 }",
    /* 7 */ "typedef struct { int x, tick; } Env;",
    /* 8 */ "static void env_reset(Env *env, Rng *rng) { env->x = rng_int(rng, 3) - 1; }",
    /* 9 */ "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = env->x / 5.0f; }",
    /* 10 */ "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {",
    /* 11 */ "    env->x += action[0].discrete[0] ? 1 : -1;",
    /* 12 */ "    return ++env->tick == ENV_LIMIT ? TRUNCATED : RUNNING;",
    /* 13 */ "}",
};

static const char *walk_with(int line, const char *replacement) {
    TbText text = {0};
    for (int i = 0; i < TB_COUNT(WALK); i++) tb_print(&text, "%s\n", i + 1 == line ? replacement : WALK[i]);
    return text.data;
}

static const char *write_header(const char *text) { return tb_test_write(tb_test_folder(), "walk.h", text); }

static const TbEnvironment *read_header(const char *path) { return read_with(path, NULL, SPEC_PLACE); }

/* Reads a header in a child, because a mistake exits. `variable` is NAME=value or NULL. */
static TbTestRun try_header(const char *path, const TbEnvParameter *parameter, const char *variable) {
    const char *log = tb_test_path("errors.txt");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(open(log, O_WRONLY | O_CREAT, 0600), STDERR_FILENO);
        if (variable) putenv(tb_format("%s", variable));
        read_with(path, parameter, SPEC_PLACE);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (TbTestRun){.command = tb_test_exists(path) && path[strlen(path) - 1] == 'h' ? tb_test_read(path) : path,
                       .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                       .output = "",
                       .errors = tb_test_read(log)};
}

static void assert_refused(TbTestRun run, const char *path, int line, const char *cause) {
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, line ? tb_format("%s:%d: ", path, line) : tb_format("%s: ", path));
    tb_assert_contains(run.errors, cause);
    assert_null(strstr(run.errors, "tb_"));
}

typedef struct {
    int replaced, blamed;
    const char *replacement, *cause;
} Mistake;

static void assert_all_refused(const Mistake *mistakes, int count, const char *variable) {
    for (const Mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        const char *path = write_header(walk_with(mistake->replaced, mistake->replacement));
        assert_refused(try_header(path, NULL, variable), path, mistake->blamed, mistake->cause);
    }
}

static void mistakes_in_c_are_placed(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {11, 11, "env->y = 1;", "'y'"},
        {11, 11, "env->x = (1;", "expected ')'"},
        {11, 11, "env->x = rand();", "what <tabula/env.h> has"},
        {11, 11, "env->x = erff(1);", "erff"},
        {11, 11, "env->x = rng_int(env, 2);", "incompatible pointer"},
        {11, 11, "env->x = sinf(env);", "incompatible type"},
        {11, 11, "int cells[env->x];", "variable length array"},
        {11, 11, "/* never closed", "never closed"},
        {13, 13, "env->x = 0;", "expected"},
        {4, 2, "", "unterminated"},
        {1, 1, "#include <stdio.h>", "cannot include <stdio.h>"},
        {1, 1, "#include \"absent.h\"", "cannot read 'absent.h': No such file"},
        {1, 1, "#include", "#include must be followed"},
        {1, 1, "#define M_PI 3", "M_PI belongs to <tabula/env.h>"},
        {1, 2, "#line 900\nint broken = ;", "expected expression"},
    };
    assert_all_refused(mistakes, TB_COUNT(mistakes), NULL);
}

static void hooks_and_macros_are_checked(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {8, 0, "", "does not define env_reset; write it like this: static void env_reset("},
        {8, 8, "static void env_rest(Env *env, Rng *rng) {}", "did you mean 'env_reset'"},
        {8, 8, "static void env_reset(Env *env) {}", "env_reset has the wrong type"},
        {8, 8, "void env_reset(Env *env, Rng *rng);", "'env_reset' is not defined"},
        {9, 9, "static void env_observe(Env *env, int agent, float *obs) {}", "const Env *env"},
        {10, 10, "static int env_step(Env *env, const Action *action, float *reward, Rng *rng) {", "static Outcome"},
        {1, 9, "#define OBS_TYPE uint8_t", "uint8_t *obs"},
        {1, 1, "#define OBS_TYPE double", "#define OBS_TYPE uint8_t, or float"},
        {5, 0, "", "does not define OBS_SIZE"},
        {5, 5, "#define OBS_SIZE 0", "whole number from 1"},
        {5, 5, "#define OBS_SIZE 1.5", "size 1.5"},
        {5, 5, "#define OBS_SIZE", "#define OBS_SIZE 4"},
        {5, 5, "#define OBS_SHAPE { 1, 1, 1, 1, 1 }", "at most 4"},
        {5, 5, "#define OBS_SHAPE { 60000, 60000, 60000 }", "at most 65536"},
        {1, 5, "#define OBS_SHAPE { 2, 3 }", "OBS_SHAPE has 6 elements"},
        {6, 6, "#define ACTION { 2 }", "did you mean 'ACTIONS'"},
        {6, 6, "#define ACTIONS 2", "#define ACTIONS { 2 }"},
        {6, 6, "#define ACTIONS { }", "ACTIONS is empty"},
        {6, 6, "#define ACTIONS { 2, -1 }", "size -1"},
        {1, 0, "#define METRICS { \"x\" }", "does not define env_metrics"},
        {13, 14, "}\n#define METRICS { \"x\", \"x\" }\nstatic void env_metrics(const Env *e, float *v) {}", "twice"},
        {13, 14, "}\n#define METRICS { \"a b\" }\nstatic void env_metrics(const Env *e, float *v) {}", "letters"},
    };
    assert_all_refused(mistakes, TB_COUNT(mistakes), NULL);
}

static void unsupported_features_are_named(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {1, 1, "#define AGENTS 1025", "at most 1024 agents"},
        {7, 7, "typedef struct { int x, tick, map[1 << 22]; } Env;", "Env has 16777224 bytes, and can have at most"},
        {6, 6, "#define CONTINUOUS 33", "from 1 to 32"},
        {1, 0, "#define HAS_MASK", "does not define env_mask"},
        {1, 0, "#define HAS_TURNS", "does not define env_acts"},
        {1, 0, "#define HAS_AGENT_STEP", "does not define env_agent_step"},
        {1, 0, "#define HAS_RESPAWN", "does not define env_agent_outcome"},
        {13, 15, "}\n#define HAS_TURNS\nstatic int env_acts(const Env *e, int a) { return 1; }", "has the wrong type"},
        {13, 15,
         "}\n#undef ACTIONS\n#define HAS_MASK\n#define ACTIONS { 70000 }\n"
         "static void env_mask(const Env *e, int a, bool *legal) {}",
         "1 to 65536 discrete choices"},
        {1, 1, "#define HAS_SAVE", "HAS_SAVE needs HOST_ONLY"},
    };
    assert_all_refused(mistakes, TB_COUNT(mistakes), NULL);
}

static void state_outside_the_bytes_of_env_is_refused(void **state) {
    (void)state;
    const Mistake mistakes[] = {
        {7, 8, "typedef struct { int x, tick;\nfloat *cells; } Env;", "cannot hold a pointer"},
        {7, 7, "typedef struct { int x, tick; void (*hook)(void); } Env;", "cannot hold a pointer"},
        {7, 7, "typedef const char *Text;\ntypedef struct { int x, tick; Text name[2]; } Env;", "pointer"},
        {7, 8, "typedef struct E Env;\nstruct In { int *p; };\nstruct E { int x, tick; struct In in; };", "pointer"},
        {1, 1, "static int episodes; int count(void) { return ++episodes; }", "'episodes' is a variable outside Env"},
        {1, 1, "float table[2] = {1, 2};", "make it const"},
        {11, 11, "static int x; x++;", "'x' is a variable outside Env"},
        {11, 11, "extern int elsewhere; env->x = elsewhere;", "'elsewhere' is not defined"},
    };
    assert_all_refused(mistakes, TB_COUNT(mistakes), NULL);
}

static const Mistake NOT_CPP[] = {
    {11, 11, "int new = 1; env->x = new;", "'new' is a keyword there"},
    {1, 1, "static int class(void) { return 1; }", "'class' is a keyword there"},
    {11, 11, "*env = (Env){1, 2};", "compound literals"},
    {11, 11, "int cells[3] = {[2] = 1};", "array designators"},
#ifndef __clang__ /* whose -Wc++-compat lets these through */
    {11, 11, "void *any = env; Env *same = any;", "Env *"},
    {12, 12, "int outcome = 1; return outcome;", "CUDA C++"},
#endif
};

static void c_that_nvrtc_refuses_is_placed(void **state) {
    (void)state;
    tb_test_need_cuda();
    const Mistake mistakes[] = {
        {11, 11, "Env fresh = {.tick = 0, .x = 1};", "out-of-order"},
        {11, 11, "env->x = __builtin_sinf(env->x);", "__builtin_sinf"},
        {7, 11, "typedef struct { int x, tick;\n#ifndef __CUDACC_RTC__\nint more;\n#endif\n} Env;",
         "sizeof(Env) differs"},
    };
    assert_all_refused(mistakes, TB_COUNT(mistakes), NULL);
    assert_all_refused(NOT_CPP, TB_COUNT(NOT_CPP), NULL);
}

static void most_of_that_is_found_without_nvrtc(void **state) {
    (void)state;
    const char *no_nvrtc = tb_format("TABULA_NVRTC=%s", tb_test_path("absent.so"));
    assert_all_refused(NOT_CPP, TB_COUNT(NOT_CPP), no_nvrtc);
    tb_assert_status(try_header("specs/envs/breakout.h", NULL, no_nvrtc), 0);
    tb_assert_status(try_header("specs/envs/cartpole.h", NULL, no_nvrtc), 0);
}

static void parameters_are_checked(void **state) {
    (void)state;
    const char *path = write_header(walk_with(1, "/* ENV_IN_COMMENT */"));
    assert_refused(try_header(path, &(TbEnvParameter){"limt", "3"}, NULL), "spec.lua", 7, "did you mean 'limit'");
    assert_refused(try_header(path, &(TbEnvParameter){"in_comment", "3"}, NULL), "spec.lua", 7, "it has limit");
    path = write_header(walk_with(2, "#if 1"));
    assert_refused(try_header(path, &(TbEnvParameter){"limit", "3"}, NULL), path, 3, "#ifndef ENV_LIMIT");
    path = "specs/envs/breakout.h";
    TbTestRun run = try_header(path, &(TbEnvParameter){"frameskip", "0"}, NULL);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "frameskip must be at least 1");
}

static void files_and_tools_that_cannot_be_used_are_named(void **state) {
    (void)state;
    assert_refused(try_header(tb_test_path("absent.h"), NULL, NULL), "spec.lua", 7, "absent.h: No such file");
    assert_refused(try_header("specs/envs", NULL, NULL), "spec.lua", 7, "Is a directory");
    const char *path = write_header("");
    assert_refused(try_header(path, NULL, NULL), path, 0, "does not define Env");
    TbError error;
    assert_int_equal(tb_file_write(path, "#\0i\0f\0", 6, TB_WRITE_PLAIN, &error), TB_OK);
    assert_refused(try_header(path, NULL, NULL), path, 0, "UTF-8");
    TbTestRun run = try_header(write_header(walk_with(0, "")), NULL, tb_format("CC=%s", tb_test_path("absent-cc")));
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "absent-cc");
}

static void sizes_are_measured_and_follow_parameters(void **state) {
    (void)state;
    const char *path =
        write_header("#include <math.h>\n#include <string.h>\n"
                     "#ifdef NEVER\n#include <stdio.h>\n#include \"absent.h\"\n#endif\n"
                     "enum { DEPTH = 3 };\n"
                     "#define OBS_SHAPE { DEPTH, ENV_SIDE, ENV_SIDE }\n"
                     "#define OBS_TYPE uint8_t\n#define AGENTS 1\n#define PICTURE { 8, 8 }\n"
                     "#define ACTIONS { 2, ENV_SIDE * 2, 257 }\n"
                     "#define METRICS { \"score\", \"best/tile\" }\n"
                     "typedef struct { const int *at; } Cursor;\n"
                     "static const char *const NAMES[] = {\"a\", \"b\"};\n"
                     "typedef struct Env { enum { ONE = DEPTH * DEPTH } kind; unsigned bits : DEPTH * 2;\n"
                     "    int Cursor; uint8_t cells[ENV_SIDE * ENV_SIDE]; } Env, *EnvPointer;\n"
                     "void env_reset(EnvPointer env, Rng *rng) { memset(env, 0, sizeof *env); }\n"
                     "void env_observe(const Env *env, int agent, uint8_t obs[]) { *obs = *NAMES[agent]; }\n"
                     "Outcome env_step(Env *env, const Action *a, float *r, Rng *rng) { return RUNNING; }\n"
                     "void env_metrics(const Env *env, float *values) {}\n"
                     "void env_draw(const Env *env, Canvas *canvas) {}");
    for (int read = 0; read < 4; read++) {
        int side = read % 2 ? 4 : 10;
        const TbEnvironment *environment =
            read_with(path, &(TbEnvParameter){"side", tb_format("%d", side)}, SPEC_PLACE);
        assert_int_equal(environment->state_bytes, 12 + side * side);
        assert_int_equal(environment->obs_rank, 3);
        assert_memory_equal(environment->obs_shape, ((int[]){3, side, side}), 3 * sizeof(int));
        assert_int_equal(environment->heads.count, 3);
        assert_memory_equal(environment->heads.items, ((int[]){2, 2 * side, 257}), 3 * sizeof(int));
        assert_int_equal(environment->picture.width, 8);
        assert_int_equal(environment->metrics.count, 2);
        assert_string_equal(environment->metrics.items[1], "best/tile");
    }
}

static void a_picture_is_measured_and_checked(void **state) {
    (void)state;
    const char *example = tb_test_example("docs/environments.md", "## Pictures", "c");
    const char *path = write_header(tb_format("%s%s", walk_with(0, ""), example));
    for (int read = 0; read < 2; read++)
        assert_memory_equal(&read_header(path)->picture, (&(TbPicture){240, 80, 5}), sizeof(TbPicture));

    static const struct {
        const char *lines, *cause;
    } mistakes[] = {
        {"#define PICTURE { 8 }\nvoid env_draw(const Env *env, Canvas *canvas) {}", "a width and a height"},
        {"#define PICTURE { 8, 2049 }\nvoid env_draw(const Env *env, Canvas *canvas) {}", "from 1 to 2048"},
        {"#define PICTURE \"walk.png\"\nvoid env_draw(const Env *env, Canvas *canvas) {}", "PICTURE cannot be used"},
        {"void env_draw(Env *env) {}\n#define PICTURE { 8, 8 }", "env_draw has the wrong type"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        path = write_header(tb_format("%s#include <tabula/canvas.h>\n%s", walk_with(0, ""), mistakes[i].lines));
        assert_refused(try_header(path, NULL, NULL), path, 15, mistakes[i].cause);
    }
    path = write_header(walk_with(13, "}\nvoid env_draw(const Env *env, Canvas *canvas) { canvas_clear(canvas, 0); }"));
    assert_refused(try_header(path, NULL, NULL), path, 14, "include <tabula/canvas.h>");
}

static void a_header_without_the_canvas_keeps_its_names(void **state) {
    (void)state;
    const char *own = "#define canvas_clear(x) 0\nstatic int canvas_rect(int x) { return x; }\n"
                      "typedef struct Canvas { int ink; } Canvas;\n#define PICTURE { 8, 8 }\n"
                      "void env_draw(const Env *env, Canvas *canvas) { canvas->ink = canvas_rect(canvas_clear(1)); }";
    assert_int_equal(read_header(write_header(tb_format("%s%s", walk_with(0, ""), own)))->picture.width, 0);
    own = "#define PICTURE \"walk.png\"\nvoid env_draw(Env *env) {}";
    assert_int_equal(read_header(write_header(tb_format("%s%s", walk_with(0, ""), own)))->picture.width, 0);
}

static void includes_are_pasted_and_keep_their_lines(void **state) {
    (void)state;
    const char *folder = tb_format("%s/it's a \"földer\" $x", tb_test_folder());
    TbError error;
    assert_int_equal(tb_folder_make(tb_format("%s/sub dir", folder), &error), TB_OK);
    tb_test_write(folder, "sub dir/a.h",
                  "\xEF\xBB\xBF#pragma once\r\n#include \"b.h\" /* two\r\nlines */\r\nenum { A };");
    tb_test_write(folder, "sub dir/b.h",
                  "#pragma once\n#include \"a.h\"\n// caf\xE9 \xE2\x86\x92\n#define B \\\r\n 1\n");
    const char *includes = "#include \"sub dir/a.h\"\r\n  #  include \"sub dir/a.h\" // again\r\nenum { C = A + B };";
    const char *path = tb_test_write(folder, "walk.h", walk_with(1, includes));
    const TbEnvironment *first = read_header(path), *moved = read_header(write_header(first->source));
    assert_string_equal(moved->source, first->source);
    assert_string_equal(moved->wrapped, first->wrapped);
    assert_null(strstr(first->wrapped, "lder"));

    tb_test_write(folder, "walk.h", walk_with(1, tb_format("%s\r\nint late = ;", includes)));
    assert_refused(try_header(path, NULL, NULL), path, 4, "expected expression");
    const char *inner = tb_test_write(folder, "sub dir/b.h", "#pragma once\r\n\r\nint early = ;\r\n");
    assert_refused(try_header(path, NULL, NULL), inner, 3, "expected expression");
}

static void a_second_read_needs_no_compiler(void **state) {
    (void)state;
    const char *path = write_header(walk_with(1, tb_format("/* %s */", tb_test_folder())));
    const char *folder = tb_test_folder();
    const char *script = tb_format("#!/bin/sh\n[ -e %s/broken ] || exec " TB_CC " \"$@\"\nexit 1\n", folder);
    const char *compiler = tb_test_write(folder, "cc", script), *variable = tb_format("CC=%s", compiler);
    tb_assert_status(try_header(path, NULL, variable), 3);
    assert_int_equal(chmod(compiler, 0700), 0);
    tb_assert_status(try_header(path, NULL, variable), 0);
    tb_test_write(folder, "broken", "");
    tb_assert_status(try_header(path, NULL, variable), 0);

    /* Another compiler of the same name may measure it differently. */
    assert_int_equal(chmod(tb_test_write(folder, "cc", tb_format("%s\n", script)), 0700), 0);
    tb_assert_status(try_header(path, NULL, variable), 3);
}

static void the_shipped_environments_read(void **state) {
    (void)state;
    const TbEnvironment *cartpole = read_header("specs/envs/cartpole.h"),
                        *breakout = read_header("specs/envs/breakout.h");
    assert_true(cartpole->obs_shape[0] == 4 && cartpole->heads.items[0] == 2 && cartpole->metrics.count == 0);
    assert_true(breakout->obs_shape[0] == 118 && breakout->heads.items[0] == 3 && breakout->metrics.count == 1);
    assert_string_equal(breakout->source, tb_test_read("specs/envs/breakout.h"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_c_are_placed),
        cmocka_unit_test(hooks_and_macros_are_checked),
        cmocka_unit_test(unsupported_features_are_named),
        cmocka_unit_test(state_outside_the_bytes_of_env_is_refused),
        cmocka_unit_test(c_that_nvrtc_refuses_is_placed),
        cmocka_unit_test(most_of_that_is_found_without_nvrtc),
        cmocka_unit_test(parameters_are_checked),
        cmocka_unit_test(files_and_tools_that_cannot_be_used_are_named),
        cmocka_unit_test(sizes_are_measured_and_follow_parameters),
        cmocka_unit_test(a_picture_is_measured_and_checked),
        cmocka_unit_test(a_header_without_the_canvas_keeps_its_names),
        cmocka_unit_test(includes_are_pasted_and_keep_their_lines),
        cmocka_unit_test(a_second_read_needs_no_compiler),
        cmocka_unit_test(the_shipped_environments_read),
    };
    /* Facts that an earlier run cached would spare the code under test. */
    setenv("TABULA_CACHE", tb_test_folder(), 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
