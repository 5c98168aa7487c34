//! Solids: one by itself, or a set of them from a list or a hierarchy.

use std::ffi::c_char;
use std::mem::{MaybeUninit, transmute};
use std::sync::Arc;

use hitscan::scene::AnyRef;
use hitscan::solid::{Builder, Form, Labels, Node, Optimizer, Solid};
use hitscan::{Axis, Collider, Primitive, SolidSet};

use crate::collider::{Content, hs_collider};
use crate::item::{Geometry, Item, Names, Owned};
use crate::raw::{self, Growable, check_flags, non_null, or_default};
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_NOT_FOUND};
use crate::status::{Result, hs_status};
use crate::values::{hs_transform, transform_or_identity};
use crate::volume::hs_volume;

/// Makes a collider of one volume: what a scene holds for a character, a crate or a trigger. It keeps
/// what it needs of a hull or a polygon. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_primitive_new(
    volume: Option<&hs_volume>,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        let volume = non_null(volume, "volume")?;
        let (mut form, mut owner) = (volume.form()?, volume.owner()?);
        Primitive::new(form)?;
        let copy;
        if let Form::Polygon(corners) = form {
            copy = Arc::new(corners.to_vec());
            form = Form::Polygon(&copy);
            owner = Some(copy.clone());
        }
        // SAFETY: all that it borrows is kept alive by the owner, or is a hull in baked bytes, which by
        // the header's rules outlive whatever took it.
        let form = unsafe { transmute::<Form, Form<'static>>(form) };
        let geometry = Geometry::Rigid(AnyRef::Primitive(Primitive::new(form)?));
        Ok(Content::Item(Item::new(geometry, owner)))
    })
}

/// In `hs_solid.flags`: its hits give `id` as their `primitive`, and not its place in the array.
pub const HS_SOLID_ID: u32 = 1;

/// One solid of a set.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_solid {
    pub size: usize,
    pub volume: hs_volume,
    /// `HS_SOLID_` bits.
    pub flags: u32,
    /// With `HS_SOLID_ID`, a number that others may share. Otherwise zero.
    pub id: u32,
    /// What its hits give as their `part`. If there are nodes, it is the one in whose frame it lies.
    pub part: u32,
    /// The bits that filters test. Zero means all.
    pub mask: u32,
}

// SAFETY: it starts with its size, and then holds an even number of 32-bit numbers.
unsafe impl Growable for hs_solid {}

impl hs_solid {
    fn solid(&self, place: u32) -> Result<Solid<'_>> {
        check_flags(self.flags, HS_SOLID_ID, "solids")?;
        let id = match (self.flags, self.id) {
            (0, 0) => place,
            (0, _) => {
                return Err(HS_ERROR_ARGUMENT.because("a solid sets `id` without HS_SOLID_ID"));
            }
            (_, id) => id,
        };
        let solid = Solid::new(self.volume.form()?).with_id(id).with_part(self.part);
        Ok(solid.with_mask(or_default(self.mask, u32::MAX)))
    }
}

/// A key and a value, in UTF-8. A null value is empty.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_tag {
    pub key: *const c_char,
    pub value: *const c_char,
}

/// A place in a hierarchy of solids.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_node {
    pub size: usize,
    /// From its frame to its parent's. Null means the identity.
    pub transform: *const hs_transform,
    /// Null, or its name in UTF-8.
    pub name: *const c_char,
    pub tags: *const hs_tag,
    pub tag_count: usize,
    /// The node that it hangs from. The first node is the root, and has zero here.
    pub parent: u32,
    /// The bits that its own solids keep in their masks. Zero means all.
    pub mask: u32,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with two `u32`.
unsafe impl Growable for hs_node {}

impl hs_node {
    /// # Safety
    /// The header's rules, for its pointers.
    unsafe fn node(&self, solids: Vec<Solid>) -> Result<Node> {
        // SAFETY: the caller's promise.
        unsafe {
            let text = |start| raw::string(start).map(|text| text.to_string_lossy());
            let mut node = Node::new(text(self.name).unwrap_or_default())
                .with_transform(transform_or_identity(self.transform.as_ref()))
                .with_mask(or_default(self.mask, u32::MAX));
            for tag in raw::array(self.tags, self.tag_count, "tags")? {
                node = node
                    .with_tag(non_null(text(tag.key), "key")?, text(tag.value).unwrap_or_default());
            }
            Ok(solids.into_iter().fold(node, Node::with_solid))
        }
    }
}

