/* Errors that come of the machine or of a known limit. Their own text seldom says what to do. */
#include "runs/diagnose/internal.h"

#include "runs/diagnose/problems.h"

#define MEANWHILE " Until then, backend=\"aot_eager\" runs the program."
#define NO_INDUCTOR "That backend gains no speed."
#define OTHER_ROUNDING "The new code may round differently."

#define OUTSIDE_IS_EAGER "What is not compiled runs eagerly."

/* The first row applies whose error has one of the signs, and `also` if there is that. */
static const struct failure_cause {
    const char *signs[4];
    const char *remedy, *risk, *also;
    bool is_general; /* it knows only the kind of error, so a fix of PyTorch's goes before it */
} rows[] = {
    {{"Compiler: cl is not found"},
     "Inductor builds C++. Install the Visual Studio Build Tools, and start the program from "
     "their x64 Native Tools prompt, so that cl is on PATH." MEANWHILE,
     NO_INDUCTOR},
    {{"No working C++ compiler found", "Failed to find C compiler"},
     "Install gcc and g++, or name the compilers in the variables CC and CXX." MEANWHILE,
     NO_INDUCTOR},
    {{"Python.h: No such file", "'Python.h' file not found", "include file: 'Python.h'"},
     "Install the headers of the Python that runs the job, such as the package "
     "python3-dev." MEANWHILE,
     NO_INDUCTOR},
    {{"Cannot find a working triton installation", "' from 'triton.", "No module named 'triton"},
     "Install the release of Triton that this release of PyTorch pins.",
     "Another package may need the Triton that is installed now."},
    {{"fp8e4nv not supported", "fp8e4nv data type is not supported"},
     "This GPU is too old for float8_e4m3fn in Triton. Keep the weights in bfloat16 or float16.",
     "They then take twice the memory."},
    {{"out of resource: shared memory"},
     "The kernel's blocks are too large for this GPU. Lower the block sizes or num_stages of your "
     "Triton kernel, or in the kernel_options of flex_attention; otherwise drop max-autotune.",
     "The kernel may be slower."},
    {{"CUDAGraphs that has been overwritten"},
     "A CUDA graph writes each call's outputs over the last. Outside the compiled code, clone() "
     "every output that is still needed after the next call. Where gradients add up over several "
     "steps, first set each p.grad = torch.zeros_like(p), and call zero_grad(set_to_none=False).",
     "Each clone is one more copy in every step."},
    {{" at dim="},
     "An operator returned other sizes or strides than its fake kernel promised. In a custom "
     "operator, make register_fake agree with the real one; otherwise keep the operator out of "
     "the graph with torch.compiler.disable, and report it.",
     "A disabled function runs eagerly, and breaks the graph.",
     "expected size "},
    {{"does not currently support double backward"},
     "Call the model uncompiled wherever its gradient is taken with create_graph=True.",
     "Those calls run eagerly."},
    {{"There was no fake impl registered"},
     "Give the operator a register_fake function that returns empty tensors like its real ones.",
     "Inductor relies on the sizes, strides and dtypes of those."},
    {{"Support for this operator was added in version"},
     "Export with that opset_version or a later one.",
     "The runtime that loads the model must know that opset."},
    {{"to ONNX opset version"},
     "Write this operator with others, or try a later opset_version, or dynamo=True.",
     OTHER_ROUNDING},
    {{"No ONNX function found"},
     "Upgrade onnxscript, write the operator with others, or give torch.onnx.export a function "
     "for it in custom_translation_table.",
     OTHER_ROUNDING},
    {{"device kernel image is invalid", "unsupported toolchain"},
     "The GPU's driver is older than the CUDA that Triton builds for. Upgrade the driver, or name "
     "the ptxas of the driver's CUDA in TRITON_PTXAS_PATH." MEANWHILE,
     NO_INDUCTOR},
    /* Here PyTorch suggests to give up the dynamic size. */
    {{"to be a constant (1)", "] != 1."},
     "Sizes 0 and 1 are never dynamic. Make the example input 2 or more in that dimension, and "
     "export or compile again.",
     "If the code itself needs size 1 there, the error stays.",
     "Constraints violated"},
    {{"to be a constant ("},
     "Some line needs that exact size, as int(), len(), range() or a fixed shape in view() does. "
     "TORCH_LOGS=+dynamic names it, at \"guard added\". Rewrite that line, or leave the dimension "
     "static.",
     "A static dimension takes inputs of that size only.",
     "Constraints violated",
     .is_general = true},
    {{"Could not guard on data-dependent", "Could not extract specialized integer"},
     "A size or a branch depends on the values of a tensor, as after item(), nonzero() or a mask. "
     "If the expression is the same for every input, say so by torch._check() before the line. "
     "Otherwise use torch.where or torch.cond, or leave that line out of the graph.",
     "A check that does not hold raises when the model runs.",
     .is_general = true},
    {{"Dynamic control flow is not supported", "ata-dependent branching", "ata-dependent jump"},
     "The code branches on a tensor. Use torch.where or torch.cond; under torch.compile, dropping "
     "fullgraph=True does too.",
     "With torch.where both sides run, and a NaN on the unused side reaches the gradient.",
     .is_general = true},
    {{"TorchRuntimeError", "Dynamo failed to run FX node", "Failed running call_"},
     "An operator refused the sizes, dtypes or devices of its arguments. Make the same call "
     "uncompiled: if that raises too, the fault is in the model or its inputs. If not, keep that "
     "operator out of the graph with torch.compiler.disable, and report it.",
     OUTSIDE_IS_EAGER,
     .is_general = true},
    {{"LoweringException"},
     "Inductor has no code for this use of an operator. Keep the call out of the graph with "
     "torch.compiler.disable, and report it." MEANWHILE,
     OUTSIDE_IS_EAGER,
     .is_general = true},
    {{"_limit reached with "},
     "Remove the cause of the recompiles, which the warning before this error or "
     "TORCH_LOGS=recompiles shows. If the job needs that many, raise "
     "torch._dynamo.config.recompile_limit.",
     "Each further compile takes its time.",
     .is_general = true},
    {{"Unsupported: "},
     "Dynamo cannot trace this. Move it out of the compiled code, or allow a graph break: drop "
     "fullgraph=True, or in an export pass strict=False.",
     OUTSIDE_IS_EAGER,
     .is_general = true},
};

