/* Appends costs to a doc. It sees the records and lines as they pass, and takes none away. */
#ifndef ITEM_COST_READER_H
#define ITEM_COST_READER_H
#include "base/core/buf.h"
#include "base/core/intern.h"
#include "read/item/cost.h"
#include "read/item/doc.h"

/* A timed pass that has begun. Its times are in microseconds. */
struct open_pass {
    uint64_t name_hash;
    double start, inside;
};

struct cost_reader;

/* What one process is in the middle of. */
struct cost_writer {
    VEC(struct open_pass) passes;
    struct origin outermost; /* of the first of them */
    /* Takes the next line of its open message, or says that it is none; NULL without a message. */
    bool (*take_line)(struct cost_reader *, struct cost_writer *, struct line,
                      const struct origin *);
    struct cost *open; /* what that message adds to */
    bool wants_code;   /* of the frame that a warning has just taken */
};

/* Start one with cost_reader_begin; it must stay where it is. */
struct cost_reader {
    struct doc *doc;
    struct arena *scratch;
    struct intern texts; /* of the costs, each kept once */
    struct intern writer_keys;
    VEC(struct cost_writer *) writers;
    struct cost_writer *writer; /* of the latest record or message */
    size_t open_messages;
    bool has_release;
    bool may_record; /* some compile asks for CUDA graphs */

    /* Takes each line of the open record's payload, without its tab; NULL if none is wanted. */
    void (*take_payload)(struct cost_reader *, struct slice line);
    struct cost record;      /* what its heading says */
    struct code_tally *code; /* of the open listing */
    struct cost *aten_graph; /* the latest */
    struct buf text;
    double timestamp; /* of the open chromium_event, whose name is in `text`; negative at first */
    enum recording_step step; /* that it stands for; RECORDING_STEPS for any other */
    struct slice step_of;     /* the id of that step's compile */
    struct intern pass_names;
    VEC(struct cost *) latest_passes; /* by name */
};

/* cost_reader.c. `scratch` outlives the reader. */
void cost_reader_begin(struct cost_reader *reader, struct doc *doc, struct arena *scratch);
struct cost *cost_add(struct cost_reader *reader, struct cost cost);
struct cost_writer *cost_writer_of(struct cost_reader *reader, const struct origin *origin);

static inline bool is_same_compile(const struct origin *a, const struct origin *b)
{
    return a->process == b->process && a->rank == b->rank &&
           slice_equal(a->compile_id, b->compile_id);
}

/* cost_records.c */
void cost_reader_take_record(struct cost_reader *reader, const struct trace_record *record,
                             uint32_t line);

static inline void cost_reader_take_payload(struct cost_reader *reader, struct slice line)
{
    if (reader->take_payload)
        reader->take_payload(reader, line);
}

/* cost_lookups.c: the payload of a cache's record. */
void lookup_take_payload(struct cost_reader *reader, struct slice line);

/* cost_passes.c: that of a chromium_event. */
void pass_take_payload(struct cost_reader *reader, struct slice line);

/* cost_recordings.c: adds the CUDA graph problems that only a whole trace shows. */
void cost_reader_end(struct cost_reader *reader);

/* cost_messages.c: CUDA graph warnings, output code and the table of times. Returns whether the
 * line is in one. */
bool cost_reader_hear(struct cost_reader *reader, struct line line, const struct origin *origin);
/* A whole warning, as a trace records it. */
void cuda_graph_take_warning(struct cost_reader *reader, struct slice text);
#endif
