/* Found in place of the compiler's header, this turns x86 intrinsics into SIMDe's portable C. */
#pragma GCC system_header

#ifdef SIMDE_ENABLE_NATIVE_ALIASES
#include_next <immintrin.h> /* SIMDe itself is asking, for what the machine does have */
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/fma.h>
#endif
