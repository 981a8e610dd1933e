#include "base/core/intern.h"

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

/* Both halves of the product, so that every bit of the factors counts. */
static uint64_t fold(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 product =
        (unsigned __int128)(a ^ UINT64_C(0xa0761d6478bd642f)) * (b ^ UINT64_C(0xe7037ed1a0b428db));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return hash_mix(hash_mix(0, a), b);
#endif
}

__attribute__((always_inline)) static inline uint64_t hash_key(struct slice bytes)
{
    const char *at = bytes.ptr;
    const size_t len = bytes.len;
    uint64_t hash = len * UINT64_C(0x9e3779b97f4a7c15);
    if (len >= 8) {
        for (size_t i = 0; i + 16 < len; i += 16)
            hash = fold(load(at + i, 8) ^ hash, load(at + i + 8, 8));
        return fold(load(at + (len > 16 ? len - 16 : 0), 8) ^ hash, load(at + len - 8, 8));
    }
    if (len >= 4)
        return fold(load(at, 4) ^ hash, load(at + len - 4, 4));
    return len ? fold(load(at, 1) ^ hash, load(at + len / 2, 1) << 8 | load(at + len - 1, 1)) : 0;
}

uint64_t hash_bytes(struct slice bytes)
{
    return hash_key(bytes);
}

/* Names mostly differ in a counter at their end. Those that follow each other get neighbouring
 * slots, which spares a large table most of its cache misses. */
__attribute__((always_inline)) static inline uint32_t slot_hash(struct slice key)
{
    return key.len == 0 ? 0
                        : (uint32_t)hash_key((struct slice){key.ptr, key.len - 1}) +
                              (unsigned char)key.ptr[key.len - 1];
}

/* The slot that holds `key`, or the empty one where it belongs. */
static inline struct intern_slot *probe(const struct intern *table, struct slice key, uint32_t hash)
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
    if (table->slots)
        arena_release(table->arena, table->slots, (table->mask + 1) * sizeof *slots);
    table->slots = slots;
    table->mask = size - 1;
    VEC_RESERVE(table->arena, table->keys, size / 2);
}

__attribute__((always_inline)) static inline uint32_t insert(struct intern *table, struct slice key,
                                                             uint32_t hash, bool copy)
{
    if (table->keys.len * 2 >= table->mask)
        intern_reserve(table, table->keys.len + 1);
    struct intern_slot *slot = probe(table, key, hash);
    if (slot->id_plus_one == 0) {
        VEC_PUSH(table->arena, table->keys, copy ? arena_copy(table->arena, key) : key);
        *slot = (struct intern_slot){hash, (uint32_t)table->keys.len};
    }
    return slot->id_plus_one - 1;
}

uint32_t intern_prefetch(const struct intern *table, struct slice key)
{
    const uint32_t hash = slot_hash(key);
    if (table->slots)
        __builtin_prefetch(&table->slots[hash & table->mask], 1);
    return hash;
}

uint32_t intern_borrow_hashed(struct intern *table, struct slice key, uint32_t hash)
{
    return insert(table, key, hash, false);
}

uint32_t intern_copy(struct intern *table, struct slice key)
{
    return insert(table, key, slot_hash(key), true);
}

uint32_t intern_borrow(struct intern *table, struct slice key)
{
    return insert(table, key, slot_hash(key), false);
}

uint32_t intern_find(const struct intern *table, struct slice key)
{
    return table->slots ? probe(table, key, slot_hash(key))->id_plus_one - 1 : NONE;
}
