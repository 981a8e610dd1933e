/* YAML files as a tree that knows where each value stands, so that a message can point at it. */
#ifndef INPUT_CONFIG_H
#define INPUT_CONFIG_H
#include "base/core/arena.h"
#include "base/core/error.h"

enum config_kind { CONFIG_NULL, CONFIG_SCALAR, CONFIG_LIST, CONFIG_MAP };

struct config {
    enum config_kind kind;
    struct place place;
    const char *text;                 /* of a scalar; otherwise "" */
    const struct config *key;         /* the scalar that names it in a map, or NULL */
    VEC(const struct config *) items; /* of a list, or the values of a map, in order */
};

/* Reads one document: a map with `version: 1` and no key twice. The tree lives in `arena`. */
bool config_read(struct arena *arena, const char *path, const struct config **root,
                 struct error *err);
bool config_parse(struct arena *arena, const char *name, struct slice text,
                  const struct config **root, struct error *err);

/* The value of `key`, or NULL if `map` lacks it or is NULL. */
const struct config *config_get(const struct config *map, const char *key);
/* The same, but a missing key is an error. */
bool config_require(const struct config *map, const char *key, const struct config **value,
                    struct error *err);
/* Checks that `node` is a map with no key but the space-separated `keys`. */
bool config_check_keys(const struct config *node, const char *keys, struct error *err);

/* Typed values. For a NULL `node` they succeed and leave the output alone, as its default. */
bool config_text(const struct config *node, const char **out, struct error *err);
bool config_bool(const struct config *node, bool *out, struct error *err);
bool config_number(const struct config *node, uint32_t *out, struct error *err);
/* The place of the word among `choices`, which is "a|b|c". */
bool config_choice(const struct config *node, const char *choices, uint32_t *out,
                   struct error *err);
/* Sets the bit of that place for one word, or for each of a list. */
bool config_set(const struct config *node, const char *choices, uint32_t *bits, struct error *err);

/* Any value seen as a list: NULL or null has no element, and a scalar or a map is its own. */
size_t config_count(const struct config *node);
const struct config *config_at(const struct config *node, size_t index);

/* comments.c: adds the comments of `before` to `*text`. Both are files that config_parse reads. A
 * comment stays above or beside its top-level key or its entry in such a key's list; where that is
 * gone, it moves to the end. False if the comments cannot be told from the values for certain. */
bool comments_carry(struct arena *arena, struct slice before, struct slice *text);
#endif
