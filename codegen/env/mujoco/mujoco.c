/* Finds MuJoCo, has it measure the model, and reads codegen/prelude/mujoco/task.h as a header of those sizes. */
#include "mujoco.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/suggest.h>

#include "base/own_files.h"
#include "base/toolchain.h"

/* Gymnasium's tasks of these names, as far as they differ from the header's defaults. */
static const char *const TASKS[] = {"HalfCheetah-v5", "Hopper-v5", "Walker2d-v5"};
#define UPRIGHT                                                                                             \
    "\"frame_skip\": 4, \"ctrl_cost_weight\": 0.001, \"healthy_reward\": 1, \"reset_noise_scale\": 0.005, " \
    "\"normal_velocities\": false, \"velocity_clip\": 10, "
static const char *const TASK_PARAMETERS[TB_COUNT(TASKS)] = {
    "{}",
    "{" UPRIGHT "\"min_height\": 0.7, \"max_angle\": 0.2, \"max_state\": 100}",
    "{" UPRIGHT "\"min_height\": 0.8, \"max_height\": 2, \"max_angle\": 1}",
};

static json_t *parameters_of(const TbEnvRequest *request) {
    const json_t *given = json_object_get(request->parameters, "task");
    const char *task = given ? json_string_value(given) : TASKS[0];
    for (int i = 0; task && i < TB_COUNT(TASKS); i++) {
        if (strcmp(task, TASKS[i]) != 0) continue;
        json_t *parameters = json_loads(TASK_PARAMETERS[i], 0, NULL);
        json_object_update(parameters, request->parameters);
        json_object_del(parameters, "task");
        return parameters;
    }
    tb_fail(request->location, "the parameter 'task' must be %s, %s or %s", TASKS[0], TASKS[1], TASKS[2]);
}

static void add_defines(TbEnvRequest *request) {
    json_t *parameters = parameters_of(request), *value = NULL;
    const char *name = NULL;
    json_object_foreach(parameters, name, value) {
        if (!json_is_number(value) && !json_is_boolean(value))
            tb_fail(request->location, "the environment's parameter '%s' must be a number or a boolean", name);
        double number = json_is_number(value) ? json_number_value(value) : json_is_true(value);
        TB_PUSH(request->defines, (TbEnvParameter){tb_format("%s", name), tb_format("%s", tb_show_exact(number).text)});
    }
    json_decref(parameters);
}

/* Env's options for a host header. A release of MuJoCo has its library in lib/, and the Python package at its top. */
static json_t *options_for_library(const TbEnvRequest *request) {
    const char *given = json_string_value(json_object_get(request->options, "home"));
    const char *home = given ? tb_env_path(request, given) : tb_variable("MUJOCO_HOME", NULL);
    if (!home) return json_pack("{s[s]}", "libraries", "mujoco");
    glob_t found;
    TbPath whole;
    TbText pattern = {0};
    for (const char *at = realpath(home, whole.text) ? whole.text : ""; *at; at++) tb_print(&pattern, "\\%c", *at);
    if (!pattern.size || glob(tb_format("%s{,/lib}/libmujoco.so*", pattern.data), GLOB_BRACE, NULL, &found) != 0)
        tb_fail(request->location, "MuJoCo's libmujoco.so is not in %s, or in its lib/", home);
    json_t *options =
        json_pack("{s[s] s[s]}", "libraries", found.gl_pathv[0], "includes", tb_format("%s/include", whole.text));
    globfree(&found);
    if (!options) tb_fail(request->location, "the path of MuJoCo must be UTF-8");
    return options;
}

/* Gives the macros of the model's sizes. */
static const char *measure(const TbEnvRequest *request, const char *model) {
    TbHostCode code = {0};
    tb_env_add_host_options(&code, request);
    const char *program = tb_format("%s/measure", tb_scratch());
    TbWords words = tb_host_compiler();
    TB_EACH(flag, code.flags) TB_PUSH(words, flag);
    TB_ADD_WORDS(words, tb_format("%s/codegen/prelude/mujoco/measure.c", request->root), "-o", program);
    TB_EACH(word, code.libraries) TB_PUSH(words, word);
    TbProcess build = tb_process_of(words), run = {.arguments = (const char *[]){program, model, NULL}};
    run.folder = tb_scratch(); /* where MuJoCo may leave a log */
    if (!tb_process_run(&build, 1))
        tb_fail(request->location,
                "MuJoCo's C library was not found: install it, or name its folder in MUJOCO_HOME\n%.1500s",
                tb_string(&build.errors));
    if (!tb_process_run(&run, 1)) tb_fail(request->location, "%s: %.3000s", model, tb_string(&run.errors));
    return strstr(tb_string(&run.output), "#define");
}

const TbEnvironment *tb_mujoco_environment(const TbEnvRequest *request) {
    const char *model = tb_env_path(request, request->name);
    if (!tb_path_exists(model))
        tb_fail(request->location, "cannot find the model '%s': there is no %s", request->name, model);
    TbEnvRequest header = *request;
    header.options = options_for_library(request);
    add_defines(&header);
    const char *task = tb_read_own(tb_format("%s/codegen/prelude/mujoco/task.h", request->root), NULL);
    header.name = tb_write_text(tb_scratch(), "mujoco_task.h",
                                tb_format("%s#define MODEL %s\n%s", measure(&header, model), tb_quoted(model), task));
    TbEnvironment *environment = TB_COPY(*tb_header_environment(&header));
    json_decref(header.options);
    environment->source = NULL; /* a run keeps no header, since it holds this machine's paths */
    TB_PUSH(environment->other_files, model);
    return environment;
}
