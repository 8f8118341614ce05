/* Finds people by numbers that repeat exactly, as an age and a score do over one patient's visits,
 * however many other columns are new each time. */
#ifndef SBI_DATA_GROUPS_TIES_H
#define SBI_DATA_GROUPS_TIES_H

#include "data/groups/keys.h"

/* If there are such people, gives each row one that stands for its group. Takes scratch. */
sbdm_status_t sbi_group_by_ties(sbdm_context_t *context, const sbi_joined_t *table,
                                const sbi_embedding_t *embedding, int64_t *groups, bool *found);

#endif
