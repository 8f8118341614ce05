#include "sinkhorn/passes/cloud.h"

enum {
    READ_ROWS = 4096,
    MOST_SPATIAL_CUTS = 64, /* deeper ones halve the count, which bounds the recursion */
    MEDIAN_SAMPLES = 31,
    LEAST_PART_ROWS = 128,
};

sbdm_status_t sbi_cloud_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t count,
                             int64_t dimension, sbi_cloud_t *cloud) {
    *cloud = (sbi_cloud_t){count, dimension,
                           sbi_take_uncleared(context, memory, count, sizeof *cloud->places),
                           sbi_take_uncleared(context, memory, count * dimension, sizeof(double))};
    if (!cloud->places || !cloud->values)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        cloud->places[i] = i;
    return SBDM_OK;
}

typedef struct {
    const sbi_affinity_t *affinity;
    const sbi_cloud_t *cloud;
} reading_t;

static sbdm_status_t read_block(void *argument, int64_t block, int worker) {
    (void)worker;
    const reading_t *job = argument;
    const sbi_cloud_t *c = job->cloud;
    for (int64_t i = block * READ_ROWS; i < sbi_min((block + 1) * READ_ROWS, c->count); i++)
        sbi_row_coordinates(job->affinity, i, c->values + i * c->dimension);
    return SBDM_OK;
}

sbdm_status_t sbi_cloud_of_rows(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbi_affinity_t *affinity, sbi_cloud_t *cloud) {
    SBI_TRY(
        sbi_cloud_init(context, memory, affinity->rows.count, affinity->problem->dimension, cloud));
    return sbi_parallel(context, true, sbi_divide_up(cloud->count, READ_ROWS), read_block,
                        &(reading_t){affinity, cloud});
}

void sbi_cloud_swap(sbi_cloud_t cloud, int64_t i, int64_t j) {
    const int64_t place = cloud.places[i];
    cloud.places[i] = cloud.places[j];
    cloud.places[j] = place;
    double *a = cloud.values + i * cloud.dimension, *b = cloud.values + j * cloud.dimension;
    for (int64_t k = 0; k < cloud.dimension; k++) {
        const double value = a[k];
        a[k] = b[k];
        b[k] = value;
    }
}

sbi_extent_t sbi_cloud_extent(sbi_cloud_t cloud) {
    sbi_extent_t extent = {0};
    for (int64_t k = 0; k < cloud.dimension; k++) {
        double least = INFINITY, most = -INFINITY;
        for (int64_t i = 0; i < cloud.count; i++) {
            const double x = cloud.values[i * cloud.dimension + k];
            least = x < least ? x : least;
            most = x > most ? x : most;
        }
        extent.least[k] = least;
        extent.most[k] = most;
        if (most - least > extent.most[extent.longest] - extent.least[extent.longest])
            extent.longest = (int)k;
    }
    return extent;
}

/* Puts the rows below the threshold first. If that is none or all, any half serves. */
static void cut(sbi_cloud_t cloud, int64_t axis, double threshold, sbi_cloud_t halves[2]) {
    const double *keys = cloud.values + axis;
    int64_t low = 0, high = cloud.count - 1;
    while (low <= high) {
        while (low <= high && keys[low * cloud.dimension] < threshold)
            low++;
        while (low <= high && !(keys[high * cloud.dimension] < threshold))
            high--;
        if (low < high)
            sbi_cloud_swap(cloud, low++, high--);
    }
    const int64_t middle = low == 0 || low == cloud.count ? cloud.count / 2 : low;
    halves[0] = sbi_cloud_part(cloud, 0, middle);
    halves[1] = sbi_cloud_part(cloud, middle, cloud.count - middle);
}

void sbi_cloud_halve(sbi_cloud_t cloud, const sbi_extent_t *e, int axis, int depth,
                     sbi_cloud_t halves[2]) {
    cut(cloud, axis, depth < MOST_SPATIAL_CUTS ? (e->least[axis] + e->most[axis]) / 2 : INFINITY,
        halves);
}

/* At a sample's median, across the axis with the widest quartiles, which no outlier moves. */
static void cut_evenly(sbi_cloud_t cloud, sbi_cloud_t halves[2]) {
    double sample[MEDIAN_SAMPLES], widest = -1, median = 0;
    int64_t axis = 0;
    for (int64_t k = 0; k < cloud.dimension; k++) {
        for (int64_t i = 0; i < MEDIAN_SAMPLES; i++)
            sample[i] = cloud.values[sbi_scattered_row(i, 0, cloud.count) * cloud.dimension + k];
        sbi_sort(MEDIAN_SAMPLES, sample);
        const double width = sample[3 * MEDIAN_SAMPLES / 4] - sample[MEDIAN_SAMPLES / 4];
        if (width > widest) {
            widest = width;
            median = sample[MEDIAN_SAMPLES / 2];
            axis = k;
        }
    }
    cut(cloud, axis, median, halves);
}

int64_t sbi_cloud_divide(sbi_cloud_t cloud, int64_t most, sbi_cloud_t *parts) {
    int64_t count = 1;
    for (parts[0] = cloud; count < most; count++) {
        int64_t largest = 0;
        for (int64_t k = 1; k < count; k++)
            largest = parts[k].count > parts[largest].count ? k : largest;
        if (parts[largest].count < (int64_t)2 * LEAST_PART_ROWS)
            break;
        sbi_cloud_t halves[2];
        cut_evenly(parts[largest], halves);
        parts[largest] = halves[0];
        parts[count] = halves[1];
    }
    return count;
}
