// Jolt's broad phase behind a C interface, driven as its PhysicsSystem drives it: what stands still and
// what moves are in two layers, and each frame ends by rebuilding the changed part of one of them.

#include <Jolt/Jolt.h>

#include <Jolt/AABBTree/AABBTreeBuilder.cpp>
#include <Jolt/Core/Color.cpp>
#include <Jolt/Core/Factory.cpp>
#include <Jolt/Core/IssueReporting.cpp>
#include <Jolt/Core/Memory.cpp>
#include <Jolt/Core/RTTI.cpp>
#include <Jolt/Core/StringTools.cpp>
#include <Jolt/Geometry/Indexify.cpp>
#include <Jolt/Geometry/OrientedBox.cpp>
#include <Jolt/Math/Vec3.cpp>
#include <Jolt/ObjectStream/SerializableObject.cpp>
#include <Jolt/Physics/Body/Body.cpp>
#include <Jolt/Physics/Body/BodyCreationSettings.cpp>
#include <Jolt/Physics/Body/BodyManager.cpp>
#include <Jolt/Physics/Body/MassProperties.cpp>
#include <Jolt/Physics/Body/MotionProperties.cpp>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhase.cpp>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.cpp>
#include <Jolt/Physics/Collision/BroadPhase/QuadTree.cpp>
#include <Jolt/Physics/Collision/CollisionGroup.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterial.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.cpp>
#include <Jolt/Physics/Collision/Shape/BoxShape.cpp>
#include <Jolt/Physics/Collision/Shape/ConvexShape.cpp>
#include <Jolt/Physics/Collision/Shape/EmptyShape.cpp>
#include <Jolt/Physics/Collision/Shape/MeshShape.cpp>
#include <Jolt/Physics/Collision/Shape/Shape.cpp>
#include <Jolt/Physics/Collision/Shape/SphereShape.cpp>
#include <Jolt/Physics/Collision/TransformedShape.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitter.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterBinning.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterMean.cpp>

#include <limits>
#include <vector>

using namespace JPH;

namespace {

// Mirrors `Place` in src/lib.rs.
struct Place {
    uint32_t number;
    Float3 position;
    float rotation[4];

    Quat quat() const { return Quat(rotation[0], rotation[1], rotation[2], rotation[3]); }
};

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(layer);
    }
};

struct World {
    Layers layers;
    BodyManager bodies;
    BroadPhaseQuadTree tree;
    RefConst<Shape> shape;
    // By the caller's numbers, of which those below `moving` move.
    std::vector<Body *> numbered;
    uint32_t moving;
    std::vector<BodyID> ids;

    void add(const Place *places, size_t count) {
        ids.clear();
        for (const Place *place = places; place < places + count; place++) {
            // To the broad phase a layer is all that tells a moving body from a still one.
            BodyCreationSettings settings(shape, Vec3(place->position), place->quat(),
                                          EMotionType::Static, place->number < moving);
            Body *body = numbered[place->number] = bodies.AllocateBody(settings);
            bodies.AddBody(body);
            ids.push_back(body->GetID());
        }
        tree.AddBodiesFinalize(ids.data(), count, tree.AddBodiesPrepare(ids.data(), count));
    }
};

struct Closest final : RayCastBodyCollector {
    const World &world;
    RayCast ray;
    RayCastResult hit;

    Closest(const World &world, RayCast ray) : world(world), ray(ray) {}

    void AddHit(const BroadPhaseCastResult &found) override {
        if (world.bodies.GetBody(found.mBodyID).GetTransformedShape().CastRay(RRayCast(ray), hit))
            UpdateEarlyOutFraction(hit.mFraction);
    }
};

} // namespace

extern "C" {

// Instances of the triangles or, if there are none, of a box.
World *jolt_world_new(const Float3 *corners, size_t triangles, const Float3 *half_size,
                      const Place *places, size_t count, uint32_t moving) {
    RegisterDefaultAllocator();
    if (!PhysicsMaterial::sDefault)
        PhysicsMaterial::sDefault = new PhysicsMaterialSimple("default", Color::sGrey);
    World *world = new World;
    TriangleList list;
    for (size_t i = 0; i < 3 * triangles; i += 3)
        list.emplace_back(corners[i], corners[i + 1], corners[i + 2]);
    if (triangles > 0)
        world->shape = MeshShapeSettings(list).Create().Get();
    else
        world->shape = new BoxShape(Vec3(*half_size), 0.0f);
    world->bodies.Init(count, 0, world->layers);
    world->tree.Init(&world->bodies, world->layers);
    world->numbered.resize(count);
    world->moving = moving;
    world->add(places, count);
    world->tree.Optimize();
    return world;
}

void jolt_world_free(World *world) { delete world; }

void jolt_world_update(World *world, const Place *moved, size_t moves, const Place *replaced,
                       size_t replacements) {
    auto &ids = world->ids;
    ids.clear();
    for (const Place *place = moved; place < moved + moves; place++) {
        Body *body = world->numbered[place->number];
        body->SetPositionAndRotationInternal(Vec3(place->position), place->quat(), false);
        ids.push_back(body->GetID());
    }
    world->tree.NotifyBodiesAABBChanged(ids.data(), moves, false);

    ids.clear();
    for (const Place *place = replaced; place < replaced + replacements; place++)
        ids.push_back(world->numbered[place->number]->GetID());
    world->tree.RemoveBodies(ids.data(), replacements);
    world->bodies.DestroyBodies(ids.data(), replacements);
    world->add(replaced, replacements);

    world->tree.FrameSync();
    world->tree.LockModifications();
    world->tree.UpdateFinalize(world->tree.UpdatePrepare());
    world->tree.UnlockModifications();
}

// Each segment is an origin and a motion.
void jolt_world_cast(const World *world, const Float3 *segments, size_t count, float *fractions) {
    for (size_t i = 0; i < count; i++) {
        Closest closest(*world, RayCast{Vec3(segments[2 * i]), Vec3(segments[2 * i + 1])});
        world->tree.CastRay(closest.ray, closest, {}, {});
        float fraction = closest.hit.mFraction;
        fractions[i] = fraction <= 1 ? fraction : std::numeric_limits<float>::infinity();
    }
}
}
