/* Finds how to compile the spec that a run folder keeps. */
#include <string.h>

#include <tabula/checkpoint.h>

#include "command.h"

/* Every setting that the run resolved, as an override. One that JSON could not hold was left at its default. */
static TbWords saved_overrides(json_t *settings) {
    TbWords overrides = {0};
    for (void *item = json_object_iter(settings); item; item = json_object_iter_next(settings, item)) {
        const char *text = tb_override_text(json_object_iter_value(item));
        if (text) TB_PUSH(overrides, tb_format("%s=%s", json_object_iter_key(item), text));
    }
    return overrides;
}

bool tb_was_edited(const char *folder, TbSource source) {
    uint64_t hash = tb_source_hash_of(tb_format("%s/%s", folder, tb_source_name(source)));
    return hash && tb_folder_holds(folder, TB_SOURCES_FOLDER) &&
           !tb_path_exists(tb_source_kept(folder, source, hash).text);
}

/* NULL if the checkpoint had no such file. */
static const char *source_of(const TbCheckpoint *checkpoint, const char *path, const char *folder, TbSource source) {
    const char *name = tb_source_name(source);
    TbPath found = tb_source_find(folder, source, checkpoint->makers, tb_checkpoint_iteration(checkpoint, NULL));
    if (!*found.text && checkpoint->makers.hashes[source])
        tb_give_up(TB_BAD_INPUT,
                   "%s was made by another %s than any that %s keeps; put it back in its own run's folder", path, name,
                   folder);
    if (strstr(found.text, "/" TB_SOURCES_FOLDER "/") && source != TB_SOURCE_ENV && tb_was_edited(folder, source))
        fprintf(stderr, "tabula: %s/%s has been edited, so the checkpoint plays by the one that made it, %s\n", folder,
                name, found.text);
    return *found.text ? tb_format("%s", found.text) : NULL;
}

TbCompileOptions tb_options_of_run(const TbOptions *options, const char *path) {
    TbCheckpoint checkpoint;
    TB_REQUIRE(tb_checkpoint_open, &checkpoint, path);
    const char *folder = tb_format("%s", tb_run_folder_of(path).text);
    if (!tb_folder_holds(folder, "spec.lua"))
        tb_give_up(TB_BAD_INPUT, "%s has no spec.lua: a checkpoint needs its run's folder, except for `BIN eval`",
                   folder);
    TbWords saved = saved_overrides(checkpoint.settings);
    TbCompileOptions wanted = tb_compile_options(options);
    wanted.trace.original_spec = tb_format("%s/spec.lua", folder);
    wanted.trace.spec = source_of(&checkpoint, path, folder, TB_SOURCE_SPEC);
    wanted.trace.environment = source_of(&checkpoint, path, folder, TB_SOURCE_ENV);
    wanted.trace.modules = source_of(&checkpoint, path, folder, TB_SOURCE_MODULES);
    wanted.trace.files = source_of(&checkpoint, path, folder, TB_SOURCE_FILES);
    tb_checkpoint_close(&checkpoint);
    wanted.trace.first_edition = tb_began_in_first_edition(folder);
    tb_take_kept_plan(&wanted, folder);
    wanted.trace.overrides = saved.items;
    wanted.trace.override_count = saved.count;
    return wanted;
}
