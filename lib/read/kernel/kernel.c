/* One kernel: its body as a program, and what its name and its loops say. */
#include "read/kernel/cutter.h"

#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "read/graph/schema.h"

/* axpy_kernel in `axpy_kernel_0 = async_compile.triton('axpy_kernel', '''`; else empty. */
static struct slice defined_name(const struct kernel *kernel)
{
    struct slice before, rest, name;
    return slice_cut(kernel->lines.at[0].text, ".triton('", &before, &rest) &&
                   scan_name(&rest, &name)
               ? name
               : SLICE("");
}

static void cut_header(struct cutter *cutter, const struct kernel *kernel)
{
    struct line header = kernel->lines.at[0];
    const struct slice defined = defined_name(kernel);
    cutter_declare_name(cutter, kernel->name, header.number);
    cutter_word(cutter, kernel->name)->pinned = kernel->name_counts;
    if (defined.len > 0)
        cutter_declare_name(cutter, defined, header.number);
    header.text.len -= strlen("'''");
    cutter->language = LANGUAGE_TRITON;
    cutter_add(cutter, header)->text = slice_trim_left(kernel->lines.at[0].text);
    cutter->brackets = 0;
}

const struct code *kernel_parse(struct arena *arena, const struct kernel *kernel)
{
    struct code *code = ARENA_NEW(arena, struct code, 1);
    struct cutter cutter;
    cutter_begin(&cutter, arena, code, kernel->lines);
    cut_header(&cutter, kernel);
    for (size_t i = 1; i < kernel->lines.len; i++) {
        const bool closes = i + 1 == kernel->lines.len && !kernel->cut_off;
        cutter.language = closes ? LANGUAGE_OTHER : kernel->language;
        cutter_add(&cutter, kernel->lines.at[i]);
    }
    const struct graph *graph = code->program.root;
    for (size_t i = 0; kernel->parameter_names_count && i < graph->inputs.len; i++) {
        const struct slice name = graph->inputs.at[i].parameter;
        if (!slice_equal(name, kernel->name) && !slice_equal(name, defined_name(kernel)))
            cutter_word(&cutter, name)->pinned = true;
    }
    cutter_end(&cutter, kernel->cut_off ? "the end of the kernel is missing" : NULL);
    return code;
}

/* No library has a function of such a name, so wherever it stands it means the kernel. */
static bool has_generated_name(const struct kernel *kernel)
{
    return !kernel->name_counts && slice_contains(kernel->name, "_fused_") &&
           (slice_starts(kernel->name, "triton_") || slice_starts(kernel->name, "cpp_"));
}

static bool are_equal_but_for_names(struct slice a, struct slice a_name, struct slice b,
                                    struct slice b_name)
{
    for (size_t at; (at = slice_find_slice(a, a_name)) != NOT_FOUND;) {
        if (!slice_equal(slice_upto(a, at), slice_upto(b, at)) ||
            !slice_starts_slice(slice_from(b, at), b_name))
            return false;
        a = slice_from(a, at + a_name.len);
        b = slice_from(b, at + b_name.len);
    }
    return slice_equal(a, b);
}

bool kernels_have_one_text(const struct kernel *a, const struct kernel *b)
{
    const bool renamed = !slice_equal(a->name, b->name);
    if (a->lines.len != b->lines.len ||
        (renamed && !(has_generated_name(a) && has_generated_name(b))))
        return false;
    for (size_t i = 0; i < a->lines.len; i++) {
        const struct slice older = a->lines.at[i].text, newer = b->lines.at[i].text;
        /* A line that is the same on both sides must not name just one of the two kernels. */
        const bool same = slice_equal(older, newer)
                              ? !renamed || !slice_contains(older, "_fused_")
                              : renamed && are_equal_but_for_names(older, a->name, newer, b->name);
        if (!same)
            return false;
    }
    return true;
}

struct slice kernel_stem(const struct kernel *kernel)
{
    struct slice stem = kernel->name;
    slice_take_last(&stem, is_digit);
    return slice_eat_suffix(&stem, "_") && stem.len > 0 ? stem : kernel->name;
}

static bool is_operator(struct arena *arena, const struct kernel *kernel, struct slice name)
{
    static const char *const namespaces[] = {"aten", "prims"};
    for (struct slice rest = kernel->commented, entry; scan_next_part(&rest, ',', &entry);)
        if (slice_equal(path_last(entry), name))
            return true;
    for (size_t i = 0; i < COUNT_OF(namespaces); i++)
        if (schema_knows(arena_printf(arena, "%s.%.*s", namespaces[i], SLICE_ARGS(name))))
            return true;
    return slice_among(name, "prepare_softmax_online all_reduce all_gather_into_tensor "
                             "reduce_scatter_tensor wait_tensor");
}

/* The longest operator that starts `joined`, as in _softmax_mul_sub; or else one word. */
static size_t operator_length(struct arena *arena, const struct kernel *kernel, struct slice joined)
{
    enum { LONGEST = 64 };
    size_t found = 0;
    for (size_t len = 2; len <= joined.len && len <= LONGEST; len++) {
        /* In add__softmax, the second underscore is not add's. */
        const bool ends =
            len == joined.len || (joined.ptr[len] == '_' && joined.ptr[len - 1] != '_');
        if (ends && (found == 0 || is_operator(arena, kernel, slice_upto(joined, len))))
            found = len;
    }
    return found > 0 ? found : joined.len;
}

slice_list kernel_operators(struct arena *arena, const struct kernel *kernel)
{
    slice_list names = {0};
    struct slice before, rest, name;
    if (slice_cut(kernel_stem(kernel), "_fused_", &before, &rest)) {
        for (; rest.len > 0; rest = slice_from(rest, VEC_LAST(names).len + 1))
            VEC_PUSH(arena, names, slice_upto(rest, operator_length(arena, kernel, rest)));
        return names;
    }
    for (rest = kernel->commented; scan_next_part(&rest, ',', &name);)
        VEC_PUSH(arena, names, path_last(name));
    VEC_SORT(names, compare_slices);
    return names;
}

void kernel_describe(struct buf *out, const struct kernel *kernel)
{
    struct arena arena = {0};
    const slice_list names = kernel_operators(&arena, kernel);
    buf_text(out, names.len > 0 ? "fused(" : "");
    buf_join(out, names, ", ");
    buf_add(out, names.len > 0 ? SLICE(")") : kernel_stem(kernel));
    arena_free(&arena);
}

bool kernel_mentions(const struct kernel *kernel, const char *text)
{
    for (size_t i = 0; i < kernel->lines.len; i++)
        if (slice_contains(kernel->lines.at[i].text, text))
            return true;
    return false;
}
