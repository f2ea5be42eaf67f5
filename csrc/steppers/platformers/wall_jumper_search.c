/* The same controller, playing the plans of a search for what it can reach. */
#define SEARCHING
#include "steppers/platformers/wall_jumper.c"
