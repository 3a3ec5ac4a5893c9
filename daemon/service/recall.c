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

json_t *recall_find(struct recall *recall, const struct buffer *question)
{
    json_t *answer = NULL;
    pthread_mutex_lock(&recall->mutex);
    for (size_t i = 0; !answer && !question->failed && i < RECALL_ANSWERS; i++) {
        const struct recalled *item = &recall->items[i];
        if (item->answer && item->question.size == question->size &&
            memcmp(item->question.bytes, question->bytes, question->size) == 0)
            answer = json_copy(item->answer);
    }
    pthread_mutex_unlock(&recall->mutex);
    return answer;
}

void recall_keep(struct recall *recall, const struct buffer *question, json_t *answer)
{
    struct recalled item = {.answer = json_copy(answer)};
    buffer_append(&item.question, question->bytes, question->size);
    if (question->failed || item.question.failed) {
        forget(&item);
        return;
    }
    pthread_mutex_lock(&recall->mutex);
    forget(&recall->items[recall->next]);
    recall->items[recall->next] = item;
    recall->next = (recall->next + 1) % RECALL_ANSWERS;
    pthread_mutex_unlock(&recall->mutex);
}

static void name_text(const char *text, struct buffer *question)
{
    size_t size = text ? strlen(text) + 1 : 0;
    buffer_append(question, &size, sizeof size);
    if (text)
        buffer_append(question, text, size);
}

/* Most edits of fields and conditions make no new revision, and yet can change a verdict. */
void recall_name_run(const struct run_head *head, struct buffer *question)
{
    const int64_t numbers[] = {head->row,    head->revision,      head->status,
                               head->device, head->started_at_ns, (int64_t)head->condition_count};
    buffer_append(question, numbers, sizeof numbers);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        name_text(head->fields[i], question);
    for (size_t i = 0; i < head->condition_count; i++) {
        name_text(head->conditions[i].name, question);
        name_text(head->conditions[i].value, question);
    }
}
