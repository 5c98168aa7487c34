// Building and editing height fields and voxel grids, alone and in a scene.

#include "scenery.h"

static float height(const hs_collider *collider, const hs_instance *instance, float x, float z) {
    float y;
    OK(hs_heights_at(collider, instance, x, z, &y));
    return y;
}

static void heights(void) {
    // A slope of 3 in 4, whose second cell is a hole.
    const uint16_t samples[] = {0, 6, 12, 0, 6, 12};
    const uint8_t materials[] = {7, HS_HOLE};
    hs_heights_desc desc = {
        .size = sizeof desc, .samples = samples, .columns = 3, .rows = 2, .materials = materials,
        .cell_size = {4, 2}, .height_scale = 0.5f,
    };
    hs_collider *ground, *scene = new_scene();
    OK(hs_heights_build(&desc, &ground));
    ground = through_a_file(ground);
    const hs_hit hit = fall(ground, 2, 0.5f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(ground, &hit, &surface));
    EXPECT(hit.t == 48.5f && surface.material == 7 && info_of(ground, NULL).kind == HS_KIND_HEIGHTS);
    EXPECT(height(ground, NULL, 2, 1) == 1.5f && isnan(height(ground, NULL, 6, 1)) && isnan(height(ground, NULL, 2, 3)));

    // An edit of either leaves the other alone.
    hs_instance placed;
    OK(hs_scene_insert(scene, ground, NULL, &placed));
    OK(hs_heights_set_materials(ground, NULL, (hs_rectangle){1, 0, 1, 1}, materials));
    OK(hs_heights_set_samples(scene, &placed, (hs_rectangle){0, 0, 1, 2}, (uint16_t[]){26, 26}));
    OK(hs_commit(scene));
    EXPECT(fall(ground, 6, 1, NULL).t == 45.5f && !fall(scene, 6, 1, NULL).found);
    EXPECT(height(ground, NULL, 2, 1) == 1.5f && fall(scene, 2, 1, NULL).t == 42);
    FAILS(hs_heights_set_samples(ground, NULL, (hs_rectangle){SIZE_MAX, 0, 2, 1}, samples), HS_ERROR_ARGUMENT, "");
    FAILS(hs_heights_set_samples(ground, NULL, (hs_rectangle){2, 0, 2, 1}, samples), HS_ERROR_ARGUMENT, "");

    hs_heights_desc got = {.size = sizeof got};
    OK(hs_heights_get_desc(scene, &placed, &got));
    EXPECT(got.columns == 3 && got.rows == 2 && got.cell_size[1] == 2 && got.height_scale == 0.5f && !got.flags);
    EXPECT(((const uint16_t *)got.samples)[3] == 26 && got.materials[1] == HS_HOLE);
    hs_free(scene);
    hs_free(ground);

    // Only the first sample is raised, so the other diagonal is level.
    float floats[] = {4, 0, 0, 0};
    desc = (hs_heights_desc){
        .size = sizeof desc, .samples = floats, .columns = 2, .rows = 2, .start = {-8, 16},
        .flags = HS_HEIGHTS_FLOAT | HS_HEIGHTS_ANTI_DIAGONAL,
    };
    OK(hs_heights_build(&desc, &ground));
    EXPECT(height(ground, NULL, -7.5f, 16.5f) == 0 && height(ground, NULL, -8, 16) == 4);
    OK(hs_heights_set_samples(ground, NULL, (hs_rectangle){1, 0, 1, 1}, (float[]){-3}));
    FAILS(hs_heights_set_samples(ground, NULL, (hs_rectangle){1, 0, 1, 1}, (float[]){NAN}), HS_ERROR_GEOMETRY, "");
    OK(hs_heights_get_desc(ground, NULL, &got));
    EXPECT(height(ground, NULL, -7.5f, 16.5f) == -1.5f && got.flags == desc.flags && !got.materials && got.start[0] == -8);
    FAILS(hs_heights_set_materials(ground, NULL, (hs_rectangle){0, 0, 1, 1}, materials), HS_ERROR_ARGUMENT, "materials");
    FAILS(hs_voxels_fill_box(ground, NULL, (hs_cells){0}, 1), HS_ERROR_KIND, "not a voxel grid");
    hs_free(ground);
    desc.columns = SIZE_MAX;
    FAILS(hs_heights_build(&desc, &ground), HS_ERROR_ARGUMENT, "");
}

static void height_maps(void) {
    const char *path = "hitscan-test-map.r16";
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite("\0\0\6\0\14\0\0\0\6\0\14\0", 12, 1, file) == 1 && !fclose(file));
    const hs_load_options options = {.size = sizeof options, .columns = 3, .cell_size = 4, .height_scale = 0.5f};
    hs_collider *ground;
    const hs_status status = hs_load_file(path, &options, &ground);
    remove(path);
    OK(status);
    EXPECT(height(ground, NULL, 6, 3) == 4.5f);
    hs_free(ground);
}

static hs_voxels_info census(const hs_collider *collider, const hs_instance *instance) {
    hs_voxels_info info = {.size = sizeof info};
    OK(hs_voxels_get_info(collider, instance, &info));
    return info;
}

static void add_volume(void *volumes, hs_cells cube, uint32_t material) {
    const int side = cube.max[0] - cube.min[0] + 1;
    ((int *)volumes)[material] += side * side * side;
}

enum { STONE = 1, WATER = 2 };

