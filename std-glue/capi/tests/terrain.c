// Terrain in a scene. With any argument, it is meshed on every core.

#include "scenery.h"

static uint32_t flags;

// It is 16 cells across.
static hs_terrain *new_terrain(const hs_field *fields, size_t count) {
    const hs_terrain_desc desc = {
        .size = sizeof desc, .fields = fields, .field_count = count, .chunk_cells = 8, .depth = 1, .mask = 4, .user_data = 9,
    };
    hs_terrain *terrain;
    OK(hs_terrain_new(&desc, &terrain));
    return terrain;
}

static hs_changes update(hs_terrain *terrain, hs_collider *scene, hs_update_desc desc) {
    hs_changes changes = {.size = sizeof changes};
    desc.size = sizeof desc;
    desc.flags = flags;
    OK(hs_terrain_update(terrain, scene, &desc, &changes));
    OK(hs_commit(scene));
    return changes;
}

static uint32_t material_under(const hs_collider *scene, float x, float z) {
    const hs_hit hit = fall(scene, x, z, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(scene, &hit, &surface));
    return surface.material;
}

static void digging(void) {
    const hs_volume ground = hs_volume_plane(V(0, 0.5f, 0), V(0, 1, 0));
    const hs_volume tower = hs_volume_aabb(V(2.5f, -2, 2.5f), V(6.5f, 6.5f, 6.5f));
    const hs_volume ceiling = hs_volume_plane(V(0, 4.5f, 0), V(0, 1, 0));
    const hs_volume pit = hs_volume_aabb(V(-6.5f, -1.5f, 2.5f), V(-2.5f, 3, 6.5f));
    const hs_field fields[] = {
        {.size = sizeof *fields, .volume = &ground, .material = 1},
        {.size = sizeof *fields, .volume = &tower, .material = 2},
        {.size = sizeof *fields, .volume = &ceiling, .operation = HS_FIELD_INTERSECT},
        {.size = sizeof *fields, .volume = &pit, .operation = HS_FIELD_SUBTRACT},
    };
    hs_terrain *terrain = new_terrain(fields, 4);
    hs_collider *scene = new_scene(), *other = new_scene();
    const hs_instance ball = add(scene, hs_volume_sphere(V(0, 0, 0), 1), at(20, 0, 0));

    // Nothing is shown until all of it can be.
    hs_changes changes = update(terrain, scene, (hs_update_desc){.max_pieces = 1});
    EXPECT(changes.waiting > 0 && changes.meshed > 0 && changes.added_count == 0);
    changes = update(terrain, scene, (hs_update_desc){.max_microseconds = UINT32_MAX});
    EXPECT(changes.waiting == 0 && changes.removed_count == 0 && info_of(scene, NULL).instance_count == changes.added_count + 1);
    EXPECT(within(fall(scene, -4, -4, NULL).t, 49.5f, 0.02f) && material_under(scene, -4, -4) == 1);
    EXPECT(within(fall(scene, 4.5f, 4.5f, NULL).t, 45.5f, 0.02f) && material_under(scene, 4.5f, 4.5f) == 2);
    EXPECT(within(fall(scene, -4.5f, 4.5f, NULL).t, 51.5f, 0.02f));

    const hs_hit hit = fall(scene, -4.2f, -4.3f, NULL);
    hs_instance instance;
    hs_piece piece = {.size = sizeof piece};
    OK(hs_scene_instance(scene, hit.instance, &instance));
    OK(hs_terrain_piece(terrain, instance, &piece));
    EXPECT(instance_of(scene, instance).mask == 4 && instance_of(scene, instance).user_data == 9);
    // The ground runs through the lowest cells of its chunk, which belong to the seam.
    EXPECT(piece.level == 0 && piece.is_seam && hit.primitive < piece.triangle_count);
    for (size_t corner = 0; corner < 3; ++corner) {
        const uint32_t index = piece.indices[3 * hit.primitive + corner];
        EXPECT(index < piece.vertex_count);
        const hs_vertex vertex = piece.vertices[index];
        EXPECT(within(vertex.position.x, -4.2f, 2) && near_to(vertex.normal, V(0, 1, 0)) && vertex.material == 1);
    }
    FAILS(hs_terrain_piece(terrain, ball, &piece), HS_ERROR_NOT_FOUND, "no piece");

    const hs_volume hole = hs_volume_aabb(V(-6.5f, -2.5f, -6.5f), V(-2.5f, 3, -2.5f));
    OK(hs_terrain_edit(terrain, &hole, HS_NONE));
    changes = update(terrain, scene, (hs_update_desc){0});
    size_t replaced = 0;
    for (size_t i = 0; i < changes.removed_count; ++i)
        replaced += !memcmp(&changes.removed[i], &instance, sizeof instance);
    for (size_t i = 0; i < changes.added_count; ++i)
        OK(hs_terrain_piece(terrain, changes.added[i], &piece));
    EXPECT(replaced == 1 && within(fall(scene, -4.5f, -4.5f, NULL).t, 52.5f, 0.02f));
    OK(hs_terrain_undo(terrain));
    FAILS(hs_terrain_undo(terrain), HS_ERROR_NOT_FOUND, "no edit");
    OK(hs_terrain_edit(terrain, &hole, 3));
    update(terrain, scene, (hs_update_desc){0});
    EXPECT(within(fall(scene, -4.5f, -4.5f, NULL).t, 47, 0.02f) && material_under(scene, -4.5f, -4.5f) == 3);

    const hs_transform64 far_off = at(1e9, 10, 0);
    changes = update(terrain, scene, (hs_update_desc){.transform = &far_off});
    const hs_filter there = {.size = sizeof there, .base = {1e9, 0, 0}};
    EXPECT(changes.meshed == 0 && within(fall(scene, 4, -4, &there).t, 39.5f, 0.02f) && fall(scene, 20, 0, NULL).t == 49);

    hs_update_desc desc = {.size = sizeof desc, .camera = {NAN, 0, 0}};
    FAILS(hs_terrain_update(terrain, other, &desc, &changes), HS_ERROR_ARGUMENT, "another scene");
    FAILS(hs_terrain_update(terrain, scene, &desc, &changes), HS_ERROR_ARGUMENT, "camera");
    FAILS(hs_terrain_edit(terrain, &ground, 1), HS_ERROR_ARGUMENT, "sphere, capsule or box");
    hs_terrain_free(terrain);
    EXPECT(fall(scene, 4, -4, &there).found);
    hs_free(other);
    hs_free(scene);
}

