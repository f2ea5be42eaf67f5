/* The interpreter of users' laws. A stepper opens one for some vectors of a tile, gives it the
 * inputs of ports.h, runs a stage, and reads the outputs.
 *
 * Each instruction runs over all those vectors, so decoding it costs little. A value that all sets
 * have in common is computed and kept once. That changes no bits, as the arithmetic is the same. */
#ifndef LT_LAW_MACHINE_H
#define LT_LAW_MACHINE_H

#include "engine/picks.h"
#include "laws/ports.h"
#include "simd/quat.h"

/* Where a value is, for each vector of sets. */
typedef struct {
    const vf *at;
    size_t stride; /* in vfs; 0 where all sets have it in common */
} law_value;

/* A component of a register. A machine begins with one for each output. */
typedef struct {
    const law_value *from; /* NULL for an output that the law does not set */
    size_t offset;
} law_operand;

typedef struct law_machine law_machine;

#define law_open LT_SYMBOL(law_open, LT_BACKEND)
#define law_close LT_SYMBOL(law_close, LT_BACKEND)
#define law_bind LT_SYMBOL(law_bind, LT_BACKEND)
#define law_give LT_SYMBOL(law_give, LT_BACKEND)
#define law_give_picked LT_SYMBOL(law_give_picked, LT_BACKEND)
#define law_reads LT_SYMBOL(law_reads, LT_BACKEND)
#define law_override LT_SYMBOL(law_override, LT_BACKEND)
#define law_run LT_SYMBOL(law_run, LT_BACKEND)

/* Load the program in a table, for these parts of `vectors` vectors from a set of the tile on.
 * Inputs start as 0. If the program is not sound, the run is refused and this gives NULL. */
law_machine *law_open(const lt_tile *tile, int table, const law_ports *ports, unsigned parts,
                      int first_set, int vectors);
void law_close(law_machine *machine);

bool law_reads(const law_machine *machine, int input);

/* Read an input from the stepper's own memory, at each run from now on. */
void law_bind(law_machine *machine, int input, law_value value);

/* Set an input that all sets have in common. */
void law_give(law_machine *machine, int input, const float *floats);

/* The same, from a table of which each lane may have its own version. */
void law_give_picked(law_machine *machine, int input, const lane_picks *picks, const float *floats);

/* Give a parameter one value in all sets. LAW_SETUP has to run after it. */
void law_override(law_machine *machine, int parameter, float value);

/* False if the whole run has been stopped. */
bool law_run(law_machine *machine, law_stage stage);

LT_INLINE law_value law_read(law_operand operand)
{
    return (law_value){operand.from->at + operand.offset, operand.from->stride};
}

/* It holds until the next run. `at` is NULL if the law does not set this output. */
LT_INLINE law_value law_output(const law_machine *machine, int output)
{
    law_operand operand = ((const law_operand *)(const void *)machine)[output];
    return operand.from ? law_read(operand) : (law_value){NULL, 0};
}

/* A field of an array of structs, one for each vector. */
#define LAW_FIELD(array, field) \
    ((law_value){(const vf *)&(array)->field, sizeof *(array) / sizeof(vf)})

LT_INLINE const vf *law_at(law_value value, int v) { return value.at + (size_t)v * value.stride; }
LT_INLINE vec3 law_vec3(const vf *at) { return (vec3){at[0], at[1], at[2]}; }
LT_INLINE quat law_quat(const vf *at) { return (quat){law_vec3(at), at[3]}; }

#endif
