/* One lane, in plain C: for any processor. */
#define LT_LANES 1
#define LT_BACKEND scalar

typedef float vf;
typedef bool vmask;

LT_INLINE vf vf_set(float a) { return a; }
LT_INLINE vf vf_add(vf a, vf b) { return a + b; }
LT_INLINE vf vf_sub(vf a, vf b) { return a - b; }
LT_INLINE vf vf_mul(vf a, vf b) { return a * b; }
LT_INLINE vf vf_div(vf a, vf b) { return a / b; }
LT_INLINE vf vf_fma(vf a, vf b, vf c) { return a * b + c; }
LT_INLINE vf vf_fms(vf a, vf b, vf c) { return a * b - c; }
LT_INLINE vf vf_fnma(vf a, vf b, vf c) { return c - a * b; }
LT_INLINE vf vf_abs(vf a) { return fabsf(a); }
LT_INLINE vf vf_sqrt(vf a) { return sqrtf(a); }
LT_INLINE vf vf_round(vf a) { return nearbyintf(a); }
LT_INLINE vf vf_floor(vf a) { return floorf(a); }
LT_INLINE vf vf_min(vf a, vf b) { return a < b ? a : b; }
LT_INLINE vf vf_max(vf a, vf b) { return a > b ? a : b; }
/* a, negated where `sign` is negative */
LT_INLINE vf vf_flip_sign(vf a, vf sign) { return a * copysignf(1.0f, sign); }
LT_INLINE vmask vf_lt(vf a, vf b) { return a < b; }
LT_INLINE vmask vf_le(vf a, vf b) { return a <= b; }
LT_INLINE vmask vf_equals(vf a, vf b) { return a == b; }
/* Like the other comparisons, it is false of NaN. */
LT_INLINE vmask vf_differs(vf a, vf b) { return (a < b) | (b < a); }
LT_INLINE vf vf_select(vmask mask, vf yes, vf no) { return mask ? yes : no; }
LT_INLINE vmask vm_and(vmask a, vmask b) { return a & b; }
LT_INLINE vmask vm_or(vmask a, vmask b) { return a | b; }
LT_INLINE vmask vm_and_not(vmask a, vmask b) { return a & !b; }
LT_INLINE bool vm_any(vmask mask) { return mask; }
