#include "run/advice.h"

#define OR_ACCEPT "or accept one compile for each."
#define BAKED_IN "is a constant in the compiled graph, so a new value compiles again."

static const struct advice table[] = {
    [CAUSE_UNKNOWN] = {"unknown", "a guard failed",
                       "The guard held when this entry was compiled, and does not hold now.",
                       "Keep what the guard reads the same between calls, or move the code that "
                       "reads it out of the compiled function."},
    [CAUSE_NOT_PRINTED] = {"not_printed", "the log does not say which guard failed",
                           "PyTorch printed no reason, and the input lacks the two guard sets that "
                           "would show one. An empty reason often means a new backend callable.",
                           "Run again with TORCH_LOGS=guards,recompiles; PyTorch 2.1 also needs "
                           "TORCHDYNAMO_REPORT_GUARD_FAILURES=1."},

    [CAUSE_SIZE] = {"size", "$s changed size in dimension $d",
                    "Dynamo compiles for the exact sizes that it sees first.",
                    "Call torch._dynamo.mark_dynamic($s, $d) on the tensor before the first call, "
                    "or compile with dynamic=True."},
    [CAUSE_SMALL_SIZE] =
        {"size_zero_one", "$s changed size in dimension $d",
         "Sizes 0 and 1 get a graph of their own, even in a dynamic dimension.",
         "Call torch._dynamo.decorators.mark_unbacked($s, $d) on the tensor before "
         "each call, or pad it to at least 2 and use mark_dynamic."},
    [CAUSE_PARAMETER_SIZE] = {"parameter_size", "$s changed size in dimension $d",
                              "The sizes of a parameter never become dynamic by themselves.",
                              "Set torch._dynamo.config.force_parameter_static_shapes = False, and "
                              "compile with dynamic=True."},
    [CAUSE_ATTRIBUTE_SIZE] = {"attribute_size", "$s changed size in dimension $d",
                              "Dynamo compiles for the exact sizes that it sees first, and keeps "
                              "them static for a tensor that a module holds.",
                              "Allocate it once at its largest size, or pass it as an argument and "
                              "call torch._dynamo.mark_dynamic(tensor, $d) on it."},
    [CAUSE_STRIDE] = {"stride", "$s changed stride in dimension $d",
                      "The graph is compiled for one memory layout. A transposed, sliced or "
                      "expanded view has another.",
                      "Pass $s.contiguous() in every call."},
    [CAUSE_LAYOUT] = {"stride", "$s has another memory layout",
                      "The graph relates this stride to a size. A transposed, sliced or expanded "
                      "view breaks that.",
                      "Pass $s.contiguous() in every call."},
    [CAUSE_DTYPE] = {"dtype", "$s changed dtype", "A graph is compiled for one dtype.",
                     "Cast before the call, as in $s.to(torch.$o), " OR_ACCEPT},
    [CAUSE_RANK] = {"rank", "$s changed its number of dimensions",
                    "Sizes can be dynamic, but the number of dimensions cannot.",
                    "Reshape or unsqueeze $s before the call, so that it always has as many."},
    [CAUSE_REQUIRES_GRAD] = {"requires_grad", "$s changed requires_grad",
                             "An input that needs a gradient needs another backward graph.",
                             "Pass $s.detach() where no gradient is needed, or call "
                             "$s.requires_grad_() on the inputs that lack it."},
    [CAUSE_FROZEN] = {"frozen_parameter", "$s changed requires_grad",
                      "Freezing or unfreezing a parameter changes the backward graph.",
                      "Freeze before the first call, or accept one compile for each phase."},
    [CAUSE_DISPATCH_KEYS] = {"dispatch_keys", "$s is another kind of tensor",
                             "Its dispatch keys changed: the device, the layout, a subclass or a "
                             "transform.",
                             "Convert $s before the call, so that it is always the same kind."},
    [CAUSE_INFERENCE_TENSOR] = {"inference_mode", "inference mode changed for $s",
                                "A tensor that is made or used under torch.inference_mode() has "
                                "other dispatch keys.",
                                "Use torch.no_grad() in its place, or pass $s.clone() from outside "
                                "inference mode."},
    [CAUSE_DEVICE] = {"device", "$s moved to another device", "A graph is compiled for one device.",
                      "Move $s to one device before the call, " OR_ACCEPT},
    [CAUSE_TENSOR_TYPE] = {"tensor_type", "$s changed type",
                           "A Tensor, a Parameter, a subclass and None each get their own graph.",
                           "Pass one type in every call: .detach() makes a Parameter a plain "
                           "Tensor, and zeros can stand in for None."},

    [CAUSE_ZERO_ONE] = {"size_zero_one", "$s has size 0 or 1 in dimension $d",
                        "Sizes 0 and 1 get a graph of their own, even in a dynamic dimension.",
                        "Call torch._dynamo.decorators.mark_unbacked($s, $d) on the tensor before "
                        "each call, or pad it to at least 2."},
    [CAUSE_SIZE_RANGE] = {"size_branch", "dimension $d of $s left the range 2 to $o",
                          "The code branches on this size, and sizes 0 and 1 are always special.",
                          "Pad or bucket the inputs to stay within the range, or remove the "
                          "branch."},
    [CAUSE_EQUAL_SIZES] = {"equal_sizes", "$s and $o no longer have equal sizes",
                           "The two sizes were equal by chance in the first call, so Dynamo gave "
                           "them one symbol.",
                           "Set torch.fx.experimental._config.use_duck_shape = False, or make the "
                           "first call with different sizes."},
    [CAUSE_FIXED_SIZE] = {"fixed_size", "$s changed size in dimension $d",
                          "This size stays static: dynamic=False is set, or the code needs its "
                          "exact value, as a loop over the tensor does.",
                          "Drop dynamic=False or call torch._dynamo.mark_dynamic($s, $d), and "
                          "replace such code with tensor operations. Or pad to a few fixed sizes."},
    [CAUSE_SIZE_BRANCH] = {"size_branch", "a condition on sizes went the other way",
                           "The code, or an operator that it calls, branches on a size. Each side "
                           "is a graph of its own.",
                           "Pad or bucket the inputs to stay on one side, or remove the branch."},
    [CAUSE_DYNAMIC_MARK] = {"dynamic_mark", "an input is marked dynamic in another way",
                            "The marks of mark_dynamic and mark_unbacked are guarded, and the "
                            "earlier call lacked this one.",
                            "Mark the same dimensions in every call, from the first call on."},

    [CAUSE_VALUE] = {"value", "$s changed", "This Python value " BAKED_IN,
                     "Keep it the same, or compute what depends on it outside and pass a tensor."},
    [CAUSE_INT] = {"int", "$s changed", "This int " BAKED_IN,
                   "Pass it as a tensor, torch.tensor($s). If it sets a size or a loop's length, "
                   "limit it to a few values."},
    [CAUSE_DYNAMIC_INT] = {"int", "$s changed",
                           "An int is a constant at first. Dynamo has now made this one dynamic, "
                           "so it costs this one recompile.",
                           "To save that too, compile with dynamic=True, or pass "
                           "torch.tensor($s)."},
    [CAUSE_MODULE_INT] = {"module_int", "$s changed", "An int that a module holds " BAKED_IN,
                          "Keep it in a buffer and update that in place, or set "
                          "torch._dynamo.config.allow_unspec_int_on_nn_module = True (after 2.5)."},
    [CAUSE_FLOAT] = {"float", "$s changed", "This float " BAKED_IN,
                     "Make it a tensor, torch.tensor($s), outside the compiled function."},
    [CAUSE_LEARNING_RATE] = {"learning_rate", "the learning rate changed",
                             "A float learning rate " BAKED_IN,
                             "Give the optimizer a tensor, lr=torch.tensor($o); schedulers update "
                             "it in place."},
    [CAUSE_STRING] = {"string", "$s changed", "A string " BAKED_IN,
                      "Use it outside the compiled function, and pass only the outcome, as a "
                      "tensor or a flag."},
    [CAUSE_FLAG] = {"flag", "$s changed", "Each value of a flag has a graph of its own.",
                    "Two compiles are often fine. Otherwise keep it fixed, or pass a tensor and "
                    "use torch.where."},
    [CAUSE_NONE] = {"none", "$s is None in some calls only",
                    "None and a value each have a graph of their own.",
                    "Give it a neutral value, such as zeros, before the first call, " OR_ACCEPT},
    [CAUSE_TRAINING] = {"training", "the module switched between train() and eval()",
                        "Dropout and normalisation compute something else in each mode.",
                        "Expect one compile for each mode. If you need only one, set it before "
                        "the first call."},
    [CAUSE_LENGTH] = {"length", "$s changed length",
                      "Dynamo unrolls a container, so each length compiles again.",
                      "Stack or concatenate it outside and compile with dynamic=True, or keep its "
                      "length fixed. Do not append to it inside the compiled function."},
    [CAUSE_DICT_LENGTH] = {"keys", "$s has another number of keys",
                           "A graph is compiled for a dict with one set of keys.",
                           "Pass the same keys in every call, or only the values that are used."},
    [CAUSE_KEYS] = {"keys", "the keys of $s changed, or their order",
                    "Dynamo unrolls a dict that the code iterates over, in the order of its keys.",
                    "Build it with the same keys in the same order in every call."},
    [CAUSE_MEMBERSHIP] = {"membership", "$s gained or lost $d",
                          "The code tests for this key, and each answer has a graph of its own.",
                          "Always include the key, with a neutral value, " OR_ACCEPT},
    [CAUSE_MISSING_ITEM] = {"missing_item", "$s no longer exists",
                            "The earlier call read this item, and the container now lacks it.",
                            "Pass the same keys, or as many elements, in every call."},
    [CAUSE_DICT_VERSION] = {"dict_version", "$s was modified",
                            "Dynamo treats this dict as a constant, and any write invalidates it.",
                            "Finish registering or writing its entries before the first call."},
    [CAUSE_ATTRIBUTE] = {"attribute", "the attribute $d of $s came or went",
                         "The graph depends on whether the attribute exists.",
                         "Set it before the first call, in __init__ for example."},
    [CAUSE_MISSING_ATTRIBUTE] = {"attribute", "an attribute is missing: $s",
                                 "The earlier call read an attribute that the object now lacks.",
                                 "Give the object the same attributes in every call."},
    [CAUSE_HOOKS] = {"hooks", "the hooks in $s changed",
                     "A module's hooks are traced into the graph.",
                     "Register hooks before the first call, and leave them in place."},
    [CAUSE_TYPE] = {"type", "$s changed type",
                    "A graph is compiled for one class. A class that is defined inside a function "
                    "is a new one in each call.",
                    "Pass one type in every call, and define classes once, at module level."},
    [CAUSE_DICT_TYPE] = {"type", "$s changed type", "A graph is compiled for one kind of dict.",
                         "Convert it before the call, as in dict($s)."},
    [CAUSE_IDENTITY] = {"identity", "$s is another object",
                        "Dynamo guards this value by identity, as it does classes, enums, "
                        "functions and, up to 2.5, flags and modules.",
                        "Create it once and pass the same object in every call, " OR_ACCEPT},
    [CAUSE_FUNCTION] = {"function", "$s is another function",
                        "A function that the code calls is traced into the graph.",
                        "Pass the same function in every call, or call it outside the compiled "
                        "function."},
    [CAUSE_OTHER_OBJECT] = {"type", "$s cannot be read any more",
                            "The earlier call had another kind of object here, such as a Python "
                            "function in place of a builtin.",
                            "Pass the same kind of object in every call, " OR_ACCEPT},
    [CAUSE_GRAPH_BREAK] = {"graph_break", "a number from before the graph break changed",
                           "A number that leaves a tensor, as by .item() or int(), breaks the "
                           "graph and is a constant in the rest of the function.",
                           "Keep it a tensor, or set torch._dynamo.config.capture_scalar_outputs = "
                           "True. TORCH_LOGS=graph_breaks shows the break."},
    [CAUSE_TENSOR_GONE] =
        {"tensor_gone", "$s is no longer an input tensor",
         "It is missing, is no tensor any more, or is now the same object as another input.",
         "Pass distinct tensors in the same places in every call. TORCH_LOGS=guards,recompiles "
         "tells which it was."},
    [CAUSE_HIDDEN_STATE] = {"not_printed", "something changed that the guards do not show",
                            "The two guard sets read alike. They hide the backend and, before "
                            "PyTorch 2.14, global state such as grad mode and autocast.",
                            "Run again with TORCH_LOGS=guards,recompiles to see the reason."},
    [CAUSE_DEALLOCATED] = {"deallocated", "$s was freed",
                           "The entry was guarded on the identity of an object, and was dropped "
                           "with it.",
                           "Create the object or its class once, and keep it alive."},
    [CAUSE_SUBCLASS] = {"subclass", "the metadata of a tensor subclass changed",
                        "What __tensor_flatten__ returns beside the inner tensors is a constant.",
                        "Keep the metadata equal between calls, and put what varies into an inner "
                        "tensor."},
    [CAUSE_NOW_ALIASED] = {"aliasing", "one tensor is passed twice",
                           "The graph was compiled for distinct tensors.",
                           "Pass a .clone() for one of them, " OR_ACCEPT},
    [CAUSE_NO_LONGER_ALIASED] = {"aliasing", "$s and $d are no longer one object",
                                 "They were one object in the earlier call, so the graph has one "
                                 "input for both.",
                                 "Pass a .clone() where they are the same, " OR_ACCEPT},
    [CAUSE_OVERLAP] = {"overlap", "inputs share memory in another way",
                       "The graph writes to an input, so it depends on which inputs overlap.",
                       "Pass a .clone() of each view, or do not write to inputs in place."},
    [CAUSE_CONDITION] = {"condition", "a condition went the other way",
                         "The code branches on a dynamic value. Each side is a graph of its own.",
                         "Pass the value as a tensor and use torch.where, " OR_ACCEPT},

    [CAUSE_GLOBAL_STATE] = {"global_state", "PyTorch's global state changed",
                            "Grad mode, autocast, the default dtype, determinism, TF32 and the "
                            "number of threads are fixed in a graph.",
                            "Choose these settings before the first call, and leave them."},
    [CAUSE_GRAD_MODE] = {"grad_mode", "grad mode changed",
                         "Calls with and without torch.no_grad() need different graphs.",
                         "Make every call in one mode, a warm-up too, " OR_ACCEPT},
    [CAUSE_AUTOCAST] = {"autocast", "autocast changed",
                        "Calls inside and outside torch.autocast need different graphs.",
                        "Make every call under the same autocast, a warm-up too, " OR_ACCEPT},
    [CAUSE_DEFAULT_DTYPE] = {"default_dtype", "the default dtype changed",
                             "New tensors in the graph take the default dtype.",
                             "Call torch.set_default_dtype once, before the first call."},
    [CAUSE_DETERMINISM] = {"determinism", "deterministic algorithms were switched",
                           "The setting chooses which kernels the graph uses.",
                           "Call torch.use_deterministic_algorithms once, before the first call."},
    [CAUSE_THREADS] = {"threads", "the number of threads changed",
                       "CPU kernels are generated for one number of threads.",
                       "Call torch.set_num_threads once, before the first call."},
    [CAUSE_DEFAULT_DEVICE] = {"default_device", "the default device changed",
                              "New tensors in the graph go to the default device.",
                              "Call torch.set_default_device once, before the first call, and do "
                              "not call from inside a torch.device block."},
    [CAUSE_FUNCTION_MODE] = {"function_mode", "another TorchFunctionMode is active",
                             "Active modes are traced into the graph. torch.set_default_device "
                             "and torch.device blocks are such modes.",
                             "Make every call under the same modes, " OR_ACCEPT},
    [CAUSE_TRANSFORM] = {"transform", "the call is under another transform",
                         "The levels of vmap, grad and forward-mode AD are fixed in a graph.",
                         "Compile the outermost transform, as in torch.compile(torch.vmap(f))."},
    [CAUSE_SAVED_TENSOR_HOOKS] = {"saved_tensor_hooks", "the hooks for saved tensors changed",
                                  "The pack and unpack hooks are traced into the graph.",
                                  "Create the hooks once, and make every call under them."},
    [CAUSE_BACKEND] = {"backend", "the function was compiled with another backend",
                       "An entry belongs to one backend callable with one set of options. A lambda "
                       "or a closure is a new callable each time.",
                       "Call torch.compile once and keep the result, or reuse one backend object."},
};
_Static_assert(COUNT_OF(table) == CAUSES, "advice for each cause");

const struct advice *advice_for(enum cause cause)
{
    return &table[cause];
}

void advice_fill(struct buf *out, const char *text, const struct reading *reading)
{
    static const char names[] = "sond";
    const struct slice parts[] = {reading->subject, reading->older, reading->newer,
                                  reading->detail};
    for (; *text; text++) {
        if (*text == '$')
            buf_add(out, parts[strchr(names, *++text) - names]);
        else
            buf_byte(out, *text);
    }
}
