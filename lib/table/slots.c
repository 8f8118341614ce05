/* Which column each slot is part of. */
#include "table/table.h"

const sbi_calendar_t *sbi_calendar_of(const sbi_table_t *t, int64_t column) {
    for (int64_t k = 0; k < t->calendar_count; k++)
        if (t->calendars[k].column == column)
            return &t->calendars[k];
    return NULL;
}

const sbi_rule_t *sbi_rule_in(const sbi_table_t *t, int64_t slot) {
    if (slot < t->columns)
        return sbi_replacement_of(&t->rules, slot);
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, sbi_owner_of(t, slot));
    return rule && rule->slot == slot ? rule : NULL;
}

static bool claim(sbi_table_t *t, int64_t slot, int64_t column) {
    if (slot < t->columns || slot >= t->slots || t->owners[slot - t->columns] >= 0)
        return false;
    t->owners[slot - t->columns] = column;
    return true;
}

bool sbi_find_owners(sbi_table_t *t) {
    bool sound = true;
    for (int64_t slot = t->columns; slot < t->slots; slot++)
        t->owners[slot - t->columns] = -1;
    for (const sbi_rule_t *rule = t->rules.list; rule != sbi_rules_end(&t->rules); rule++)
        sound &= rule->slot == SBI_ENFORCED || rule->slot == rule->column ||
                 claim(t, rule->slot, rule->column);
    for (int64_t k = 0; k < t->calendar_count; k++) {
        const sbi_calendar_t *c = &t->calendars[k];
        sound &= c->day_slot < 0 || claim(t, c->day_slot, c->column);
        sound &= c->time_slot < 0 || claim(t, c->time_slot, c->column);
    }
    for (int64_t slot = t->columns; slot < t->slots; slot++)
        sound &= t->owners[slot - t->columns] >= 0;
    return sound;
}
