/* env_input, for a header that defines INPUTS. The compiler has defined TB_ENV_INPUT_COUNT, and also
 * TB_ENV_FIXED_INPUTS if the spec leaves them all at their defaults, which then cost nothing.
 *
 * Otherwise they are in the buffer of TB_ROLE_ENV_INPUTS, which no kernel that calls the environment writes. Hooks get
 * no argument that leads there, so the runtime leaves a GPU its address, and the host a copy. */
#ifndef TABULA_ENV_INPUTS_H
#define TABULA_ENV_INPUTS_H

#include <tabula/env/libc.h>

#if defined(TB_ENV_FIXED_INPUTS)
TB_INLINE float tb_read_input(int index) {
    const float inputs[] = {TB_ENV_FIXED_INPUTS};
    return inputs[index];
}
#elif defined(__CUDACC_RTC__)
#include <tabula/cuda/members.h>
__constant__ const char *tb_env_inputs;
TB_INLINE float tb_read_input(int index) { return __ldg((const float *)(tb_env_inputs + TB_MEMBER_OFFSET) + index); }
#else
extern const float tb_env_inputs[];
TB_INLINE float tb_read_input(int index) { return tb_env_inputs[index]; }
#endif

TB_INLINE float tb_env_input(const void *env, int index) {
    (void)env;
    return index >= 0 && index < TB_ENV_INPUT_COUNT ? tb_read_input(index) : NAN;
}

#define env_input(env, index) tb_env_input(env, index)

#endif