static bool has_sign(const struct failure_cause *row, struct slice text)
{
    for (size_t i = 0; i < COUNT_OF(row->signs) && row->signs[i]; i++)
        if (slice_contains(text, row->signs[i]))
            return !row->also || slice_contains(text, row->also);
    return false;
}

/* These come with every error of their kind. */
static bool is_fix(struct slice hint)
{
    return hint.len > 0 && !slice_starts(hint, "consider using data-dependent") &&
           !slice_starts(hint, "Your code may result in an error");
}

void failures_advise(struct arena *arena, struct problem *problem)
{
    const struct trouble *trouble = &problem->compile->trouble;
    const struct slice text =
        arena_printf(arena, "%.*s: %.*s\n%.*s", SLICE_ARGS(trouble->type),
                     SLICE_ARGS(trouble->reason), SLICE_ARGS(trouble->explanation));
    /* A function that runs eagerly instead has raised nothing. */
    const bool takes_general = !is_fix(trouble->hint) && problem->compile->result >= RESULT_FAILED;
    const struct failure_cause *row = rows;
    while (row < rows + COUNT_OF(rows) &&
           !(has_sign(row, text) && (takes_general || !row->is_general)))
        row++;
    const bool is_known = row < rows + COUNT_OF(rows);
    problem->remedy = is_known ? slice_of(row->remedy) : trouble->hint;
    problem->risk = slice_of(is_known ? row->risk : "");
    problem->hint = is_known && !row->is_general ? SLICE("") : trouble->hint;
}
