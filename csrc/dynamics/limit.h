/* A limit on the length of a vector. Most sets have none, and then it costs nothing. */
#ifndef LT_LIMIT_H
#define LT_LIMIT_H

#include "simd/vec3.h"

typedef struct {
    vf most;
    bool any;
} length_limit;

LT_INLINE void limit_put(length_limit *limit, int lane, double most)
{
    vf_put(&limit->most, lane, most);
    limit->any |= isfinite(most) != 0;
}

LT_INLINE vec3 limit_length(const length_limit *limit, vec3 a, vmask *acted)
{
    return limit->any ? v3_limit(a, limit->most, acted) : a;
}

#endif
