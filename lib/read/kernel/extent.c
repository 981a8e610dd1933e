/* Which lines make up a listing of output code. */
#include "read/kernel/code.h"

#include "base/input/peel.h"
#include "read/dialect/extent.h"
#include "read/guard/extent.h"

#define LOG_HEADING "Output code:"
#define AOT_ID "# AOT ID: ["
#define FIRST_IMPORT "from ctypes import c_void_p, c_long"

enum state {
    BEFORE_IMPORTS,
    IN_IMPORTS,
    BEFORE_CALL,
    IN_KERNEL,
    AFTER_CALL,
    AFTER_HARNESS,
    WITHOUT_START
};
enum { HAS_RETURNED = 1 }; /* the extent's form, once call() has */

bool output_code_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    const struct slice code = slice_trim_left(text);
    const bool imports = slice_starts(code, FIRST_IMPORT);
    const bool starts =
        imports || slice_starts(code, AOT_ID) || (origin->logged && slice_is(code, LOG_HEADING));
    /* A log that lost its first lines still tags the rest. */
    const bool is_rest =
        slice_ends(origin->artifact, "output_code") && !slice_starts(code, "Output code");
    if (!(starts || is_rest) || !graph_may_be_in(origin))
        return false;
    extent->state = imports ? IN_IMPORTS : starts ? BEFORE_IMPORTS : WITHOUT_START;
    extent->indent = text.len - code.len;
    extent->logged = origin->logged;
    return true;
}

/* A C++ wrapper, or a program of the user's, does not begin with these imports. */
static bool continues_imports(struct extent *extent, struct slice code)
{
    if (extent->state == BEFORE_IMPORTS) {
        extent->state = slice_starts(code, FIRST_IMPORT) ? IN_IMPORTS : BEFORE_IMPORTS;
        return extent->state == IN_IMPORTS || slice_starts(code, AOT_ID);
    }
    extent->confirmed = slice_starts(code, "from torch._inductor");
    extent->state = extent->confirmed ? BEFORE_CALL : IN_IMPORTS;
    return slice_starts(code, "import ") || slice_starts(code, "from ");
}

static const char *const not_its_own[] = {AOT_ID, FIRST_IMPORT, "Output code"};

static bool ends_listing(struct slice code)
{
    return STARTS_WITH_ANY(code, not_its_own) || is_markdown_fence(code);
}

/* A graph or a set of guards may be pasted with a # before each line. */
static bool is_commented_item(struct slice code)
{
    enum dialect dialect = DIALECT_CODE;
    if (!slice_eat(&code, "#"))
        return false;
    const size_t node = headless_find(code, &dialect);
    return graph_heading_offset(code) != NOT_FOUND ||
           guards_open(&(struct extent){0}, code, &(struct origin){NONE}) ||
           (node != NOT_FOUND &&
            (dialect != DIALECT_CODE || headless_is_printed_by_fx(slice_from(code, node))));
}

bool output_code_continues(struct extent *extent, struct slice text, struct lines taken)
{
    static const char *const after_call[] = {"runner = ",    "call = ",        "recursively_apply",
                                             "def get_args", "def benchmark_", "if __name__ == "};
    (void)taken;
    const struct slice code = slice_trim_left(text);
    if (extent->state == WITHOUT_START) {
        extent->confirmed |= slice_starts(code, "def call(") || slice_starts(code, "return (buf");
        return !STARTS_WITH_ANY(code, not_its_own);
    }
    if (!extent->confirmed)
        return continues_imports(extent, code);
    /* Under benchmark_kernel, each kernel has a call() and a harness of its own. */
    if (extent->state == IN_KERNEL) {
        extent->state = slice_contains(code, "'''") ? BEFORE_CALL : IN_KERNEL;
        return text.len - code.len > extent->indent || !ends_listing(code);
    }
    if (extent->state == BEFORE_CALL && slice_ends(code, "'''") &&
        slice_contains(code, " = async_compile.")) {
        extent->state = IN_KERNEL;
        return true;
    }
    if (extent->state == BEFORE_CALL && slice_starts(code, "def call(")) {
        extent->state = AFTER_CALL;
        return true;
    }
    /* The harness is not compared, so it must not take the indented text below it. */
    if (text.len - code.len > extent->indent) {
        const bool goes_on = extent->state != AFTER_HARNESS;
        if (extent->state == AFTER_CALL && slice_starts(code, "return "))
            extent->form = HAS_RETURNED;
        if (extent->state == AFTER_CALL && slice_starts(code, "compiled_module_main("))
            extent->state = AFTER_HARNESS;
        return goes_on;
    }
    if (ends_listing(code) || (extent->form == HAS_RETURNED && is_commented_item(code)))
        return false;
    if (extent->state == AFTER_HARNESS && !slice_starts(code, "#"))
        extent->state = AFTER_CALL;
    /* In a log, what follows an item is not compared, so the whole record belongs to it. */
    return extent->state == BEFORE_CALL || extent->logged || slice_starts(code, "#") ||
           STARTS_WITH_ANY(code, after_call);
}

bool output_code_awaits(const struct extent *extent, struct slice text)
{
    (void)text;
    return extent->state == IN_IMPORTS || extent->state == BEFORE_CALL ||
           extent->state == IN_KERNEL ||
           (extent->state == AFTER_CALL && extent->form != HAS_RETURNED);
}

bool output_code_has_start(struct lines lines)
{
    const struct slice code = slice_trim_left(lines.at[0].text);
    return slice_starts(code, AOT_ID) || slice_starts(code, FIRST_IMPORT);
}
