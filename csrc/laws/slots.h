/* Room in a stepper's parameters for those of a law. Python finds the slots by the start of their
 * names, and gives them the law's names and limits. */
#ifndef LT_LAW_SLOTS_H
#define LT_LAW_SLOTS_H

/* clang-format off */
#define LAW_SLOT(X, name, parts) X(name, "1", LT_REAL, 0, -INFINITY, INFINITY, parts, "")
#define LAW_4_SLOTS(X, name, parts) \
    LAW_SLOT(X, name##0, parts) LAW_SLOT(X, name##1, parts) \
    LAW_SLOT(X, name##2, parts) LAW_SLOT(X, name##3, parts)
#define LAW_16_SLOTS(X, name, parts) \
    LAW_4_SLOTS(X, name##0, parts) LAW_4_SLOTS(X, name##1, parts) \
    LAW_4_SLOTS(X, name##2, parts) LAW_4_SLOTS(X, name##3, parts)
#define LAW_48_SLOTS(X, name, parts) \
    LAW_16_SLOTS(X, name##0, parts) LAW_16_SLOTS(X, name##1, parts) LAW_16_SLOTS(X, name##2, parts)
#define LAW_64_SLOTS(X, name, parts) LAW_48_SLOTS(X, name, parts) LAW_16_SLOTS(X, name##3, parts)
/* clang-format on */

#endif
