// Jolt's mesh queries behind a C interface.
//
// The parts of Jolt that they need are compiled as this one unit, which lets the compiler
// inline across them as link-time optimisation would.

#include <Jolt/Jolt.h>

#include <Jolt/AABBTree/AABBTreeBuilder.cpp>
#include <Jolt/Core/Color.cpp>
#include <Jolt/Core/Factory.cpp>
#include <Jolt/Core/IssueReporting.cpp>
#include <Jolt/Core/Memory.cpp>
#include <Jolt/Core/RTTI.cpp>
#include <Jolt/Core/StringTools.cpp>
#include <Jolt/Geometry/ConvexHullBuilder.cpp>
#include <Jolt/Geometry/ConvexHullBuilder2D.cpp>
#include <Jolt/Geometry/Indexify.cpp>
#include <Jolt/Geometry/OrientedBox.cpp>
#include <Jolt/Math/Vec3.cpp>
#include <Jolt/ObjectStream/SerializableObject.cpp>
#include <Jolt/Physics/Body/MassProperties.cpp>
#include <Jolt/Physics/Collision/CastConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollisionDispatch.cpp>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterial.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.cpp>
#include <Jolt/Physics/Collision/Shape/BoxShape.cpp>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.cpp>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.cpp>
#include <Jolt/Physics/Collision/Shape/ConvexShape.cpp>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.cpp>
#include <Jolt/Physics/Collision/Shape/MeshShape.cpp>
#include <Jolt/Physics/Collision/Shape/Shape.cpp>
#include <Jolt/Physics/Collision/Shape/SphereShape.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitter.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterBinning.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterMean.cpp>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <algorithm>
#include <limits>

using namespace JPH;

namespace {

// Mirrors `Cast` in src/lib.rs.
struct Cast {
    Float3 origin;
    Float3 motion;
    float rotation[4];
};

constexpr float MISS = std::numeric_limits<float>::infinity();

// A shape that the caller owns one reference to, or null if Jolt refuses it.
const Shape *create(const ShapeSettings &settings) {
    const Shape::ShapeResult result = settings.Create();
    if (result.HasError())
        return nullptr;
    result.Get()->AddRef();
    return result.Get();
}

// Must come before anything that allocates.
void start_jolt() {
    [[maybe_unused]] static const bool registered = [] {
        RegisterDefaultAllocator();
        CollisionDispatch::sInit();
        ConvexShape::sRegister();
        SphereShape::sRegister();
        CapsuleShape::sRegister();
        MeshShape::sRegister();
        HeightFieldShape::sRegister();
        return true;
    }();
}

// Jolt places a shape by its centre of mass.
Mat44 pose(const Shape &shape, const Cast &cast) {
    const float *q = cast.rotation;
    return Mat44::sRotationTranslation(Quat(q[0], q[1], q[2], q[3]), Vec3(cast.origin))
        .PreTranslated(shape.GetCenterOfMass());
}

void sweep(const Shape *mesh, const Shape &shape, const Cast *casts, size_t count, float *fractions) {
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    // The two fastest settings: normals are left as found, and a capsule is a segment and a radius.
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    const ShapeFilter filter;
    for (size_t i = 0; i < count; ++i) {
        const ShapeCast cast(&shape, Vec3::sOne(), pose(shape, casts[i]), Vec3(casts[i].motion));
        ClosestHitCollisionCollector<CastShapeCollector> closest;
        CollisionDispatch::sCastShapeVsShapeLocalSpace(
            cast, settings, mesh, Vec3::sOne(), filter, Mat44::sIdentity(), {}, {}, closest);
        fractions[i] = closest.HadHit() ? closest.mHit.mFraction : MISS;
    }
}

// Groups contacts by normal and reduces each group to four points, with the routines and the limits
// of Jolt's physics step, whose own collector is private to it.
struct Manifolds final : CollideShapeCollector {
    struct Manifold {
        Vec3 normal;
        float depth;
        ContactPoints on_shape, on_mesh;

        void keep_at_most(size_t count) {
            if (on_shape.size() > count)
                PruneContactPoints(normal, on_shape, on_mesh);
        }
    };

    const PhysicsSettings step;
    float margin;
    StaticArray<Manifold, 32> all;

    explicit Manifolds(float margin) : margin(margin) {}

