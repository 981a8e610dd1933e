#include "read/item/wording.h"

#include "base/input/line.h"
#include "base/syntax/dotted.h"

enum { LONGEST_LABEL = 300 };

static const char *const compiler_modules[] = {
    "torch._dynamo.",
    "torch._inductor.",
    "torch._export.",
    "torch.export.",
    "torch._functorch.",
    "torch._subclasses.fake_tensor.",
    "torch.fx.experimental.symbolic_shapes.",
    "torch.onnx._internal.exporter.",
    "torch.onnx.errors.",
    "torch.onnx.OnnxExporterError",
};

/* Errors of the compiler that have no class of their own. */
static const char *const runtime_errors[] = {
    "RuntimeError: Detected recompile when torch.compile stance",
    "RuntimeError: GuardManager check failed",
    "RuntimeError: No valid compiled graph found",
};

/* Classes that need no module to be known as the compiler's. */
static const char distinct_classes[] =
    "BackendCompilerFailed InductorError TorchRuntimeError InternalTorchDynamoError "
    "GuardOnDataDependentSymNode ConstraintViolationError PendingUnbackedSymbolNotFound "
    "LoweringException CppCompileError CUDACompileError InvalidCxxCompiler TritonMissing "
    "GPUTooOldForTriton FailOnRecompileLimitHit FailOnCacheLimitHit UncapturedHigherOrderOpError "
    "DataDependentOutputException DynamicOutputShapeException UnsupportedOperatorException "
    "MissingOperatorWithoutDecomp SpecViolationError TorchExportError InvalidBackend "
    "SubprocException OnnxExporterError UnsupportedOperatorError SymbolicValueError";

/* How the texts start that need no class either. */
static const char *const distinct_texts[] = {
    "Could not guard on data-dependent expression",
    "Could not extract specialized integer from data-dependent",
    "Constraints violated (",
    "Dynamo failed to run FX node with fake tensors",
    FAKE_CALL_ERROR,
    "Failed running call_",
    "Dynamo recompile limit exceeded",
    "recompile_limit reached with ",
    "Guard failed on the same frame it was created",
    "Guard check failed: ",
    "Failed to export the model with torch.export",
    "Cannot find a working triton installation",
    "No module named 'triton.",
    "ValueError(\"type fp8e4nv not supported",
    "No working C++ compiler found",
    "C++ compile error",
    "Compiler: cl is not found",
    "Failed to find C compiler",
    "No valid triton configs",
    "Error: accessing tensor output of CUDAGraphs",
    "Error: accessing gradient tensor output of CUDAGraphs",
    "torch.compile with aot_autograd does not currently support",
    "Detected that you are using FX to ",
    "Dynamo is not supported on Python",
    "Unrecognized mode=",
    "Failed to decompose the FX graph for ONNX",
    "Failed to convert the exported program to an ONNX model",
    "No ONNX function found for ",
    "ONNX export failed",
};

bool exception_cut(struct slice line, struct exception *exception)
{
    /* The ONNX exporter sums up its causes as "<class 'module.Type'>: text". */
    const bool is_quoted = slice_eat(&line, "<class '");
    const struct slice name = slice_take(&line, is_word_or_dot);
    if (is_quoted)
        slice_eat(&line, "'>");
    if (slice_starts(line, ":: "))
        slice_advance(&line, 1);
    *exception = (struct exception){path_last(name), slice_trim(slice_from(line, 1))};
    return exception->type.len > 0 && is_upper(exception->type.ptr[0]) &&
           (slice_starts(line, ":") || (line.len == 0 && slice_ends(name, "Error")));
}

bool exception_cut_compilers(struct slice line, struct exception *exception)
{
    return ((slice_starts(line, "torch.") && STARTS_WITH_ANY(line, compiler_modules)) ||
            (slice_starts(line, "RuntimeError: ") && STARTS_WITH_ANY(line, runtime_errors))) &&
           exception_cut(line, exception);
}

/* The same for texts whose start alone could be anyone's. */
static const struct {
    const char *start, *later;
} distinct_pairs[] = {
    {"backend='", "' raised:"},
    {"expected size ", " at dim="},
    {"Not all values of ", " the generated guard"},
    {"Exporting the operator ", " to ONNX opset version "},
    {"cannot import name '", "' from 'triton."},
};

static bool is_distinct_text(struct slice text)
{
    for (size_t i = 0; i < COUNT_OF(distinct_pairs); i++)
        if (slice_starts(text, distinct_pairs[i].start) &&
            slice_contains(text, distinct_pairs[i].later))
            return true;
    return STARTS_WITH_ANY(text, distinct_texts);
}

