// Scenes in a large world, instances and parts that move through a step, and contact events.

#include "scenery.h"

static const double FAR_OFF = 1e9;

static bool is_not_entity_41(void *scene, const hs_hit *hit) {
    hs_instance instance;
    OK(hs_scene_instance(scene, hit->instance, &instance));
    return instance_of(scene, instance).user_data != 41;
}

static void large_worlds(void) {
    hs_collider *scene = new_scene();
    const hs_instance upper = add(scene, hs_volume_sphere(V(0, 0, 0), 0.25f), at(FAR_OFF + 2, 0, 3));
    const hs_instance lower = add(scene, hs_volume_sphere(V(0, 0, 0), 0.25f), at(FAR_OFF + 2, 0, 0));
    OK(hs_scene_set_user_data(scene, upper, 41));
    OK(hs_scene_set_user_data(scene, lower, UINT64_MAX));
    OK(hs_scene_set_mask(scene, lower, 6));
    const hs_instance_info info = instance_of(scene, lower);
    EXPECT(info.user_data == UINT64_MAX && info.mask == 6 && info.transform.position.x == FAR_OFF + 2);
    EXPECT(same(info.transform.transform.y_axis, V(0, 1, 0)) && same(info.transform.transform.translation, V(0, 0, 0)));
    OK(hs_commit(scene));
    const hs_aabb bounds = info_of(scene, &upper).world_bounds;
    EXPECT(bounds.min.z <= 2.75f && bounds.max.z >= 3.25f && bounds.min.x > 9e8f);

    hs_filter filter = {.size = sizeof filter, .base = {FAR_OFF, 0, 0}};
    hs_hit hit = drop(scene, 2, 0, &filter);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface_with(scene, &hit, &filter, &surface));
    EXPECT(same(hit.point, V(2, 0, 3.25f)) && same(surface.local_point, V(0, 0, 0.25f)));
    EXPECT(!drop(scene, 2.26f, 0, &filter).found);
    filter.predicate = is_not_entity_41;
    filter.user = scene;
    EXPECT(drop(scene, 2, 0, &filter).t == 4.75f);

    hs_instance all[2];
    size_t found;
    OK(hs_scene_remove(scene, upper));
    OK(hs_scene_instances(scene, all, 2, &found));
    EXPECT(found == 1 && all[0].index == lower.index);
    FAILS(hs_scene_get(scene, upper, &(hs_instance_info){.size = sizeof info}), HS_ERROR_NOT_FOUND, "");
    FAILS(hs_scene_set_transform64(scene, lower, NULL), HS_ERROR_NULL, "`transform`");
    hs_free(scene);
}

static void moving_instances(void) {
    hs_collider *scene = new_scene();
    const hs_instance ship = add(scene, hs_volume_aabb(V(-1, -1, -1), V(1, 1, 1)), at(0, -10, 0));
    const hs_ray shot = hs_ray_between(V(-10, 0.5f, 0), V(10, 0.5f, 0));
    const hs_filter through = {.size = sizeof through, .flags = HS_FILTER_THROUGH_STEP};
    hs_filter halfway = {.size = sizeof halfway, .flags = HS_FILTER_AT_TIME, .time = 0.5f};
    hs_hit hit;
    hs_vec3 velocity;
    hs_transform then;
    OK(hs_begin_step(scene, NULL));
    move_to(scene, ship, at(0, 10, 0));
    OK(hs_commit(scene));
    OK(hs_cast_ray(scene, &shot, NULL, &hit));
    EXPECT(!hit.found);
    OK(hs_cast_ray(scene, &shot, &halfway, &hit));
    EXPECT(hit.t == 0.45f);
    // The shot is within the ship's x from 0.45 on, and the ship's front reaches it at 0.475.
    OK(hs_cast_ray(scene, &shot, &through, &hit));
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface_with(scene, &hit, &through, &surface));
    EXPECT(about(hit.t, 0.475f) && near_to(surface.local_point, V(-0.5f, 1, 0)));
    OK(hs_scene_velocity_at(scene, ship, 0, V(0, 10, 0), NULL, &velocity));
    OK(hs_scene_part_transform(scene, ship, 0, &halfway, &then));
    EXPECT(same(velocity, V(0, 20, 0)) && same(then.translation, V(0, 0, 0)));

    OK(hs_begin_step(scene, NULL));
    OK(hs_commit(scene));
    OK(hs_scene_velocity_at(scene, ship, 0, V(0, 10, 0), NULL, &velocity));
    EXPECT(same(velocity, V(0, 0, 0)));
    const hs_transform64 start = at(0, 0, -4), end = at(0, 0, 0);
    OK(hs_scene_move(scene, ship, &start, &end));
    OK(hs_commit(scene));
    EXPECT(drop(scene, 0, 0, &halfway).t == 6 && drop(scene, 0, 0, NULL).t == 4);

    FAILS(hs_begin_step(scene, &ship), HS_ERROR_KIND, "not a model");
    OK(hs_commit(scene));
    halfway.flags |= HS_FILTER_THROUGH_STEP;
    FAILS(hs_cast_ray(scene, &shot, &halfway, &hit), HS_ERROR_ARGUMENT, "exclude");
    halfway.flags = 0;
    FAILS(hs_cast_ray(scene, &shot, &halfway, &hit), HS_ERROR_ARGUMENT, "without HS_FILTER_AT_TIME");
    hs_free(scene);
}

