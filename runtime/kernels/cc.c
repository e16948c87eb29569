/* Runs the C compiler in a temporary folder, and loads the shared objects that it makes from the cache. */
#include <tabula/kernels/cc.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/host.h>

static const char KIND[] = "module";

static TbStatus write_file(const char *folder, const char *name, const char *text, TbError *error) {
    TbPath path = tb_path("%s/%s", folder, name), parent = path;
    TB_TRY(tb_folder_make(dirname(parent.text), error));
    return tb_file_write(path.text, text, strlen(text), TB_WRITE_PLAIN, error);
}

/* A run that is asked to stop still evaluates, so the compiler must outlast the signals that this process catches. */
static sigset_t caught_signals(void) {
    sigset_t caught = tb_stop_requests();
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL) sigdelset(&caught, number);
    return caught;
}

/* Gives 0 or an errno. */
static int spawn(const char *const *words, const char *log, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked = caught_signals();
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawnp(child, *words, &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static TbStatus run_compiler(const char *const *words, const char *log, TbError *error) {
    pid_t child = 0;
    int cause = spawn(words, log, &child), status = -1;
    while (!cause && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status == 0) return TB_OK;
    char *said = cause ? NULL : tb_file_load(log, NULL);
    tb_error_set(error, "the C compiler '%s' failed (CC and TABULA_CFLAGS choose it and its flags):\n%s", *words,
                 said ? said : strerror(cause ? cause : errno));
    free(said);
    return TB_NO_RESOURCE;
}

static TbStatus compile_in(const char *folder, const TbCpuRecipe *recipe, const char *source, bool with_environment,
                           TbModule *module, TbError *error) {
    for (int i = 0; i < recipe->file_count; i++)
        TB_TRY(write_file(folder, recipe->files[i].name, i ? recipe->files[i].text : source, error));
    TbPath input = tb_path("%s/%s", folder, recipe->files[0].name), output = tb_path("%s/module.so", folder);
    const char *own[] = {"-I", folder, input.text, "-o", output.text, NULL};
    const char *const *command = with_environment ? recipe->command : recipe->bare_command;
    size_t count = 0;
    while (command[count]) count++;
    const char *words[count + sizeof own / sizeof *own];
    memcpy(words, command, count * sizeof *words);
    memcpy(words + count, own, sizeof own);
    TB_TRY(run_compiler(words, tb_path("%s/log", folder).text, error));
    module->image = tb_file_load(output.text, &module->size);
    return module->image ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "cannot read %s: %s", output.text, strerror(errno));
}

static TbStatus compile(const void *recipe, const char *source, bool with_environment, TbModule *module,
                        TbError *error) {
    TbPath folder;
    TB_TRY(tb_folder_temporary(&folder, error));
    TbStatus status = compile_in(folder.text, recipe, source, with_environment, module, error);
    tb_folder_remove(folder.text);
    return status;
}

static TbStatus make(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                     TbModules *modules, TbError *error) {
    const TbCpuRecipe *recipe = program->cpu_recipe;
    TbModuleMaker maker = {KIND,
                           recipe->key,
                           tb_environment_among(recipe->files, recipe->file_count),
                           recipe->bare_command,
                           recipe->least_weight,
                           activity,
                           compile,
                           recipe};
    return tb_modules_make(&maker, recipe->files[0].text, program, plan, wanted, modules, error);
}

TbStatus tb_cc_compile(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                       TbError *error) {
    TbModules modules;
    TbStatus status = make(program, plan, wanted, activity, &modules, error);
    tb_modules_free(&modules);
    return status;
}

static struct {
    pthread_mutex_t mutex;
    TbKernelSet set;
    TbCpuKernel **functions;
} loaded = {.mutex = PTHREAD_MUTEX_INITIALIZER};

/* It is opened by its path, from which debuggers and profilers then read it too. */
static TbStatus open_module(const TbModule *module, void **library, TbError *error) {
    TbPath path;
    TB_TRY(tb_cache_path(KIND, module->key, &path, error));
    if (!tb_path_exists(path.text)) TB_TRY(tb_cache_put_program(KIND, module->key, module->image, module->size, error));
    *library = dlopen(path.text, RTLD_NOW);
    if (*library) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot load the kernels: %s; TABULA_CACHE chooses another folder",
                    dlerror());
}

static TbStatus find_functions(const TbPlan *plan, const TbModules *modules, TbError *error) {
    for (int module = 0; module < modules->count; module++) {
        void *library = NULL;
        TB_TRY(open_module(&modules->items[module], &library, error));
        for (int i = 0; i < plan->kernel_count; i++) {
            if (modules->of_kernel[i] != module || loaded.functions[i]) continue;
            *(void **)&loaded.functions[i] = dlsym(library, plan->kernels[i].name);
            if (!loaded.functions[i]) return TB_ERROR(error, TB_NO_RESOURCE, "cannot load a kernel: %s", dlerror());
        }
    }
    return TB_OK;
}

static TbStatus load(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                     TbError *error) {
    if (!loaded.functions) loaded.functions = calloc((size_t)plan->kernel_count + 1, sizeof *loaded.functions);
    if (!loaded.functions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while loading the kernels");
    TbModules modules;
    TbStatus status = make(program, plan, wanted, activity, &modules, error);
    if (status == TB_OK) status = find_functions(plan, &modules, error);
    if (status == TB_OK) loaded.set |= wanted;
    tb_modules_free(&modules);
    return status;
}

TbStatus tb_cc_load(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                    TbCpuKernel *const **functions, TbError *error) {
    pthread_mutex_lock(&loaded.mutex);
    TbStatus status = wanted & ~loaded.set ? load(program, plan, wanted, activity, error) : TB_OK;
    *functions = loaded.functions;
    pthread_mutex_unlock(&loaded.mutex);
    return status;
}
