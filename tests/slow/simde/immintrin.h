/* Found in place of the compiler's header, this turns x86 intrinsics into SIMDe's portable C. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/fma.h>

/* What SIMDe 0.7 leaves out. */
#if SIMDE_VERSION_MAJOR == 0 && SIMDE_VERSION_MINOR < 8
typedef simde__mmask16 __mmask16;
#endif
