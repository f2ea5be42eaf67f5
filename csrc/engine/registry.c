#include "engine/registry.h"

#include "engine/cpu.h"

/* One line for each stepper in steppers/ and laws/. */
/* clang-format off */
#define STEPPERS(X, backend) \
    X(pd_hand, backend) \
    X(pid_hand, backend) \
    X(stable_pd_hand, backend) \
    X(velocity_hand, backend) \
    X(joint_hand, backend) \
    X(law_hand, backend) \
    X(held_hand, backend) \
    X(spring_climb, backend) \
    X(gorilla_climb, backend) \
    X(slope_walker, backend) \
    X(wall_jumper, backend) \
    X(character, backend) \
    X(slope_walker_search, backend) \
    X(wall_jumper_search, backend) \
    X(character_search, backend) \
    X(straight_ray, backend) \
    X(projectile_ray, backend) \
    X(bezier_ray, backend) \
    X(rig, backend) \
    X(planet, backend)
/* clang-format on */

#define DECLARE(name, backend) extern const lt_stepper LT_SYMBOL(name, backend);
#define ADDRESS(name, backend) &LT_SYMBOL(name, backend),
#define LIST(backend) \
    STEPPERS(DECLARE, backend) \
    static const lt_stepper *const backend##_steppers[] = {STEPPERS(ADDRESS, backend) NULL}

#ifdef LT_HAS_AVX512
LIST(avx512);
#endif
#ifdef LT_HAS_AVX2
LIST(avx2);
#endif
#ifdef LT_HAS_NEON
LIST(neon);
#endif
LIST(scalar);

static bool always(void) { return true; }

#ifdef LT_EMULATED /* the tests build x86 kernels that run anywhere */
#define lt_cpu_runs_avx2 always
#define lt_cpu_runs_avx512 always
#endif

const lt_backend lt_backends[] = {
#ifdef LT_HAS_AVX512
    {"avx512", lt_cpu_runs_avx512, avx512_steppers},
#endif
#ifdef LT_HAS_AVX2
    {"avx2", lt_cpu_runs_avx2, avx2_steppers},
#endif
#ifdef LT_HAS_NEON
    {"neon", always, neon_steppers},
#endif
    {"scalar", always, scalar_steppers},
    {NULL, NULL, NULL},
};

const lt_stepper *lt_find_stepper(const char *backend, const char *name)
{
    for (const lt_backend *b = lt_backends; b->name; b++) {
        if (strcmp(b->name, backend) != 0 || !b->usable()) {
            continue;
        }
        for (const lt_stepper *const *stepper = b->steppers; *stepper; stepper++) {
            if (strcmp((*stepper)->name, name) == 0) {
                return *stepper;
            }
        }
    }
    return NULL;
}
