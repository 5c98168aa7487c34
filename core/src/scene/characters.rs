//! Moving characters through a scene's step. The rules are in `slide`, which sees the scene through `dyn`.

use super::instances::StoredScene;
use super::scene_view::SceneRef;
use super::slot::InstanceSlot;
use crate::collider::{Collider, Query};
use crate::geometry::{Aabb, Transform64};
use crate::placement::{SceneError, Storage};
use crate::search::{
    Handle, Hit, JointVisitor, MaybeCounters, Movement, Options, Resolve, Selection, Target,
};
use crate::slide::{
    Character, Collision, CrowdError, Member, MoveError, Moved, Stage, Step, World, move_character,
    move_crowd,
};

impl<T: Collider, S: Storage<InstanceSlot<T>>> StoredScene<T, S> {
    /// [`move_and_slide`](Collider::move_and_slide) through the step, from a `position` at its start. The
    /// ground carries a walker and whatever moves pushes it, and it then makes its own `motion`. Call it once a
    /// step for each character, after the rest of the scene has [moved](super::SceneEdit::move_to).
    ///
    /// What stands still wins over what moves. A character with no room stays where the former holds it,
    /// and is reported as [crushed](Moved::crushed).
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    #[inline]
    pub fn move_character(
        &self,
        character: &Character,
        position: impl Into<[f32; 3]>,
        motion: impl Into<[f32; 3]>,
        contacts: &mut [Collision],
    ) -> Result<Moved, MoveError> {
        self.view().move_character(character, position, motion, contacts)
    }

    /// [`move_character`](Self::move_character) for characters that are instances of this scene. They block
    /// each other and pass on a push, and each instance is [moved](super::SceneEdit::move_to) to where its
    /// character ends. The order of the members has no effect.
    ///
    /// `on_contact` is given a member's place in the slice and each of its contacts. Members meet every
    /// model with the default [`Selection`].
    ///
    /// # Errors
    /// See [`CrowdError`].
    #[inline]
    pub fn move_crowd(
        &mut self,
        members: &mut [Member],
        mut on_contact: impl FnMut(usize, &Collision),
    ) -> Result<(), CrowdError> {
        move_crowd(self, members, &mut on_contact)
    }
}

impl<T: Collider> SceneRef<'_, T> {
    /// [`StoredScene::move_character`], with this view's selection and base. Its time plays no part.
    #[inline]
    pub fn move_character(
        &self,
        character: &Character,
        position: impl Into<[f32; 3]>,
        motion: impl Into<[f32; 3]>,
        contacts: &mut [Collision],
    ) -> Result<Moved, MoveError> {
        let step = &CharacterScene { scene: *self, options: Options::new(), character };
        move_character(step, character, position.into(), motion.into(), contacts)
    }
}

impl<T: Collider, P: Fn(&Hit) -> bool, C: MaybeCounters> Query<SceneRef<'_, T>, P, C> {
    /// [`StoredScene::move_character`], with this query's filters.
    #[inline]
    pub fn move_character(
        &self,
        character: &Character,
        position: impl Into<[f32; 3]>,
        motion: impl Into<[f32; 3]>,
        contacts: &mut [Collision],
    ) -> Result<Moved, MoveError> {
        let step = &CharacterScene {
            scene: *Resolve::target(&self),
            options: Resolve::options(&self),
            character,
        };
        move_character(step, character, position.into(), motion.into(), contacts)
    }
}

/// A scene as one character meets it.
struct CharacterScene<'a, T> {
    scene: SceneRef<'a, T>,
    options: Options<'a>,
    character: &'a Character,
}

impl<'a, T: Collider> Resolve for CharacterScene<'a, T> {
    type Target = SceneRef<'a, T>;
    type Tally = ();

    const HAS_OPTIONS: bool = true;

    fn target(&self) -> &Self::Target {
        &self.scene
    }

    fn counters_of(_: &Self) {}

    fn options(&self) -> Options<'_> {
        self.options
    }
}

impl<T: Collider> Step for CharacterScene<'_, T> {
    fn at(&self, time: f32, visit: &mut dyn FnMut(World)) {
        visit(World::new(
            &CharacterScene { scene: self.scene.at_time(time), ..*self },
            self.character,
        ));
    }

    fn movers(&self, bounds: Aabb, visit: &mut dyn FnMut(u32, f32)) {
        let context = &self.scene.context;
        let bounds = context.base.map_or(bounds, |base| bounds.shifted(base));
        context.touching(bounds, Some(self.options.mask), &mut |index| {
            if let Some(outer) = self.scene.selected(index).map(|placement| &placement.outer)
                && outer.movement != Movement::Still
            {
                // No point is ever farther than the margin from its end, and an arc is longer than its chord.
                visit(
                    index,
                    outer.margin * if outer.movement == Movement::Turns { 1.6 } else { 1.0 },
                );
            }
        });
    }

    fn joints(&self, hit: &Hit, visit: JointVisitor) {
        if let Some(instance) = self.scene.instance(hit.instance)
            && instance.placement.outer.movement != Movement::Still
        {
            instance.item.view().target().joints_of_part(hit.part, visit);
            visit(self.scene.context.joint(instance.start(), &instance.placement.frame));
        }
    }
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> Stage for StoredScene<T, S> {
    fn position(&self, handle: Handle) -> Option<[f64; 3]> {
        self.transform64(handle).map(|transform| transform.position)
    }

    fn place(&mut self, handle: Handle, position: [f64; 3]) -> Result<(), SceneError> {
        let transform = self.transform64(handle).ok_or(SceneError::StaleHandle)?;
        self.edit().move_to(handle, Transform64 { position, ..transform })
    }

    fn around(&self, member: &Member, base: [f64; 3], visit: &mut dyn FnMut(&dyn Step)) {
        let others = Selection::new().skip_instances(core::slice::from_ref(&member.handle));
        let options = Options { mask: member.mask, ..Options::new() };
        visit(&CharacterScene {
            scene: self.select(&others).relative_to(base),
            options,
            character: &member.character,
        });
    }
}
