// Making and changing meshes, models, scenes and broad phases. The argument is the folder of fixtures.

#include "support.h"

#define FILTER(...) (&(hs_filter){.size = sizeof(hs_filter), __VA_ARGS__})

// The positions are unaligned, and end with their allocation.
static void strided_soup(void) {
    enum { STRIDE = 17, OFFSET = 1 };
    char *buffer = malloc(OFFSET + 35 * STRIDE + 12);
    for (int i = 0; i < 36; ++i)
        memcpy(buffer + OFFSET + i * STRIDE, cube_vertices[cube_indices[i]], 12);
    const hs_mesh_desc desc = {.size = sizeof desc, .vertices = buffer + OFFSET, .vertex_count = 36,
                               .vertex_stride = STRIDE, .triangle_count = 12, .flags = HS_MESH_MORTON};
    hs_collider *cube;
    OK(hs_mesh_build(&desc, &cube));
    free(buffer);
    const hs_hit hit = drop(cube, -0.5f, 0.5f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(cube, &hit, &surface));
    EXPECT(hit.primitive == 3 && surface.material == HS_NONE && isnan(surface.uv[0]));
    hs_free(cube);
}

static void refitting_leaves_instances_alone(uint32_t layout) {
    hs_collider *cube = new_cube(layout), *scene;
    hs_instance instance;
    OK(hs_scene_new(&scene));
    OK(hs_scene_insert(scene, cube, NULL, &instance));
    OK(hs_commit(scene));
    hs_mesh_desc desc = cube_desc(layout);
    float raised[8][3];
    memcpy(raised, cube_vertices, sizeof raised);
    desc.vertices = raised;
    for (int step = 1; step <= 2; ++step) {
        for (int i = 0; i < 8; ++i)
            raised[i][2] += 1;
        OK(hs_mesh_refit(cube, &desc));
        EXPECT(drop(cube, 0, 0, NULL).t == 4 - step && drop(scene, 0, 0, NULL).t == 4);
    }
    desc.triangle_count = 11;
    FAILS(hs_mesh_refit(cube, &desc), HS_ERROR_ARGUMENT, "11 triangles");
    EXPECT(drop(cube, 0, 0, FILTER(.skip_mask = 2)).t == 4);
    hs_free(cube);
    hs_free(scene);
}

#ifdef _WIN32
#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define free_aligned _aligned_free
#else
#define free_aligned free
#endif

// Bakes a collider into aligned memory, and frees it.
static char *baked(hs_collider *collider, size_t *size) {
    OK(hs_bake(collider, NULL, 0, size));
    char *bytes = aligned_alloc(64, *size);
    FAILS(hs_bake(collider, bytes, *size - 1, size), HS_ERROR_ROOM, "needs");
    OK(hs_bake(collider, bytes, *size, size));
    hs_free(collider);
    return bytes;
}

static void note_progress(void *user, float fraction) { *(float *)user = fraction; }

static void loading_and_baking(uint32_t layout) {
    static const char obj[] = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nusemtl stone\nf 1 2 3 4\n";
    float done = 0;
    hs_load_options options = {.size = sizeof options, .layout = layout, .progress = note_progress, .user = &done};
    hs_collider *square;
    OK(hs_load_bytes(obj, strlen(obj), &options, &square));
    size_t size;
    char *bytes = baked(square, &size);
    OK(hs_open_baked(bytes, size, &square));
    const hs_info info = info_of(square, NULL);
    const char *name;
    OK(hs_material_name(square, NULL, 0, &name));
    EXPECT(done == 1 && drop(square, 1, 2, NULL).t == 5 && strcmp(name, "stone") == 0);
    EXPECT(info.kind == HS_KIND_MESH && info.layout == layout && info.triangle_count == 2);
    EXPECT(info.material_count == 1 && same(info.bounds.max, V(4, 4, 0)));
    hs_free(square);

    options.max_triangles = 1;
    FAILS(hs_load_bytes(bytes, size, &options, &square), HS_ERROR_LIMIT, "triangles");
    FAILS(hs_open_baked(bytes, size - 1, &square), HS_ERROR_DAMAGED, "cut short");
    bytes[size - 1] ^= 1;
    FAILS(hs_open_baked(bytes, size, &square), HS_ERROR_DAMAGED, "checksum");
    memmove(bytes + 4, bytes, size - 4);
    FAILS(hs_open_baked(bytes + 4, size - 4, &square), HS_ERROR_ARGUMENT, "aligned to 64");
    free_aligned(bytes);
    FAILS(hs_load_bytes(obj, strlen(obj), &options, &square), HS_ERROR_LIMIT, "triangles");
    FAILS(hs_load_bytes("v 0 0 0\nf 1 2 3", 15, NULL, &square), HS_ERROR_DAMAGED, "line 2");
    FAILS(hs_load_bytes("PK\3\4", 4, NULL, &square), HS_ERROR_UNSUPPORTED, "zip");
    FAILS(hs_load_file("absent.obj", NULL, &square), HS_ERROR_IO, "absent.obj");
    EXPECT(!square);
}

