// Characters on things that move, in tight places and in crowds. Y is up.

#include "scenery.h"

// Its feet are 1 below its centre, and its skin is 1/256.
static const hs_character PERSON = {
    .size = sizeof(hs_character), .radius = 0.5f, .half_axis = {0, 0.5f, 0}, .up = {0, 1, 0}, .snap_distance = 0.3f,
};

static void riding_a_lift(void) {
    hs_collider *scene = new_scene();
    const hs_instance lift = add(scene, hs_volume_aabb(V(-4, -1, -4), V(4, 0, 4)), at(1e9, 0, 0));
    const hs_filter filter = {.size = sizeof filter, .base = {1e9, 0, 0}};
    hs_moved moved = {.size = sizeof moved, .position = {0, 1.004f, 0}};
    for (int step = 1; step <= 16; ++step) {
        OK(hs_begin_step(scene, NULL));
        move_to(scene, lift, at(1e9 + step / 4.0, step / 8.0, 0));
        OK(hs_commit(scene));
        OK(hs_move_character(scene, &PERSON, moved.position, V(0, -0.01f, 0.125f), &filter, NULL, 0, &moved));
        EXPECT(moved.state == HS_MOVED_GROUNDED && moved.ground.instance == lift.index && !moved.crushed.found);
        EXPECT(near_to(moved.ground_velocity, V(0.25f, 0.125f, 0)) && near_to(moved.velocity, V(0, 0, 0.125f)));
    }
    EXPECT(within(moved.position.x, 4, 0.001) && within(moved.position.y, 3.004, 0.005) && within(moved.position.z, 2, 0.001));

    // It turns by 2 atan(1/16) about y.
    hs_transform64 turned = at(1e9 + 4, 2, 0);
    turned.transform = hs_transform_new(V(0, 0, 0), (hs_quat){0, 1, 0, 16}, V(1, 1, 1));
    OK(hs_begin_step(scene, NULL));
    move_to(scene, lift, turned);
    OK(hs_commit(scene));
    OK(hs_move_character(scene, &PERSON, moved.position, V(0, -0.01f, 0), &filter, NULL, 0, &moved));
    EXPECT(about(moved.ground_turn, 0.1248376f));
    OK(hs_move_character(scene, &PERSON, V(4, 9, 0), V(0, -0.5f, 0), &filter, NULL, 0, &moved));
    EXPECT(moved.state == HS_MOVED_AIRBORNE && same(moved.velocity, V(0, -0.5f, 0)));
    hs_free(scene);
}

static void pushed_and_crushed(void) {
    hs_collider *scene = new_scene();
    add(scene, hs_volume_plane(V(0, 0, 0), V(0, 1, 0)), at(0, 0, 0));
    const hs_instance press = add(scene, hs_volume_aabb(V(-1, 0, -1), V(1, 4, 1)), at(-1.75, 0, 0));
    hs_moved moved = {.size = sizeof moved};
    hs_collision contacts[4];
    OK(hs_begin_step(scene, NULL));
    move_to(scene, press, at(-1.25, 0, 0));
    OK(hs_commit(scene));
    OK(hs_move_character(scene, &PERSON, V(0, 1.004f, 0), V(0, -0.01f, 0), NULL, contacts, 4, &moved));
    size_t pushes = 0;
    for (size_t i = 0; i < moved.contacts.count; ++i)
        pushes += contacts[i].hit.instance == press.index && same(contacts[i].velocity, V(0.5f, 0, 0));
    EXPECT(pushes == 1 && within(moved.position.x, 0.254, 0.005));

    const hs_transform64 high = at(0, 2.25, 0), low = at(0, 1.75, 0);
    OK(hs_scene_move(scene, press, &high, &low));
    OK(hs_commit(scene));
    OK(hs_move_character(scene, &PERSON, V(0, 1.004f, 0), V(0, -0.01f, 0), NULL, contacts, 4, &moved));
    EXPECT(moved.crushed.found && moved.crushed.instance == press.index && within(moved.crushed.depth, 0.25, 0.02));

    hs_character crouched = PERSON;
    crouched.half_axis.y = 0.125f;
    hs_vec3 center;
    bool fits;
    OK(hs_change_shape(scene, &crouched, &PERSON, V(0, 0.629f, 0), NULL, &fits, &center));
    EXPECT(!fits && same(center, V(0, 0.629f, 0)));
    OK(hs_change_shape(scene, &crouched, &PERSON, V(5, 0.629f, 0), NULL, &fits, &center));
    EXPECT(fits && within(center.y, 1.004, 0.005) && center.x == 5);
    hs_free(scene);
}

