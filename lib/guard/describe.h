/* Guards in the words of the user's program. Everything here is appended unescaped. */
#ifndef GUARD_DESCRIBE_H
#define GUARD_DESCRIBE_H
#include "base/buf.h"
#include "guard/set.h"

/* The arguments of check_tensor(...). The lists lack their brackets. */
struct tensor_guard {
    struct slice source, class_name, keys, dtype, device, requires_grad, size, stride;
};

bool tensor_guard_parse(struct slice code, struct tensor_guard *tensor);

/* As PyTorch spells reasons from 2.8 on: each L['x'] is x, even inside a string. */
void describe_reduced(struct buf *out, struct slice code);
/* As the user would write it: L['self']._modules['fc']._parameters['bias'] is self.fc.bias. */
void describe_plain(struct buf *out, struct slice code);
/* A leaf's condition, short: "x: float32[4, ?]", "type(o) is Config". */
void describe_guard(struct buf *out, const struct guard *guard);
/* What differs, for the guards that are too long to compare by eye: tensors and the global state.
 * "size [4, 8] → [?, 8]". False, with nothing added, for the others. */
bool describe_difference(struct buf *out, const struct guard *older, const struct guard *newer);
/* What a leaf is about: its manager's source, or else the first source in its code. */
struct slice guard_subject(const struct guard_set *set, uint32_t index);
/* Whether PyTorch adds this leaf for its own sake, whatever the program does. */
bool guard_is_internal(const struct guard_set *set, uint32_t index);
#endif
