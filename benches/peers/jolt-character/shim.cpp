// Jolt's CharacterVirtual on one mesh, behind a C interface.
//
// The parts of Jolt that it needs are compiled as this one unit, which lets the compiler
// inline across them as link-time optimisation would.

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
#include <Jolt/Physics/Body/BodyInterface.cpp>
#include <Jolt/Physics/Body/BodyManager.cpp>
#include <Jolt/Physics/Body/MassProperties.cpp>
#include <Jolt/Physics/Body/MotionProperties.cpp>
#include <Jolt/Physics/Character/CharacterBase.cpp>
#include <Jolt/Physics/Character/CharacterVirtual.cpp>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhase.cpp>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.cpp>
#include <Jolt/Physics/Collision/BroadPhase/QuadTree.cpp>
#include <Jolt/Physics/Collision/CastConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollisionDispatch.cpp>
#include <Jolt/Physics/Collision/CollisionGroup.cpp>
#include <Jolt/Physics/Collision/GroupFilter.cpp>
#include <Jolt/Physics/Collision/NarrowPhaseQuery.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterial.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.cpp>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.cpp>
#include <Jolt/Physics/Collision/Shape/ConvexShape.cpp>
#include <Jolt/Physics/Collision/Shape/DecoratedShape.cpp>
#include <Jolt/Physics/Collision/Shape/EmptyShape.cpp>
#include <Jolt/Physics/Collision/Shape/MeshShape.cpp>
#include <Jolt/Physics/Collision/Shape/ScaledShape.cpp>
#include <Jolt/Physics/Collision/Shape/Shape.cpp>
#include <Jolt/Physics/Collision/Shape/SphereShape.cpp>
#include <Jolt/Physics/Collision/TransformedShape.cpp>
#include <Jolt/Physics/Constraints/ConstraintManager.cpp>
#include <Jolt/Physics/Constraints/ContactConstraintManager.cpp>
#include <Jolt/Physics/IslandBuilder.cpp>
#include <Jolt/Physics/LargeIslandSplitter.cpp>
#include <Jolt/Physics/PhysicsSystem.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitter.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterBinning.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterMean.cpp>

#include <Jolt/Core/TempAllocator.h>

using namespace JPH;

namespace {

// Mirrors `Build` in src/lib.rs.
struct Build {
    float half_axis, radius, step_height, snap_distance;
};

struct OneLayer final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 1; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer) const override { return BroadPhaseLayer(0); }
};

struct Level {
    OneLayer layers;
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_pair;
    PhysicsSystem system;
    TempAllocatorImpl scratch{1 << 20};
    CharacterVsCharacterCollisionSimple crowd;
    CharacterVirtual::ExtendedUpdateSettings rules;
    Array<Ref<CharacterVirtual>> characters;
};

} // namespace

extern "C" {

Level *jolt_level_new(const Float3 *vertices, size_t vertex_count, const uint32 *indices, size_t triangle_count,
                      uint32 triangles_per_leaf) {
    [[maybe_unused]] static const bool registered = [] {
        RegisterDefaultAllocator();
        CollisionDispatch::sInit();
        ConvexShape::sRegister();
        CapsuleShape::sRegister();
        MeshShape::sRegister();
        return true;
    }();
    IndexedTriangleList triangles;
    for (size_t i = 0; i < triangle_count; ++i)
        triangles.emplace_back(indices[3 * i], indices[3 * i + 1], indices[3 * i + 2], 0);
    MeshShapeSettings settings(VertexList(vertices, vertices + vertex_count), std::move(triangles));
    settings.mMaxTrianglesPerLeaf = triangles_per_leaf;
    const Shape::ShapeResult mesh = settings.Create();
    if (mesh.HasError())
        return nullptr;

    Level *level = new Level;
    level->system.Init(16, 0, 16, 16, level->layers, level->every_tree, level->every_pair);
    const BodyCreationSettings body(mesh.Get(), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
    level->system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    level->system.OptimizeBroadPhase();
    return level;
}

void jolt_level_free(Level *level) { delete level; }

void jolt_level_populate(Level *level, const Build *build, const Float3 *centers, size_t count, bool is_crowd) {
    level->crowd.mCharacters.clear();
    level->characters.clear();
    level->rules.mWalkStairsStepUp = Vec3(0, build->step_height, 0);
    level->rules.mStickToFloorStepDown = Vec3(0, -build->snap_distance, 0);
    for (size_t i = 0; i < count; ++i) {
        CharacterVirtualSettings settings;
        settings.mShape = new CapsuleShape(build->half_axis, build->radius);
        settings.mMaxSlopeAngle = DegreesToRadians(45.0f);
        // Only the lower half sphere can stand on anything.
        settings.mSupportingVolume = Plane(Vec3::sAxisY(), build->half_axis);
        CharacterVirtual *character =
            new CharacterVirtual(&settings, RVec3(centers[i]), Quat::sIdentity(), &level->system);
        level->characters.emplace_back(character);
        if (is_crowd) {
            level->crowd.Add(character);
            character->SetCharacterVsCharacterCollision(&level->crowd);
        }
    }
}

void jolt_level_place(Level *level, size_t index, const Float3 *center) {
    level->characters[index]->SetPosition(RVec3(*center));
}

void jolt_level_step(Level *level, float seconds, const Float3 *velocities, Float3 *centers, bool *on_ground) {
    const Vec3 gravity = level->system.GetGravity();
    for (size_t i = 0; i < level->characters.size(); ++i) {
        CharacterVirtual &character = *level->characters[i];
        character.SetLinearVelocity(Vec3(velocities[i]));
        character.ExtendedUpdate(seconds, gravity, level->rules, {}, {}, {}, {}, level->scratch);
        character.GetPosition().StoreFloat3(&centers[i]);
        on_ground[i] = character.GetGroundState() == CharacterBase::EGroundState::OnGround;
    }
}
}
