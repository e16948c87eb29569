/* `tabula new`: copies specs/template, and says what to try. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/toolchain.h"
#include "command.h"

/* Gives 0 or an errno. It never opens a file that exists, and leaves none half written. */
static int create(const char *path, const char *text) {
    FILE *file = fopen(path, "wxe");
    if (!file) return errno;
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written) return 0;
    int cause = errno;
    unlink(path);
    return cause;
}

static const char *quoted(const char *word) { return tb_shell_line((TbWords){&word, 1}); }

static void say_what_is_next(const char *folder) {
    TbPath real;
    const char *found = tb_find_program("tabula");
    bool on_path = found && realpath(found, real.text) && strcmp(real.text, tb_own_path()) == 0;
    const char *tabula = on_path ? "tabula" : quoted(tb_own_path());
    printf("\nspec.lua has a layer for you to edit, and env.h is the game. Next:\n\n  cd %s\n", quoted(folder));
    static const char *const next[] = {"train spec.lua --out runs/first", "eval runs/first --gif first.gif",
                                       "report runs/first -o report.html", "export runs/first -o policy.onnx"};
    for (int i = 0; i < TB_COUNT(next); i++) printf("  %s %s\n", tabula, next[i]);
}

static int new_project(const TbOptions *options) {
    const char *folder = options->operand, *template = tb_format("%s/specs/template", tb_root());
    if (!*folder || (tb_path_exists(folder) && !tb_is_folder(folder)))
        tb_give_up(TB_BAD_INPUT, "'%s' is not a folder", folder);
    TbWords names = tb_names_in(template), paths = {0}, texts = {0};
    TB_EACH(name, names) {
        const char *path = tb_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        if (tb_path_exists(path)) tb_give_up(TB_BAD_INPUT, "%s exists, so nothing was written", path);
        TB_PUSH(paths, path);
        TB_PUSH(texts, tb_read_own(tb_format("%s/%s", template, name), NULL));
    }
    TB_REQUIRE(tb_folder_make, folder);
    TB_EACH(path, paths) {
        int cause = create(path, texts.items[path_at]);
        if (!cause) continue;
        for (int i = 0; i < path_at; i++) unlink(paths.items[i]);
        tb_give_up(TB_NO_RESOURCE, "cannot write %s: %s", path, strerror(cause));
    }
    TB_EACH(path, paths) printf("wrote %s\n", path);
    say_what_is_next(folder);
    if (options->json) tb_json_print(json_pack("{so}", "out", tb_json_text(folder)));
    return TB_OK;
}

const TbCommand tb_new_command = {.name = "new",
                                  .usage = "DIR",
                                  .summary = "write a spec and an environment to start from",
                                  .options = {"--json"},
                                  .examples = {"catch"},
                                  .run = new_project};
