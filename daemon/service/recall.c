#include "daemon/service/recall.h"

#include <string.h>

void recall_init(struct recall *recall)
{
    *recall = (struct recall){0};
    pthread_mutex_init(&recall->mutex, NULL);
}

static void forget(struct recalled *item)
{
    buffer_free(&item->question);
    json_decref(item->answer);
}

void recall_destroy(struct recall *recall)
{
    for (size_t i = 0; i < RECALL_ANSWERS; i++)
        forget(&recall->items[i]);
    pthread_mutex_destroy(&recall->mutex);
}

json_t *recall_find(struct recall *recall, uint64_t turn, const void *question, size_t size)
{
    json_t *answer = NULL;
    pthread_mutex_lock(&recall->mutex);
    for (size_t i = 0; !answer && i < RECALL_ANSWERS; i++) {
        const struct recalled *item = &recall->items[i];
        if (item->answer && item->turn == turn && item->question.size == size &&
            memcmp(item->question.bytes, question, size) == 0)
            answer = json_copy(item->answer);
    }
    pthread_mutex_unlock(&recall->mutex);
    return answer;
}

void recall_keep(struct recall *recall, uint64_t turn, const void *question, size_t size,
                 json_t *answer)
{
    struct recalled item = {.turn = turn, .answer = json_copy(answer)};
    buffer_append(&item.question, question, size);
    pthread_mutex_lock(&recall->mutex);
    forget(&recall->items[recall->next]);
    recall->items[recall->next] = item;
    recall->next = (recall->next + 1) % RECALL_ANSWERS;
    pthread_mutex_unlock(&recall->mutex);
}
