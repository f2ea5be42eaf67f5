/* The same controller, playing the plans of a search for what it can reach. */
#define SEARCHING
#include "steppers/characters/character.c"
