//! The TOML file of a set: the whole file is a node, and nodes hold `[[solid]]`s and `[[node]]`s.

use std::path::Path;

use hitscan::hull::Builder;
use hitscan::load::Format;
use hitscan::solid::{Form, Node, OptimizeError, Optimizer, Solid};
use hitscan::{Axis, ConvexHull, OrientedHull, Plane, SolidSet, Transform};
use toml::de::DeValue;

use crate::error::{Error, Result};
use crate::toml_file::entries::{Entries, File};
use crate::toml_file::shapes;
use crate::toml_file::values::Value;

/// Whether a file is TOML by its name or, if its `format` is unknown, by a table of ours.
pub fn is_level(bytes: &[u8], path: &Path, format: Option<Format>) -> bool {
    let has = |table: &[u8]| bytes.windows(table.len()).any(|window| window == table);
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || format.is_none() && (has(b"solid]]") || has(b"[[node"))
}

/// A file that has been read, and where in it each solid is.
pub struct Level<'a> {
    file: File<'a>,
    root: Node,
    ignored: Option<Axis>,
    /// For each node in depth-first order, the offset of each of its solids.
    offsets: Vec<Vec<usize>>,
}

impl<'a> Level<'a> {
    pub fn parse(file: File<'a>) -> Result<Self> {
        file.read(|mut entries| {
            let axes = [("x", Some(Axis::X)), ("y", Some(Axis::Y)), ("z", Some(Axis::Z))];
            let ignored = entries.choice("ignore_axis", &axes, Some(None))?;
            let mut reader = Reader::default();
            let root = reader.node(entries)?;
            if reader.solids == 0 {
                return Err(Error::in_file(file.path, "the file has no [[solid]]"));
            }
            Ok(Level { file, root, ignored, offsets: reader.offsets })
        })
    }

    pub fn build(&self) -> Result<SolidSet> {
        let optimizer = self.ignored.into_iter().fold(Optimizer::new(), Optimizer::ignore_axis);
        optimizer.optimize(&self.root).map_err(|error| match error {
            OptimizeError::Transform { node, solid, .. }
            | OptimizeError::BadSolid { node, solid, .. } => {
                self.file.error(self.offsets[node as usize][solid], error)
            }
            _ => Error::in_file(self.file.path, error),
        })
    }
}

#[derive(Default)]
struct Reader {
    offsets: Vec<Vec<usize>>,
    solids: u32,
}

impl Reader {
    fn node(&mut self, mut entries: Entries) -> Result<Node> {
        let number = self.offsets.len();
        self.offsets.push(Vec::new());
        let node = labelled(&mut entries)?
            .unwrap_or_else(|| Node::new(""))
            .with_transform(transform(&mut entries)?)
            .with_mask(entries.optional("mask")?.unwrap_or(u32::MAX));
        let (solids, nodes) = (entries.tables("solid"), entries.tables("node"));
        entries.finish()?;

        let mut node = Some(node);
        solids.for_each(&mut |mut entries| {
            let mut room = Room::default();
            let solid = Solid::new(form(&mut entries, &mut room)?)
                .with_id(entries.optional("id")?.unwrap_or(self.solids))
                .with_mask(entries.optional("mask")?.unwrap_or(u32::MAX));
            self.solids += 1;
            // Names and tags belong to nodes, so a solid that has them gets one of its own.
            if let Some(own) = labelled(&mut entries)? {
                self.offsets.push(vec![entries.offset()]);
                node = node.take().map(|node| node.with_child(own.with_solid(solid)));
            } else {
                self.offsets[number].push(entries.offset());
                node = node.take().map(|node| node.with_solid(solid));
            }
            entries.finish()
        })?;
        nodes.for_each(&mut |entries| {
            let child = self.node(entries)?;
            node = node.take().map(|node| node.with_child(child));
            Ok(())
        })?;
        Ok(node.expect("it is put back each time"))
    }
}