/// The tree of some nodes that are in depth-first order, of which there is at least one.
///
/// # Safety
/// The header's rules, for the nodes' pointers.
unsafe fn hierarchy(nodes: &[hs_node], solids: Vec<Solid>) -> Result<Node> {
    let mut own = vec![Vec::new(); nodes.len()];
    for (index, solid) in solids.into_iter().enumerate() {
        let list = own.get_mut(solid.part as usize).ok_or_else(|| {
            HS_ERROR_NOT_FOUND
                .because(format_args!("solid {index}: there is no node {}", solid.part))
        })?;
        list.push(solid);
    }
    // From the last to the first, each node adopts the subtrees on top of the stack that name it.
    let mut orphans: Vec<(usize, Node)> = Vec::new();
    for (index, (given, solids)) in nodes.iter().zip(own).enumerate().rev() {
        // SAFETY: the caller's promise.
        let mut node = unsafe { given.node(solids) }?;
        while let Some((_, child)) =
            orphans.pop_if(|(child, _)| nodes[*child].parent as usize == index)
        {
            node = node.with_child(child);
        }
        orphans.push((index, node));
    }
    match orphans.pop() {
        Some((_, root)) if orphans.is_empty() && nodes[0].parent == 0 => Ok(root),
        _ => Err(HS_ERROR_ARGUMENT.because(
            "`nodes` must be in depth-first order: each one's parent is the node before it, or an \
             ancestor of that",
        )),
    }
}

impl Owned for SolidSet {
    fn geometry(&'static self) -> Geometry {
        Geometry::Rigid(AnyRef::Solids(self.view()))
    }
}

/// For `hs_solids_build`: sort without regard to this axis, which speeds queries along it in a top-down
/// game. No result changes.
pub const HS_SOLIDS_IGNORE_X: u32 = 1;
pub const HS_SOLIDS_IGNORE_Y: u32 = 2;
pub const HS_SOLIDS_IGNORE_Z: u32 = 4;

/// Builds a set of solids that never move. There may be no nodes. Otherwise they are in depth-first
/// order, and the set keeps their names and tags. `flags` is zero or one `HS_SOLIDS_` bit. Nothing given
/// is used after the call. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_solids_build(
    solids: *const hs_solid,
    solid_count: usize,
    nodes: *const hs_node,
    node_count: usize,
    flags: u32,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        let axis = match flags {
            0 => None,
            HS_SOLIDS_IGNORE_X => Some(Axis::X),
            HS_SOLIDS_IGNORE_Y => Some(Axis::Y),
            HS_SOLIDS_IGNORE_Z => Some(Axis::Z),
            _ => {
                return Err(HS_ERROR_ARGUMENT.because("`flags` must be zero or one HS_SOLIDS_ bit"));
            }
        };
        // SAFETY: the header's rules.
        let (given, nodes) = unsafe {
            (
                raw::read_all(solids, solid_count, "solids")?,
                raw::read_all(nodes, node_count, "nodes")?,
            )
        };
        let solids = given.iter().zip(0..).map(|(solid, place)| solid.solid(place));
        let solids = solids.collect::<Result<Vec<_>>>()?;
        let set = Arc::new(if nodes.is_empty() {
            SolidSet::build_with(
                axis.into_iter().fold(Builder::new(), Builder::ignore_axis),
                &solids,
            )?
        } else {
            // SAFETY: likewise.
            let root = unsafe { hierarchy(&nodes, solids) }?;
            axis.into_iter().fold(Optimizer::new(), Optimizer::ignore_axis).optimize(&root)?
        });
        // SAFETY: the item and its clones keep the set alive, and nothing changes it.
        let labels: Labels<'static> = unsafe { &*Arc::as_ptr(&set) }.labels();
        let names =
            (0..).map_while(|node| labels.node(node)).map(|node| node.name().unwrap_or_default());
        Ok(Content::Item(Item { part_names: Names::new(names), labels, ..Item::sharing(set) }))
    })
}
