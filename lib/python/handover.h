/* Whether the string that a test passes to a helper is the one that the helper checks. */
#ifndef PYTHON_HANDOVER_H
#define PYTHON_HANDOVER_H
#include "python/pyfile.h"

/* `argument` is a string in a call of the function that holds `check`, whose golden is not a
 * literal. True only if that golden is made of the parameter that takes `argument`. */
bool is_handed_over(const struct pyfile *caller, const struct site *argument,
                    const struct pyfile *helper, const struct site *check);
bool text_has_word(struct slice text, struct slice word);
#endif
