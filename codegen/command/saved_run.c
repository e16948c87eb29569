/* Finds how to compile the spec that a run folder keeps. */
#include <libgen.h>
#include <unistd.h>

#include <tabula/checkpoint.h>

#include "command.h"

/* Every setting that the run resolved, as an override. One that JSON could not hold was left at its default. */
static TbWords saved_overrides(const char *path) {
    TbCheckpoint checkpoint;
    TbError error;
    tb_require(tb_checkpoint_open(&checkpoint, path, &error), &error);
    TbWords overrides = {0};
    for (void *item = json_object_iter(checkpoint.settings); item;
         item = json_object_iter_next(checkpoint.settings, item)) {
        const char *text = tb_override_text(json_object_iter_value(item));
        if (text) TB_PUSH(overrides, tb_format("%s=%s", json_object_iter_key(item), text));
    }
    tb_checkpoint_close(&checkpoint);
    return overrides;
}

/* A checkpoint lies in its run's folder, or in checkpoints/ under it. */
static const char *run_folder_of(const char *checkpoint) {
    const char *folder = dirname(tb_format("%s", checkpoint));
    if (access(tb_format("%s/spec.lua", folder), F_OK) == 0) return folder;
    if (access(tb_format("%s/../spec.lua", folder), F_OK) == 0 &&
        access(tb_format("%s/../config.json", folder), F_OK) == 0)
        return tb_format("%s/..", folder);
    tb_give_up(TB_BAD_INPUT, "%s has no spec.lua: a checkpoint needs its run's folder, except for `BIN eval`", folder);
}

TbCompileOptions tb_options_of_run(const TbOptions *options, const char *checkpoint) {
    TbWords saved = saved_overrides(checkpoint);
    const char *folder = run_folder_of(checkpoint);
    TbCompileOptions wanted = tb_compile_options(options);
    wanted.spec = tb_format("%s/spec.lua", folder);
    const char *header = tb_format("%s/env.h", folder);
    if (tb_path_exists(header)) wanted.environment = header;
    wanted.first_edition = tb_began_in_first_edition(folder);
    tb_take_kept_plan(&wanted, folder);
    wanted.overrides = saved.items;
    wanted.override_count = saved.count;
    return wanted;
}
