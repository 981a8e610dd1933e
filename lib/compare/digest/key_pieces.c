/* The bytes that keys are made of. */
#include "compare/digest/keys.h"

#include "base/syntax/scan.h"

/* Seven bits to a byte, since a digest may hold 100,000 keys. Counting from NONE keeps it short. */
void key_number(struct buf *key, uint32_t number)
{
    for (number++; number > 0x7f; number >>= 7)
        buf_byte(key, (char)(number | 0x80));
    buf_byte(key, (char)number);
}

void key_bytes(struct buf *key, struct slice bytes)
{
    key_number(key, (uint32_t)bytes.len);
    buf_add(key, bytes);
}

void key_text(struct buf *key, struct slice text)
{
    const char *start = text.ptr;
    const bool has_repr = slice_has_byte(text, '<');
    for (struct slice rest = text, address; has_repr && address_next(&rest, &address);) {
        key_number(key, ~(uint32_t)(address.ptr - start));
        buf_add(key, slice_between(start, address.ptr));
        start = slice_end(address);
    }
    key_bytes(key, slice_between(start, slice_end(text)));
}

void keys_extend(struct instance_keys *keys, uint32_t instance, struct slice more)
{
    if (more.len == 0)
        return;
    keys->room.len = 0;
    buf_add(&keys->room, keys->table.keys.at[keys->id[instance]]);
    buf_add(&keys->room, more);
    keys->id[instance] = intern_copy(&keys->table, buf_slice(&keys->room));
}
