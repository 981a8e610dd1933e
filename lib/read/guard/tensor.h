/* The guard on a tensor: check_tensor(x, Tensor, DispatchKeySet(CPU), torch.float32, ...). */
#ifndef GUARD_TENSOR_H
#define GUARD_TENSOR_H
#include "base/core/slice.h"

/* The slices borrow from the code. The lists lack their brackets, and None is a dynamic size. */
struct tensor_guard {
    struct slice source, class_name, keys, dtype, device, requires_grad, size, stride;
    size_t rank;
};

/* False for any other guard, and for one with arguments that are not known. */
bool tensor_guard_parse(struct slice code, struct tensor_guard *tensor);
/* Reads only the first argument, so it also knows a guard that is cut short. */
bool tensor_guard_source(struct slice code, struct slice *source);
/* The element of `size` or `stride` for a dimension as a reason spells it, or an empty slice. */
struct slice tensor_dimension(struct slice list, struct slice index);
/* Whether a guard's code reads a tensor's size, stride or offset. */
bool mentions_shape(struct slice code);
#endif
