/* Every stepper, for every instruction set in this build, and which of those the machine runs. */
#ifndef LT_REGISTRY_H
#define LT_REGISTRY_H

#include "engine/stepper.h"

typedef struct {
    const char *name;
    bool (*usable)(void);
    const lt_stepper *const *steppers; /* ends with NULL */
} lt_backend;

/* Fastest first; ends with a NULL name. */
extern const lt_backend lt_backends[];

/* NULL if there is no such stepper, or no such backend that this machine can run. */
const lt_stepper *lt_find_stepper(const char *backend, const char *name);

#endif
