/* A user's law as the interpreter takes it, and the check that makes it safe to run.
 *
 * A program is a list of instructions with no jumps. A register holds a value of one to four
 * floats for each set, and always has the width of the first instruction that writes it. An
 * operand is 4 x a register + the first of its floats to read. True and false are 1 and 0. */
#ifndef LT_LAW_PROGRAM_H
#define LT_LAW_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LAW_MOST_INSTRUCTIONS 4096
#define LAW_MOST_REGISTERS 1024
#define LAW_MOST_STATE 1024 /* floats */
#define LAW_MOST_PORTS 24

/* In the order in which they stand in a program. */
typedef enum {
    LAW_LINK,    /* no arithmetic: where inputs, parameters and constants go */
    LAW_SETUP,   /* once for a tile: all that follows from the parameters alone */
    LAW_RESTART, /* the states take their first values */
    LAW_STEP,
    LAW_RESULTS, /* no arithmetic: where the outputs are */
    LAW_STAGES
} law_stage;

#define LAW_W (-1)      /* the instruction's own width */
#define LAW_W_FLAG (-2) /* that, and then a flag */

/* clang-format off */

/* name, and the widths of the result and of the operands a, b, c and d */
#define LAW_ANY_WIDTH(X) \
    X(COPY, LAW_W, LAW_W, 0, 0, 0) \
    X(ADD, LAW_W, LAW_W, LAW_W, 0, 0) \
    X(SUBTRACT, LAW_W, LAW_W, LAW_W, 0, 0) \
    X(MULTIPLY, LAW_W, LAW_W, LAW_W, 0, 0) \
    X(DIVIDE, LAW_W, LAW_W, LAW_W, 0, 0) \
    X(ABS, LAW_W, LAW_W, 0, 0, 0) \
    X(SCALE, LAW_W, 1, LAW_W, 0, 0)             /* a b */ \
    X(SCALE_ADD, LAW_W, 1, LAW_W, LAW_W, 0)     /* a b + c */ \
    X(COMBINE, LAW_W, 1, LAW_W, 1, LAW_W)       /* a b + c d */ \
    X(LERP, LAW_W, LAW_W, LAW_W, 1, 0) \
    X(CLAMP, LAW_W, LAW_W, 1, 1, 0) \
    X(SELECT, LAW_W, 1, LAW_W, LAW_W, 0)        /* b if a else c */ \
    X(PACK, LAW_W, 1, 1, 1, 1) \
    X(DOT, 1, LAW_W, LAW_W, 0, 0) \
    X(LENGTH, 1, LAW_W, 0, 0, 0) \
    X(PER_LENGTH, 1, LAW_W, 0, 0, 0)            /* 1 / length, or 0 */ \
    X(SHORTEN, LAW_W_FLAG, 1, LAW_W, 1, 0)      /* a b, no longer than c; and whether it was */

#define LAW_ONE_WIDTH(X) \
    X(MIN, 1, 1, 1, 0, 0) \
    X(MAX, 1, 1, 1, 0, 0) \
    X(LESS, 1, 1, 1, 0, 0) \
    X(LESS_OR_EQUAL, 1, 1, 1, 0, 0) \
    X(EQUAL, 1, 1, 1, 0, 0) \
    X(FLOOR, 1, 1, 0, 0, 0) \
    X(SQRT, 1, 1, 0, 0, 0) \
    X(EXP, 1, 1, 0, 0, 0) \
    X(LOG, 1, 1, 0, 0, 0) \
    X(SIN, 1, 1, 0, 0, 0) \
    X(COS, 1, 1, 0, 0, 0) \
    X(ATAN2, 1, 1, 1, 0, 0) \
    X(CROSS, 3, 3, 3, 0, 0) \
    X(COMPOSE, 4, 4, 4, 0, 0) \
    X(ROTATE, 3, 4, 3, 0, 0) \
    X(ANGLE_SCALE, 1, 1, 4, 0, 0)               /* a x what makes a unit b.xyz a rotation vector */ \
    X(TURN, 4, 3, 0, 0, 0)                      /* from a rotation vector */

/* Operand a is the input's or parameter's index, or the constant's bits. An OUTPUT's result is the
 * output's index. */
#define LAW_LINKS(X) \
    X(INPUT, LAW_W, 0, 0, 0, 0) \
    X(PARAMETER, 1, 0, 0, 0, 0) \
    X(CONSTANT, 1, 0, 0, 0, 0) \
    X(OUTPUT, 0, LAW_W, 0, 0, 0)

/* clang-format on */

#define LAW_OPERATIONS(X) LAW_ANY_WIDTH(X) LAW_ONE_WIDTH(X) LAW_LINKS(X)
#define LAW_OPERATION_ID(name, ...) OP_##name,
#define LAW_OPERATION_INFO(name, result, a, b, c, d) {#name, result, {a, b, c, d}},

