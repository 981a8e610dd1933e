/* The records of a TORCH_TRACE file: a log prefix, a JSON object, and lines of payload. */
#ifndef INPUT_TRACE_H
#define INPUT_TRACE_H
#include "base/arena.h"
#include "input/line.h"

enum trace_payload {
    PAYLOAD_NONE,
    PAYLOAD_CHATTER,
    PAYLOAD_UNKNOWN, /* its first lines tell whether it is text or chatter */
    PAYLOAD_TEXT,
    PAYLOAD_GUARD_LIST,
    PAYLOAD_REASONS,
};

/* A function that Dynamo compiles. Every part may be missing. */
struct function {
    struct slice name, file;
    uint32_t line;
};

struct trace_record {
    enum trace_payload payload;
    struct origin origin;
    struct slice json;        /* borrowed from the line */
    struct function function; /* only compilation_metrics names one */
};

/* Reads `text`, the rest of a line with the log prefix `origin`. The result is PAYLOAD_NONE for a
 * line that is no record. `arena` is used only for records that are not chatter. */
struct trace_record trace_read_record(struct arena *arena, struct slice text,
                                      const struct origin *origin);
/* Makes a record with an unknown payload one of text, and reads its name and origin. */
void trace_take_as_text(struct arena *arena, struct trace_record *record);
/* A line of payload, without its tab, as TORCH_LOGS would print it. It may be empty. */
struct slice trace_payload_line(struct arena *arena, enum trace_payload payload, struct slice text);
#endif
