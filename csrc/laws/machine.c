#include "laws/machine.h"

#include "laws/operations.h"

#include <stdio.h>
#include <stdlib.h>

#define ALIGNMENT 64
#define WORK_PER_CHECK (1 << 18) /* instructions times vectors: about a millisecond */

/* A register's memory has room for a common value, and after it for each vector's own. They are
 * apart so that an instruction can turn the one into the other. */
typedef struct {
    law_value value;
    vf *memory;
} law_register;

typedef struct decoded decoded;

struct decoded {
    void (*run)(const decoded *instruction, size_t vectors);
    law_register *result;
    law_operand operands[4];
};

struct law_machine {
    law_operand outputs[LAW_MOST_PORTS]; /* first, for law_output */
    const lt_tile *tile;
    const law_ports *ports;
    size_t vectors, work;
    law_register *registers, *inputs[LAW_MOST_PORTS], *parameters[LT_MAX_PARAMS];
    decoded *stages[LAW_STAGES + 1];
};

LT_INLINE void run_over_tile(const decoded *in, size_t vectors, law_operation operation, int width,
                             int result_width, int count)
{
    law_value a = law_read(in->operands[0]);
    law_value b = count > 1 ? law_read(in->operands[1]) : a;
    law_value c = count > 2 ? law_read(in->operands[2]) : a;
    law_value d = count > 3 ? law_read(in->operands[3]) : a;
    size_t stride = a.stride | b.stride | c.stride | d.stride ? (size_t)result_width : 0;
    vf *to = in->result->memory + stride;
    in->result->value = (law_value){to, stride};
    const vf *end = to + vectors * stride;
    do {
        vf result[5]; /* so that it can replace an operand */
        operate(operation, width, result, a.at, b.at, c.at, d.at);
        for (int i = 0; i < result_width; i++) {
            *to++ = result[i];
        }
        a.at += a.stride;
        b.at += b.stride;
        c.at += c.stride;
        d.at += d.stride;
    } while (to < end);
}

#define DEFINE(name, width, result, a, b, c, d) \
    static void run_##name##_##width(const decoded *in, size_t vectors) \
    { \
        run_over_tile(in, vectors, OP_##name, width, law_width(result, width), \
                      1 + (b != 0) + (c != 0) + (d != 0)); \
    }
#define DEFINE_ONE(name, result, a, b, c, d) DEFINE(name, 1, result, a, b, c, d)
#define DEFINE_ANY(name, result, a, b, c, d) \
    DEFINE(name, 1, result, a, b, c, d) \
    DEFINE(name, 2, result, a, b, c, d) \
    DEFINE(name, 3, result, a, b, c, d) \
    DEFINE(name, 4, result, a, b, c, d)
#define LIST_ONE(name, ...) {run_##name##_1},
#define LIST_ANY(name, ...) {run_##name##_1, run_##name##_2, run_##name##_3, run_##name##_4},

LAW_ANY_WIDTH(DEFINE_ANY)
LAW_ONE_WIDTH(DEFINE_ONE)

static void (*const runners[][4])(const decoded *,
                                  size_t) = {LAW_ANY_WIDTH(LIST_ANY) LAW_ONE_WIDTH(LIST_ONE)};

static law_operand operand_of(const law_machine *machine, int64_t code)
{
    return (law_operand){&machine->registers[code / 4].value, (size_t)(code % 4)};
}

static decoded decode(const law_machine *machine, const law_instruction *in)
{
    const int64_t operands[] = {in->a, in->b, in->c, in->d};
    decoded out = {.run = runners[in->operation][in->width - 1],
                   .result = &machine->registers[in->result]};
    for (int i = 0; i < 4 && law_operations[in->operation].operands[i]; i++) {
        out.operands[i] = operand_of(machine, operands[i]);
    }
    return out;
}

/* Along a grid's slower axes, a whole tile often has one value. */
static void load_parameter(const law_machine *machine, law_register *to, int64_t index, int first)
{
    const lt_tile *tile = machine->tile;
    const lt_column *column = &tile->batch->params[index];
    const double *values = column->values + tile->first * column->stride;
    double common = values[(size_t)first * column->stride];
    *to->memory = vf_set((float)common);
    for (int i = 0; column->stride && i < (int)machine->vectors * LT_LANES; i++) {
        double value = values[first + i < tile->count ? first + i : tile->count - 1];
        vf_put(to->memory + 1 + i / LT_LANES, i % LT_LANES, value);
        if (memcmp(&value, &common, sizeof value) != 0) {
            to->value = (law_value){to->memory + 1, 1};
        }
    }
}

