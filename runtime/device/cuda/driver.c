/* Opens the CUDA driver. dlsym would bind each name's oldest ABI, so functions come from cuGetProcAddress. */
#include "driver.h"

#include <dlfcn.h>
#include <stdint.h>

typedef TbCuResult GetProcAddress(const char *name, void **function, int version, uint64_t flags, unsigned *found);

TbStatus tb_driver_open(TbDriver *driver, TbError *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) return TB_ERROR(error, TB_NO_RESOURCE, "no CUDA driver was found (%s)", dlerror());
    GetProcAddress *get_address = NULL;
    *(void **)&get_address = dlsym(library, "cuGetProcAddress_v2");
    if (!get_address) return TB_ERROR(error, TB_NO_RESOURCE, "the CUDA driver is too old: 525 or later is needed");

    *driver = (TbDriver){0};
    const struct {
        const char *name;
        int version;
        void **function;
    } wanted[] = {
#define WANT(name, version, parameters) {"cu" #name, version, (void **)&driver->name},
        TB_DRIVER_FUNCTIONS(WANT)
#undef WANT
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        unsigned found = 0;
        TbCuResult result = get_address(wanted[i].name, wanted[i].function, wanted[i].version, 0, &found);
        TB_TRY(tb_driver_check(driver, "cuGetProcAddress", result, error));
        if (!*wanted[i].function) return TB_ERROR(error, TB_NO_RESOURCE, "the CUDA driver has no %s", wanted[i].name);
    }
    return TB_OK;
}

TbStatus tb_driver_check(const TbDriver *driver, const char *call, TbCuResult result, TbError *error) {
    if (result == 0) return TB_OK;
    const char *name = NULL;
    if (!driver->GetErrorName || driver->GetErrorName(result, &name) != 0 || !name) name = "a CUDA driver error";
    return TB_ERROR(error, TB_NO_RESOURCE, "%s failed with %s (%u)", call, name, result);
}

TbStatus tb_driver_end_capture(const TbDriver *driver, TbCuStream stream, TbStatus queued, TbCuGraph *graph,
                               TbCuGraphExec *replay, TbError *error) {
    TbCuResult ended = driver->StreamEndCapture(stream, graph);
    TB_TRY(queued);
    TB_TRY(tb_driver_check(driver, "cuStreamEndCapture", ended, error));
    return TB_DRIVER_CALL(driver, GraphInstantiateWithFlags, replay, *graph, 0);
}

TbStatus tb_driver_identify(const TbDriver *driver, int card, char *name, int name_size, int *arch, TbError *error) {
    int major = 0, minor = 0;
    TB_TRY(TB_DRIVER_CALL(driver, DeviceGetName, name, name_size, card));
    TB_TRY(TB_DRIVER_CALL(driver, DeviceGetAttribute, &major, TB_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card));
    TB_TRY(TB_DRIVER_CALL(driver, DeviceGetAttribute, &minor, TB_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card));
    *arch = 10 * major + minor;
    return TB_OK;
}
