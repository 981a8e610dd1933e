/* Goldens from two folders, whose files pair by their relative paths. */
#ifndef GOLDEN_FOLDERS_H
#define GOLDEN_FOLDERS_H
#include "golden/batch.h"

bool batch_add_folders(struct batch *batch, const char *goldens, const char *actuals,
                       struct error *err);
#endif