typedef enum { LAW_OPERATIONS(LAW_OPERATION_ID) LAW_OPERATION_COUNT } law_operation;

typedef struct {
    const char *name;
    int result, operands[4];
} law_operation_info;

static const law_operation_info law_operations[] = {LAW_OPERATIONS(LAW_OPERATION_INFO)};

typedef struct {
    int64_t stage, parts; /* it runs if any of these parts of the stepper does */
    int64_t operation, width, result, a, b, c, d;
} law_instruction;

#define LAW_COLUMNS ((int)(sizeof(law_instruction) / sizeof(int64_t)))

/* What a stepper hands to a law, or takes from it. */
typedef struct {
    const char *name;
    int width;
    unsigned parts;
} law_port;

typedef struct {
    const char *name;
    const law_port *inputs, *outputs;
    int input_count, output_count;
} law_ports;

typedef struct {
    int widths[LAW_MOST_REGISTERS]; /* 0 for a register that is not used */
    bool linked[LAW_MOST_REGISTERS];
    bool bound[LAW_MOST_PORTS];
    int registers, state;
} law_layout;

static inline int law_width(int code, int width)
{
    return code == LAW_W ? width : code == LAW_W_FLAG ? width + 1 : code;
}

static inline const char *law_check_operands(const law_instruction *in, const law_layout *layout)
{
    const int64_t operands[] = {in->a, in->b, in->c, in->d};
    for (int i = 0; i < 4; i++) {
        int width = law_width(law_operations[in->operation].operands[i], (int)in->width);
        if (width && (operands[i] < 0 || operands[i] >= 4 * LAW_MOST_REGISTERS ||
                      operands[i] % 4 + width > layout->widths[operands[i] / 4])) {
            return "reads what has not been written";
        }
    }
    return NULL;
}

static inline const char *law_check_result(const law_instruction *in, law_layout *layout)
{
    int width = law_width(law_operations[in->operation].result, (int)in->width);
    if (in->result < 0 || in->result >= LAW_MOST_REGISTERS || width > 4) {
        return "writes beyond the registers";
    }
    int *known = &layout->widths[in->result];
    if (*known && (*known != width || layout->linked[in->result] || in->stage == LAW_LINK)) {
        return "writes a register that holds something else";
    }
    *known = width;
    layout->linked[in->result] = in->stage == LAW_LINK;
    layout->registers = in->result < layout->registers ? layout->registers : (int)in->result + 1;
    layout->state += in->stage == LAW_RESTART ? width : 0;
    return layout->state > LAW_MOST_STATE ? "has too much state" : NULL;
}

static inline bool law_has_port(const law_port *ports, int count, int64_t index, int64_t width)
{
    return index >= 0 && index < count && ports[index].width == width;
}

static inline const char *law_check_instruction(const law_instruction *in, const law_ports *ports,
                                                int parameters, law_layout *layout)
{
    if (in->operation < 0 || in->operation >= LAW_OPERATION_COUNT || in->width < 1 ||
        in->width > (in->operation >= OP_MIN && in->operation < OP_INPUT ? 1 : 4)) {
        return "is no operation";
    }
    if ((in->operation == OP_OUTPUT) != (in->stage == LAW_RESULTS) ||
        (in->operation >= OP_INPUT && in->operation != OP_OUTPUT) != (in->stage == LAW_LINK)) {
        return "is in the wrong stage";
    }
    const char *fault = law_check_operands(in, layout);
    if (fault || in->operation == OP_OUTPUT) {
        bool exists = law_has_port(ports->outputs, ports->output_count, in->result, in->width);
        return fault ? fault : exists ? NULL : "names no output";
    }
    if (in->operation == OP_INPUT) {
        if (!law_has_port(ports->inputs, ports->input_count, in->a, in->width) ||
            layout->bound[in->a]) {
            return "names no input";
        }
        layout->bound[in->a] = true;
    }
    if (in->operation == OP_PARAMETER && (in->a < 0 || in->a >= parameters)) {
        return "names no parameter";
    }
    return law_check_result(in, layout);
}

/* NULL if the program is sound. Otherwise what is wrong with the instruction at `place`. */
static inline const char *law_check(const law_instruction *program, size_t length,
                                    const law_ports *ports, int parameters, law_layout *layout,
                                    size_t *place)
{
    *layout = (law_layout){.registers = 0};
    int64_t stage = LAW_LINK;
    for (*place = 0; *place < length; stage = program[(*place)++].stage) {
        const law_instruction *in = &program[*place];
        if (*place == LAW_MOST_INSTRUCTIONS) {
            return "is one too many";
        }
        const char *fault = in->stage < stage || in->stage >= LAW_STAGES
                                ? "is in the wrong stage"
                                : law_check_instruction(in, ports, parameters, layout);
        if (fault) {
            return fault;
        }
    }
    return NULL;
}

#endif
