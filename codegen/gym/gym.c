/* The reader of Gymnasium's environments. Nothing is cached, since any file that Python imports may have changed. */
#include "gym.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/gym.h>

#include "../command/command.h"
#include "../command/tables.h"

/* A request to a worker is one message, which a socket's usual buffer must hold. */
enum { MOST_TASK_BYTES = 100000 };

static const char *write_task(const TbEnvRequest *request) {
    json_t *task = json_pack("{ss so sO sO}", "id", request->name, "folder", tb_json_text(request->folder),
                             "parameters", request->parameters, "options", request->options);
    char *text = task ? json_dumps(task, JSON_SORT_KEYS) : NULL;
    json_decref(task);
    if (!text) tb_fail(request->place, "the strings given to Env must be UTF-8");
    const char *kept = tb_format("%s", text);
    free(text);
    if (strlen(kept) > MOST_TASK_BYTES)
        tb_fail(request->place, "a Gymnasium environment's parameters can take at most %d bytes as JSON, not %zu",
                MOST_TASK_BYTES, strlen(kept));
    return kept;
}

static const char *describe(const TbGym *gym, TbPlace place) {
    char *text = NULL;
    TbError error;
    TbStatus status = tb_gym_describe(gym, &text, &error);
    if (status == TB_BAD_INPUT) tb_fail(place, "%s", error.message);
    tb_require(status, &error);
    const char *kept = tb_format("%s", text);
    free(text);
    return kept;
}

/* Gives what a binary must find again, which is all but the list of files. */
static const char *read_description(const char *text, TbEnvironment *environment) {
    json_t *description = json_loads(text, 0, NULL), *shape = NULL, *heads = NULL, *metrics = NULL, *item = NULL;
    int bytes = 0, masks = 0;
    if (json_unpack(description, "{so sb so si sb so}", "obs_shape", &shape, "byte_observations", &bytes, "heads",
                    &heads, "continuous", &environment->continuous, "masks", &masks, "metrics", &metrics) != 0 ||
        json_array_size(shape) > (size_t)TB_COUNT(environment->obs_shape))
        tb_bug("the Python worker described an environment as %s", text);
    environment->byte_observations = bytes;
    environment->masks = masks;
    size_t i = 0;
    json_array_foreach(shape, i, item) environment->obs_shape[environment->obs_rank++] = (int)json_integer_value(item);
    json_array_foreach(heads, i, item) TB_PUSH(environment->heads, (int)json_integer_value(item));
    json_array_foreach(metrics, i, item) TB_PUSH(environment->metrics, tb_format("%s", json_string_value(item)));
    json_array_foreach(json_object_get(description, "files"), i, item)
        TB_PUSH(environment->other_files, tb_format("%s", json_string_value(item)));
    json_object_del(description, "files");
    char *rest = tb_json_dump(description, 0);
    text = tb_format("%s", rest);
    free(rest);
    return text;
}

const TbEnvironment *tb_gym_environment(const TbEnvRequest *request) {
    const char *path = tb_format("%s/codegen/prelude/gym/worker.py", request->root);
    TbGym gym = {.worker = tb_read_file(path, NULL)};
    if (!gym.worker) tb_fail(request->place, "cannot read Tabula's own %s: %s", path, strerror(errno));
    gym.task = write_task(request);

    TbHostCode *host = TB_NEW(TbHostCode, 1);
    TbEnvironment *environment = TB_NEW(TbEnvironment, 1);
    *environment = (TbEnvironment){.agents = 1, .host = host};
    gym.built = read_description(describe(&gym, request->place), environment);
    host->text = tb_format("#include <tabula/gym.h>\n\nstatic const TbGym gym = {\n    %s,\n    %s,\n    %s};\n\n"
                           "#include <gym/backend.h>\n",
                           tb_quoted(gym.worker), tb_quoted(gym.task), tb_quoted(gym.built));
    return environment;
}
