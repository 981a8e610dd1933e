/* What --accept takes for the work of a crash or a slip, unless it is forced. */
#ifndef GOLDEN_REFUSAL_H
#define GOLDEN_REFUSAL_H
#include "golden/golden.h"

/* Fails for an actual that is blank or cut off, and for a golden that is somebody's program. */
bool golden_looks_meant(const struct golden *golden, struct error *err);
/* Fails for a name that is to be created and reads as a place in a file: test.py::T::test_a. */
bool name_looks_meant(const char *name, struct error *err);
#endif