    // Null if there is no room for so shallow a contact.
    Manifold *group_of(Vec3 normal, float depth) {
        for (Manifold &group : all)
            if (group.normal.Dot(normal) >= step.mContactNormalCosMaxDeltaRotation)
                return &group;
        Manifold *group = all.end();
        if (all.size() < all.capacity()) {
            all.resize(all.size() + 1);
        } else {
            group = std::min_element(all.begin(), all.end(), [](auto &a, auto &b) { return a.depth < b.depth; });
            if (depth < group->depth)
                return nullptr;
        }
        group->normal = normal;
        group->depth = depth;
        group->on_shape.clear();
        group->on_mesh.clear();
        return group;
    }

    void AddHit(const CollideShapeResult &hit) override {
        Manifold *group = group_of(hit.mPenetrationAxis.Normalized(), hit.mPenetrationDepth);
        if (group == nullptr)
            return;
        group->depth = max(group->depth, hit.mPenetrationDepth);
        ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                                margin + step.mManifoldTolerance, hit.mShape1Face, hit.mShape2Face,
                                group->on_shape, group->on_mesh);
        group->keep_at_most(32);
    }
};

} // namespace

extern "C" {

const Shape *jolt_mesh_new(const Float3 *vertices, size_t vertex_count, const uint32 *indices,
                           size_t triangle_count, uint32 triangles_per_leaf) {
    start_jolt();
    IndexedTriangleList triangles;
    for (size_t i = 0; i < triangle_count; ++i)
        triangles.emplace_back(indices[3 * i], indices[3 * i + 1], indices[3 * i + 2], 0);
    MeshShapeSettings settings(VertexList(vertices, vertices + vertex_count), std::move(triangles));
    settings.mMaxTrianglesPerLeaf = triangles_per_leaf;
    return create(settings);
}

const Shape *jolt_height_field_new(const float *heights, uint32 side, uint32 block_size) {
    start_jolt();
    HeightFieldShapeSettings settings(heights, Vec3::sZero(), Vec3::sOne(), side);
    settings.mBlockSize = block_size;
    return create(settings);
}

// Boxes and hulls have no convex radius, so they are sharp.
const Shape *jolt_box_new(const Float3 *half_size) {
    start_jolt();
    return create(BoxShapeSettings(Vec3(*half_size), 0.0f));
}

const Shape *jolt_hull_new(const Float3 *points, size_t count) {
    start_jolt();
    Array<Vec3> corners;
    for (size_t i = 0; i < count; ++i)
        corners.emplace_back(points[i]);
    return create(ConvexHullShapeSettings(corners, 0.0f));
}

void jolt_shape_free(const Shape *shape) { shape->Release(); }

size_t jolt_mesh_bytes(const Shape *mesh) { return mesh->GetStats().mSizeBytes; }

void jolt_cast_rays(const Shape *mesh, const Cast *casts, size_t count, float *fractions) {
    for (size_t i = 0; i < count; ++i) {
        RayCastResult hit;
        const RayCast ray{Vec3(casts[i].origin), Vec3(casts[i].motion)};
        fractions[i] = mesh->CastRay(ray, {}, hit) ? hit.mFraction : MISS;
    }
}

void jolt_cast_spheres(const Shape *mesh, float radius, const Cast *casts, size_t count, float *fractions) {
    SphereShape sphere(radius);
    sphere.SetEmbedded();
    sweep(mesh, sphere, casts, count, fractions);
}

void jolt_cast_capsules(const Shape *mesh, float radius, float half_axis, const Cast *casts, size_t count,
                        float *fractions) {
    CapsuleShape capsule(half_axis, radius);
    capsule.SetEmbedded();
    sweep(mesh, capsule, casts, count, fractions);
}

void jolt_cast_convex(const Shape *mesh, const Shape *shape, const Cast *casts, size_t count, float *fractions) {
    sweep(mesh, *shape, casts, count, fractions);
}

size_t jolt_manifolds(const Shape *mesh, const Shape *shape, float margin, const Cast *poses, size_t count,
                      float *depths) {
    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    settings.mMaxSeparationDistance = margin;
    size_t points = 0;
    for (size_t i = 0; i < count; ++i) {
        Manifolds manifolds(margin);
        CollisionDispatch::sCollideShapeVsShape(shape, mesh, Vec3::sOne(), Vec3::sOne(), pose(*shape, poses[i]),
                                                Mat44::sIdentity(), {}, {}, settings, manifolds);
        depths[i] = -MISS;
        for (Manifolds::Manifold &manifold : manifolds.all) {
            manifold.keep_at_most(4);
            points += manifold.on_shape.size();
            depths[i] = max(depths[i], manifold.depth);
        }
    }
    return points;
}
}
