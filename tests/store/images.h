/* The bytes of a model's or a plan's file. */
#ifndef TESTS_IMAGES_H
#define TESTS_IMAGES_H

#include "subjects.h"

#include <stdio.h>

typedef struct {
    char *data;
    size_t bytes;
} image_t;

static inline image_t image_of(sbdm_context_t *context, subject_t subject) {
    image_t image = {0};
    assert_ok(subject_serialize(context, subject, NULL, 0, &image.bytes));
    image.data = memory((int64_t)image.bytes, 1);
    assert_refused(subject_serialize(context, subject, image.data, image.bytes - 1, &image.bytes),
                   "room for");
    assert_ok(subject_serialize(context, subject, image.data, image.bytes, &image.bytes));
    return image;
}

static inline image_t read_image(const char *path) {
    enum {
        MOST = 1 << 20
    };
    image_t image = {memory(MOST, 1), 0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    image.bytes = fread(image.data, 1, MOST, file);
    (void)fclose(file);
    return image;
}

static inline void assert_same_image(image_t a, image_t b) {
    assert_int_equal(a.bytes, b.bytes);
    assert_memory_equal(a.data, b.data, a.bytes);
}

#endif
