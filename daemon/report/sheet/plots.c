#include "daemon/report/sheet/plots.h"

#include <math.h>

#include "daemon/report/sheet/wording.h"

enum {
    BAR_MIDDLE = 70,
    BAR_REACH = 65,
    PLOT_WIDTH = 400,
    PLOT_HEIGHT = 100, /* above the axis */
};

static double bar_x(double fraction, double reach)
{
    return BAR_MIDDLE + BAR_REACH * fmax(-1, fmin(1, fraction / reach));
}

void plot_interval(const json_t *series, double reach, struct buffer *out)
{
    double low = member_number(series, "low"), high = member_number(series, "high");
    if (!isfinite(low) || !isfinite(high))
        return;
    double band_x = bar_x(-fmax(member_number(series, "tolerance"), 0), reach);
    buffer_print(out,
                 "<svg class=\"bar\" viewBox=\"0 0 %d 18\" aria-hidden=\"true\">"
                 "<rect x=\"%.1f\" width=\"%.1f\" height=\"18\"/>"
                 "<path class=\"axis\" d=\"M%d 0v18\"/><path class=\"span\" d=\"M%.1f 9H%.1f\"/>"
                 "<circle cx=\"%.1f\" cy=\"9\" r=\"3\"/></svg>",
                 2 * BAR_MIDDLE, band_x, 2 * (BAR_MIDDLE - band_x), BAR_MIDDLE, bar_x(low, reach),
                 bar_x(high, reach), bar_x(member_number(series, "change"), reach));
}

static double number_at(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

static double tallest_share(const json_t *sides)
{
    double tallest = 0;
    for (size_t side = 0; side < json_array_size(sides); side++) {
        const json_t *shares = json_object_get(json_array_get(sides, side), "shares");
        for (size_t i = 0; i < json_array_size(shares); i++)
            tallest = fmax(tallest, number_at(shares, i));
    }
    return tallest;
}

static void plot_side(const char *name, const json_t *side, double tallest, struct buffer *out)
{
    const json_t *shares = json_object_get(side, "shares");
    size_t bins = json_array_size(shares);
    if (!(member_number(side, "frames") > 0))
        return;
    buffer_print(out, "<path class=\"%s\" d=\"M0 %d", name, PLOT_HEIGHT);
    for (size_t i = 0; i < bins; i++)
        buffer_print(out, "V%.1fH%.1f", PLOT_HEIGHT * (1 - 0.95 * number_at(shares, i) / tallest),
                     PLOT_WIDTH * (double)(i + 1) / (double)bins);
    buffer_print(out, "V%d\"/>", PLOT_HEIGHT);
}

/* With as many decimals as it takes to tell the ticks apart. */
static void plot_ticks(double first_ns, double last_ns, struct buffer *out)
{
    static const char *const UNITS[] = {"ns", "µs", "ms", "s"};
    static const char *const ANCHORS[] = {"start", "middle", "end"};
    int unit = (int)fmin(3, log10(fmax(last_ns, 1)) / 3);
    double unit_ns = pow(1000, unit), step = (last_ns - first_ns) / 2 / unit_ns;
    int decimals = (int)fmax(0, fmin(9, 1 - floor(log10(step))));
    for (int i = 0; i < 3; i++)
        buffer_print(out,
                     "<path class=\"axis\" d=\"M%d %dv4\"/>"
                     "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%.*f %s</text>",
                     i * PLOT_WIDTH / 2, PLOT_HEIGHT, i * PLOT_WIDTH / 2, PLOT_HEIGHT + 17,
                     ANCHORS[i], decimals, first_ns / unit_ns + i * step, UNITS[unit]);
}

void plot_distribution(const json_t *distribution, struct buffer *out)
{
    const json_t *edges = json_object_get(distribution, "edges_ns");
    const json_t *sides = json_object_get(distribution, "sides");
    double tallest = tallest_share(sides);
    if (tallest <= 0)
        return;
    buffer_print(out,
                 "<svg class=\"plot\" viewBox=\"-1 0 %d %d\" role=\"img\" "
                 "aria-label=\"The share of frames at each cost\">",
                 PLOT_WIDTH + 2, PLOT_HEIGHT + 22);
    plot_side("baseline", json_array_get(sides, 0), tallest, out);
    plot_side("candidate", json_array_get(sides, 1), tallest, out);
    buffer_print(out, "<path class=\"axis\" d=\"M0 %dH%d\"/>", PLOT_HEIGHT, PLOT_WIDTH);
    plot_ticks(number_at(edges, 0), number_at(edges, json_array_size(edges) - 1), out);
    buffer_print(out, "</svg>\n");
}
