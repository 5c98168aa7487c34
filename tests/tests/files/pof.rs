use hitscan::load::{self, Asset, Format, LoadErrorKind, MovementKind};
use hitscan::scene::{PartState, Selection};
use hitscan::{Collider, Pose, Ray};
use hitscan_tests::files::{Pof, Submodel, Surface, ship, words};

use crate::{assert_damaged, assert_fails, asset, materials, warnings};

fn changed(change: impl FnOnce(&mut Pof)) -> Vec<u8> {
    let mut ship = ship();
    change(&mut ship);
    ship.bytes(2117)
}

fn colliding(asset: &Asset) -> Vec<String> {
    asset.flatten().groups.into_iter().map(|group| group.name).collect()
}

#[test]
fn every_version_gives_the_same_ship() {
    for version in [1900, 2014, 2116, 2117, 2119, 2200, 2202, 2300, 2301] {
        let asset = asset(ship().bytes(version));
        let parts: Vec<_> = asset.parts.iter().map(|p| (p.source, p.parent, p.wreck_of)).collect();
        let (hull, turret) = (Some(0), Some(1));
        assert_eq!(
            parts,
            [
                (0, None, None),
                (1, hull, None),
                (3, turret, None),
                (5, hull, turret),
                (6, hull, None)
            ]
        );
        assert_eq!(materials(&asset), ["plating", "Invisible", ""]);
        assert_eq!(colliding(&asset), ["detail0", "turret01a", "barrel"]);
        // Five faces of the hull, then the turret and the barrel. The root's offset is not applied.
        let world = asset.flatten();
        assert_eq!((world.triangles.len(), world.area()), (34, 5.0 * 64.0 + 24.0 + 6.0));
        assert_eq!(world.bounds(), hitscan::Aabb::new([-4.0; 3], [4.0, 6.0, 4.0]));
        assert_eq!(world.uvs[0], [[-4.0, -4.0], [-4.0, 4.0], [4.0, 4.0]]);
    }
}

#[test]
fn the_model_has_the_shield_the_levels_the_wreck_and_the_invisible_face() {
    let model = asset(ship().bytes(2301)).to_model().unwrap();
    let mut pose = Pose::new(model.clone()).unwrap();
    let from_above = Ray::new([0.125, 20.0, 0.0], [0.0, -1.0, 0.0]);
    let from_ahead = Ray::new([1.0, 0.0, 20.0], [0.0, 0.0, -1.0]);
    let t = |selection: Selection, ray| pose.select(&selection).cast_ray(ray).unwrap().t;
    let all = Selection::new();
    assert_eq!(
        [t(all, from_above), t(all.shield(), from_above), t(all.detail(1), from_above)],
        [14.0, 10.0, 14.25]
    );
    assert_eq!(
        [t(all, from_ahead), t(all.invisible(), from_ahead), t(all.detail(7), from_ahead)],
        [24.0, 16.0, 16.5]
    );
    pose.edit().set_state(model.part_named("turret01a").unwrap(), PartState::Destroyed).unwrap();
    assert_eq!(pose.cast_ray(from_above).map(|hit| (hit.t, hit.part)), Some((15.25, 3)));
}

#[test]
fn properties_and_lists_decide_what_collides() {
    let with = |index: usize, text| asset(changed(|ship| ship.submodels[index].properties = text));
    assert_eq!(colliding(&with(1, "$special=subsystem\n$No_Collisions")), ["detail0"]);
    assert_eq!(colliding(&with(1, "$nocollide_this_only")), ["detail0", "barrel"]);
    assert_eq!(colliding(&with(6, "$collide_invisible")).last().unwrap(), "thruster01");
    assert_eq!(with(0, "$collide_invisible").flatten().triangles.len(), 36);
    assert_eq!(colliding(&asset(changed(|ship| ship.debris.push(1)))), ["detail0"]);
    let orphan = asset(changed(|ship| ship.submodels[5].name = "gone-destroyed"));
    assert_eq!(colliding(&orphan), ["detail0", "turret01a", "barrel"]);
}

#[test]
fn coarser_versions_are_found_by_name() {
    let levels = |full, properties, coarser| {
        let file = changed(|ship| {
            (ship.submodels[1].name, ship.submodels[1].properties) = (full, properties);
            (ship.submodels[4].name, ship.submodels[7].name) = coarser;
        });
        asset(file).parts[1].coarser.len()
    };
    assert_eq!(levels("gun-a-1", "", ("gun-b-1", "gun-c-1")), 2);
    assert_eq!(levels("gunA", "", ("gunB", "Gunc")), 1);
    assert_eq!(levels("guna", "", ("gunb", "gund")), 0, "a gap cancels the set");
    assert_eq!(levels("gun1", "", ("gun2", "other")), 0, "digits count only between roots");
    assert_eq!(levels("cannon", "$lod0_name=guna\r\n$fov=180", ("gunb", "other")), 1);
}

#[test]
fn an_empty_coarser_submodel_collides_with_nothing() {
    let file = changed(|ship| ship.submodels[4].surface = Surface::default());
    let model = asset(file).to_model().unwrap();
    let unbaked = asset(&*model.bake().unwrap()).to_model().unwrap();
    for pose in [model, unbaked].map(|model| Pose::new(model).unwrap()) {
        let from_above = Ray::new([0.125, 20.0, 0.0], [0.0, -1.0, 0.0]);
        let t =
            |level| pose.select(&Selection::new().detail(level)).cast_ray(from_above).unwrap().t;
        assert_eq!([t(0), t(1)], [14.0, 16.5]);
    }
}