/// A node with the table's name and tags, if it has either.
fn labelled(entries: &mut Entries) -> Result<Option<Node>> {
    let (name, tags) = (entries.optional::<String>("name")?, entries.optional::<Tags>("tags")?);
    Ok((name.is_some() || tags.is_some()).then(|| {
        let tags = tags.into_iter().flat_map(|Tags(tags)| tags);
        tags.fold(Node::new(name.unwrap_or_default()), |node, (key, value)| {
            node.with_tag(key, value)
        })
    }))
}

fn transform(entries: &mut Entries) -> Result<Transform> {
    let position: [f32; 3] = entries.optional("position")?.unwrap_or([0.0; 3]);
    let rotation = shapes::rotation(entries)?;
    let Scale(scale) = entries.optional("scale")?.unwrap_or(Scale([1.0; 3]));
    Ok(rotation.translated(position) * Transform::from_scale(scale))
}

/// What a solid borrows.
#[derive(Default)]
struct Room {
    corners: Vec<[f32; 3]>,
    hull: Option<ConvexHull>,
}

fn form<'a>(entries: &mut Entries, room: &'a mut Room) -> Result<Form<'a>> {
    type Read = for<'a> fn(&mut Entries, &'a mut Room) -> Result<Form<'a>>;
    let kinds: [(&str, Read); 8] = [
        ("sphere", |entries, _| shapes::sphere(entries).map(Form::Sphere)),
        ("capsule", |entries, _| shapes::capsule(entries).map(Form::Capsule)),
        ("box", |entries, _| shapes::cuboid(entries).map(Form::Box)),
        ("triangle", |entries, _| {
            let corners = entries.required::<Corners>("corners")?.0.try_into();
            let cause = "a triangle has 3 corners; for more, use type = \"polygon\"";
            corners.map(Form::Triangle).map_err(|_| entries.error(cause))
        }),
        ("polygon", |entries, room| {
            Corners(room.corners) = entries.required("corners")?;
            Ok(Form::Polygon(&room.corners))
        }),
        ("hull", |entries, room| {
            Ok(Form::Hull(OrientedHull::new(&*room.hull.insert(hull(entries)?), [0.0; 3])))
        }),
        ("plane", |entries, _| {
            shapes::plane(entries).map(|[point, normal]| Form::Plane(Plane::new(point, normal)))
        }),
        ("inverse_sphere", |entries, _| shapes::sphere(entries).map(Form::InverseSphere)),
    ];
    entries.choice("type", &kinds, None)?(entries, room)
}

fn hull(entries: &mut Entries) -> Result<ConvexHull> {
    let Corners(points) = entries.required("points")?;
    let builder = Builder::new()
        .radius(entries.optional("radius")?.unwrap_or(0.0))
        .max_corners(entries.optional("max_corners")?.unwrap_or(u32::MAX) as usize);
    ConvexHull::build_with(builder, &points).map_err(|error| entries.error(error))
}

struct Corners(Vec<[f32; 3]>);

impl Value for Corners {
    const EXPECTED: &'static str = "a list of points, as in [[0, 0, 0], [4, 0, 0], [0, 4, 0]]";

    fn read(value: &DeValue) -> Option<Self> {
        let corners = value.as_array()?.iter().map(|corner| Value::read(corner.get_ref()));
        corners.collect::<Option<_>>().map(Self)
    }
}

struct Scale([f32; 3]);

impl Value for Scale {
    const EXPECTED: &'static str = "a finite number, or one for each axis, as in [2, 1, 1]";

    fn read(value: &DeValue) -> Option<Self> {
        f32::read(value).map(|all| [all; 3]).or_else(|| Value::read(value)).map(Self)
    }
}

/// Keys and values. A list of words gives keys whose values are empty.
struct Tags(Vec<(String, String)>);

impl Value for Tags {
    const EXPECTED: &'static str =
        "a table of words in quotes, as in { material = \"wood\" }, or a list, as in [\"wall\"]";

    fn read(value: &DeValue) -> Option<Self> {
        let tags: Option<_> = match value {
            DeValue::Table(table) => table
                .iter()
                .map(|(key, value)| {
                    Some((key.get_ref().to_string(), String::read(value.get_ref())?))
                })
                .collect(),
            list => (list.as_array()?.iter())
                .map(|key| Some((String::read(key.get_ref())?, String::new())))
                .collect(),
        };
        tags.map(Self)
    }
}
