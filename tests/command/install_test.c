/* `./build.lua install` and `package`, and a newcomer's first steps with what they make. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tabula/options.h>

#include "base/toolchain.h"
#include "support/harness.h"

#define MUST(...) tb_assert_status(tb_test_run(TB_ON_CPU, __VA_ARGS__), 0)

/* A copy that was built elsewhere has nothing to build with. */
static void need_build_tools(void) {
    const char *prebuilt = getenv("TABULA_PREBUILT");
    if (prebuilt && *prebuilt) skip();
}

static const char *listing(const char *folder) {
    return tb_test_run(TB_ON_CPU, "env -C '%s' sh -c 'find . -type f | sort'", folder).output;
}

/* `as` begins each command, and leaves it in a folder that it can write in. */
static void take_first_steps(const char *as, const char *folder, const char *prefix) {
    const char *tabula = tb_format("%s '%s/bin/tabula'", as, prefix);
    MUST("%s new catch", tabula);
    const char *spec = tb_format("%s/catch/spec.lua", folder), *before = tb_test_read(spec);
    MUST("%s sed -i 's/Linear(2 . n)/Linear(3 * n)/; s/local gate, value/local gate, value, more/; "
         "s/chunk(2)/chunk(3)/; s/tanh(value)/tanh(value) + relu(more)/' catch/spec.lua",
         as);
    assert_string_not_equal(tb_test_read(spec), before);

    TbTestRun run = tb_test_run(TB_ON_CPU, "%s train catch/spec.lua --device cpu --out run --json", tabula);
    tb_assert_status(run, 0);
    assert_null(strstr(run.errors, "warning"));
    assert_int_equal(tb_test_tensor(tb_format("%s/run", folder), "body.3.gates.weight").shape[0], 96);
    run = tb_test_run(TB_ON_CPU, "%s eval run --gif run.gif --device cpu --json", tabula);
    tb_assert_status(run, 0);
    assert_true(tb_test_number(run.json, "mean_return") > 0.8);
    assert_memory_equal(tb_test_read(tb_format("%s/run.gif", folder)), "GIF89a", 6);
    MUST("%s report run -o report.html", tabula);
    tb_assert_contains(tb_test_read(tb_format("%s/report.html", folder)), "mean_return");
    MUST("%s export run -o policy.h", tabula);
    tb_assert_contains(tb_test_read(tb_format("%s/policy.h", folder)), "policy_step");
}

static void an_installation_works_after_a_move(void **state) {
    (void)state;
    need_build_tools();
    const char *staging = tb_test_folder(), *moved = tb_test_path("a new place"), *work = tb_test_folder();
    MUST("DESTDIR=%s sh -c 'umask 077; ./build.lua install --prefix /opt/first'", staging);
    MUST("mv %s/opt/first '%s'", staging, moved);
    assert_string_equal(tb_test_run(TB_ON_CPU, "find '%s' ! -perm -o=r -o -type d ! -perm -o=x", moved).output, "");
    tb_assert_status(tb_test_run(TB_ON_CPU, "sh -c 'grep -rlF \"$PWD/specs\" \"$0\"' '%s'", moved), 1);
    const char *files = listing(moved);
    take_first_steps(tb_format(TB_OPTIMISED_C "env -C %s", work), work, moved);
    MUST("env -C %s '%s/bin/tabula' gen breakout -o source", work, moved);
    assert_string_equal(listing(moved), files);

    MUST("rm '%s/lib/tabula/specs/lib/rl/ppo.lua'", moved);
    TbTestRun run = tb_test_run(TB_ON_CPU, "'%s/bin/tabula' gen breakout -o %s/source", moved, work);
    tb_assert_contains(run.errors, "a new place/lib/tabula/specs/lib/rl/ppo.lua");

    tb_test_write(tb_format("%s/lib/tabula/specs", moved), "stale.lua", "");
    MUST("chmod -R a-w '%s/lib/tabula'", moved);
    MUST("DESTDIR= ./build.lua install '--prefix=%s/'", moved);
    assert_string_equal(listing(moved), files);
}

static void installing_replaces_only_an_installation(void **state) {
    (void)state;
    need_build_tools();
    const char *prefix = tb_test_folder();
    MUST("mkdir -p %s/lib/tabula", prefix);
    tb_test_write(tb_format("%s/lib/tabula", prefix), "notes", "mine");
    TbTestRun run = tb_test_run(TB_ON_CPU, "DESTDIR= ./build.lua install --prefix %s", prefix);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "is not an installed Tabula");
    assert_string_equal(listing(prefix), "./lib/tabula/notes\n");
    run = tb_test_run(TB_ON_CPU, "DESTDIR=%s ./build.lua install --prefix", prefix);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "usage");
}

/* With an empty home and cache, an installation that cannot be written, and as nobody if this is root. */
static void use_as_an_ordinary_user(const char *prefix) {
    bool is_root = geteuid() == 0;
    if (is_root && !tb_find_program("setpriv")) skip();
    const char *home = tb_test_folder();
    MUST("chmod a+rx %s/.. %s/..", home, prefix);
    MUST("chmod 777 %s", home);
    MUST("chmod -R a-w %s", prefix);
    const char *as = tb_format("%s env -i -C %s HOME=%s PATH=/usr/bin:/bin",
                               is_root ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "", home, home);
    take_first_steps(as, home, prefix);
    MUST("%s %s/bin/tabula build catch/spec.lua -o alone/catch", as, prefix);
    assert_true(tb_test_exists(tb_format("%s/.cache/tabula/binary", home)));

    MUST("chmod -R u+w %s", prefix);
    tb_folder_remove(prefix);
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s env -C alone PATH=/absent ./catch train --device cpu --json", as);
    tb_assert_status(run, 0);
    assert_true(tb_test_number(run.json, "mean_return") > 0.8);
}

static void the_tarball_works_anywhere(void **state) {
    (void)state;
    tb_test_need_full();
    need_build_tools();
    if (!tb_find_program("tar") || !tb_find_program("gzip")) skip();
    const char *tarball = tb_test_path("tabula.tar.gz"), *prefix = tb_test_folder();
    MUST("./build.lua package -o %s", tarball);
    const char *contents = tb_test_run(TB_ON_CPU, "tar -tf %s", tarball).output;
    tb_assert_contains(contents, "tabula-" TB_VERSION "-linux-");
    MUST("tar -xf %s -C %s --strip-components=1", tarball, prefix);
    static const char *const licences[] = {"LICENSE", "licences/liblua5.4.txt", "licences/libjansson.txt",
                                           "licences/libxxhash.txt", "licences/libgif.txt"};
    for (int i = 0; i < TB_COUNT(licences); i++)
        tb_assert_contains(tb_test_read(tb_format("%s/lib/tabula/%s", prefix, licences[i])), "Copyright");
    use_as_an_ordinary_user(prefix);
}

static void a_clone_installs_and_can_then_go(void **state) {
    (void)state;
    tb_test_need_full();
    need_build_tools();
    if (!tb_find_program("git") || !tb_test_exists(".git")) skip();
    const char *clone = tb_test_folder(), *prefix = tb_test_folder();
    MUST("sh -c 'git clone --quiet --depth 1 \"file://$PWD\" %s'", clone);
    MUST("DESTDIR= CFLAGS=-O0 %s/build.lua install --prefix %s", clone, prefix);
    tb_folder_remove(clone);
    use_as_an_ordinary_user(prefix);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_installation_works_after_a_move),
        cmocka_unit_test(installing_replaces_only_an_installation),
        cmocka_unit_test(the_tarball_works_anywhere),
        cmocka_unit_test(a_clone_installs_and_can_then_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
