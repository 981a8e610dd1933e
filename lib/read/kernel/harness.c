/* The benchmark harness that ends a listing. It is not compared, so only the lines that Inductor
 * writes there count as a part of it. */
#include "read/kernel/cutter.h"

#include "base/syntax/scan.h"

bool harness_opens(struct slice text)
{
    return slice_starts(text, "def get_args(") ||
           slice_starts(text, "def benchmark_compiled_module(") ||
           slice_is(text, "if __name__ == \"__main__\":");
}

/* Whether `text` is `start`, one bracket with what it holds, and `end`. */
static bool is_call(struct slice text, const char *start, const char *end, struct slice *inside)
{
    return slice_eat(&text, start) && scan_group(&text, inside) && slice_is(text, end);
}

/* Each of them is an argument or a constant of the wrapper. */
static bool are_known(const struct cutter *cutter, struct slice names)
{
    for (struct slice name; scan_next_part(&names, ',', &name);)
        if (!is_identifier(name) || intern_find(&cutter->names, name) == NONE)
            return false;
    return true;
}

static bool makes_input(const struct cutter *cutter, struct slice text)
{
    struct slice name, inside;
    if (!scan_name(&text, &name) || !slice_eat(&text, " = ") ||
        !(are_known(cutter, name) || slice_starts(name, "_shared_storage_")))
        return false;
    slice_eat(&text, "-");
    return is_call(text, "rand_strided", "", &inside) ||
           is_call(text, "torch.as_strided", "", &inside) ||
           is_call(text, "pickle.loads", "", &inside) ||
           is_call(text, "torch.cuda.default_generators", ".graphsafe_get_state()", &inside) ||
           slice_among(text, "None True False") ||
           (slice_all(text, is_word_or_dot) && is_digit(text.ptr[0]));
}

bool harness_has(const struct cutter *cutter, struct slice text)
{
    static const char *const lines[] = {
        "def get_args():",
        "if __name__ == \"__main__\":",
        "from torch._dynamo.testing import rand_strided",
        "from torch._inductor.utils import print_performance",
        "from torch._inductor.utils import compiled_module_main",
        "from torch._inductor.wrapper_benchmark import compiled_module_main",
        "import pickle",
        "args = get_args()"};
    static const char *const calls[] = {"fn = lambda: call", "return print_performance",
                                        "print_performance", "compiled_module_main",
                                        "raise TypeError"};
    struct slice inside;
    text = scan_without_comment(text);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (slice_is(text, lines[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (is_call(text, calls[i], "", &inside))
            return true;
    if (is_call(text, "def benchmark_compiled_module", ":", &inside))
        return !slice_has_byte(inside, '(');
    if (is_call(text, "return ", "", &inside))
        return are_known(cutter, inside);
    return slice_eat(&text, "global ") ? are_known(cutter, text) : makes_input(cutter, text);
}
