// Builds a level from a renderer's vertex buffer, shoots at it and walks through it.

#include <hitscan.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hs_status status) {
    if (status != HS_OK) {
        fprintf(stderr, "level: %s\n", hs_last_error());
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    float position[3];
    float uv[2];
} Vertex;

// A floor at y = 0, and a wall of glass at x = 4.
static const Vertex vertices[] = {
    {{-8, 0, -8}, {0, 0}}, {{-8, 0, 8}, {0, 1}}, {{8, 0, 8}, {1, 1}}, {{8, 0, -8}, {1, 0}},
    {{4, 0, -8}, {0, 0}},  {{4, 0, 8}, {1, 0}},  {{4, 4, 8}, {1, 1}}, {{4, 4, -8}, {0, 1}},
};
static const uint16_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
enum { STONE = 1, GLASS = 2 };
static const uint32_t masks[] = {STONE, STONE, GLASS, GLASS};

int main(void) {
    const hs_mesh_desc desc = {
        .size = sizeof desc,
        .vertices = vertices[0].position,
        .vertex_count = sizeof vertices / sizeof *vertices,
        .vertex_stride = sizeof(Vertex),
        .indices = indices,
        .index_size = sizeof *indices,
        .triangle_count = sizeof indices / sizeof *indices / 3,
        .masks = masks,
    };
    hs_collider *level;
    check(hs_mesh_build(&desc, &level));

    // The glass stops a bullet, but not the eye.
    const hs_ray shot = hs_ray_between((hs_vec3){0, 1, 0}, (hs_vec3){8, 1, 0});
    hs_hit hit;
    check(hs_cast_ray(level, &shot, NULL, &hit));
    if (hit.found)
        printf("the shot hits triangle %u at x = %g\n", hit.primitive, hit.point.x);
    const hs_filter sight = {.size = sizeof sight, .skip_mask = GLASS};
    bool hidden;
    check(hs_blocks_ray(level, &shot, &sight, &hidden));
    printf("the target is %s\n", hidden ? "hidden" : "in sight");

    // Walking into the glass at an angle slides along it.
    const hs_character player = {
        .size = sizeof player,
        .radius = 0.5f,
        .half_axis = {0, 0.5f, 0},
        .up = {0, 1, 0},
        .step_height = 0.3f,
    };
    hs_moved moved = {.size = sizeof moved, .position = {0, 1.5f, 0}};
    for (int frame = 0; frame < 20; ++frame) {
        const hs_vec3 motion = {0.25f, -0.1f, 0.125f};
        check(hs_move_and_slide(level, &player, moved.position, motion, NULL, NULL, 0, &moved));
    }
    printf("the player is at (%.1f, %.1f, %.1f), %s\n", moved.position.x, moved.position.y,
           moved.position.z, moved.ground.found ? "on the ground" : "in the air");

    hs_free(level);
    return EXIT_SUCCESS;
}
