/* NVIDIA's run-time compiler, opened with dlopen so that nothing needs it to link or to start.
 *
 * It is sought under $CUDA_HOME, then on the loader's path, then under $CUDA_PATH, the toolkit that Tabula was built
 * with, /usr/local/cuda and $CONDA_PREFIX. When $TABULA_NVRTC is set, it is the path of the library and nothing else is
 * tried. Compiling never starts the driver. Once the library is open, any threads may compile at once. */
#ifndef TABULA_NVRTC_H
#define TABULA_NVRTC_H

#include <tabula/kernels/modules.h>

typedef struct {
    TbFile source;         /* its name appears in the log. Texts end at their zero: sizes are not read */
    const TbFile *headers; /* each under the name that #include uses, such as "tabula/env.h" */
    int header_count;
    const char *const *options;
    int option_count;
} TbNvrtcJob;

typedef struct {
    char *cubin; /* `cubin_size` is 0 for a virtual architecture, such as compute_90 */
    size_t cubin_size;
    char *ptx, *log;
} TbNvrtcOutput;

/* Loads the library if need be. TB_NO_RESOURCE means that this machine has none. */
TbStatus tb_nvrtc_open(TbError *error);

/* The version and path of the library, once it is open. */
const char *tb_nvrtc_description(void);

/* Fails, with the cure, if a driver of this version (12080 for CUDA 12.8) cannot load what the open library makes. */
TbStatus tb_nvrtc_check_driver(int version, TbError *error);

/* The newest architecture that the library knows and that is no newer than `arch` (90 for sm_90), or 0. */
int tb_nvrtc_nearest_arch(int arch);

/* TB_BAD_INPUT means that the source or an option was refused, and `output->log` says why in full. Free `output`
 * whatever the status. */
TbStatus tb_nvrtc_compile(const TbNvrtcJob *job, TbNvrtcOutput *output, TbError *error);

void tb_nvrtc_free(TbNvrtcOutput *output);

typedef struct {
    int arch;
    size_t member_pitch; /* 0 for one arena, and otherwise the distance between those of a population's members */
    TbKernelSet wanted;
    bool silent;
} TbNvrtcOrder;

/* Compiles some of a plan's kernels, through the cache. The words of $TABULA_NVRTC_FLAGS follow Tabula's own options.
 * There is only PTX for an `arch` that the library does not know, and when CUDA_FORCE_PTX_JIT=1 tells the driver to use
 * no cubin. Free the modules whatever the status. */
TbStatus tb_nvrtc_make_modules(const TbProgram *program, const TbPlan *plan, TbNvrtcOrder order, TbModules *modules,
                               TbError *error);

/* It points into the module. The log has each kernel's registers and spills if there is a cubin. */
TbNvrtcOutput tb_nvrtc_output_of(const TbModule *module);

#endif
