/* Asking a compiler its version costs more than the rest of a warm start, so its file's size and date identify it. */
#include "toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/options.h>

#ifndef TB_CC
#define TB_CC "cc"
#endif

static const char *const HEADER_VARIABLES[] = {"CPATH", "C_INCLUDE_PATH"};
static const char *const OTHER_VARIABLES[] = {"LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"};

static bool is_program(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

const char *tb_find_program(const char *name) {
    if (strchr(name, '/')) return is_program(name) ? name : NULL;
    char *folders = tb_format("%s", getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin");
    for (const char *folder = NULL; (folder = strsep(&folders, ":"));) {
        const char *path = tb_format("%s/%s", *folder ? folder : ".", name);
        if (is_program(path)) return path;
    }
    return NULL;
}

static TbWords words_of(const char *text) {
    TbWords words = {0};
    tb_split_words(&words, text);
    return words;
}

TbWords tb_host_compiler(void) {
    static const char *const usual[] = {TB_CC, "cc", "gcc", "clang"};
    TbWords chosen = words_of(getenv("CC"));
    if (chosen.count) return chosen;
    for (int i = 0; i < TB_COUNT(usual); i++) {
        TbWords words = words_of(usual[i]);
        if (words.count && tb_find_program(words.items[0])) return words;
    }
    return words_of("cc");
}

const char *tb_compiler_advice(const TbProcess *compiler) {
    return compiler->status == TB_NOT_STARTED ? "\n" TB_GET_A_COMPILER : "";
}

TbWords tb_host_objcopy(void) {
    TbWords chosen = words_of(getenv("OBJCOPY"));
    return chosen.count ? chosen : words_of("objcopy");
}

/* A folder's date changes with whatever is written in it, so only files have stamps. */
void tb_key_add_stamp(TbKey *key, const char *path) {
    struct stat facts;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) facts = (struct stat){0};
    int64_t stamp[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
    tb_key_add(key, stamp, sizeof stamp);
}

void tb_key_add_words(TbKey *key, TbWords words) {
    TB_EACH(word, words) {
        tb_key_add_text(key, word);
        const char *program = *word == '-' ? NULL : tb_find_program(word), *mark = strpbrk(word, "@=");
        tb_key_add_stamp(key, program ? program : mark ? mark + 1 : word); /* as in @FILE or -specs=FILE */
    }
}

void tb_key_add_toolchain(TbKey *key) {
    tb_key_add_text(key, TB_VERSION);
    tb_key_add_words(key, tb_host_compiler());
    tb_key_add_words(key, words_of("as ld"));
    for (int i = 0; i < TB_COUNT(HEADER_VARIABLES); i++) tb_key_add_text(key, getenv(HEADER_VARIABLES[i]));
    for (int i = 0; i < TB_COUNT(OTHER_VARIABLES); i++) tb_key_add_text(key, getenv(OTHER_VARIABLES[i]));
    char library[64] = "";
    confstr(_CS_GNU_LIBC_VERSION, library, sizeof library);
    tb_key_add_text(key, library);
}

static TbWords compiler_with_flags(void) {
    TbWords words = tb_host_compiler();
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    return words;
}

bool tb_user_adds_headers(void) {
    static const char *const starts[] = {"-I", "-i", "--i", "--sysroot", "-Wp,", "@"};
    for (int i = 0; i < TB_COUNT(HEADER_VARIABLES); i++)
        if (tb_variable(HEADER_VARIABLES[i], NULL)) return true;
    TbWords words = compiler_with_flags();
    TB_EACH(word, words)
        for (int i = 0; i < TB_COUNT(starts); i++)
            if (strncmp(word, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

static TbWords library_folders(void) {
    static const char label[] = "libraries: =";
    static const char *const plain_messages[] = {"LC_ALL=C", NULL};
    TbWords words = compiler_with_flags(), folders = words_of("/usr/local/lib /usr/local/lib64"); /* ld's own */
    TB_EACH(word, words)
        if (strncmp(word, "-L", 2) == 0 && (word[2] || word_at + 1 < words.count))
            TB_PUSH(folders, word[2] ? word + 2 : words.items[word_at + 1]);
    TB_ADD_WORDS(words, "-print-search-dirs", NULL);
    TbProcess compiler = {.arguments = words.items, .variables = plain_messages};
    tb_process_run(&compiler, 1);
    const char *line = strstr(tb_string(&compiler.output), label);
    char *listed = line ? tb_format("%.*s", (int)strcspn(line + strlen(label), "\n"), line + strlen(label)) : NULL;
    for (const char *folder = NULL; (folder = strsep(&listed, ":"));) TB_PUSH(folders, folder);
    /* Clang leaves these out of its list. */
    listed = getenv("LIBRARY_PATH") ? tb_format("%s", getenv("LIBRARY_PATH")) : NULL;
    for (const char *folder = NULL; (folder = strsep(&listed, ":"));) TB_PUSH(folders, folder);
    return folders;
}

void tb_key_add_libraries(TbKey *key, TbWords words) {
    TbWords folders = {0};
    TB_EACH(word, words) {
        if (strncmp(word, "-l", 2) != 0) continue;
        if (!folders.count) folders = library_folders();
        TB_EACH(folder, folders) {
            tb_key_add_stamp(key, tb_format("%s/lib%s.a", folder, word + 2));
            tb_key_add_stamp(key, tb_format("%s/lib%s.so", folder, word + 2));
        }
    }
}
