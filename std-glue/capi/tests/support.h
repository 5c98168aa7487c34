// What the tests share. Most expected values follow from the geometry of one cube.
//
// This, misuse.c, no_heap.c, queries.c and structures.c are also compiled with the released header, so
// they use nothing newer.

#include <hitscan.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == HS_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(hs_last_error(), (words)))
#define V(x, y, z) ((hs_vec3){(x), (y), (z)})

static inline void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\nlast error: %s\n", file, line, text, hs_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline bool same(hs_vec3 a, hs_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline bool about(float a, float b) { return a - b < 1e-4f && b - a < 1e-4f; }

// From -1 to 1, facing out. Triangles 0 and 1 are its bottom (z = -1), and 2 and 3 its top.
static const float cube_vertices[8][3] = {
    {-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1},
};
static const uint32_t cube_indices[36] = {
    0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
};
static const uint32_t cube_masks[12] = {1, 1, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4};
static const uint32_t cube_materials[12] = {10, 10, 11, 11, 12, 12, 12, 12, 12, 12, 12, 12};
static const uint32_t cube_polygons[12] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
static const float cube_uvs[12][6] = {[2] = {0, 0, 1, 0, 1, 1}};

static inline hs_mesh_desc cube_desc(uint32_t layout) {
    return (hs_mesh_desc){
        .size = sizeof(hs_mesh_desc),
        .vertices = cube_vertices,
        .vertex_count = 8,
        .indices = cube_indices,
        .triangle_count = 12,
        .masks = cube_masks,
        .materials = cube_materials,
        .polygons = cube_polygons,
        .uvs = cube_uvs[0],
        .layout = layout,
    };
}

static inline hs_collider *new_cube(uint32_t layout) {
    const hs_mesh_desc desc = cube_desc(layout);
    hs_collider *cube;
    OK(hs_mesh_build(&desc, &cube));
    return cube;
}

static inline hs_transform moved_to(hs_vec3 place) {
    return hs_transform_new(place, (hs_quat){0, 0, 0, 1}, V(1, 1, 1));
}

// The closest hit of a ray down from z = 5.
static inline hs_hit drop(const hs_collider *collider, float x, float y, const hs_filter *filter) {
    const hs_ray ray = hs_ray_new(V(x, y, 5), V(0, 0, -1));
    hs_hit hit;
    OK(hs_cast_ray(collider, &ray, filter, &hit));
    return hit;
}

#define UPRIGHT ((hs_quat){0, 0, 0, 1})

static inline bool near_to(hs_vec3 a, hs_vec3 b) { return about(a.x, b.x) && about(a.y, b.y) && about(a.z, b.z); }

// The closest hit of a ray down from y = 50.
static inline hs_hit fall(const hs_collider *collider, float x, float z, const hs_filter *filter) {
    const hs_ray ray = hs_ray_new(V(x, 50, z), V(0, -1, 0));
    hs_hit hit;
    OK(hs_cast_ray(collider, &ray, filter, &hit));
    return hit;
}

static inline hs_info info_of(const hs_collider *collider, const hs_instance *instance) {
    hs_info info = {.size = sizeof info};
    OK(hs_get_info(collider, instance, &info));
    return info;
}

// What a collider is after it has been baked and loaded. It is freed.
static inline hs_collider *through_a_file(hs_collider *collider) {
    size_t size;
    OK(hs_bake(collider, NULL, 0, &size));
    void *bytes = malloc(size);
    OK(hs_bake(collider, bytes, size, &size));
    hs_free(collider);
    OK(hs_load_bytes(bytes, size, NULL, &collider));
    free(bytes);
    return collider;
}
