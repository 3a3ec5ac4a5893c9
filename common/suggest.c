#include "common/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_WORD = 32,
    SHORTEST_PREFIX = 3,
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Counts letters added, dropped, changed, or swapped with a neighbour. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != b[j - 1];
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_size][b_size];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    size_t typed_size = suggestion->typed_size, size = strlen(word);
    if (typed_size > LONGEST_WORD || size > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_size, word, size);
    size_t shared = least(typed_size, size);
    bool is_prefix = shared >= SHORTEST_PREFIX && strncasecmp(suggestion->typed, word, shared) == 0;
    bool is_close = is_prefix || distance <= (size + 1) / 3;
    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
