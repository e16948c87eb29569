/* Asks the CPU what it has. This file, like the rest of the runtime, uses none of it. */
#include <tabula/cpu_features.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };
enum { NONE = 0, YMM = 0x6, ZMM = 0xe6, APX = 1 << 19 }; /* bits of XCR0 */

static bool has(unsigned leaf, unsigned subleaf, int where, int bit, unsigned state) {
    unsigned words[4] = {0}, saved = 0;
    __cpuid(1, words[EAX], words[EBX], words[ECX], words[EDX]);
    if (words[ECX] & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    return (saved & state) == state &&
           __get_cpuid_count(leaf, subleaf, &words[EAX], &words[EBX], &words[ECX], &words[EDX]) &&
           words[where] >> bit & 1;
}
#elif defined(__aarch64__)
#include <sys/auxv.h>

static bool has(unsigned long entry, unsigned long bit) { return getauxval(entry) & bit; }
#endif

/* Others report vdpbf16ps at twice the speed of fp32 on AMD's chips, and at half on Intel's. */
bool tb_cpu_prefers_bf16(void) {
#if defined(__x86_64__)
    return __builtin_cpu_is("amd") && has(7, 1, EAX, 5, ZMM);
#else
    return false;
#endif
}

TbStatus tb_cpu_require(const char *needed, TbError *error) {
    if (!needed) return TB_OK;
    const struct {
        const char *name;
        bool present;
    } features[] = {
#define FEATURE(macro, name, ...) {name, has(__VA_ARGS__)},
        TB_CPU_FEATURES(FEATURE){NULL, false}};
#undef FEATURE
    char missing[512] = "";
    for (int i = 0; features[i].name && *needed; i++, needed = strchr(needed, ' ') + 1) {
        size_t used = strlen(missing);
        if (*needed == '1' && !features[i].present)
            snprintf(missing + used, sizeof missing - used, "%s%s", used ? ", " : "", features[i].name);
    }
    if (!*missing) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE,
                    "this CPU lacks %s, which the binary's CPU kernels were built to use; `tabula build --cpu` builds "
                    "for a lesser one",
                    missing);
}
