/* `tabula doctor`: what this machine has of all that Tabula can use, and how to get the rest. */
#include <stdlib.h>
#include <string.h>

#include <tabula/gym.h>
#include <tabula/system_info.h>

#include "base/toolchain.h"
#include "command.h"

/* What it printed, or else why it failed. */
static bool runs(TbWords words, const char *more, TbError *said) {
    tb_split_words(&words, more);
    TbProcess process = tb_process_of(words);
    bool succeeded = tb_process_run(&process, 1);
    const char *text = tb_string(succeeded ? &process.output : &process.errors);
    int length = (int)(succeeded ? strcspn(text, "\n") : strlen(text));
    while (length && text[length - 1] == '\n') length--;
    tb_error_set(said, "%.*s", length, text);
    if (!succeeded && !length) tb_error_set(said, "%s exited with status %d", words.items[0], process.status);
    return succeeded;
}

static TbWords one_word(const char *word) {
    TbWords words = {0};
    TB_PUSH(words, word);
    return words;
}

static bool tool_runs(TbWords tool, TbError *said) {
    if (!runs(tool, "--version", said)) return false;
    tb_error_set(said, "%s, at %s", said->message, tb_find_program(tool.items[0]));
    return true;
}

/* A cached binary would hide the loss of the C library's headers. */
static bool find_compiler(TbError *said) {
    TbWords words = tb_host_compiler();
    TB_PUSH(words, tb_write_text(tb_scratch(), "probe.c", "#include <math.h>\nint main(void) { return 0; }\n"));
    TB_PUSH(words, tb_format("-o%s/probe", tb_scratch()));
    return runs(words, "-lm", said) && tool_runs(tb_host_compiler(), said);
}

static bool find_objcopy(TbError *said) { return tool_runs(tb_host_objcopy(), said); }

static bool find_cache(TbError *said) {
    TbPath folder, real;
    if (tb_cache_folder(".", &folder, said) != TB_OK) return false;
    tb_error_set(said, "%s", realpath(folder.text, real.text) ? real.text : folder.text);
    return true;
}

static bool try_training(TbError *said) {
    static const char spec[] = "steps, count = 1, Var({}, 0)\nfunction train() count:set(count + 1) end\n";
    TbWords words = {0};
    const char *path = tb_write_text(tb_scratch(), "doctor.lua", spec);
    TB_ADD_WORDS(words, tb_own_path(), "train", path, tb_format("--out=%s/run", tb_scratch()));
    if (!runs(words, "--device cpu", said)) return false;
    tb_error_set(said, "a small spec was built and trained");
    return true;
}

static bool find_mpi(TbError *said) {
    const char *launcher = NULL;
    return tb_system_mpi(&launcher, said) && tool_runs(one_word(launcher), said);
}

static bool find_python(TbError *said) { return tool_runs(one_word(tb_gym_python()), said); }

static bool find_gymnasium(TbError *said) {
    if (runs(one_word(tb_gym_python()), "-c 'import gymnasium; print(gymnasium.__version__)'", said)) return true;
    const char *last_line = strrchr(said->message, '\n');
    if (last_line) tb_error_set(said, "%s", last_line + 1);
    return false;
}

typedef struct {
    const char *name, *purpose;
    bool (*find)(TbError *said);
    const char *advice;
} Part;

static const char CPU[] = "training on the CPU", GPU[] = "training on a GPU";
static const char RANKS[] = "--ranks", GYM[] = "Gymnasium's environments";

static const Part PARTS[] = {
    {"compiler", CPU, find_compiler, TB_GET_A_COMPILER},
    {"cache", CPU, find_cache, "set TABULA_CACHE to a folder that you can write in, and run programs from"},
    {"training", CPU, try_training, "mend what that says; TABULA_CFLAGS, CC and TABULA_CACHE all bear on it"},
    {"nvrtc", GPU, tb_system_nvrtc,
     "install the CUDA toolkit, 12 or later, or conda-forge's cuda-nvrtc, and set CUDA_HOME to its folder"},
    {"driver", GPU, tb_system_driver,
     "install NVIDIA's driver: 525 or later for NVRTC 12, and 580 for 13; in a container, pass the GPUs in"},
    {"gpus", GPU, tb_system_gpus,
     "use a card of sm_75 (T4, RTX 20) or later, which CUDA_VISIBLE_DEVICES does not hide"},
    {"mpi", RANKS, find_mpi, "install Open MPI (`sudo apt-get install openmpi-bin`)"},
    {"nccl", "--ranks on GPUs", tb_system_nccl,
     "install NCCL 2.13 or later (NVIDIA's libnccl2, or conda-forge's nccl), where LD_LIBRARY_PATH finds it"},
    {"objcopy", "environments on the host", find_objcopy,
     "install binutils (`sudo apt-get install binutils`), or name one in OBJCOPY"},
    {"python", GYM, find_python, "install Python (`sudo apt-get install python3-venv`), or name one in TABULA_PYTHON"},
    {"gymnasium", GYM, find_gymnasium, "in a virtual environment, `pip install gymnasium`"},
};

static void print_part(const Part *part, bool found, const char *detail) {
    static const char margin[] = "                      ";
    printf("  %-10s %-8s ", part->name, found ? "ok" : "missing");
    for (; *detail; detail++) printf("%c%s", *detail, *detail == '\n' ? margin : "");
    printf("\n");
    if (!found) printf("%sTo get it: %s\n", margin, part->advice);
}

static int doctor(const TbOptions *options) {
    printf("tabula %s, at %s\n", TB_VERSION, tb_own_path());
    json_t *parts = json_object();
    bool cpu = true, cuda = true;
    for (const Part *part = PARTS; part < PARTS + TB_COUNT(PARTS); part++) {
        if (part == PARTS || part->purpose != part[-1].purpose) printf("\nFor %s\n", part->purpose);
        fflush(stdout);
        TbError said;
        bool found = part->find(&said);
        cpu &= found || part->purpose != CPU;
        cuda &= found || part->purpose != GPU;
        print_part(part, found, said.message);
        tb_json_set(parts, part->name,
                    json_pack("{sb so ss ss?}", "found", found, "detail", tb_json_text(said.message), "for",
                              part->purpose, "advice", found ? NULL : part->advice));
    }
    cuda &= cpu;
    printf("\n%s\n", cuda  ? "Tabula can train on the CPU, and has found all that a GPU needs."
                     : cpu ? "Tabula can train on the CPU, but not on a GPU."
                           : "Tabula cannot train here yet.");
    json_t *summary = json_pack("{ss sb sb so}", "version", TB_VERSION, "cpu", cpu, "cuda", cuda, "parts", parts);
    if (options->json) tb_json_print(json_incref(summary));
    json_decref(summary);
    return cpu ? TB_OK : TB_NO_RESOURCE;
}

const TbCommand tb_doctor_command = {.name = "doctor",
                                     .usage = "",
                                     .summary = "say what this machine has, and how to get the rest",
                                     .options = {"--json"},
                                     .examples = {"", "--json"},
                                     .run = doctor};
