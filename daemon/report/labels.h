/* labels: what a sentence calls a series, so that it can mean no other; see common/naming.h.
 * Each call goes through all the series. */
#ifndef GEAR_LABELS_H
#define GEAR_LABELS_H
#include "common/naming.h"
#include "daemon/analysis/run.h"

#define LABEL_OF_TOTAL "Total GPU time"

struct comparison;
struct row;

struct series_label label_series(const struct run *run, size_t series);
struct series_label label_row(const struct comparison *comparison, const struct row *row);

#endif