// A refit frees the file that the mesh was loaded from, so nothing may still point into it.
static void refitting_a_loaded_mesh(uint32_t layout) {
    static const char obj[] = "v 0 0 0\nv 4 0 0\nv 0 4 0\nusemtl stone\nf 1 2 3\n";
    const float raised[] = {0, 0, 1, 4, 0, 1, 0, 4, 1};
    const hs_mesh_desc desc = {.size = sizeof desc, .vertices = raised, .vertex_count = 3, .triangle_count = 1};
    const hs_load_options options = {.size = sizeof options, .layout = layout};
    hs_collider *mesh;
    size_t size;
    const char *name;
    OK(hs_load_bytes(obj, strlen(obj), &options, &mesh));
    OK(hs_mesh_refit(mesh, &desc));
    char *bytes = baked(mesh, &size);
    OK(hs_open_baked(bytes, size, &mesh));
    OK(hs_material_name(mesh, NULL, 0, &name));
    EXPECT(drop(mesh, 1, 1, NULL).t == 4 && strcmp(name, "stone") == 0);
    hs_free(mesh);
    free_aligned(bytes);
}

static void voxels(void) {
    // Two cells, one on the other, which span 0 to 1 in x and y.
    static const char vox[] = "VOX \226\0\0\0MAIN\0\0\0\0\60\0\0\0"
                              "SIZE\14\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\2\0\0\0"
                              "XYZI\14\0\0\0\0\0\0\0\2\0\0\0\0\0\0\6\0\0\1\7";
    hs_collider *grid;
    size_t size;
    hs_load_options options = {.size = sizeof options, .max_voxels = 1};
    FAILS(hs_load_bytes(vox, sizeof vox - 1, &options, &grid), HS_ERROR_LIMIT, "`voxels`");
    options.max_voxels = 2;
    options.max_grid_bytes = 1;
    FAILS(hs_load_bytes(vox, sizeof vox - 1, &options, &grid), HS_ERROR_LIMIT, "`grid_bytes`");
    options.max_grid_bytes = 0;
    OK(hs_load_bytes(vox, sizeof vox - 1, &options, &grid));
    EXPECT(info_of(grid, NULL).kind == HS_KIND_VOXELS);
    char *bytes = baked(grid, &size);
    OK(hs_open_baked(bytes, size, &grid));
    const hs_hit hit = drop(grid, 0.5f, 0.5f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(grid, &hit, &surface));
    EXPECT(hit.t == 3 && surface.material == 7 && info_of(grid, NULL).kind == HS_KIND_VOXELS);
    hs_free(grid);
    free_aligned(bytes);
}

static hs_collider *fixture(const char *folder, const char *name) {
    char path[4096];
    hs_collider *loaded;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    OK(hs_load_file(path, NULL, &loaded));
    return loaded;
}

static void solids(const char *folder) {
    size_t size;
    char *bytes = baked(fixture(folder, "solids.hsb"), &size);
    hs_collider *set;
    OK(hs_open_baked(bytes, size, &set));
    EXPECT(info_of(set, NULL).kind == HS_KIND_SOLIDS && drop(set, 0, 0, NULL).t == 4);
    hs_free(set);
    free_aligned(bytes);
}

