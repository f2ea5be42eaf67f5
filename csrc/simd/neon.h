/* Four lanes: NEON on 64-bit Arm. */
#include <arm_neon.h>

#define LT_LANES 4
#define LT_BACKEND neon

typedef float32x4_t vf;
typedef uint32x4_t vmask;

LT_INLINE vf vf_set(float a) { return vdupq_n_f32(a); }
LT_INLINE vf vf_add(vf a, vf b) { return vaddq_f32(a, b); }
LT_INLINE vf vf_sub(vf a, vf b) { return vsubq_f32(a, b); }
LT_INLINE vf vf_mul(vf a, vf b) { return vmulq_f32(a, b); }
LT_INLINE vf vf_div(vf a, vf b) { return vdivq_f32(a, b); }
LT_INLINE vf vf_fma(vf a, vf b, vf c) { return vfmaq_f32(c, a, b); }
LT_INLINE vf vf_fms(vf a, vf b, vf c) { return vfmaq_f32(vnegq_f32(c), a, b); }
LT_INLINE vf vf_fnma(vf a, vf b, vf c) { return vfmsq_f32(c, a, b); }
LT_INLINE vf vf_abs(vf a) { return vabsq_f32(a); }
LT_INLINE vf vf_sqrt(vf a) { return vsqrtq_f32(a); }
LT_INLINE vf vf_round(vf a) { return vrndnq_f32(a); }
LT_INLINE vf vf_floor(vf a) { return vrndmq_f32(a); }
LT_INLINE vf vf_min(vf a, vf b) { return vminq_f32(a, b); }
LT_INLINE vf vf_max(vf a, vf b) { return vmaxq_f32(a, b); }
LT_INLINE vf vf_flip_sign(vf a, vf sign)
{
    uint32x4_t bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000u));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), bit));
}
LT_INLINE vmask vf_lt(vf a, vf b) { return vcltq_f32(a, b); }
LT_INLINE vmask vf_le(vf a, vf b) { return vcleq_f32(a, b); }
LT_INLINE vmask vf_equals(vf a, vf b) { return vceqq_f32(a, b); }
LT_INLINE vmask vf_differs(vf a, vf b) { return vorrq_u32(vcltq_f32(a, b), vcltq_f32(b, a)); }
LT_INLINE vf vf_select(vmask mask, vf yes, vf no) { return vbslq_f32(mask, yes, no); }
LT_INLINE vmask vm_and(vmask a, vmask b) { return vandq_u32(a, b); }
LT_INLINE vmask vm_or(vmask a, vmask b) { return vorrq_u32(a, b); }
LT_INLINE vmask vm_and_not(vmask a, vmask b) { return vbicq_u32(a, b); }
LT_INLINE bool vm_any(vmask mask) { return vmaxvq_u32(mask) != 0; }