static void link_up(law_machine *machine, const law_instruction *in, int first_set)
{
    if (in->operation == OP_OUTPUT) {
        machine->outputs[in->result] = operand_of(machine, in->a);
        return;
    }
    law_register *to = &machine->registers[in->result];
    if (in->operation == OP_INPUT) {
        machine->inputs[in->a] = to;
    } else if (in->operation == OP_PARAMETER) {
        machine->parameters[in->a] = to;
        load_parameter(machine, to, in->a, first_set);
    } else {
        uint32_t bits = (uint32_t)in->a;
        float value;
        memcpy(&value, &bits, sizeof value);
        *to->memory = vf_set(value);
    }
}

/* The machine, its registers, its instructions and its values, in one block. */
static law_machine *allocate(const law_layout *layout, size_t length, size_t vectors)
{
    size_t registers = (size_t)layout->registers, floats = 0;
    for (size_t i = 0; i < registers; i++) {
        floats += (size_t)layout->widths[i] * (vectors + 1);
    }
    size_t head = sizeof(law_machine) + registers * sizeof(law_register) + length * sizeof(decoded);
    law_machine *machine = calloc(1, head + ALIGNMENT + floats * sizeof(vf));
    if (!machine) {
        return NULL;
    }
    machine->vectors = vectors;
    machine->registers = (law_register *)(machine + 1);
    machine->stages[0] = (decoded *)(machine->registers + registers);
    char *values = (char *)machine + head;
    vf *memory = (vf *)(void *)(values + ALIGNMENT - (uintptr_t)values % ALIGNMENT);
    for (size_t i = 0; i < registers; i++) {
        machine->registers[i] = (law_register){{memory, 0}, memory};
        memory += (size_t)layout->widths[i] * (vectors + 1);
    }
    return machine;
}

law_machine *law_open(const lt_tile *tile, int table, const law_ports *ports, unsigned parts,
                      int first_set, int vectors)
{
    const law_instruction *program = tile->batch->tables[table].data;
    size_t length = tile->batch->tables[table].rows, i;
    law_layout layout;
    const char *fault =
        law_check(program, length, ports, tile->batch->stepper->param_count, &layout, &i);
    law_machine *machine = fault ? NULL : allocate(&layout, length, (size_t)vectors);
    if (!machine) {
        char reason[LT_REASON_SIZE] = "there is no memory left to run it";
        if (fault) {
            snprintf(reason, sizeof reason, "instruction %zu of its program %s", i, fault);
        }
        lt_refuse(tile, 0, reason);
        return NULL;
    }
    machine->tile = tile;
    machine->ports = ports;
    decoded *next = machine->stages[0];
    i = 0;
    for (int stage = 0; stage < LAW_STAGES; machine->stages[++stage] = next) {
        for (; i < length && program[i].stage == stage; i++) {
            if (stage == LAW_LINK || stage == LAW_RESULTS) {
                link_up(machine, &program[i], first_set);
            } else if (program[i].parts & parts) {
                *next++ = decode(machine, &program[i]);
            }
        }
    }
    return machine;
}

void law_close(law_machine *machine) { free(machine); }

bool law_reads(const law_machine *machine, int input) { return machine->inputs[input] != NULL; }

void law_bind(law_machine *machine, int input, law_value value)
{
    if (machine->inputs[input]) {
        machine->inputs[input]->value = value;
    }
}

static void give(law_register *to, const float *floats, int width)
{
    if (to) {
        for (int i = 0; i < width; i++) {
            to->memory[i] = vf_set(floats[i]);
        }
        to->value = (law_value){to->memory, 0};
    }
}

void law_give(law_machine *machine, int input, const float *floats)
{
    give(machine->inputs[input], floats, machine->ports->inputs[input].width);
}

void law_give_picked(law_machine *machine, int input, const lane_picks *picks, const float *floats)
{
    law_register *to = machine->inputs[input];
    law_give(machine, input, floats);
    if (to && picks->differ) {
        gather_picks(picks, floats, machine->ports->inputs[input].width, to->memory);
    }
}

void law_override(law_machine *machine, int parameter, float value)
{
    give(machine->parameters[parameter], &value, 1);
}

bool law_run(law_machine *machine, law_stage stage)
{
    const decoded *first = machine->stages[stage], *end = machine->stages[stage + 1];
    size_t vectors = machine->vectors;
    for (const decoded *in = first; in < end; in++) {
        in->run(in, vectors);
    }
    machine->work += (size_t)(end - first + 1) * vectors;
    if (machine->work < WORK_PER_CHECK) {
        return true;
    }
    machine->work = 0;
    return lt_keep_going(machine->tile);
}
