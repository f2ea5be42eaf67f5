/* What the processor can run, and its floating-point mode. */
#ifndef LT_CPU_H
#define LT_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* True if both the processor and the operating system support the instructions. */
bool lt_cpu_runs_avx2(void);
bool lt_cpu_runs_avx512(void);

typedef uint64_t lt_float_mode;

/* Round to nearest, trap nothing and flush denormals to zero: a state that decays to rest would
 * otherwise run many times slower. Returns this thread's previous mode. */
lt_float_mode lt_float_mode_enter(void);
void lt_float_mode_restore(lt_float_mode mode);

#endif
