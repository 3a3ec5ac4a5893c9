/* plots: the pictures of the HTML report, as inline SVG. They hold none of the user's text. */
#ifndef GEAR_SHEET_PLOTS_H
#define GEAR_SHEET_PLOTS_H
#include "daemon/report/sheet/sheet.h"

/* A row's change and its interval, over the band of its tolerance, on an axis from -reach to
 * +reach. Nothing if the row has no interval. */
void plot_interval(const json_t *series, double reach, struct buffer *out);

/* Both sides' histograms. Nothing if the distribution is empty. */
void plot_distribution(const json_t *distribution, struct buffer *out);

#endif
