/* One way each to touch global memory, for the tests of races between streams. Each thread takes one element. */
#define KERNEL(name, Type) extern "C" __global__ void name(Type *memory)

static __device__ void keep(unsigned value) {
    __shared__ volatile unsigned kept[64];
    kept[threadIdx.x] = value;
}

KERNEL(load, unsigned) { keep(memory[threadIdx.x]); }
KERNEL(store, unsigned) { memory[threadIdx.x] = 1; }
KERNEL(store_byte, char) { memory[threadIdx.x] = 1; }
KERNEL(count, unsigned) { atomicAdd(memory + threadIdx.x, 1); }
KERNEL(poll, volatile unsigned) { keep(memory[threadIdx.x]); }

/* Copies 16 bytes, of which it reads only the first 6. */
KERNEL(fetch, unsigned) {
    __shared__ __align__(16) unsigned target[4];
    unsigned address = (unsigned)__cvta_generic_to_shared(target);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, 6; cp.async.wait_all;" ::"r"(address), "l"(memory)
                 : "memory");
}
