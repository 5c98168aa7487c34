// Null pointers, bad arguments, and structs from older and newer headers.

#include "support.h"

#define IS_NULL(call, name) FAILS(call, HS_ERROR_NULL, "`" name "` is null")

_Static_assert(_Generic((hs_status)0, int32_t: true, default: false), "a status has a fixed width");

static void nulls(hs_collider *cube) {
    const hs_ray ray = hs_ray_new(V(0, 0, 5), V(0, 0, -1));
    hs_collider *made = cube;
    hs_hit hit = {.found = true};
    size_t size;
    IS_NULL(hs_cast_ray(NULL, &ray, NULL, &hit), "collider");
    EXPECT(!hit.found);
    IS_NULL(hs_cast_ray(cube, NULL, NULL, &hit), "ray");
    IS_NULL(hs_cast_ray(cube, &ray, NULL, NULL), "hit");
    IS_NULL(hs_cast_rays(cube, &ray, 1, NULL, NULL), "hits");
    IS_NULL(hs_each_ray_hit(cube, &ray, NULL, NULL, NULL), "callback");
    IS_NULL(hs_cast_sweep(cube, NULL, NULL, &hit), "sweep");
    IS_NULL(hs_deepest_overlap(cube, NULL, NULL, &hit), "volume");
    IS_NULL(hs_get_info(cube, NULL, NULL), "info");
    IS_NULL(hs_mesh_build(NULL, &made), "desc");
    EXPECT(!made);
    IS_NULL(hs_load_file(NULL, NULL, &made), "path");
    IS_NULL(hs_open_baked(NULL, 64, &made), "bytes");
    IS_NULL(hs_model_build(NULL, 1, NULL, 0, &made), "parts");
    IS_NULL(hs_scene_new(NULL), "out");
    IS_NULL(hs_commit(NULL), "collider");
    IS_NULL(hs_broad_pairs(NULL, NULL, 0, &size), "broad");
    hs_free(NULL);
    hs_broad_free(NULL);
}

#define MESH_FAILS(field, value, status, words)                                                    \
    do {                                                                                           \
        hs_mesh_desc desc = cube_desc(HS_LAYOUT_FAST);                                             \
        hs_collider *mesh;                                                                         \
        desc.field = (value);                                                                      \
        FAILS(hs_mesh_build(&desc, &mesh), status, words);                                         \
    } while (0)

static void bad_meshes(void) {
    const float far_off[8][3] = {[5] = {INFINITY, 0, 0}};
    MESH_FAILS(vertices, far_off, HS_ERROR_GEOMETRY, "triangle 2 ");
    MESH_FAILS(vertices, NULL, HS_ERROR_NULL, "vertices");
    MESH_FAILS(vertex_count, 7, HS_ERROR_GEOMETRY, "triangle 2 uses vertex 7");
    MESH_FAILS(vertex_count, SIZE_MAX, HS_ERROR_ARGUMENT, "cannot hold");
    MESH_FAILS(vertex_stride, 8, HS_ERROR_ARGUMENT, "stride");
    MESH_FAILS(indices, NULL, HS_ERROR_ARGUMENT, "without indices");
    MESH_FAILS(indices, (const char *)cube_indices + 1, HS_ERROR_ARGUMENT, "aligned to 4");
    MESH_FAILS(index_size, 1, HS_ERROR_ARGUMENT, "2 or 4");
    MESH_FAILS(triangle_count, SIZE_MAX, HS_ERROR_ARGUMENT, "split it");
    MESH_FAILS(layout, 2, HS_ERROR_ARGUMENT, "no layout 2");
    MESH_FAILS(flags, 2, HS_ERROR_ARGUMENT, "unknown flags 0x2");
    MESH_FAILS(size, 0, HS_ERROR_ARGUMENT, "sizeof");
}