static void named_solids(const char *folder) {
    size_t size;
    char *bytes = baked(fixture(folder, "solids-named.hsb"), &size);
    hs_collider *set;
    OK(hs_open_baked(bytes, size, &set));
    const hs_ray shot = hs_ray_new(V(50, 9, 0), V(0, -1, 0));
    hs_hit hit;
    const char *name;
    uint32_t moon;
    OK(hs_cast_ray(set, &shot, NULL, &hit));
    OK(hs_part_name(set, NULL, hit.part, &name));
    OK(hs_part_find(set, NULL, "moon", &moon));
    const uint32_t nodes = info_of(set, NULL).part_count;
    EXPECT(about(hit.t, 2) && strcmp(name, "moon") == 0 && moon == hit.part && moon < nodes);
    FAILS(hs_part_name(set, NULL, nodes, &name), HS_ERROR_NOT_FOUND, "no part");
    FAILS(hs_part_set_state(set, NULL, moon, HS_STATE_OFF), HS_ERROR_KIND, "not a model");
    hs_free(set);
    free_aligned(bytes);
}

static void ship_from_a_file(const char *folder) {
    hs_collider *ship = fixture(folder, "ship.hsb");
    uint32_t turret;
    hs_hit hull, shield;
    const hs_ray shot = hs_ray_new(V(0.125f, 20, 0), V(0, -1, 0));
    OK(hs_part_find(ship, NULL, "turret01a", &turret));
    OK(hs_cast_ray(ship, &shot, NULL, &hull));
    OK(hs_cast_ray(ship, &shot, FILTER(.flags = HS_FILTER_ONLY_SHIELD), &shield));
    EXPECT(hull.t == 14 && hull.part == turret && shield.t == 10);
    FAILS(hs_part_find(ship, NULL, "galley", &turret), HS_ERROR_NOT_FOUND, "galley");
    hs_free(ship);
}

enum { BASE, ARM, HAND, WRECK };

// Cubes at x = 0, 3 and 6, each the child of the last, and a wreck of the hand at z = -1.
static hs_collider *new_robot(uint32_t layout, const uint32_t *invisible, size_t invisible_count) {
    hs_collider *cube = new_cube(layout), *robot;
    const hs_transform beside = moved_to(V(3, 0, 0)), fallen = moved_to(V(3, 0, -1));
    const size_t size = sizeof(hs_part_desc);
    const hs_part_desc parts[] = {
        {.size = size, .meshes = {cube, cube}},
        {.size = size, .flags = HS_PART_CHILD, .parent = BASE, .meshes = {cube}, .transform = &beside,
         .name = "arm", .mask = 3},
        {.size = size, .flags = HS_PART_CHILD | HS_PART_COLLIDE_INVISIBLE, .parent = ARM, .meshes = {cube},
         .transform = &beside},
        {.size = size, .flags = HS_PART_CHILD | HS_PART_WRECK, .parent = ARM, .meshes = {cube},
         .transform = &fallen, .wreck_of = HAND},
    };
    OK(hs_model_build(parts, 4, invisible, invisible_count, &robot));
    hs_free(cube);
    return robot;
}

static void selecting_parts(uint32_t layout) {
    size_t size;
    char *bytes = baked(new_robot(layout, (uint32_t[]){12, 11}, 2), &size);
    hs_collider *robot;
    OK(hs_open_baked(bytes, size, &robot));
    const hs_info info = info_of(robot, NULL);
    EXPECT(info.kind == HS_KIND_MODEL && info.part_count == 4 && info.triangle_count == 12);
    EXPECT(drop(robot, 0, 0, NULL).t == 6 && drop(robot, 6, 0, NULL).t == 4);
    EXPECT(drop(robot, 0, 0, FILTER(.flags = HS_FILTER_INVISIBLE)).t == 4);
    EXPECT(drop(robot, 0, 0, FILTER(.detail = 5)).detail == 1);
    EXPECT(!drop(robot, 6, 0, FILTER(.flags = HS_FILTER_ONLY_PART, .part = ARM)).found);
    EXPECT(drop(robot, 6, 0, FILTER(.flags = HS_FILTER_ONLY_SUBTREE, .part = ARM)).part == HAND);
    EXPECT(!drop(robot, 3, 0, FILTER(.skip_parts = (uint32_t[]){ARM}, .skip_part_count = 1)).found);
    EXPECT(about(drop(robot, 0, 0, FILTER(.flags = HS_FILTER_PART_BOXES)).t, 4));
    EXPECT(drop(robot, 1.5f, 0, FILTER(.flags = HS_FILTER_BOUNDING_SPHERE)).found);
    hs_free(robot);
    free_aligned(bytes);
}

