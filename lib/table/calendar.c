/* Years are counted from March, so that the leap day comes last. Each five months from there have
 * 153 days. */
#include "table/calendar.h"

#include "core/matrix.h"

enum {
    DAYS_BEFORE_1970 = 719468, /* from 1 March of the year 0 */
    MONDAY = 4,                /* the first in 1970 */
    HOURS = 24,
    LEAST_SENTINELS = 5,
};

/* A cycle can be learned only if it recurs. */
static const double LEAST_WEEKS = 2, LEAST_MONTHS = 6;

/* In nats. Weekdays matter more often, so days of the month must save this much more. */
static const double MONTH_MARGIN = 0.3;

static const double DAYS_IN_A_YEAR = 365.2425, DAYS_IN_A_MONTH = 365.2425 / 12;

const sbi_time_unit_t sbi_time_units[SBI_TIME_UNIT_COUNT] = {{60, "minutes"},
                                                             {3600, "hours"},
                                                             {SBI_DAY, "days"},
                                                             {SBI_WEEK, "weeks"},
                                                             {365.0 * SBI_DAY, "years"},
                                                             {365.25 * SBI_DAY, "years"}};

/* Months are counted from March of the year 0, and days from 1970. */
static double first_day_of(double month) {
    const double year = floor(month / 12);
    return 365 * year + floor(year / 4) - floor(year / 100) + floor(year / 400) +
           floor((153 * (month - 12 * year) + 2) / 5) - DAYS_BEFORE_1970;
}

static double month_of(double day) {
    const double guess = floor((day + DAYS_BEFORE_1970) / DAYS_IN_A_MONTH);
    return guess + (first_day_of(guess + 1) <= day) - (first_day_of(guess) > day);
}

static double modulo(double value, double period) {
    return value - period * floor(value / period);
}

double sbi_date_part(sbdm_part_t part, double date) {
    if (part == SBDM_PART_VALUE || !isfinite(date))
        return date;
    const double day = floor(date / SBI_DAY), time = date - day * SBI_DAY;
    switch (part) {
    case SBDM_PART_YEAR:
        return floor((month_of(day) + 2) / 12);
    case SBDM_PART_MONTH:
        return modulo(month_of(day) + 2, 12) + 1;
    case SBDM_PART_DAY:
        return day - first_day_of(month_of(day)) + 1;
    case SBDM_PART_WEEKDAY:
        return modulo(day - MONDAY, 7);
    case SBDM_PART_HOUR:
        return floor(time / 3600);
    default:
        return modulo(floor(time / 60), 60);
    }
}

static double day_in_month(double day) {
    const double month = month_of(day);
    return first_day_of(month + 1) == day + 1 ? SBI_LAST_DAY : day - first_day_of(month) + 1;
}

static bool stays_whole(const sbi_calendar_t *c, double value) {
    return isnan(value) || value == c->sentinels[0] || value == c->sentinels[1];
}

void sbi_split_date(const sbi_calendar_t *c, double *slots) {
    const double date = slots[c->column];
    double period = date, place = NAN, time = NAN;
    if (!stays_whole(c, date)) {
        const double day = floor(date / SBI_DAY);
        period = c->period == SBI_BY_MONTH  ? month_of(day)
                 : c->period == SBI_BY_WEEK ? floor((day - MONDAY) / 7)
                                            : day;
        place = c->period == SBI_BY_MONTH ? day_in_month(day) : modulo(day - MONDAY, 7);
        time = rint((date - day * SBI_DAY) * 1e6) / 1e6; /* a date has no finer digits */
    }
    slots[c->column] = c->keeps_date ? date : period;
    if (c->day_slot >= 0)
        slots[c->day_slot] = place;
    if (c->time_slot >= 0)
        slots[c->time_slot] = time;
}

bool sbi_join_date(const sbi_calendar_t *c, double *slots) {
    const double period = slots[c->column];
    if (stays_whole(c, period))
        return true;
    double place = c->day_slot >= 0 ? slots[c->day_slot] : 0,
           time = c->time_slot >= 0 ? slots[c->time_slot] : 0, day = period;
    bool is_date = !isnan(place) && !isnan(time);
    place = isnan(place) ? 1 : place;
    time = isnan(time) ? 0 : time;
    if (c->period == SBI_BY_WEEK)
        day = 7 * period + MONDAY + place;
    if (c->period == SBI_BY_MONTH) {
        const double month = rint(period), first = first_day_of(month),
                     length = first_day_of(month + 1) - first;
        is_date &= place == SBI_LAST_DAY || place < length;
        day = first + fmin(place, length) - 1;
    }
    slots[c->column] = day * SBI_DAY + time;
    return is_date;
}

/* Against even counts, less what chance gives. */
static double saving_of(const double *counts, int places, double even) {
    double total = 0, saving = 0;
    for (int k = 0; k < places; k++)
        total += counts[k];
    for (int k = 0; k < places; k++)
        saving += counts[k] > 0 ? (counts[k] * log(counts[k] / total * even) - 0.5) / total : 0;
    return fmax(saving, 0);
}

/* A first or last date that several rows have, over a year from any other. */
static void trim_sentinels(const double **sorted, int64_t *count, double sentinels[2]) {
    for (int side = 0; side < 2; side++) {
        const double *dates = *sorted, end = dates[side ? *count - 1 : 0];
        const int64_t below = sbi_count_below(dates, *count, end, !side),
                      own = side ? *count - below : below;
        const bool is_sentinel = own >= LEAST_SENTINELS && own < *count &&
                                 dates[below] - dates[below - 1] > 1.01 * DAYS_IN_A_YEAR * SBI_DAY;
        sentinels[side] = is_sentinel ? end : NAN;
        *sorted += is_sentinel && !side ? own : 0;
        *count -= is_sentinel ? own : 0;
    }
}

sbi_rhythm_t sbi_find_rhythm(const double *sorted, int64_t count) {
    sbi_rhythm_t r = {0};
    trim_sentinels(&sorted, &count, r.sentinels);
    double weekdays[7] = {0}, days[SBI_LAST_DAY] = {0}, hours[HOURS] = {0};
    for (int64_t i = 0; i < count; i++) {
        const double day = floor(sorted[i] / SBI_DAY);
        weekdays[(int)sbi_date_part(SBDM_PART_WEEKDAY, sorted[i])]++;
        days[(int)day_in_month(day) - 1]++;
        hours[(int)fmin(sbi_date_part(SBDM_PART_HOUR, sorted[i]), HOURS - 1)]++;
        r.has_times |= sorted[i] != day * SBI_DAY;
    }
    r.span = sorted[count - 1] - sorted[0];
    const double by_week = saving_of(weekdays, 7, 7),
                 by_month = saving_of(days, SBI_LAST_DAY, DAYS_IN_A_MONTH);
    r.period =
        r.span >= LEAST_MONTHS * DAYS_IN_A_MONTH * SBI_DAY && by_month > by_week + MONTH_MARGIN
            ? SBI_BY_MONTH
        : r.span >= LEAST_WEEKS * SBI_WEEK ? SBI_BY_WEEK
                                           : SBI_BY_DAY;
    r.saving = (r.period == SBI_BY_MONTH  ? by_month
                : r.period == SBI_BY_WEEK ? by_week
                                          : 0) +
               (r.has_times ? saving_of(hours, HOURS, HOURS) : 0);
    return r;
}
