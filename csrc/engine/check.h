/* Invariants of the C code. Test builds define LT_CHECKED, and stop at the first that fails. Bad
 * input is never asserted on: the binding and lt_refuse answer that. */
#ifndef LT_CHECK_H
#define LT_CHECK_H

#ifdef LT_CHECKED
#undef NDEBUG /* Python's own flags define it */
#include <assert.h>
#define LT_ASSERT(condition) assert(condition)
#else
#define LT_ASSERT(condition) ((void)sizeof(condition))
#endif

#endif