static bool starts_exception(struct slice text, struct exception *exception)
{
    if (exception_cut_compilers(text, exception))
        return true;
    if (exception_cut(text, exception)) {
        if (slice_among(exception->type, distinct_classes) ||
            (slice_is(exception->type, "CompilationError") && slice_starts(exception->text, "at ")))
            return true;
        /* "ERROR:" and "Message:" are labels. */
        if (is_distinct_text(exception->text) &&
            (slice_ends(exception->type, "Error") || slice_is(exception->type, "Unsupported")))
            return true;
    }
    *exception = (struct exception){.text = text};
    return is_distinct_text(text);
}

/* After a word of prose, an error is only talked about. */
static bool ends_label(struct slice label)
{
    const char last = label.ptr[label.len - 1];
    if (last == ' ')
        return label.len > 1 && strchr(":]-|*!", label.ptr[label.len - 2]);
    return last == '\'' && (slice_ends(label, "error '") || slice_ends(label, "': '"));
}

/* Most lines of a job's output fail this at once. */
static bool may_start_exception(struct slice text)
{
    return (text.len > 0 && is_upper(text.ptr[0])) || slice_starts(text, "torch.") ||
           slice_starts(text, "triton.") || slice_starts(text, "backend='") ||
           slice_starts(text, "recompile_limit ") || slice_starts(text, "<class '") ||
           slice_starts(text, "cannot import name '");
}

/* The search ends at a double quote, after which the line may be source code. */
bool exception_find(struct slice line, struct exception *exception)
{
    for (size_t at = 0; at < line.len && at < LONGEST_LABEL && line.ptr[at] != '"'; at++)
        if ((at == 0 || ends_label(slice_upto(line, at))) &&
            may_start_exception(slice_from(line, at)) &&
            starts_exception(slice_from(line, at), exception))
            return true;
    return false;
}

struct slice builtin_warning(struct slice line)
{
    static const char *const starts[] = {"Dynamo does not know how to trace the builtin",
                                         "Graph break due to unsupported builtin",
                                         "Dynamo cannot trace optree"};
    struct slice before;
    slice_cut(slice_upto(line, 2 * (size_t)LONGEST_LABEL), "UserWarning: ", &before, &line);
    if (!STARTS_WITH_ANY(line, starts))
        return (struct slice){0};
    return slice_upto(line, slice_find(line, " This function is"));
}

static bool opens_break(struct slice rest)
{
    return slice_starts(rest, ": ") || slice_starts(rest, " in user code at ") ||
           slice_starts(rest, " (user stack suppressed") ||
           slice_starts(rest, " from `Tensor.item()`");
}

/* A notebook puts the class in front of the heading, and Rich draws a box through it. */
static bool opens_traceback(struct slice line)
{
    return slice_is(line, TRACEBACK_HEADING) ||
           slice_ends(line, "Traceback (most recent call last)") ||
           (slice_ends(line, "╮") && slice_contains(line, "Traceback (most recent call last)"));
}

enum message_form message_opens(struct slice line)
{
    struct exception exception;
    if (slice_starts(line, "Graph break") && opens_break(slice_from(line, strlen("Graph break"))))
        return MESSAGE_BREAK;
    if (slice_starts(line, "WON'T CONVERT "))
        return MESSAGE_SUPPRESSED;
    if (slice_starts(line, BACKWARD_WARNING))
        return MESSAGE_BACKWARD;
    if (slice_is(line, BACKEND_WARNING))
        return MESSAGE_BACKEND;
    if (slice_starts(line, "Break Reason ") && slice_ends(line, ":"))
        return MESSAGE_EXPLAINED;
    if (opens_traceback(line))
        return MESSAGE_TRACEBACK;
    if (slice_ends(line, "(most recent call first):") && slice_contains(line, "Current thread 0x"))
        return MESSAGE_FATAL;
    return exception_cut_compilers(line, &exception) ? MESSAGE_EXCEPTION : MESSAGE_NONE;
}

bool message_chains(struct slice line)
{
    return slice_starts(line, "The above exception was the direct cause") ||
           slice_starts(line, "During handling of the above exception");
}

bool message_is_trailer(struct slice line)
{
    return slice_is(line, "from user code:") || slice_starts(line, "Set TORCHDYNAMO_VERBOSE=1") ||
           slice_starts(line, "Set TORCH_LOGS=\"+dynamo\"") ||
           slice_starts(line, "Set torch._dynamo.config.verbose=True") ||
           slice_starts(line, "You can suppress this exception and fall back");
}
