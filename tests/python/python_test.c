/* Runs each `def test_NAME():` of the Python files here as a test, in a process and an empty folder of its own.
 *
 * One whose line ends in "# full: MODULE..." is part of --full, and needs those modules: see requirements.txt.
 * One whose name ends in "_on_cuda" has the simulated GPU. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/harness.h"

typedef struct {
    const char *path, *name, *modules;
} Case;

static void passes(void **state) {
    const Case *test = *state;
    if (tb_test_on_card()) skip();
    if (test->modules) tb_test_need_full();
    const char *python = tb_test_python(tb_format("gymnasium cloudpickle %s", test->modules ? test->modules : ""));
    bool on_cuda = strstr(test->name, "_on_cuda");
    char root[4096];
    assert_non_null(getcwd(root, sizeof root));
    TbTestRun run = tb_test_run(on_cuda ? TB_ON_CUDA : TB_ON_CPU,
                                "env -C %s 'PYTHONPATH=%s/runtime/python' 'PYTHONPYCACHEPREFIX=%s/build/pycache' "
                                "OMP_NUM_THREADS=1 %s '%s' '%s/%s' %s",
                                tb_test_folder(), root, root, on_cuda ? "" : "CUDA_VISIBLE_DEVICES=", python, root,
                                test->path, test->name);
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "it passed");
}

int main(int count, char **arguments) {
    static const char opening[] = "\ndef test_", marker[] = "# full:";
    glob_t files;
    if (glob("tests/python/*_tests.py", 0, NULL, &files) != 0) return 1;
    TB_LIST(struct CMUnitTest) tests = {0};
    for (size_t i = 0; i < files.gl_pathc; i++)
        for (const char *at = tb_test_read(files.gl_pathv[i]); (at = strstr(at, opening));) {
            at += strlen("\ndef ");
            const char *line = tb_format("%.*s", (int)strcspn(at, "\n"), at), *needs = strstr(line, marker);
            Case *test = TB_MAKE(Case, files.gl_pathv[i], tb_format("%.*s", (int)strcspn(line, "("), line),
                                 needs ? needs + strlen(marker) : NULL);
            TB_PUSH(tests, (struct CMUnitTest){test->name + strlen("test_"), passes, NULL, NULL, test});
        }
    if (count == 2) cmocka_set_test_filter(arguments[1]);
    int failures = _cmocka_run_group_tests("python", tests.items, (size_t)tests.count, NULL, NULL);
    globfree(&files);
    return failures;
}
