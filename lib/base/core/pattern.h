/* Regular expressions, with a limit on their work. They match bytes. */
#ifndef CORE_PATTERN_H
#define CORE_PATTERN_H
#include "base/core/buf.h"
#include "base/core/error.h"

struct pattern;

/* The file of `place` must outlive the pattern. */
bool pattern_compile(struct pattern **out, const char *text, struct place place, struct error *err);
/* Takes NULL too. */
void pattern_free(struct pattern *pattern);

/* These fail when the pattern runs away; `subject_place` is then named too. Threads may share a
 * pattern. */
bool pattern_search(const struct pattern *pattern, struct slice subject, struct place subject_place,
                    bool *found, struct error *err);
/* Appends `subject` with every match replaced, and adds their number to `*count`. */
bool pattern_replace(const struct pattern *pattern, struct slice subject,
                     struct place subject_place, const char *replacement, struct buf *out,
                     size_t *count, struct error *err);

/* For a search that a user typed, which ignores case unless it has a capital letter. */
bool pattern_compile_typed(struct pattern **out, struct slice typed, struct error *err);
/* Also true if `text` holds the pattern literally, since sources are full of brackets. A pattern
 * that runs away finds nothing. */
bool pattern_finds(const struct pattern *pattern, struct slice text);
#endif
