/* The command line of graphdiff, and the modes that act on it. */
#ifndef GRAPHDIFF_SETTINGS_H
#define GRAPHDIFF_SETTINGS_H
#include "base/options.h"
#include "common/program.h"
#include "report/rows.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SIDE, FORMAT_DOT, FORMAT_HTML };
#define FORMAT_CHOICES "text|json|side|dot|html"

struct settings {
    struct diff_options compare;
    struct report_options report;
    uint32_t format, colour;
    bool quiet;
    bool inspect, normalize;
    bool help, version;
    operand_vec operands;
};

enum status run_pair(const struct settings *settings);
enum status run_inspect(const struct settings *settings);

/* Writes one comparison to stdout in the chosen format, and its caveats to stderr. */
void show_diff(const struct settings *settings, const struct diff *diff);
#endif
