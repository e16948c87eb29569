/* The calls that kernels make to a wrapped environment, and that they give the same bits on the host and on a GPU. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tabula/nvrtc.h>
#include <tabula/random.h>

#include "read.h"
#include "support/harness.h"

enum { LANES = 32 };

/* The arguments of play.h's kernel. */
typedef struct {
    const TbEnvironment *environment;
    const char *folder; /* holds environment.h */
    int steps, width;
    size_t state_bytes, action_bytes, seen_bytes;
    char *states;
    float *actions, *seen;
} Game;

static Game new_game(const char *path, const char *parameter, const char *value, int steps) {
    const TbEnvironment *environment =
        read_with(path, parameter ? &(TbEnvParameter){parameter, value} : NULL, (TbLocation){0});
    Game game = {.environment = environment, .folder = tb_test_folder(), .steps = steps};
    tb_test_write(game.folder, "environment.h", environment->wrapped);
    game.width = 3 + environment->metrics.count + environment->obs_shape[0];
    game.state_bytes = LANES * environment->state_bytes;
    game.action_bytes = sizeof(float) * LANES * steps * environment->heads.count;
    game.seen_bytes = sizeof(float) * LANES * steps * game.width;
    game.states = tb_alloc(game.state_bytes);
    game.actions = tb_alloc(game.action_bytes);
    game.seen = memset(tb_alloc(game.seen_bytes), 0xFF, game.seen_bytes);
    Rng rng = tb_rng(3, 0, 0, 0);
    for (size_t i = 0; i < game.action_bytes / sizeof(float); i++)
        game.actions[i] = (float)rng_int(&rng, environment->heads.items[i / LANES % environment->heads.count]);
    return game;
}

static void play_on_host(Game *game) {
    const char *library = tb_test_path("play.so");
    tb_assert_status(tb_test_run(TB_ON_CPU,
                                 "%s -std=c11 -O2 -march=native -ffp-contract=off -Wall -Wextra -Werror -fPIC -shared "
                                 "-Icodegen/prelude '-I%s' -xc tests/envs/play.h -o '%s' -lm",
                                 TB_CC, game->folder, library),
                     0);
    void *handle = dlopen(library, RTLD_NOW);
    assert_non_null(handle);
    void (*play)(char *, const float *, float *, int, int) = dlsym(handle, "play");
    play(game->states, game->actions, game->seen, LANES, game->steps);
    dlclose(handle);
}

static void actions_are_clamped_and_results_are_strided(void **state) {
    (void)state;
    const float given[][2] = {{0, 256}, {1, 7}, {2, 0}, {9, 1e30f}, {-1, -INFINITY}, {NAN, NAN}};
    const float results[][5] = {{256, 0, 0, 0, 0},    {1007, 1, 0, 1, 7}, {2000, 0, 1, 2, 0},
                                {2256, 0, 1, 2, 256}, {0, 0, 0, 0, 0},    {0, 0, 0, 0, 0}};
    Game game = new_game("tests/envs/library_env.h", NULL, NULL, 1);
    for (int lane = 0; lane < TB_COUNT(given); lane++)
        for (int head = 0; head < 2; head++) game.actions[head * LANES + lane] = given[lane][head];
    play_on_host(&game);
    for (int lane = 0; lane < TB_COUNT(given); lane++) {
        for (int i = 0; i < 5; i++) tb_assert_near(game.seen[i * LANES + lane], results[lane][i], 0);
        tb_assert_near(game.seen[(game.width - 1) * LANES + lane], 0, 0); /* which env_observe leaves alone */
    }
}

static void a_parameter_reaches_the_step(void **state) {
    (void)state;
    Game game = new_game("specs/envs/cartpole.h", "limit", "3", 6);
    play_on_host(&game);
    for (int step = 0; step < game.steps; step++)
        tb_assert_near(game.seen[(step * game.width + 2) * LANES], step % 3 == 2, 0);
}

static void bytes_are_observed_unscaled(void **state) {
    (void)state;
    const char *text = "#define OBS_SIZE 2\n#define OBS_TYPE uint8_t\n#define ACTIONS { 1 }\n"
                       "typedef struct { char unused; } Env;\n"
                       "static void env_reset(Env *env, Rng *rng) {}\n"
                       "static void env_observe(const Env *env, int agent, uint8_t *obs) { obs[1] = 255; }\n"
                       "static Outcome env_step(Env *e, const Action *a, float *r, Rng *g) { return RUNNING; }\n";
    Game game = new_game(tb_test_write(tb_test_folder(), "bytes.h", text), NULL, NULL, 1);
    play_on_host(&game);
    tb_assert_near(game.seen[3 * LANES + 5], 0, 0);
    tb_assert_near(game.seen[4 * LANES + 5], 255, 0);
}