static void posing(hs_collider *collider, const hs_instance *instance) {
    hs_transform place;
    const char *name;
    OK(hs_part_name(collider, instance, ARM, &name));
    EXPECT(strcmp(name, "arm") == 0);
    OK(hs_part_set_rotation(collider, instance, ARM, (hs_quat){0, 0, 1, 1}));
    OK(hs_part_set_translation(collider, instance, ARM, V(0, 0, 1)));
    FAILS(hs_part_to_model(collider, instance, HAND, &place), HS_ERROR_UNCOMMITTED, "hs_commit");
    OK(hs_commit(collider));
    OK(hs_part_to_model(collider, instance, HAND, &place));
    const hs_hit hit = drop(collider, 3, 3.5f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(collider, &hit, &surface));
    EXPECT(same(place.translation, V(3, 3, 1)) && hit.t == 3 && same(surface.local_point, V(0.5f, 0, 1)));

    OK(hs_part_set_state(collider, instance, HAND, HS_STATE_DESTROYED));
    OK(hs_part_set_transform(collider, instance, BASE, &(hs_transform){0}));
    FAILS(hs_commit(collider), HS_ERROR_GEOMETRY, "part 0");
    EXPECT(!drop(collider, 3, 3, NULL).found);
    OK(hs_part_set_transform(collider, instance, BASE, NULL));
    OK(hs_commit(collider));
    FAILS(hs_part_set_state(collider, instance, 4, HS_STATE_ON), HS_ERROR_NOT_FOUND, "no part 4");
    EXPECT(drop(collider, 3, 3, NULL).part == WRECK);
}

static void count_pair(void *user, hs_instance first, hs_instance second) {
    *(int *)user += first.index == 0 && second.index == 1 ? 1 : 100;
}

static void scenes(uint32_t layout) {
    hs_collider *robot = new_robot(layout, NULL, 0), *scene;
    hs_instance first, second, found;
    const hs_transform below = moved_to(V(0, 0, -1)), away = moved_to(V(0, 50, 0));
    OK(hs_scene_new(&scene));
    OK(hs_scene_insert(scene, robot, NULL, &first));
    OK(hs_scene_insert(scene, robot, &below, &second));
    OK(hs_commit(scene));
    posing(robot, NULL);
    hs_free(robot);

    int pairs = 0;
    OK(hs_scene_each_pair(scene, count_pair, &pairs));
    EXPECT(pairs == 1 && info_of(scene, NULL).instance_count == 2 && info_of(scene, &first).part_count == 4);
    EXPECT(drop(scene, 6, 0, FILTER(.only_instance = &second)).t == 5);
    EXPECT(drop(scene, 6, 0, FILTER(.skip_instances = &first, .skip_instance_count = 1)).t == 5);
    OK(hs_scene_set_mask(scene, first, 4));
    OK(hs_commit(scene));
    EXPECT(drop(scene, 6, 0, FILTER(.skip_mask = 4)).instance == second.index);
    OK(hs_scene_set_transform(scene, second, &away));
    OK(hs_commit(scene));
    posing(scene, &first);
    EXPECT(drop(scene, 6, 50, NULL).part == HAND);

    // An instance may go while its pose waits, and its handle never names its successor.
    hs_collider *cube = new_cube(layout);
    OK(hs_part_set_state(scene, &first, ARM, HS_STATE_OFF));
    OK(hs_scene_remove(scene, first));
    OK(hs_scene_insert(scene, cube, NULL, &second));
    FAILS(hs_scene_remove(scene, first), HS_ERROR_NOT_FOUND, "removed");
    OK(hs_commit(scene));
    OK(hs_scene_instance(scene, drop(scene, 0, 0, NULL).instance, &found));
    EXPECT(found.index == first.index && found.generation == second.generation);
    EXPECT(drop(scene, 0, 0, FILTER(.skip_instances = &first, .skip_instance_count = 1)).found);
    EXPECT(!drop(scene, 0, 0, FILTER(.skip_instances = &found, .skip_instance_count = 1)).found);
    hs_free(cube);
    hs_free(scene);
}

