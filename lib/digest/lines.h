/* The edits of guard sets, failures and text. */
#ifndef DIGEST_LINES_H
#define DIGEST_LINES_H
#include "digest/digest.h"

/* Whether a change belongs to the instance of the change before it in its section. */
bool lines_go_on(const struct digest *digest, uint32_t change);
void lines_key(const struct digest *digest, const struct instance *instance, struct buf *family,
               struct buf *key);
void lines_summary(const struct digest *digest, const struct instance *instance, struct buf *out);
/* What the first guard of an instance is about, such as L['x']; or empty. */
struct slice lines_subject(const struct digest *digest, const struct instance *instance);
#endif
