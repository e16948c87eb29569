/* `tabula eval`: builds the binary that made a checkpoint, and becomes it. */
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>

#include "command.h"

/* With no closing NULL. */
static TbWords words_for(const TbOptions *options, const TbCompiled *compiled, const char *checkpoint, bool films) {
    TbWords words = {0};
    TB_PUSH(words, tb_binary(compiled));
    TB_PUSH(words, "eval");
    TB_PUSH(words, checkpoint);
    for (int i = 0; i < options->override_count; i++) TB_PUSH(words, options->overrides[i]);
    for (int i = 0; i < options->passed_on_count; i++) {
        if (!films && strncmp(options->passed_on[i], "--gif", strlen("--gif")) == 0)
            i++;
        else
            TB_PUSH(words, options->passed_on[i]);
    }
    return words;
}

/* A picture may be added to a run folder's env.h. That header then makes the film, and no score. Its binary goes by the
 * sources of the `original`, or it would refuse the checkpoint. */
static void film_with_edited_header(const TbOptions *options, TbCompileOptions wanted, const TbProgram *original,
                                    const char *checkpoint, const char *header) {
    wanted.environment = header;
    wanted.dump = NULL;
    TbCompiled compiled = tb_compile_to_run(&wanted);
    compiled.program.sources = original->sources;
    compiled.program.source_count = original->source_count;
    TbWords words = words_for(options, &compiled, checkpoint, true);
    TB_PUSH(words, "--episodes=1");
    TB_PUSH(words, NULL);
    TbProcess child = {.arguments = words.items};
    tb_process_run(&child, 1);
    fputs(tb_string(&child.errors), stderr);
    if (child.status != TB_OK) exit(child.status);
}

void tb_evaluate(const TbOptions *options) {
    const char *checkpoint = tb_format("%s", tb_checkpoint_of(options->operand).text);
    const char *folder = tb_format("%s", tb_run_folder_of(checkpoint).text), *header = tb_format("%s/env.h", folder);
    TbCompileOptions wanted = tb_options_of_run(options, checkpoint);
    TbCompiled compiled = tb_compile_to_run(&wanted);
    bool is_edited =
        wanted.environment && strcmp(wanted.environment, header) != 0 && tb_was_edited(folder, TB_SOURCE_ENV);
    if (is_edited)
        fprintf(stderr, "tabula: %s has been edited, so it serves only for --gif, and the scores are from %s\n", header,
                wanted.environment);
    if (is_edited && options->gif) film_with_edited_header(options, wanted, &compiled.program, checkpoint, header);
    tb_become(words_for(options, &compiled, checkpoint, !is_edited));
}