static void broad_phase(void) {
    hs_sphere spheres[] = {{{0, 0, 0}, 1}, {{2, 0, 0}, 1}, {{9, 0, 0}, 1}};
    hs_aabb boxes[] = {{{8, 0, 0}, {9, 1, 1}}, {{20, 0, 0}, {21, 1, 1}}};
    hs_broad *balls, *crates;
    hs_pair pairs[2];
    uint32_t ids[3];
    size_t found;
    OK(hs_broad_new(&balls));
    OK(hs_broad_new(&crates));
    OK(hs_broad_rebuild_spheres(balls, spheres, (uint32_t[]){30, 20, 10}, 3));
    OK(hs_broad_rebuild_boxes(crates, boxes, NULL, 2));
    OK(hs_broad_pairs(balls, pairs, 2, &found));
    EXPECT(found == 1 && pairs[0].first == 20 && pairs[0].second == 30);
    OK(hs_broad_pairs_with(balls, crates, pairs, 2, &found));
    EXPECT(found == 1 && pairs[0].first == 10 && pairs[0].second == 0);
    const hs_ray rays[] = {hs_ray_new(V(0, 9, 0), V(0, 1, 0)), hs_ray_new(V(2, 9, 0), V(0, -1, 0))};
    OK(hs_broad_crossed_by(balls, rays, 2, pairs, 2, &found));
    EXPECT(found == 1 && pairs[0].first == 20 && pairs[0].second == 1);
    OK(hs_broad_touching_sphere(crates, (hs_sphere){{19, 0, 0}, 1}, ids, 3, &found));
    EXPECT(found == 1 && ids[0] == 1);
    OK(hs_broad_touching_box(balls, boxes[0], ids, 3, &found));
    EXPECT(found == 1 && ids[0] == 10);

    spheres[2].center.x = 1;
    boxes[1].min.x = 9;
    OK(hs_broad_refit_spheres(balls, spheres, 3));
    OK(hs_broad_refit_boxes(crates, boxes, 2));
    FAILS(hs_broad_pairs(balls, pairs, 2, &found), HS_ERROR_ROOM, "3 results");
    EXPECT(found == 3);
    FAILS(hs_broad_refit_boxes(balls, boxes, 2), HS_ERROR_KIND, "other kind");
    spheres[1].radius = -1;
    FAILS(hs_broad_rebuild_spheres(crates, spheres, NULL, 3), HS_ERROR_GEOMETRY, "volume 1");
    OK(hs_broad_pairs(crates, pairs, 2, &found));
    EXPECT(found == 1);
    hs_broad_free(balls);
    hs_broad_free(crates);
}

// Rust would share so large a build among threads, which valgrind would then count as a leak.
static void loading_starts_no_threads(void) {
    enum { TRIANGLES = 8192, HEADER = 84, STRIDE = 50 };
    char *stl = calloc(1, HEADER + TRIANGLES * STRIDE);
    memcpy(stl + HEADER - 4, &(uint32_t){TRIANGLES}, 4);
    for (int i = 0; i < TRIANGLES; ++i) {
        const float x = (float)i, normal_and_corners[12] = {0, 0, 1, x, 0, 0, x + 1, 0, 0, x, 1, 0};
        memcpy(stl + HEADER + i * STRIDE, normal_and_corners, sizeof normal_and_corners);
    }
    hs_collider *mesh;
    OK(hs_load_bytes(stl, HEADER + TRIANGLES * STRIDE, NULL, &mesh));
    EXPECT(drop(mesh, 8000.25f, 0.25f, NULL).primitive == 8000);
    hs_free(mesh);
    free(stl);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    strided_soup();
    loading_starts_no_threads();
    voxels();
    solids(arguments[1]);
    named_solids(arguments[1]);
    ship_from_a_file(arguments[1]);
    for (uint32_t layout = HS_LAYOUT_FAST; layout <= HS_LAYOUT_COMPACT; ++layout) {
        refitting_leaves_instances_alone(layout);
        loading_and_baking(layout);
        refitting_a_loaded_mesh(layout);
        selecting_parts(layout);
        scenes(layout);
    }
    broad_phase();
    return EXIT_SUCCESS;
}
