/* The C compiler's flags, its command lines, and what its output depends on. */
#include "objects.h"

#include <stdlib.h>
#include <string.h>

#include "base/own_files.h"
#include "base/toolchain.h"

static const char KERNEL_FLAGS[] = "-std=gnu11 -O2 -ffp-contract=off -fno-math-errno";

static const char *const CPUS[] = {
    "native",
#if defined(__x86_64__)
    "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4",
#elif defined(__aarch64__)
    "armv8-a",
    "armv8.6-a",
#endif
};

const char *tb_flags_for(const char *cpu) {
    TbText known = {0};
    for (int i = 0; i < TB_COUNT(CPUS); i++) {
        if (!cpu || strcmp(cpu, CPUS[i]) == 0) return tb_format("-march=%s %s", CPUS[i], KERNEL_FLAGS);
        tb_print(&known, "%s%s", i ? ", " : "", CPUS[i]);
    }
    tb_give_up(TB_BAD_INPUT, "--cpu takes one of %s, not '%s': a binary is for the architecture that builds it",
               known.data, cpu);
}

TbWords tb_user_flags(void) {
    TbWords flags = {0};
    tb_split_words(&flags, getenv("TABULA_CFLAGS"));
    return flags;
}

bool tb_user_optimises(void) {
    TbWords flags = tb_user_flags();
    bool optimises = true;
    TB_EACH(flag, flags)
        if (strncmp(flag, "-O", 2) == 0) optimises = strcmp(flag, "-O0") != 0;
    return optimises;
}

/* What -march=native looks at, since machines may share a home folder. */
static TbKey key_of_host_cpu(void) {
    static const char *const fields[] = {"vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "isa"};
    TbKey key = {0};
    FILE *facts = fopen("/proc/cpuinfo", "re");
    if (!facts) return key;
    char line[8192];
    while (fgets(line, sizeof line, facts) && line[0] != '\n')
        for (int i = 0; i < TB_COUNT(fields); i++)
            if (strncmp(line, fields[i], strlen(fields[i])) == 0) tb_key_add_text(&key, line);
    fclose(facts);
    return key;
}

TbKey tb_key_of_compiler(const char *flags, TbWords user_flags) {
    TbKey key = key_of_host_cpu();
    tb_key_add_toolchain(&key);
    tb_key_add_text(&key, flags);
    tb_key_add_words(&key, user_flags);
    tb_key_add_libraries(&key, user_flags);
    return key;
}

TbProcess tb_compiler_step(TbWords inputs, const char *flags, const char *output) {
    TbWords words = tb_host_compiler();
    tb_add_words(&words, inputs.items, inputs.count);
    TB_ADD_WORDS(words, "-o", output);
    tb_split_words(&words, flags);
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    return tb_process_of(words);
}

void tb_add_runtime(TbWords *inputs) {
    static const char *const names[] = {"libtabula.a", "libjansson.a", "libxxhash.a", "libgif.a"};
    for (int i = 0; i < TB_COUNT(names); i++) TB_PUSH(*inputs, tb_format("%s/build/lib/%s", tb_root(), names[i]));
}

const char *tb_object_path(const char *name) { return tb_format("%s/%s.o", tb_scratch(), name); }

TbProcess tb_object_step(const char *name, const char *text, const char *flags) {
    TbWords inputs = {0};
    TB_ADD_WORDS(inputs, tb_format("-I%s/codegen/prelude", tb_root()), tb_format("-I%s/runtime/include", tb_root()));
    TB_ADD_WORDS(inputs, "-c", tb_write_text(tb_scratch(), tb_format("%s.c", name), text));
    return tb_compiler_step(inputs, flags, tb_object_path(name));
}

/* The fault is Tabula's only if the same compiler and flags can compile something. */
void tb_report_compiler_failure(const char *flags, const char *said) {
    TbProcess probe = tb_object_step("probe", "#include <math.h>\nint probe;\n", flags);
    bool in_source = strstr(said, ": error: ") && !strstr(said, "No space left");
    if (tb_process_run(&probe, 1) && in_source) tb_bug("the C compiler refused the generated code:\n%.6000s", said);
    tb_give_up(TB_NO_RESOURCE, "the C compiler '%s' failed (CC and TABULA_CFLAGS choose it and its flags):\n%.6000s%s",
               probe.arguments[0], said, tb_compiler_advice(&probe));
}
