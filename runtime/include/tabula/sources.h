/* Which spec and environment made a checkpoint, and where its run folder keeps them.
 *
 * A checkpoint records a hash of each. A folder's spec.lua and env.h are the latest, and users may edit them, so it
 * also keeps every version that has trained, as .sources/HASH-spec.lua and .sources/HASH-env.h. An environment in
 * Python has a modules.json in place of the header. A spec that reads files beside it has a files.json too. */
#ifndef TABULA_SOURCES_H
#define TABULA_SOURCES_H

#include <tabula/files.h>
#include <tabula/program.h>

typedef enum { TB_SOURCE_SPEC, TB_SOURCE_ENV, TB_SOURCE_MODULES, TB_SOURCE_FILES, TB_SOURCE_COUNT } TbSource;

#define TB_SOURCES_FOLDER ".sources"

/* A hash is 0 where there is no such file, or nothing is known of it. */
typedef struct {
    uint64_t hashes[TB_SOURCE_COUNT];
} TbMakers;

/* In a run folder. */
const char *tb_source_name(TbSource source);

/* Carriage returns and a byte-order mark do not count. The second is 0 if the file cannot be read. */
uint64_t tb_source_hash(const char *text, size_t size);
uint64_t tb_source_hash_of(const char *path);

TbMakers tb_program_makers(const TbProgram *program);

/* Adds the program's to the folder's versions. */
TbStatus tb_sources_keep(const char *folder, const TbProgram *program, TbError *error);
TbPath tb_source_kept(const char *folder, TbSource source, uint64_t hash);

/* The file in `folder` that made a checkpoint of so many iterations; an empty path if it has none. Format 1 has no
 * hashes, and then it is the one that was replaced next: NAME.until-N, or else NAME. */
TbPath tb_source_find(const char *folder, TbSource source, TbMakers makers, int64_t iteration);

/* Whether the program has the file that made such a checkpoint, as far as anything says which that is. */
bool tb_source_is_own(const TbProgram *program, const char *folder, TbSource source, TbMakers makers,
                      int64_t iteration);

/* The same for the spec and for what it reads, which together say what the weights mean. */
bool tb_spec_is_own(const TbProgram *program, const char *folder, TbMakers makers, int64_t iteration);

/* Refuses a program if a dataset of the run in `folder` held anything else than the program's of that name does. */
TbStatus tb_datasets_check(const TbProgram *program, const char *folder, TbError *error);

/* The run folder in which a checkpoint lies, or in whose checkpoints/ it does. */
TbPath tb_run_folder_of(const char *checkpoint);

#endif
