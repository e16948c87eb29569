/* Finds the values that a function loads only to store them again. A copy of a struct is made of these, and its padding
 * is never written. So such a load is no use of what it reads: it hands on which bytes are unwritten. */
#include "parser.h"

#include "machine/ops.h"

#include <stdlib.h>

typedef struct {
    uint32_t mentions;
    uint32_t stretch; /* of instructions with no control among them, in which it was last loaded */
    Instr *load;
    int index; /* among the load's operands */
} Register;

static Register *register_of(Register *registers, Operand operand) {
    return operand % BANKS == BANK_FRAME ? &registers[operand / SLOT_BYTES] : NULL;
}

static bool may_be_local(const Instr *instr) { return instr->space == SPACE_GENERIC || instr->space == SPACE_LOCAL; }

/* A callee's use of its arguments is not checked. It copies a struct first, and only there is an argument a byte. */
static bool hands_on(const Instr *store) {
    return may_be_local(store) && (store->width == 1 || !(store->flags & FLAG_UNCHECKED));
}

static void join(const Register *value, Instr *store, int index) {
    if (sim_operand_bytes(value->load) != sim_operand_bytes(store)) return;
    value->load->mode |= 1U << value->index;
    store->mode |= 1U << index;
}

void sim_mark_copies(Instr *first, const Instr *end, uint32_t register_count) {
    Register *registers = sim_allocate(register_count * sizeof *registers);
    for (const Instr *instr = first; instr < end; instr++)
        for (int index = 0; index < OPERANDS; index++) {
            Register *value = register_of(registers, instr->operand[index]);
            if (value) value->mentions++;
        }
    uint32_t stretch = 1;
    for (Instr *instr = first; instr < end; instr++) {
        stretch += instr->control != CONTROL_NONE;
        bool loads = instr->run == sim_op_load && may_be_local(instr);
        if (!loads && !(instr->run == sim_op_store && hands_on(instr))) continue;
        for (int index = 0; index < OPERAND_ADDRESS; index++) {
            Register *value = register_of(registers, instr->operand[index]);
            if (!value || value->mentions != 2) continue;
            if (loads) *value = (Register){value->mentions, stretch, instr, index};
            if (!loads && value->stretch == stretch) join(value, instr, index);
        }
    }
    free(registers);
}
