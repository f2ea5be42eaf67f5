/* Independent chains of fused multiply-adds, and nothing else: the machine's arithmetic limit. */
#include "simd/simd.h"

#define CHAINS 12 /* more than latency times ports, and fewer than the registers */

/* Returns the multiply-adds done, counting each lane. */
double fma_chains(long rounds, float factor, float *sink)
{
    vf chain[CHAINS], a = vf_set(factor), b = vf_set(1 - factor);
    for (int i = 0; i < CHAINS; i++) {
        chain[i] = vf_set((float)i + factor);
    }
    for (long round = 0; round < rounds; round++) {
        for (int i = 0; i < CHAINS; i++) {
            chain[i] = vf_fma(chain[i], a, b);
        }
    }
    vf sum = vf_zero();
    for (int i = 0; i < CHAINS; i++) {
        sum = vf_add(sum, chain[i]);
    }
    *sink = (float)vf_get(&sum, 0);
    return (double)rounds * CHAINS * LT_LANES;
}
