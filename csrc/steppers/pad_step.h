/* A stick and a jump button, as one step finds them. */
#ifndef LT_PAD_STEP_H
#define LT_PAD_STEP_H

#include "engine/rows.h"

#define PAD_COLUMNS(X) X(float, move, ) X(float, jump, ) X(float, jump_pressed, )
LT_DEFINE_ROW(pad_step, PAD_COLUMNS);

#endif
