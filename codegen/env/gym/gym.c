/* The reader of environments in Python. Nothing is cached, since any file that Python imports may have changed. */
#include "gym.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/gym.h>
#include <tabula/json.h>

#include "modules.h"

/* A request to a worker is one message, which a socket's usual buffer must hold. */
enum { MOST_TASK_BYTES = 100000 };

/* The spec's parameters are for its own environment, and not for one that takes its place. */
static const char *write_task(const TbEnvRequest *request, bool is_given) {
    json_t *parameters = is_given ? json_object() : json_incref(request->parameters);
    json_t *task = json_pack("{ss ss so so sO sb}", "kind", is_given ? "given" : request->kind, "id", request->name,
                             "folder", tb_json_text(request->folder), "parameters", parameters, "options",
                             request->options, "first_edition", request->first_edition);
    char *text = task ? json_dumps(task, JSON_SORT_KEYS) : NULL;
    json_decref(task);
    if (!text) tb_fail(request->location, "the strings given to Env must be UTF-8");
    const char *kept = tb_format("%s", text);
    free(text);
    if (strlen(kept) > MOST_TASK_BYTES)
        tb_fail(request->location, "a Gymnasium environment's parameters can take at most %d bytes as JSON, not %zu",
                MOST_TASK_BYTES, strlen(kept));
    return kept;
}

static const char *describe(const TbGym *gym, TbLocation location) {
    char *text = NULL;
    TbError error;
    TbStatus status = tb_gym_describe(gym, &text, &error);
    if (status == TB_BAD_INPUT) tb_fail(location, "%s", error.message);
    tb_require(status, &error);
    const char *kept = tb_format("%s", text);
    free(text);
    return kept;
}

static void read_sizes(json_t *built, TbEnvironment *environment) {
    json_t *shape = NULL, *heads = NULL, *metrics = NULL, *item = NULL;
    int bytes = 0, masks = 0, scores = 0, turns = 0;
    if (json_unpack(built, "{so sb so si si sb sb sb so}", "obs_shape", &shape, "byte_observations", &bytes, "heads",
                    &heads, "continuous", &environment->continuous, "agents", &environment->agents, "turns", &turns,
                    "masks", &masks, "scores", &scores, "metrics", &metrics) != 0 ||
        json_array_size(shape) > (size_t)TB_COUNT(environment->obs_shape))
        tb_bug("the Python worker described an environment as %s", tb_json_dump(json_incref(built), 0));
    environment->byte_observations = bytes;
    environment->masks = masks;
    environment->scores = scores;
    environment->turns = turns;
    environment->waits_for_resets = turns && strcmp(json_string_value(json_object_get(built, "kind")), "gymvec") == 0;
    environment->is_indivisible = json_is_true(json_object_get(built, "indivisible"));
    size_t i = 0;
    json_array_foreach(shape, i, item) environment->obs_shape[environment->obs_rank++] = (int)json_integer_value(item);
    json_array_foreach(heads, i, item) TB_PUSH(environment->heads, (int)json_integer_value(item));
    json_array_foreach(metrics, i, item) TB_PUSH(environment->metrics, tb_format("%s", json_string_value(item)));
}

/* Gives what a binary must find again. */
static const char *read_description(const char *text, const TbEnvRequest *request, json_t *kept,
                                    TbEnvironment *environment) {
    json_t *description = json_loads(text, 0, NULL), *built = json_object_get(description, "built");
    read_sizes(built, environment);
    environment->more_facts = json_pack("{sO sO}", "normalizers", json_object_get(built, "normalizers"), "own_spaces",
                                        json_object_get(description, "own_spaces"));
    const char *too_wide = json_string_value(json_object_get(description, "not_for_export"));
    environment->not_for_export = too_wide ? tb_format("%s", too_wide) : NULL;
    environment->is_in_python = true;
    tb_gym_keep_modules(environment, request, json_object_get(description, "files"), kept);
    char *dumped = tb_json_dump(json_incref(built), 0);
    text = tb_format("%s", dumped);
    free(dumped);
    json_decref(description);
    return text;
}

const TbEnvironment *tb_gym_environment(const TbEnvRequest *request) {
    TbHostCode *host = TB_NEW(TbHostCode, 1);
    TbEnvironment *environment = TB_NEW(TbEnvironment, 1);
    *environment = (TbEnvironment){.host = host};
    json_t *kept = tb_gym_copies(request);
    TbGym gym = {.worker = tb_gym_program(request, tb_gym_modules_text(kept)),
                 .task = write_task(request, json_object_get(kept, TB_GIVEN_MODULE))};
    gym.built = read_description(describe(&gym, request->location), request, kept, environment);
    json_decref(kept);
    gym.worker = tb_gym_program(request, environment->modules);
    host->text = tb_format("#include <tabula/gym.h>\n\nstatic const TbGym gym = {\n    %s,\n    %s,\n    %s};\n\n"
                           "#include <gym/backend.h>\n",
                           tb_quoted(gym.worker), tb_quoted(gym.task), tb_quoted(gym.built));
    return environment;
}