static void moving_parts(void) {
    hs_collider *cube = new_cube(HS_LAYOUT_FAST), *model, *scene = new_scene();
    const hs_part_desc parts[] = {
        {.size = sizeof *parts},
        {.size = sizeof *parts, .flags = HS_PART_CHILD, .meshes = {cube}},
        {.size = sizeof *parts, .flags = HS_PART_WRECK, .wreck_of = 1},
    };
    const hs_filter early = {.size = sizeof early, .flags = HS_FILTER_AT_TIME, .time = 0.25f};
    hs_instance lift;
    hs_vec3 velocity;
    hs_hit hit;
    OK(hs_model_build(parts, 3, NULL, 0, &model));
    FAILS(hs_closest_point(model, V(0, 0, 0), 1, &early, &hit), HS_ERROR_KIND, "no base or time");
    OK(hs_scene_insert(scene, model, NULL, &lift));
    for (int step = 1; step <= 3; ++step) {
        OK(hs_begin_step(scene, NULL));
        OK(hs_begin_step(scene, &lift));
        OK(hs_part_set_translation(scene, &lift, 1, V(0, 0, -4 * (float)step)));
        OK(hs_commit(scene));
        OK(hs_scene_velocity_at(scene, lift, 1, V(0, 0, 0), NULL, &velocity));
        EXPECT(drop(scene, 0, 0, &early).t == 1 + 4 * (float)step && same(velocity, V(0, 0, -4)));
    }
    FAILS(hs_scene_velocity_at(scene, lift, 3, V(0, 0, 0), NULL, &velocity), HS_ERROR_NOT_FOUND, "no part 3");

    hs_part_info info = {.size = sizeof info};
    OK(hs_part_set_state(model, NULL, 1, HS_STATE_DESTROYED));
    FAILS(hs_part_get_info(model, NULL, 1, &info), HS_ERROR_UNCOMMITTED, "hs_commit");
    OK(hs_commit(model));
    OK(hs_part_get_info(model, NULL, 1, &info));
    EXPECT(info.state == HS_STATE_DESTROYED && !info.collides && info.parent == 0 && info.wreck_of == HS_NONE);
    OK(hs_part_get_info(scene, &lift, 1, &info));
    EXPECT(info.state == HS_STATE_ON && info.collides);
    OK(hs_part_get_info(model, NULL, 2, &info));
    EXPECT(info.parent == HS_NONE && info.wreck_of == 1);
    hs_free(scene);
    hs_free(model);
    hs_free(cube);
}

static void contact_events(void) {
    enum { TRIGGERS = 1, PLAYERS = 2 };
    hs_collider *scene = new_scene(), *saved_scene = NULL;
    const hs_instance trigger = add(scene, hs_volume_sphere(V(0, 0, 0), 2), at(FAR_OFF, 0, 0));
    const hs_instance player = add(scene, hs_volume_sphere(V(0, 0, 0), 0.5f), at(FAR_OFF - 6, 0, 0));
    OK(hs_scene_set_mask(scene, trigger, TRIGGERS));
    OK(hs_scene_set_mask(scene, player, PLAYERS));
    OK(hs_scene_set_user_data(scene, trigger, 7));
    hs_contacts *contacts, *saved = NULL;
    hs_contact events[4];
    size_t found;
    OK(hs_contacts_new(TRIGGERS, PLAYERS, 1, &contacts));
    // They touch within 2.5 of each other, and the margin keeps the contact until 3.5.
    for (int x = -5; x <= 5; ++x) {
        OK(hs_begin_step(scene, NULL));
        move_to(scene, player, at(FAR_OFF + x, 0, 0));
        FAILS(hs_contacts_update(contacts, scene, events, 4, &found), HS_ERROR_UNCOMMITTED, "hs_commit");
        OK(hs_commit(scene));
        if (x == -2) {
            FAILS(hs_contacts_update(contacts, scene, NULL, 0, &found), HS_ERROR_ROOM, "1 contact event");
            EXPECT(found == 1);
        }
        OK(hs_contacts_update(contacts, scene, events, 4, &found));
        EXPECT(found == (x == -2 || x == 4));
        EXPECT(!found || (events->touching == (x == -2) && events->user_data[0] == 7 &&
                          events->instances[1].index == player.index));
        OK(hs_contacts_list(contacts, events, 4, &found));
        EXPECT(found == (-2 <= x && x < 4));
        if (x == 0) {
            OK(hs_clone(scene, &saved_scene));
            OK(hs_contacts_clone(contacts, &saved));
        }
    }
    hs_contacts_free(contacts);
    hs_free(scene);

    EXPECT(instance_of(saved_scene, player).transform.position.x == FAR_OFF);
    OK(hs_scene_remove(saved_scene, trigger));
    OK(hs_commit(saved_scene));
    OK(hs_contacts_update(saved, saved_scene, events, 4, &found));
    EXPECT(found == 1 && !events->touching && events->user_data[0] == 7);
    hs_contacts_free(saved);
    hs_free(saved_scene);
}

int main(void) {
    large_worlds();
    moving_instances();
    moving_parts();
    contact_events();
    return EXIT_SUCCESS;
}