// Ground that rises along x by `*slope`, and is of another material where z is positive.
static void ramp(void *slope, const float *x, const float *y, const float *z, size_t count, float *distances,
                 uint32_t *materials) {
    for (size_t i = 0; i < count; ++i) {
        distances[i] = y[i] - 0.3f - *(const float *)slope * x[i];
        if (materials && z[i] > 0)
            materials[i] = 6;
    }
}

static void own_fields(void) {
    float slope = NAN;
    hs_field field = {.size = sizeof field, .sample = ramp, .user = &slope, .material = 5, .max_slope = 1.1f};
    hs_terrain *terrain = new_terrain(&field, 1);
    hs_collider *scene = new_scene();
    hs_changes changes = {.size = sizeof changes};
    const hs_update_desc desc = {.size = sizeof desc, .camera = {999, 0, 0}, .flags = flags};
    FAILS(hs_terrain_update(terrain, scene, &desc, &changes), HS_ERROR_GEOMETRY, "NaN");
    slope = 0.25f;
    // From afar it is one coarse chunk, and with a single level it is fine all the same.
    hs_piece piece = {.size = sizeof piece};
    OK(hs_terrain_piece(terrain, update(terrain, scene, desc).added[0], &piece));
    EXPECT(piece.level == 1 && within(fall(scene, 4, 0, NULL).t, 48.7f, 0.02f));
    EXPECT(material_under(scene, 0, -4) == 5 && material_under(scene, 0, 4) == 6);
    OK(hs_terrain_piece(terrain, update(terrain, scene, (hs_update_desc){.camera = {999, 0, 0}, .levels = 1}).added[0], &piece));
    EXPECT(piece.level == 0);
    hs_terrain_free(terrain);
    hs_free(scene);

    slope = 0;
    hs_noise noise = {.seed = 7, .wavelength = 6, .amplitude = 2, .octaves = 1};
    field.noises = &noise;
    field.noise_count = 1;
    terrain = new_terrain(&field, 1);
    scene = new_scene();
    update(terrain, scene, (hs_update_desc){.camera = {9, 0, 0}, .range = 0.01f, .hysteresis = 0.5f});
    int bumps = 0;
    for (float x = -5; x <= 5; ++x) {
        const float t = fall(scene, x, x, NULL).t;
        EXPECT(within(t, 49.7f, 2.1f));
        bumps += !within(t, 49.7f, 0.1f);
    }
    EXPECT(bumps > 0);
    hs_terrain_free(terrain);
    hs_free(scene);

    hs_terrain_desc bad = {.size = sizeof bad, .fields = &field, .field_count = 1, .chunk_cells = 7};
    FAILS(hs_terrain_new(&bad, &terrain), HS_ERROR_ARGUMENT, "8, 16, 32 or 64");
    noise.wavelength = 0;
    FAILS(hs_terrain_new(&bad, &terrain), HS_ERROR_ARGUMENT, "wavelength");
    field.sample = NULL;
    FAILS(hs_terrain_new(&bad, &terrain), HS_ERROR_ARGUMENT, "either a `volume` or a `sample`");
    bad.field_count = 0;
    FAILS(hs_terrain_new(&bad, &terrain), HS_ERROR_ARGUMENT, "1 to 200");
}

int main(int count, char **arguments) {
    (void)arguments;
    flags = count > 1 ? HS_UPDATE_EVERY_CORE : 0;
    digging();
    own_fields();
    return EXIT_SUCCESS;
}
