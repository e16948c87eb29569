/* Describes the toolkit, the driver and its cards, MPI and NCCL. */
#include <tabula/system_info.h>

#include <tabula/nvrtc.h>

#include "driver.h"
#include "nccl.h"
#include "ranks/mpi.h"

enum { OLDEST_ARCH = 75 };

bool tb_system_nvrtc(TbError *said) {
    if (tb_nvrtc_open(said) != TB_OK) return false;
    tb_error_set(said, "%s", tb_nvrtc_description());
    return true;
}

bool tb_system_has_driver(void) { return tb_driver_open(&(TbDriver){0}, &(TbError){0}) == TB_OK; }

bool tb_system_driver(TbError *said) {
    TbDriver driver;
    int version = 0;
    if (tb_driver_open(&driver, said) != TB_OK ||
        tb_driver_check(&driver, "cuDriverGetVersion", driver.DriverGetVersion(&version), said) != TB_OK)
        return false;
    if (tb_nvrtc_open(said) == TB_OK && tb_nvrtc_check_driver(version, said) != TB_OK) return false;
    tb_error_set(said, "for CUDA %d.%d", version / 1000, version % 1000 / 10);
    return true;
}

#define CALL(...) TB_DRIVER_CALL(&driver, __VA_ARGS__)

static TbStatus list_gpus(int *count, int *usable, TbError *error) {
    TbDriver driver;
    if (tb_driver_open(&driver, error) != TB_OK)
        return TB_ERROR(error, TB_NO_RESOURCE, "none can be seen with no driver");
    TB_TRY(CALL(Init, 0));
    TB_TRY(CALL(DeviceGetCount, count));
    tb_error_set(error, "the driver shows none");
    for (int i = 0, card = 0, arch = 0; i < *count; i++) {
        char name[256];
        TB_TRY(CALL(DeviceGet, &card, i));
        TB_TRY(tb_driver_identify(&driver, card, name, sizeof name, &arch, error));
        *usable += arch >= OLDEST_ARCH;
        tb_error_set(error, "%s%s%s (sm_%d%s)", i ? error->message : "", i ? ", " : "", name, arch,
                     arch < OLDEST_ARCH ? ", too old" : "");
    }
    return TB_OK;
}

int tb_system_gpu_count(void) {
    int count = 0;
    list_gpus(&count, &(int){0}, &(TbError){0});
    return count;
}

bool tb_system_gpus(TbError *said) {
    int usable = 0;
    return list_gpus(&(int){0}, &usable, said) == TB_OK && usable > 0;
}

bool tb_system_mpi(const char **launcher, TbError *said) {
    TbMpi mpi;
    if (tb_mpi_open(&mpi, said) != TB_OK || tb_mpi_find_launcher(launcher, said) != TB_OK) return false;
    tb_error_set(said, "Open MPI's library and launcher");
    return true;
}

bool tb_system_nccl(TbError *said) {
    int version = 0;
    if (tb_nccl_version(&version, said) != TB_OK) return false;
    tb_error_set(said, "%d.%d.%d", version / 10000, version / 100 % 100, version % 100);
    return true;
}