#[test]
fn a_polygon_whose_texture_is_not_listed_is_invisible() {
    let asset = asset(changed(|ship| ship.submodels[3].textures = vec![0, 2, 40]));
    assert_eq!(asset.flatten().triangles.len(), 34 - 4);
    assert!(matches!(&asset.warnings[..], [one] if one.count() == 2), "{:?}", asset.warnings);
    let pose = Pose::new(asset.to_model().unwrap()).unwrap();
    let at_barrel = Ray::new([0.125, 5.25, 9.0], [0.0, 0.0, -1.0]);
    let t = |selection: Selection| pose.select(&selection).cast_ray(at_barrel).unwrap().t;
    assert_eq!([t(Selection::new()), t(Selection::new().invisible())], [7.5, 6.5]);
}

#[test]
fn a_last_chunk_may_claim_too_great_a_length() {
    let mut file = ship().bytes(2117);
    let (clean, at) = (asset(&file), file.windows(4).position(|id| id == b"SHLD").unwrap());
    file[at + 6] = 1;
    let flawed = asset(&file);
    assert_eq!((&flawed, &clean.warnings[..]), (&clean, &[][..]));
    assert_eq!(
        warnings(&flawed),
        [format!("offset {at}: the last chunk claims more bytes than the file has left")]
    );
    assert_damaged(Format::Pof, &file[..file.len() - 1], "cut short");
}

#[test]
fn movements_have_their_kinds_and_axes() {
    let mut ship = ship();
    ship.submodels[1].movement = [[2, 2], [3, 1]];
    ship.submodels[3].movement = [[1, 3], [u32::MAX, 0]];
    ship.submodels[3].properties = "$rotation_axis: 0, 3, -4\n$fov=90";
    ship.submodels[6].movement = [[4, u32::MAX], [1, 0]];
    let parts = asset(ship.bytes(2301)).parts;
    let of = |part: usize| {
        [parts[part].rotation, parts[part].translation].map(|m| m.map(|m| (m.kind, m.axis)))
    };
    use MovementKind::{Intrinsic, Regular, Triggered, Turret};
    assert_eq!(of(0), [None, None]);
    assert_eq!(
        of(1),
        [Some((Turret, Some([0.0, 1.0, 0.0]))), Some((Triggered, Some([0.0, 0.0, 1.0])))]
    );
    assert_eq!(of(2), [Some((Regular, Some([0.0, 0.6, -0.8]))), None]);
    assert_eq!(of(4), [Some((Intrinsic, None)), Some((Regular, Some([1.0, 0.0, 0.0])))]);
}

#[test]
fn turrets_name_their_parts_and_a_damaged_list_is_a_warning() {
    let mut file = ship().bytes(2117);
    let at = file.windows(4).position(|id| id == b"TGUN").unwrap();
    for (id, fires_missiles) in [(b"TGUN", false), (b"TMIS", true)] {
        file[at..at + 4].copy_from_slice(id);
        let [turret] = &asset(&file).turrets[..] else { panic!("not one turret") };
        // Submodel 3 is part 2.
        assert_eq!((turret.base, turret.barrel, turret.normal), (1, 2, [0.0, 1.0, 0.0]));
        assert_eq!(turret.firing_points, [[0.25, 0.0, 0.5], [-0.25, 0.0, 0.5]]);
        assert_eq!(turret.fires_missiles, fires_missiles);
    }
    file[at + 8] = 200;
    let flawed = asset(&file);
    assert_eq!((flawed.turrets.len(), flawed.warnings.len(), flawed.parts.len()), (0, 1, 5));
}

#[test]
fn a_concave_polygon_keeps_the_fan_that_the_game_draws() {
    let surface = Surface::polygon(&[[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 4.0]]);
    let fan: Vec<_> = surface.soup().collect();
    let pof =
        Pof { submodels: vec![Submodel { surface, ..Submodel::default() }], ..Pof::default() };
    assert!(asset(pof.bytes(2117)).flatten().soup().eq(fan));
}

#[test]
fn damage_is_reported_with_its_offset() {
    let broken = |change: fn(&mut Pof), words| assert_damaged(Format::Pof, changed(change), words);
    broken(|ship| ship.submodels[1].parent = Some(3), "the parents of submodel 1 form a cycle");
    broken(|ship| ship.submodels[1].parent = Some(8), "the parent is 8, but there are 8 submodels");
    broken(|ship| ship.details[1] = 9, "offset 60: a detail level is 9");
    broken(|ship| ship.submodels[7].surface.vertices[2][1] = f32::NAN, "not finite");
    broken(|ship| ship.shield.faces[0][0] = 8, "uses vertex 8, but there are 8");
    assert_fails(load::parse(&ship().bytes(2400)), LoadErrorKind::Unsupported, "version 2400");

    let file = ship().bytes(2301);
    let patched = |at: usize, word: u32| [&file[..at], &words(&[word]), &file[at + 4..]].concat();
    let submodel = file.windows(4).position(|id| id == b"OBJ2").unwrap();
    assert_damaged(Format::Pof, patched(24, 1 << 30), "offset 24: cut short: 1073741824 submodels");
    assert_damaged(Format::Pof, patched(24, 9), "submodel 8 is missing");
    assert_damaged(Format::Pof, patched(submodel + 8, 6), "submodel 6 comes twice");
    let node =
        file.windows(12).position(|w| w[..4] == [7, 0, 0, 0] && w[8..] == [40, 0, 0, 0]).unwrap();
    assert_damaged(Format::Pof, patched(node + 12, 40), "reaches this record twice");
    assert_damaged(
        Format::Pof,
        patched(node + 12, (-40_i32).cast_unsigned()),
        "leads -40 bytes on",
    );
}
