/* A heading's texts lie end to end, each ended by a zero byte: the name, the type, and the labels.
 * So do all the headings. */
#include "model/headings.h"

#include "core/sized.h"

static int64_t width_of(const sbi_fit_t *fit) {
    return fit->data.columns + fit->condition.columns;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

static const char *end_of(const sbdm_heading_t *heading) {
    const char *label = heading->labels;
    for (int64_t k = 0; k < heading->label_count; k++)
        label = after(label);
    return label;
}

/* Whether a sample or a condition can have that code. */
static bool is_kept(const sbi_fit_t *fit, int64_t column, double code) {
    const sbi_table_t *t = column < fit->data.columns ? &fit->data : &fit->condition;
    column -= t == &fit->data ? 0 : fit->data.columns;
    const sbi_rule_t *rule = sbi_replacement_of(&t->rules, column);
    if (t->scaling == SBI_IDENTITY || (rule && rule->kind != SBI_RULE_LOOKUP))
        return true;
    for (int64_t k = 0; rule && k < rule->lookup_count; k++)
        if (rule->lookups[k].value == code)
            return true;
    return !rule && sbi_is_level(&t->maps[column], code);
}

/* Gives the place after it. With no `text`, it only counts. */
static int64_t put(char *text, int64_t at, const char *piece) {
    const size_t bytes = strlen(piece) + 1;
    if (text)
        memcpy(text + at, piece, bytes);
    return at + (int64_t)bytes;
}

static int64_t write_text(const sbi_fit_t *fit, const sbdm_heading_t *headings, char *text) {
    int64_t at = 0;
    for (int64_t j = 0; j < width_of(fit); j++) {
        const char *label = headings[j].labels;
        at = put(text, put(text, at, headings[j].name), headings[j].type ? headings[j].type : "");
        for (int64_t k = 0; k < headings[j].label_count; k++, label = after(label))
            at = put(text, at, is_kept(fit, j, (double)k) ? label : "");
    }
    return at;
}

/* The headings have their counts of labels. */
static void point_into(const char *text, int64_t count, sbdm_heading_t *headings) {
    for (sbdm_heading_t *h = headings; h < headings + count; h++) {
        *h = (sbdm_heading_t){sizeof *h, text, after(text), after(after(text)), h->label_count};
        text = end_of(h);
    }
}

sbdm_status_t sbdm_model_set_headings(sbdm_context_t *context, sbdm_model_t *model,
                                      const sbdm_heading_t *given, int64_t count) {
    SBI_TRY(sbi_require_fitted(context, model));
    sbi_fit_t *fit = model->fit;
    SBI_TRY(sbi_require(context, "headings", given));
    SBI_TRY(sbi_check_integer(context, "count", count, width_of(fit), width_of(fit)));
    sbdm_heading_t *headings = sbi_take(context, &fit->tables, count, sizeof *headings);
    if (!headings)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < count; j++) {
        headings[j].size = sizeof *headings;
        SBI_TRY(sbi_sized_read(context, "headings", (const char *)given + j * (int64_t)given->size,
                               &headings[j]));
        SBI_TRY(sbi_require(context, "a heading's name", headings[j].name));
        SBI_TRY(sbi_check_integer(context, "label_count", headings[j].label_count, 0,
                                  headings[j].labels ? SBI_MAX_LEVELS : 0));
    }
    char *text = sbi_take(context, &fit->tables, write_text(fit, headings, NULL), 1);
    if (!text)
        return SBDM_OUT_OF_MEMORY;
    write_text(fit, headings, text);
    point_into(text, count, headings);
    fit->headings = headings;
    return SBDM_OK;
}

sbdm_status_t sbdm_model_heading(sbdm_context_t *context, const sbdm_model_t *model, int64_t column,
                                 sbdm_heading_t *heading) {
    SBI_TRY(sbi_require_fitted(context, model));
    const sbi_fit_t *fit = model->fit;
    SBI_TRY(sbi_check_integer(context, "column", column, 0, width_of(fit) - 1));
    return sbi_sized_write(context, "heading",
                           fit->headings ? &fit->headings[column]
                                         : &(sbdm_heading_t){.size = sizeof *heading},
                           heading);
}

void sbi_describe_headings(sbi_archive_t *a, sbi_fit_t *fit) {
    const int64_t count = width_of(fit);
    const sbdm_heading_t *own = fit->headings;
    sbi_archive_enter(a, "headings", NULL);
    const int64_t bytes = sbi_archive_integer(
        a, "bytes", own ? end_of(own + count - 1) - own->name : 0, 0, INT64_MAX);
    if (bytes == 0)
        return;
    const char *text = sbi_archive_array(a, &fit->tables, "text", SBI_U8, bytes, SBI_VECTOR,
                                         own ? own->name : NULL);
    int64_t *labels = sbi_archive_take(a, &a->context->scratch, count, sizeof *labels), texts = 0;
    for (int64_t j = 0; own && labels && j < count; j++)
        labels[j] = own[j].label_count;
    sbi_archive_field(a, "label_counts", SBI_I64, count, SBI_VECTOR, labels);
    sbdm_heading_t *headings =
        a->reading ? sbi_archive_take(a, &fit->tables, count, sizeof *headings) : NULL;
    if (!headings || !text || !labels)
        return;
    for (int64_t j = 0;
         j < count &&
         sbi_archive_expect(a, labels[j] >= 0 && labels[j] <= SBI_MAX_LEVELS, "label_counts");
         j++)
        texts += 2 + (headings[j].label_count = labels[j]);
    for (int64_t i = 0; i < bytes; i++)
        texts -= text[i] == 0;
    if (!sbi_archive_expect(a, texts == 0 && text[bytes - 1] == 0, "text"))
        return;
    point_into(text, count, headings);
    fit->headings = headings;
}
