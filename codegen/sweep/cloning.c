/* Gives a member another's run folder. The logs go with the state, so a folder always tells how its weights came about.
 * The seed stays, or the two would meet the same random numbers from then on. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tabula/checkpoint.h>

#include "pbt.h"

static const char LATEST[] = "latest.safetensors", OUTPUT[] = "output.log";

static const char *inside(const char *folder, const char *name) { return tb_format("%s/%s", folder, name); }

static _Noreturn void cannot(const char *deed, const char *path) {
    tb_give_up(TB_NO_RESOURCE, "cannot %s %s: %s; --resume will go on from here", deed, path, strerror(errno));
}

/* The rest tell of the member, and not of its state. It gets a new trial.json when it next trains. */
static bool travels(const char *name) {
    return strcmp(name, LATEST) != 0 && strcmp(name, OUTPUT) != 0 && strcmp(name, "trial.json") != 0;
}

/* No piece of bulk state ever changes, so two runs can share its bytes where the file system has links. */
static void copy_files(const char *from, const char *to, bool (*is_wanted)(const char *name), bool may_link) {
    DIR *listing = opendir(from);
    if (!listing && errno == ENOENT) return;
    if (!listing) cannot("list", from);
    TB_REQUIRE(tb_folder_make, to);
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        TbPath source = tb_path("%s/%s", from, entry->d_name), copy = tb_path("%s/%s", to, entry->d_name);
        if (tb_is_folder(source.text) || (is_wanted && !is_wanted(entry->d_name))) continue;
        if (!may_link || link(source.text, copy.text) != 0) TB_REQUIRE(tb_file_copy, source.text, copy.text);
    }
    closedir(listing);
    tb_folder_sync(to);
}

/* A run cannot go back to a checkpoint of another seed, so checkpoints/ stays behind. */
static void clone_run(const char *source, const char *own, int64_t seed, const char *clone) {
    copy_files(source, clone, travels, false);
    copy_files(inside(source, TB_SOURCES_FOLDER), inside(clone, TB_SOURCES_FOLDER), NULL, false);
    copy_files(inside(source, TB_BULK_FOLDER), inside(clone, TB_BULK_FOLDER), NULL, true);
    if (tb_folder_holds(own, OUTPUT)) TB_REQUIRE(tb_file_copy, inside(own, OUTPUT), inside(clone, OUTPUT));
    TB_REQUIRE(tb_checkpoint_reseed, inside(source, LATEST), seed, inside(clone, LATEST));
}

static const char *waiting_room(const TbStudy *study, int number) {
    return tb_format("%s/.after-round-%d", study->folder, number);
}

static const char *clone_for(const char *room, const TbTrial *trial) {
    return tb_format("%s/%" PRId64, room, trial->number);
}

void tb_clones_prepare(const TbStudy *study, TbRound round, int number) {
    const char *room = waiting_room(study, number);
    tb_folder_remove(room);
    TB_EACH(member, round.members)
        if (member.source != member_at)
            clone_run(tb_trial_folder(study, &round.members.items[member.source].trial),
                      tb_trial_folder(study, &member.trial), member.trial.seed, clone_for(room, &member.trial));
    tb_folder_sync(room);
    tb_folder_sync(study->folder);
}

void tb_clones_install(const TbStudy *study, TbRound round, int number) {
    const char *room = waiting_room(study, number);
    TB_EACH(member, round.members) {
        const char *clone = clone_for(room, &member.trial), *folder = tb_trial_folder(study, &member.trial);
        if (!tb_path_exists(clone)) continue;
        tb_folder_remove(folder);
        if (rename(clone, folder) != 0) cannot("replace", folder);
    }
    rmdir(room);
    tb_folder_sync(study->folder);
}
