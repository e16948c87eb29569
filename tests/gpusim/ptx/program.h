/* A loaded module: PTX decoded into instructions that work on 32 lanes at once. */
#ifndef GPUSIM_PROGRAM_H
#define GPUSIM_PROGRAM_H

#include "machine/memory.h"

enum { LANES = 32, SLOT_BYTES = 4 * LANES, OPERANDS = 14, FRAME_ALIGNMENT = 64 };
#define ALL_LANES 0xFFFFFFFFU

/* One 32-bit register of a warp. A 64-bit register is two of them, a predicate is 0 or ~0, and the bits above a
 * narrower value are unspecified. */
typedef uint32_t Lanes[LANES] __attribute__((aligned(64)));

/* A slot's byte offset in its bank, plus the bank. */
typedef uint32_t Operand;
enum { BANK_FRAME, BANK_CONSTANT, BANK_SPECIAL, BANK_SYMBOL, BANKS };
#define OPERAND(bank, slot) ((Operand)(slot)*SLOT_BYTES + (bank))
#define ZERO OPERAND(BANK_CONSTANT, 0)

/* clang-format off */
#define SPECIAL_REGISTERS(X)                                                                       \
    X(TID_X, "%tid.x") X(TID_Y, "%tid.y") X(TID_Z, "%tid.z")                                       \
    X(NTID_X, "%ntid.x") X(NTID_Y, "%ntid.y") X(NTID_Z, "%ntid.z")                                 \
    X(CTAID_X, "%ctaid.x") X(CTAID_Y, "%ctaid.y") X(CTAID_Z, "%ctaid.z")                           \
    X(NCTAID_X, "%nctaid.x") X(NCTAID_Y, "%nctaid.y") X(NCTAID_Z, "%nctaid.z")                     \
    X(LANEID, "%laneid") X(WARPID, "%warpid") X(DYNAMIC_SHARED, "%dynamic_smem_size")              \
    X(LANEMASK_EQ, "%lanemask_eq") X(LANEMASK_LT, "%lanemask_lt") X(LANEMASK_LE, "%lanemask_le")   \
    X(LANEMASK_GT, "%lanemask_gt") X(LANEMASK_GE, "%lanemask_ge")
/* clang-format on */
#define X(name, text) SPECIAL_##name,
enum { SPECIAL_REGISTERS(X) SPECIALS };
#undef X

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_CONST, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAM } Space;

/* What the scheduler does itself. Those up to CONTROL_RETURN end a basic block. */
typedef enum {
    CONTROL_NONE,
    CONTROL_JUMP,
    CONTROL_BRANCH, /* edge 0 where operand 0 holds, else edge 1 */
    CONTROL_SWITCH, /* operand 0 picks the edge */
    CONTROL_EXIT,
    CONTROL_RETURN,
    CONTROL_CALL,       /* operands 0 and 1 are the callee's address */
    CONTROL_COLLECTIVE, /* waits for the lanes in OPERAND_MEMBERS; operands 0 and 1 are results, 2 to 4 sources */
    CONTROL_ALIGNED,    /* waits for all 32 lanes at this very instruction */
    CONTROL_BARRIER,    /* operand 0 is the result, 1 the barrier's number, 2 the predicate */
} Control;
enum { OPERAND_MEMBERS = 5, OPERAND_ADDRESS = 8 };

enum {
    FLAG_SIGNED = 1,
    FLAG_STRONG = 2,    /* volatile, relaxed, acquire or release */
    FLAG_IN_FRAME = 4,  /* the address is just `offset` into the function's local frame */
    FLAG_UNCHECKED = 8, /* a call's arguments and results, whose padding is never written */
    FLAG_TRANSPOSE = 16,
    FLAG_ANY_PLACE = 32, /* a barrier that threads may reach at different instructions */
};

typedef struct Warp Warp;
typedef struct Instr Instr;
typedef void (*Handler)(Warp *warp, const Instr *instr);

/* One PTX instruction becomes one or several of these. */
struct Instr {
    Handler run;               /* null for control instructions */
    Operand operand[OPERANDS]; /* `results` results, then sources; ZERO where unused */
    Handler inner;             /* what a collective does once its lanes are there, or an atomic's arithmetic */
    int32_t offset;            /* added to an address */
    uint32_t first;            /* the first of `count` edges or call arguments */
    uint32_t line;
    uint32_t weight;     /* PTX instructions from here through the next control instruction, at the start of a run */
    uint32_t used_bytes; /* of a load: which bytes the program cares about */
    uint16_t count;      /* or the elements of a vector */
    uint8_t width;       /* bytes in an element */
    uint8_t results;
    uint8_t control;
    uint8_t space;
    uint8_t flags;
    uint8_t mode; /* the handler's own variant */
};

/* Diverged lanes run in order of rank, which makes them meet again as early as they can. */
typedef struct {
    uint32_t target;
    uint32_t rank;
} Edge;

typedef struct {
    uint32_t offset;
    uint32_t size;
} Parameter;

/* clang-format off */
#define COUNTERS(X)                                                                                    \
    X(graph_nodes) X(graph_launches) X(kernel_launches) X(global_bytes) X(distinct_global_bytes)       \
    X(shared_wavefronts) X(shared_wavefronts_ideal) X(mma_instructions) X(warp_instructions)           \
    X(collectives) X(collective_bytes) X(leaked_handles)
/* clang-format on */
typedef struct {
#define X(name) uint64_t name;
    COUNTERS(X)
#undef X
} Counters;

typedef struct Module Module;

typedef struct {
    char *name;
    Module *module;
    bool is_kernel;
    bool defined;
    uint32_t entry, end; /* its instructions */
    uint32_t slots;      /* registers */
    uint32_t frame_size; /* local bytes; a device function's result and parameters come first */
    Parameter result;
    LIST(Parameter) parameters;
    uint32_t parameter_size;
    LIST(uint32_t) callees;     /* functions that it names */
    LIST(uint32_t) shared_used; /* shared variables that it names */
    bool calls_indirectly;

    /* Kernels only. */
    uint32_t max_threads;
    uint32_t required_block[3];
    uint32_t static_shared;
    uint32_t max_dynamic_shared;
    Lanes *symbols; /* the offset of each shared variable */
    Counters counters;
} Function;

typedef struct {
    uint32_t size; /* 0 for the dynamic array */
    uint32_t alignment;
} SharedVariable;

typedef struct {
    char *name;
    Region *region;
} GlobalVariable;

typedef struct {
    Lanes lanes;
} Constant;

struct Module {
    int target; /* 90 for sm_90 */
    LIST(Instr) code;
    LIST(Edge) edges;
    LIST(Parameter) arguments; /* for each call: where its result goes, then its arguments, in the caller's frame */
    LIST(Constant) constants;
    LIST(Function) functions;
    LIST(SharedVariable) shared;
    LIST(GlobalVariable) globals;
    char *text; /* kept only for a trace */
};

typedef struct {
    int code; /* a CUresult */
    char message[512];
} LoadError;

/* Decodes PTX for a device of the given architecture, or fills `error` and returns null. */
Module *sim_module_parse(const char *text, int architecture, LoadError *error);
void sim_module_destroy(Module *module);

/* Ranks a function's edges and packs its `registers` virtual registers into as few slots as it can. */
void sim_analyse_function(Module *module, Function *function, uint32_t registers);

#endif