static void boxes_and_slopes(void) {
    hs_collider *wall, *slope;
    hs_volume volume = hs_volume_plane(V(4, 0, 0), V(-1, 0, 0));
    OK(hs_primitive_new(&volume, &wall));
    hs_character box = {.size = sizeof box, .half_size = {1, 2, 1}, .skin = 0.01f};
    hs_moved moved = {.size = sizeof moved};
    OK(hs_move_and_slide(wall, &box, V(0, 0, 0), V(9, 0, 1), NULL, NULL, 0, &moved));
    EXPECT(within(moved.position.x, 2.99, 0.005) && about(moved.position.z, 1) && near_to(moved.velocity, V(0, 0, 1)));
    box.rotation = (hs_quat){0, 0, 1, 1};
    OK(hs_move_and_slide(wall, &box, V(0, 0, 0), V(9, 0, 0), NULL, NULL, 0, &moved));
    EXPECT(within(moved.position.x, 1.99, 0.005));
    FAILS(hs_move_character(wall, &box, V(0, 0, 0), V(0, 0, 0), NULL, NULL, 0, &moved), HS_ERROR_KIND, "not a scene");
    box.radius = 1;
    FAILS(hs_move_and_slide(wall, &box, V(0, 0, 0), V(0, 0, 0), NULL, NULL, 0, &moved), HS_ERROR_ARGUMENT, "both a box");
    hs_free(wall);

    // It rises by 3 in 4.
    volume = hs_volume_plane(V(0, 0, 0), V(-3, 4, 0));
    OK(hs_primitive_new(&volume, &slope));
    hs_character walker = PERSON;
    walker.flags = HS_CHARACTER_SPEED_ALONG_SLOPE;
    OK(hs_move_and_slide(slope, &walker, V(0, 1.13f, 0), V(1, -0.01f, 0), NULL, NULL, 0, &moved));
    EXPECT(within(moved.position.x, 0.8, 0.01) && moved.state == HS_MOVED_GROUNDED);
    walker.max_slope = 0.5f;
    OK(hs_move_and_slide(slope, &walker, V(0, 1.13f, 0), V(0, -0.1f, 0), NULL, NULL, 0, &moved));
    EXPECT(moved.position.x < 0 && moved.state == HS_MOVED_SLIDING);
    hs_free(slope);
}

static void note_push(void *pushes, size_t member, const hs_collision *contact) {
    if (contact->hit.instance != 0)
        ((float *)pushes)[member] = contact->push.x;
}

static void crowds(void) {
    hs_collider *scene = new_scene();
    add(scene, hs_volume_plane(V(0, 0, 0), V(0, 1, 0)), at(1e9, 0, 0));
    hs_moved moved = {.size = sizeof moved};
    hs_member members[2];
    for (int i = 0; i < 2; ++i) {
        const hs_volume shape = hs_volume_capsule(V(0, -0.5f, 0), V(0, 0.5f, 0), 0.5f);
        members[i] = (hs_member){.size = sizeof *members, .character = &PERSON, .base = {1e9, 0, 0}};
        members[i].instance = add(scene, shape, at(1e9 + 3 - 3 * i, 1.004, 0));
        OK(hs_scene_set_mask(scene, members[i].instance, 2));
    }
    members[1].moved = &moved;
    members[1].motion = V(0.25f, -0.01f, 0);
    FAILS(hs_move_crowd(scene, members, 2, NULL, NULL), HS_ERROR_UNCOMMITTED, "hs_commit");
    float pushes[2] = {0};
    for (int step = 0; step < 12; ++step) {
        OK(hs_begin_step(scene, NULL));
        OK(hs_commit(scene));
        OK(hs_move_crowd(scene, members, 2, note_push, pushes));
    }
    EXPECT(within(moved.position.x, 2, 0.01) && about(pushes[1], 0.25f) && pushes[0] == 0);
    EXPECT(within(instance_of(scene, members[1].instance).transform.position.x, 1e9 + 2, 0.01));
    EXPECT(fall(scene, 2, 0, &(hs_filter){.size = sizeof(hs_filter), .base = {1e9, 0, 0}}).instance == 2);

    members[1].skip_mask = 2;
    members[1].motion.x = 4;
    OK(hs_move_crowd(scene, members, 2, NULL, NULL));
    EXPECT(within(moved.position.x, 6, 0.01));
    moved.size = 0;
    FAILS(hs_move_crowd(scene, members, 2, NULL, NULL), HS_ERROR_ARGUMENT, "sizeof");
    EXPECT(within(instance_of(scene, members[1].instance).transform.position.x, 1e9 + 6, 0.01));
    members[1] = members[0];
    FAILS(hs_move_crowd(scene, members, 2, NULL, NULL), HS_ERROR_NOT_FOUND, "another member's");
    hs_free(scene);
}

int main(void) {
    riding_a_lift();
    pushed_and_crushed();
    boxes_and_slopes();
    crowds();
    return EXIT_SUCCESS;
}
