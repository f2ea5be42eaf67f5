/* Sixteen lanes: AVX-512 F and DQ. */
#include <immintrin.h>

#define LT_LANES 16
#define LT_BACKEND avx512

typedef __m512 vf;
typedef __mmask16 vmask;

LT_INLINE vf vf_set(float a) { return _mm512_set1_ps(a); }
LT_INLINE vf vf_add(vf a, vf b) { return _mm512_add_ps(a, b); }
LT_INLINE vf vf_sub(vf a, vf b) { return _mm512_sub_ps(a, b); }
LT_INLINE vf vf_mul(vf a, vf b) { return _mm512_mul_ps(a, b); }
LT_INLINE vf vf_div(vf a, vf b) { return _mm512_div_ps(a, b); }
LT_INLINE vf vf_fma(vf a, vf b, vf c) { return _mm512_fmadd_ps(a, b, c); }
LT_INLINE vf vf_fms(vf a, vf b, vf c) { return _mm512_fmsub_ps(a, b, c); }
LT_INLINE vf vf_fnma(vf a, vf b, vf c) { return _mm512_fnmadd_ps(a, b, c); }
LT_INLINE vf vf_abs(vf a) { return _mm512_andnot_ps(vf_set(-0.0f), a); }
LT_INLINE vf vf_sqrt(vf a) { return _mm512_sqrt_ps(a); }
LT_INLINE vf vf_round(vf a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT); }
LT_INLINE vf vf_floor(vf a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF); }
LT_INLINE vf vf_min(vf a, vf b) { return _mm512_min_ps(a, b); }
LT_INLINE vf vf_max(vf a, vf b) { return _mm512_max_ps(a, b); }
LT_INLINE vf vf_flip_sign(vf a, vf sign)
{
    return _mm512_xor_ps(a, _mm512_and_ps(sign, vf_set(-0.0f)));
}
LT_INLINE vmask vf_lt(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LT_INLINE vmask vf_le(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
LT_INLINE vmask vf_equals(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
LT_INLINE vmask vf_differs(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_NEQ_OQ); }
LT_INLINE vf vf_select(vmask mask, vf yes, vf no) { return _mm512_mask_blend_ps(mask, no, yes); }
LT_INLINE vmask vm_and(vmask a, vmask b) { return (vmask)(a & b); }
LT_INLINE vmask vm_or(vmask a, vmask b) { return (vmask)(a | b); }
LT_INLINE vmask vm_and_not(vmask a, vmask b) { return (vmask)(a & ~b); }
LT_INLINE bool vm_any(vmask mask) { return mask != 0; }
