#include "base/intern.h"

struct intern_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in an empty slot */
};

static uint64_t load(const char *at, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, at, size);
    return value;
}

uint64_t hash_bytes(struct slice bytes)
{
    const char *at = bytes.ptr;
    uint64_t hash = bytes.len;
    if (bytes.len >= 8) {
        for (const char *last = at + bytes.len - 8; at < last; at += 8)
            hash = hash_mix(hash, load(at, 8));
        hash = hash_mix(hash, load(bytes.ptr + bytes.len - 8, 8));
    } else if (bytes.len >= 4) {
        hash = hash_mix(hash, load(at, 4) << 32 | load(at + bytes.len - 4, 4));
    } else {
        for (size_t i = 0; i < bytes.len; i++)
            hash = hash << 8 | (unsigned char)at[i];
    }
    return hash_mix(hash, 0);
}

/* The slot that holds `key`, or the empty one where it belongs. */
static struct intern_slot *probe(const struct intern *table, struct slice key, uint32_t hash)
{
    for (size_t i = hash & table->mask;; i = (i + 1) & table->mask) {
        struct intern_slot *slot = &table->slots[i];
        if (slot->id_plus_one == 0 ||
            (slot->hash == hash && slice_equal(table->keys.at[slot->id_plus_one - 1], key)))
            return slot;
    }
}

void intern_reserve(struct intern *table, size_t count)
{
    size_t size = table->slots ? table->mask + 1 : 16;
    if (table->slots && count * 2 <= size)
        return;
    while (size < count * 2)
        size *= 2;
    struct intern_slot *slots = ARENA_NEW(table->arena, struct intern_slot, size);
    for (size_t old = 0; table->slots && old <= table->mask; old++) {
        if (table->slots[old].id_plus_one == 0)
            continue;
        size_t i = table->slots[old].hash & (size - 1);
        while (slots[i].id_plus_one)
            i = (i + 1) & (size - 1);
        slots[i] = table->slots[old];
    }
    table->slots = slots;
    table->mask = size - 1;
    VEC_RESERVE(table->arena, table->keys, count);
}

static uint32_t insert(struct intern *table, struct slice key, bool copy)
{
    if (table->keys.len * 2 >= table->mask)
        intern_reserve(table, table->keys.len + 1);
    const uint32_t hash = (uint32_t)hash_bytes(key);
    struct intern_slot *slot = probe(table, key, hash);
    if (slot->id_plus_one == 0) {
        VEC_PUSH(table->arena, table->keys, copy ? arena_copy(table->arena, key) : key);
        *slot = (struct intern_slot){hash, (uint32_t)table->keys.len};
    }
    return slot->id_plus_one - 1;
}

uint32_t intern_copy(struct intern *table, struct slice key)
{
    return insert(table, key, true);
}

uint32_t intern_borrow(struct intern *table, struct slice key)
{
    return insert(table, key, false);
}

uint32_t intern_find(const struct intern *table, struct slice key)
{
    return table->slots ? probe(table, key, (uint32_t)hash_bytes(key))->id_plus_one - 1 : NONE;
}
