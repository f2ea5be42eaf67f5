#include "engine/cpu.h"

#if defined(__x86_64__) || defined(_M_X64)

#include <xmmintrin.h>

#ifdef _MSC_VER
#include <intrin.h>

static bool supports(unsigned leaf7_bits, unsigned saved_registers)
{
    const unsigned fma_osxsave_avx = 1u << 12 | 1u << 27 | 1u << 28;
    int id[4];
    __cpuid(id, 0);
    if (id[0] < 7) {
        return false;
    }
    __cpuid(id, 1);
    if (((unsigned)id[2] & fma_osxsave_avx) != fma_osxsave_avx) {
        return false;
    }
    __cpuidex(id, 7, 0);
    return ((unsigned)id[1] & leaf7_bits) == leaf7_bits &&
           (_xgetbv(0) & saved_registers) == saved_registers;
}

bool lt_cpu_runs_avx2(void) { return supports(1u << 5, 0x06); }
bool lt_cpu_runs_avx512(void) { return supports(1u << 5 | 1u << 16 | 1u << 17, 0xe6); }
#else
/* The builtin also checks that the operating system saves the wide registers. */
bool lt_cpu_runs_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

bool lt_cpu_runs_avx512(void)
{
    return lt_cpu_runs_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512dq");
}
#endif

lt_float_mode lt_float_mode_enter(void)
{
    const unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40, no_traps = 0x1f80;
    lt_float_mode before = _mm_getcsr();
    _mm_setcsr(flush_to_zero | denormals_are_zero | no_traps);
    return before;
}

void lt_float_mode_restore(lt_float_mode mode) { _mm_setcsr((unsigned)mode); }

#else

bool lt_cpu_runs_avx2(void) { return false; }
bool lt_cpu_runs_avx512(void) { return false; }

#ifdef __aarch64__
lt_float_mode lt_float_mode_enter(void)
{
    const lt_float_mode flush_to_zero = 1u << 24;
    lt_float_mode before;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before));
    lt_float_mode_restore(flush_to_zero);
    return before;
}

void lt_float_mode_restore(lt_float_mode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
lt_float_mode lt_float_mode_enter(void) { return 0; }
void lt_float_mode_restore(lt_float_mode mode) { (void)mode; }
#endif

#endif
