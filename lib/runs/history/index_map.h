/* A number for each key. Start one with `{.keys.arena = arena}`. */
#ifndef HISTORY_INDEX_MAP_H
#define HISTORY_INDEX_MAP_H

#include "base/core/intern.h"

struct index_map {
    struct intern keys;
    index_vec values; /* by key */
};

/* A new key is copied, and gets `first`. The result is valid until the next call. */
static inline uint32_t *map_slot(struct index_map *map, struct slice key, uint32_t first)
{
    const uint32_t id = intern_copy(&map->keys, key);
    if (id == map->values.len)
        VEC_PUSH(map->keys.arena, map->values, first);
    return &map->values.at[id];
}

/* NONE for a key that it lacks. */
static inline uint32_t map_find(const struct index_map *map, struct slice key)
{
    const uint32_t id = intern_find(&map->keys, key);
    return id == NONE ? NONE : map->values.at[id];
}

#endif
