/* Listens to the lines and records of an input for events and costs. It takes no line away from the
 * items. Each event is appended to the doc as soon as its message has ended. */
#ifndef ITEM_LISTEN_H
#define ITEM_LISTEN_H
#include "base/core/buf.h"
#include "base/core/intern.h"
#include "read/item/cost.h"
#include "read/item/doc.h"
#include "read/item/message.h"

/* The message that one rank is writing. */
struct message {
    enum message_form form; /* MESSAGE_NONE between messages */
    struct event event;     /* where it starts */
    struct buf text, site;
    struct buf label; /* a prefix of unknown form on its first line */
    uint32_t lines;
    uint32_t loose_lines; /* without indentation, since its stack ended */
    bool bare;            /* its later lines have no log prefix */
    bool has_exception, chained;
    bool in_worker; /* its error goes on with the traceback of a compile worker */
};

/* A timed pass that has begun. Its times are in microseconds. */
struct open_pass {
    uint64_t name_hash;
    double start, inside;
};

struct listener;

/* What a rank, or a process that has none, is in the middle of. */
struct writer_state {
    struct message message;
    VEC(struct open_pass) passes;
    struct origin outermost; /* of the first of them */
    /* Takes the next line of its message about a cost, or says that it is none; else NULL. */
    bool (*take_line)(struct listener *, struct writer_state *, struct line, const struct origin *);
    struct cost *open; /* what that message adds to */
    bool wants_code;   /* of the frame that a warning has just taken */
};

/* Start one with listener_begin; it must stay where it is. */
struct listener {
    struct doc *doc;
    struct arena *scratch;
    struct intern texts; /* of the events and costs, each kept once */
    struct intern writer_keys;
    VEC(struct writer_state *) writers;
    struct message *latest_logged;
    size_t open;
    bool has_logged;         /* a line with a log prefix has come */
    bool has_message;        /* one has made an event */
    struct buf line_before;  /* until then, the last line outside a message */
    struct intern mentions;  /* each is an event once */
    struct intern file_keys; /* a trace numbers the names of its files */
    VEC(struct slice) files;
    struct {
        struct origin origin; /* of its compile, until that ends */
        struct buf text;
        size_t total; /* of all that were taken */
    } graph;          /* the latest of Dynamo's in a trace */

    struct writer_state *writer; /* of the latest timed pass or message about a cost */
    size_t open_costs;           /* the messages about one that may go on */
    bool has_release;            /* from a graph's script, which outranks the metrics */
    bool may_record;             /* some compile asks for CUDA graphs */
    /* Takes each line of the open record's payload, without its tab; NULL if none is wanted. */
    void (*take_payload)(struct listener *, struct slice line);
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

/* `scratch` outlives the listener. */
void listener_begin(struct listener *listener, struct doc *doc, struct arena *scratch);
/* Returns whether the line starts an event or is part of one. If a logger has labelled the lines
 * of a traceback, the label is removed from `line`. */
bool listener_hear(struct listener *listener, struct line *line, const struct prefix *prefix);
/* Ends the open messages: at the end of the input, or far from their last lines. */
void listener_flush(struct listener *listener);
/* A copy of the event and its texts, which lives as long as the doc. */
const struct event *listener_keep(struct listener *listener, const struct event *event);
/* Appends such a copy to the doc. */
void listener_emit(struct listener *listener, const struct event *event);
struct cost *cost_add(struct listener *listener, struct cost cost);
struct writer_state *listener_writer(struct listener *listener, const struct origin *origin);

/* cost_lookups.c: the payload of a cache's record. */
void lookup_take_payload(struct listener *listener, struct slice line);
/* cost_passes.c: the heading of a chromium_event. */
void pass_take_record(struct listener *listener, struct trace_record record, uint32_t line);
/* cost_recordings.c: at the end, adds the CUDA graph problems that only a whole trace shows. */
void recordings_judge(struct listener *listener);
/* cost_messages.c: CUDA graph warnings, output code and the table of times. Returns whether the
 * line is in one. */
bool cost_hear(struct listener *listener, struct line line, const struct origin *origin);
/* A whole warning, as a trace records it. */
void cuda_graph_take_warning(struct listener *listener, struct slice text);

/* trace_events.c makes events and costs of the records of a trace. */

/* Takes a record that holds no item, and counts it if it is corrupt or unknown. It returns true if
 * its payload is a message: then `pending` is the event so far, for trace_event_take_message. */
bool trace_event_take(struct listener *listener, struct trace_record *record, uint32_t line,
                      struct event *pending);
void trace_event_take_message(struct listener *listener, struct slice payload,
                              struct event *pending);

/* mention.c finds what a line of any log gives away, whatever it is about: the compile id 0/1 shows
 * a recompile, and a resume function shows a graph break. */

/* Fills in an EVENT_MENTION, which borrows from the line. False if the line shows nothing that is
 * not in `seen` already. */
bool mention_read(struct intern *seen, struct line line, const struct prefix *prefix,
                  struct event *event);
#endif