#ifdef TB_HAVE_CUDA
#include <cuda.h>

#define QUOTED(name) #name
/* `name` is expanded before it is quoted, so this binds the version that cuda.h declares. */
#define DRIVER(name, ...) assert_int_equal(((__typeof__(name) *)dlsym(driver, QUOTED(name)))(__VA_ARGS__), CUDA_SUCCESS)

static void play_on_gpu(Game *game) {
    void *driver = dlopen(tb_test_on_card() ? "libcuda.so.1" : "build/gpusim/libcuda.so.1", RTLD_NOW);
    assert_non_null(driver);
    CUcontext context;
    int major, minor;
    DRIVER(cuInit, 0);
    DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
    DRIVER(cuCtxSetCurrent, context);
    DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
    DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);

    const char *options[] = {tb_format("-arch=%s_%d%d", tb_test_on_card() ? "sm" : "compute", major, minor),
                             "-default-device",
                             "-std=c++20",
                             "-fmad=false",
                             "-Icodegen/prelude",
                             tb_format("-I%s", game->folder)};
    TbNvrtcJob job = {.source = {.name = "play.cu", .text = tb_test_read("tests/envs/play.h")},
                      .options = options,
                      .option_count = TB_COUNT(options)};
    TbNvrtcOutput output;
    TbError error;
    if (tb_nvrtc_compile(&job, &output, &error) != TB_OK) fail_msg("%s", output.log ? output.log : error.message);
    CUmodule module;
    CUfunction kernel;
    DRIVER(cuModuleLoadData, &module, output.cubin_size ? output.cubin : output.ptx);
    DRIVER(cuModuleGetFunction, &kernel, module, "play");
    tb_nvrtc_free(&output);

    void *const arrays[] = {game->states, game->actions, game->seen};
    const size_t sizes[] = {game->state_bytes, game->action_bytes, game->seen_bytes};
    CUdeviceptr copies[3];
    for (int i = 0; i < 3; i++) {
        DRIVER(cuMemAlloc, &copies[i], sizes[i]);
        DRIVER(cuMemcpyHtoD, copies[i], arrays[i], sizes[i]);
    }
    void *arguments[] = {&copies[0], &copies[1], &copies[2], &(int){LANES}, &game->steps};
    DRIVER(cuLaunchKernel, kernel, 1, 1, 1, LANES, 1, 1, 0, NULL, arguments, NULL);
    for (int i = 0; i < 3; i++) {
        DRIVER(cuMemcpyDtoH, arrays[i], copies[i], sizes[i]);
        DRIVER(cuMemFree, copies[i]);
    }
    DRIVER(cuModuleUnload, module);
    DRIVER(cuDevicePrimaryCtxRelease, 0);
}
#else
static void play_on_gpu(Game *game) { fail_msg("%s was built without the CUDA toolkit", game->folder); }
#endif

static void assert_targets_agree(const char *path, int steps) {
    tb_test_need_cuda();
    Game host = new_game(path, NULL, NULL, steps), gpu = new_game(path, NULL, NULL, steps);
    play_on_host(&host);
    play_on_gpu(&gpu);
    int endings = 0;
    for (int i = 0; i < steps * host.width * LANES; i++) {
        int element = i / LANES % host.width;
        bool same = tb_exact_to_bitsf(host.seen[i]) == tb_exact_to_bitsf(gpu.seen[i]);
        if (!same && !(isnan(host.seen[i]) && isnan(gpu.seen[i])))
            fail_msg("element %d of step %d is %a on the host and %a on the GPU", element, i / LANES / host.width,
                     host.seen[i], gpu.seen[i]);
        endings += element == 1 && host.seen[i] == 1;
    }
    assert_true(endings > 0);
    assert_memory_equal(host.states, gpu.states, host.state_bytes);
}

static void the_library_agrees_with_the_gpu(void **state) {
    (void)state;
    assert_targets_agree("tests/envs/library_env.h", 200);
}

static void cartpole_agrees_with_the_gpu(void **state) {
    (void)state;
    assert_targets_agree("specs/envs/cartpole.h", 200);
}

static void breakout_agrees_with_the_gpu(void **state) {
    (void)state;
    assert_targets_agree("specs/envs/breakout.h", 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actions_are_clamped_and_results_are_strided),
        cmocka_unit_test(a_parameter_reaches_the_step),
        cmocka_unit_test(bytes_are_observed_unscaled),
        cmocka_unit_test(the_library_agrees_with_the_gpu),
        cmocka_unit_test(cartpole_agrees_with_the_gpu),
        cmocka_unit_test(breakout_agrees_with_the_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