static void voxels(void) {
    hs_collider *world, *scene = new_scene();
    FAILS(hs_voxels_new(V(0, 0, 0), V(1, 0, 1), &world), HS_ERROR_ARGUMENT, "side of a cell");
    OK(hs_voxels_new(V(0, 1, 0), V(0.5f, 0.5f, 0.5f), &world));
    OK(hs_voxels_fill_box(world, NULL, (hs_cells){{-8, -4, -8}, {7, -1, 7}}, STONE));
    hs_voxels_info info = census(world, NULL);
    EXPECT(info.voxel_count == 1024 && info.face_count == 768 && info.area == 192 && info.cells.min[1] == -4);
    EXPECT(same(info.origin, V(0, 1, 0)) && info.cell_size.z == 0.5f);
    hs_hit hit = fall(world, 0.25f, -0.25f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(world, &hit, &surface));
    EXPECT(hit.t == 49 && hit.cell[1] == -1 && hit.cell[2] == -1 && hit.primitive == STONE);
    EXPECT(hit.front_face && same(surface.local_normal, V(0, 1, 0)));

    // A cell and its six neighbours, of which the upper is above the ground.
    world = through_a_file(world);
    const hs_sphere pool = {{0.25f, 0.75f, 0.25f}, 0.5f};
    OK(hs_voxels_fill_sphere(world, NULL, pool, WATER));
    int volumes[3] = {0};
    OK(hs_voxels_each_cube(world, NULL, add_volume, volumes));
    EXPECT(volumes[STONE] == 1018 && volumes[WATER] == 7);
    bool visible;
    OK(hs_voxels_line_of_sight(world, NULL, V(-3, 1.25f, 0.25f), V(3, 1.25f, 0.25f), NULL, 0, &visible));
    EXPECT(!visible);
    OK(hs_voxels_line_of_sight(world, NULL, V(-3, 1.25f, 0.25f), V(3, 1.25f, 0.25f), (uint16_t[]){WATER}, 1, &visible));
    EXPECT(visible);

    hs_instance placed;
    OK(hs_voxels_set_masks(world, NULL, (uint32_t[]){0, 1, 2}, 3));
    OK(hs_scene_insert(scene, world, NULL, &placed));
    OK(hs_voxels_fill_sphere(world, NULL, pool, HS_NONE));
    OK(hs_voxels_fill_box(scene, &placed, (hs_cells){{0, -3, 0}, {0, -3, 0}}, HS_NONE));
    FAILS(hs_closest_point(scene, V(0, 0, 0), 1, NULL, &hit), HS_ERROR_UNCOMMITTED, "hs_commit");
    OK(hs_commit(scene));
    EXPECT(fall(world, 0.25f, 0.25f, NULL).t == 50 && fall(scene, 0.25f, 0.25f, NULL).t == 48.5f);
    EXPECT(fall(scene, 0.25f, 0.25f, &(hs_filter){.size = sizeof(hs_filter), .skip_mask = 2}).t == 50.5f);
    hs_free(scene);

    uint32_t given[12] = {1, 2, 3, 4, HS_NONE, 6, 7, 8, 9, 10, 11, 65535}, got[12];
    const hs_cells patch = {{-1, -1, 5}, {1, 0, 6}};
    OK(hs_voxels_write(world, NULL, patch, given));
    EXPECT(fall(world, 0.75f, 2.75f, NULL).primitive == 6 && fall(world, -0.25f, 3.25f, NULL).primitive == 10);
    given[11] = 65536;
    given[0] = 99;
    FAILS(hs_voxels_write(world, NULL, patch, given), HS_ERROR_ARGUMENT, "below 65536");
    OK(hs_voxels_read(world, NULL, patch, got));
    EXPECT(got[0] == 1 && got[11] == 65535 && !memcmp(got + 1, given + 1, 10 * sizeof *got));
    const hs_cells everything = {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}};
    FAILS(hs_voxels_read(world, NULL, everything, got), HS_ERROR_ARGUMENT, "cannot hold");
    FAILS(hs_voxels_fill_box(world, NULL, everything, STONE), HS_ERROR_ARGUMENT, "outside the range");
    OK(hs_voxels_fill_box(world, NULL, everything, HS_NONE));
    EXPECT(census(world, NULL).voxel_count == 0);
    hs_free(world);
}

static void voxelizing(void) {
    // The cube from -1 to 1 reaches half way into the outermost of 5 cells.
    hs_collider *cube = new_cube(HS_LAYOUT_FAST), *shell, *block;
    OK(hs_voxels_new(V(0.25f, 0.25f, 0.25f), V(0.5f, 0.5f, 0.5f), &shell));
    OK(hs_clone(shell, &block));
    OK(hs_voxels_fill_collider(shell, NULL, cube, NULL, false, STONE));
    OK(hs_voxels_fill_collider(block, NULL, cube, NULL, true, STONE));
    EXPECT(census(shell, NULL).voxel_count == 125 - 27 && census(block, NULL).voxel_count == 125);
    OK(hs_voxels_stamp(block, NULL, shell, 10, 0, 0));
    EXPECT(census(block, NULL).voxel_count == 250 - 27 && census(block, NULL).cells.max[0] == 11);
    FAILS(hs_voxels_stamp(block, NULL, block, 1, 0, 0), HS_ERROR_ARGUMENT, "being edited");
    FAILS(hs_voxels_stamp(block, NULL, cube, 0, 0, 0), HS_ERROR_KIND, "not a voxel grid");
    FAILS(hs_voxels_fill_collider(block, NULL, NULL, NULL, true, STONE), HS_ERROR_NULL, "`source`");
    hs_free(block);
    hs_free(shell);
    hs_free(cube);
}

int main(void) {
    heights();
    height_maps();
    voxels();
    voxelizing();
    return EXIT_SUCCESS;
}