static void wrong_kinds(hs_collider *cube) {
    hs_collider *scene, *made, *compact = new_cube(HS_LAYOUT_COMPACT);
    hs_instance instance;
    hs_hit hit;
    size_t size;
    OK(hs_scene_new(&scene));
    FAILS(hs_scene_insert(cube, cube, NULL, &instance), HS_ERROR_KIND, "not a scene");
    FAILS(hs_scene_insert(scene, scene, NULL, &instance), HS_ERROR_KIND, "is a scene");
    FAILS(hs_bake(scene, NULL, 0, &size), HS_ERROR_KIND, "is a scene");
    FAILS(hs_part_set_state(cube, NULL, 0, HS_STATE_OFF), HS_ERROR_KIND, "not a model");
    FAILS(hs_scene_insert(scene, cube, &(hs_transform){0}, &instance), HS_ERROR_GEOMETRY, "inverted");
    FAILS(hs_closest_point(scene, V(0, 0, 0), 1, NULL, &hit), HS_ERROR_UNCOMMITTED, "hs_commit");
    FAILS(hs_deepest_overlap(cube, &(hs_volume){0}, NULL, &hit), HS_ERROR_ARGUMENT, "hs_volume_");
    const hs_filter both = {.size = sizeof both, .flags = HS_FILTER_ONLY_PART | HS_FILTER_ONLY_SUBTREE};
    FAILS(hs_closest_point(cube, V(0, 0, 0), 1, &both, &hit), HS_ERROR_ARGUMENT, "exclude");
    hs_part_desc part = {.size = sizeof part, .flags = HS_PART_CHILD, .meshes = {cube}};
    FAILS(hs_model_build(&part, 1, NULL, 0, &made), HS_ERROR_GEOMETRY, "a parent must come first");
    part = (hs_part_desc){.size = sizeof part, .parent = 1, .meshes = {cube}};
    FAILS(hs_model_build(&part, 1, NULL, 0, &made), HS_ERROR_ARGUMENT, "without HS_PART_CHILD");
    part = (hs_part_desc){.size = sizeof part, .wreck_of = 1, .meshes = {cube}};
    FAILS(hs_model_build(&part, 1, NULL, 0, &made), HS_ERROR_ARGUMENT, "without HS_PART_WRECK");
    part.wreck_of = 0;
    part.meshes[1] = compact;
    FAILS(hs_model_build(&part, 1, NULL, 0, &made), HS_ERROR_KIND, "one layout");
    hs_free(compact);
    hs_free(scene);
}

static void other_headers(hs_collider *cube) {
    // Each older struct fills its allocation, so that valgrind sees any access past its size.
    const size_t old_filter = offsetof(hs_filter, predicate), old_info = offsetof(hs_info, bounds);
    void *older = malloc(old_filter);
    memcpy(older, &(hs_filter){.size = old_filter, .skip_mask = 2}, old_filter);
    EXPECT(drop(cube, 0, 0, older).t == 6);
    free(older);
    hs_info info = {.size = old_info};
    older = memcpy(malloc(old_info), &info, old_info);
    OK(hs_get_info(cube, NULL, older));
    memcpy(&info, older, old_info);
    EXPECT(info.size == old_info && info.kind == HS_KIND_MESH);
    free(older);

    struct {
        hs_filter known;
        // Room for what the library has and the released header lacks.
        size_t zeros[32];
        size_t added;
    } newer = {.known = {.size = sizeof newer, .skip_mask = 2}};
    EXPECT(drop(cube, 0, 0, &newer.known).t == 6);
    newer.added = 1;
    hs_hit hit;
    FAILS(hs_closest_point(cube, V(0, 0, 0), 9, &newer.known, &hit), HS_ERROR_ARGUMENT, "newer hitscan");
}

int main(void) {
    EXPECT(*hs_last_error() == 0 && strchr(hs_version(), '.'));
    hs_collider *cube = new_cube(HS_LAYOUT_FAST);
    nulls(cube);
    bad_meshes();
    wrong_kinds(cube);
    other_headers(cube);
    hs_free(cube);
    return EXIT_SUCCESS;
}
