//! Many characters that are instances of one scene, and block each other.
//!
//! All are carried and pushed before any makes its own move, so those that share a lift do not run into
//! where the others were. Each is moved in coordinates measured from its own centre.

use super::character::{Character, MoveError};
use super::contacts::{Buffer, Collision, Contacts};
use super::depenetration::depenetrate;
use super::ground::Rules;
use super::moved::Moved;
use super::mover::Mover;
use super::ride::{Ride, Step, own_move, ride};
use super::solve::crushing_contact;
use super::world::Rank;
use crate::contact::{Vector, ZERO, widen};
use crate::placement::SceneError;
use crate::search::{Handle, Hit, Written};
use core::fmt;
use hitscan_kernels::Vec3;

/// The most contacts that are reported of each phase of a member's move.
const MAX_CONTACTS: usize = 12;

/// One character of a crowd: what [`move_crowd`](crate::scene::StoredScene::move_crowd) is to do with it, and
/// what came of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Its instance, whose position is its centre. Others are blocked by what that holds, which should be
    /// [its shape](Character::to_solid).
    pub handle: Handle,
    /// Its shape and its rules.
    pub character: Character,
    /// How far it wants to go in this step.
    pub motion: [f32; 3],
    /// It meets only what shares a bit with this.
    pub mask: u32,
    /// The point of the world from which `moved` and its contacts are measured. In a large world, keep it
    /// near the character.
    pub base: [f64; 3],
    /// The outcome of its last move. Its `contacts` count those that the callback was shown.
    pub moved: Moved,
    /// Its place in the caller's slice.
    index: usize,
    position: Vector,
    ride: Ride,
    push: Push,
}

/// Whether a member has been pushed, and whether it has pushed its neighbours in turn.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Push {
    None,
    Taken,
    Propagated,
}

impl Member {
    /// With no motion, every bit of its mask set, and the origin as its base.
    pub fn new(handle: Handle, character: Character) -> Member {
        Member {
            handle,
            character,
            motion: [0.0; 3],
            mask: u32::MAX,
            base: [0.0; 3],
            moved: Moved::default(),
            index: 0,
            position: ZERO,
            ride: Ride::default(),
            push: Push::None,
        }
    }

    /// A hit that was measured from its centre, as the caller sees it.
    fn rebased(&self, hit: Hit) -> Hit {
        Hit { point: (self.position - Vec3::from(self.base) + widen(hit.point)).to_result(), ..hit }
    }
}

/// Why a crowd, or one of it, cannot be moved. Each names a place in the slice of members.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CrowdError {
    /// A member holds a number that is NaN or out of range. Nothing has moved.
    #[non_exhaustive]
    BadMember {
        /// Which one.
        index: usize,
        /// What is wrong.
        cause: MoveError,
    },
    /// A member's instance has been removed, or belongs to another member too. Nothing has moved.
    #[non_exhaustive]
    BadHandle {
        /// Which one.
        index: usize,
    },
    /// The scene cannot put a member where it would go, so it stays where it was. The others have moved.
    #[non_exhaustive]
    Unplaced {
        /// Which one.
        index: usize,
        /// The scene's reason.
        cause: SceneError,
    },
}

impl fmt::Display for CrowdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadMember { index, cause } => write!(f, "member {index} of the crowd: {cause}"),
            Self::Unplaced { index, cause } => write!(f, "member {index} of the crowd: {cause}"),
            Self::BadHandle { index } => {
                write!(
                    f,
                    "member {index} of the crowd: its instance has been removed, or is another member's"
                )
            }
        }
    }
}

impl core::error::Error for CrowdError {}

/// A scene that a crowd is in.
pub(crate) trait Stage {
    fn position(&self, handle: Handle) -> Option<[f64; 3]>;

    /// Moves an instance in the course of the step.
    fn place(&mut self, handle: Handle, position: [f64; 3]) -> Result<(), SceneError>;

    /// Shows `visit` all but a member's own instance, as that member meets it, measured from `base`.
    fn around(&self, member: &Member, base: [f64; 3], visit: &mut dyn FnMut(&dyn Step));
}

pub(crate) fn move_crowd(
    stage: &mut dyn Stage,
    members: &mut [Member],
    on_contact: &mut dyn FnMut(usize, &Collision),
) -> Result<(), CrowdError> {
    for (index, member) in members.iter_mut().enumerate() {
        let position = stage.position(member.handle).ok_or(CrowdError::BadHandle { index })?;
        let base = Vec3::from(member.base).to_result();
        member
            .character
            .check(base, member.motion)
            .map_err(|cause| CrowdError::BadMember { index, cause })?;
        (member.index, member.position) = (index, position.into());
    }
    // In this order a hit's member is quick to find, and the caller's own order has no effect.
    sort_by(members, |member| (member.handle.index as usize, member.index));
    let outcome = match members.windows(2).find(|pair| pair[0].handle == pair[1].handle) {
        Some(pair) => Err(CrowdError::BadHandle { index: pair[1].index }),
        None => {
            let buffer = [Collision::default(); MAX_CONTACTS];
            Crowd { stage, members, on_contact, buffer, outcome: Ok(()) }.step()
        }
    };
    sort_by(members, |member| (member.index, 0));
    outcome
}

fn sort_by(members: &mut [Member], key: fn(&Member) -> (usize, usize)) {
    members.sort_unstable_by_key(key);
}

fn find(members: &[Member], instance: u32) -> Option<usize> {
    members.binary_search_by_key(&instance, |member| member.handle.index).ok()
}

struct Crowd<'a> {
    stage: &'a mut dyn Stage,
    members: &'a mut [Member],
    on_contact: &'a mut dyn FnMut(usize, &Collision),
    buffer: [Collision; MAX_CONTACTS],
    outcome: Result<(), CrowdError>,
}

impl Crowd<'_> {
    fn step(&mut self) -> Result<(), CrowdError> {
        let count = self.members.len();
        (0..count).for_each(|at| self.ride(at));
        let mut is_any_left = true;
        while core::mem::take(&mut is_any_left) {
            for at in 0..count {
                if self.members[at].push == Push::Taken {
                    self.propagate_push(at);
                    is_any_left = true;
                }
            }
        }
        (0..count).for_each(|at| self.own_move(at));
        // Later moves can free a member that was crushed, or crush one that has moved already, so all
        // are tested again.
        if self.members.iter().any(|member| member.moved.crushed.is_some()) {
            (0..count).for_each(|at| self.report_crush(at));
        }
        self.outcome
    }

    /// Runs one phase of a member's move, which gives its result and how far it went, and reports its
    /// contacts.
    fn run<R: Default>(
        &mut self,
        at: usize,
        phase: impl Fn(&dyn Step, &[Member], &mut Contacts) -> (R, Vector),
    ) -> (R, Member) {
        let (member, mut result, mut written) =
            (self.members[at], Default::default(), Written::default());
        self.stage.around(&member, member.position.to_array(), &mut |step| {
            let contacts = &mut Contacts::new(Buffer::Collisions(&mut self.buffer));
            result = phase(step, self.members, contacts);
            written = contacts.written;
            step.describe(
                &mut self.buffer[..written.count],
                widen(member.motion) + member.ride.carried,
            );
        });
        for contact in &self.buffer[..written.count] {
            (self.on_contact)(
                member.index,
                &Collision { hit: member.rebased(contact.hit), ..*contact },
            );
        }
        let ((result, offset), own) = (result, &mut self.members[at]);
        own.moved.contacts.count += written.count;
        own.moved.contacts.more |= written.more;
        if offset != ZERO {
            match self.stage.place(member.handle, (member.position + offset).to_array()) {
                Ok(()) => own.position = member.position + offset,
                Err(cause) => {
                    self.outcome =
                        self.outcome.and(Err(CrowdError::Unplaced { index: member.index, cause }))
                }
            }
        }
        (result, member)
    }

    fn ride(&mut self, at: usize) {
        (self.members[at].moved.contacts, self.members[at].ride) = Default::default();
        let (ride, before) = self.run(at, |step, members, contacts| {
            let is_member = |instance| find(members, instance).is_some();
            let ride = ride(step, &is_member, &members[at].character, ZERO, contacts);
            (ride, ride.offset)
        });
        let member = &mut self.members[at];
        member.ride = Ride { crushed: ride.crushed.map(|hit| before.rebased(hit)), ..ride };
        member.push = if ride.is_pushed { Push::Taken } else { Push::None };
    }

    /// Depenetrates the members that a pushed member now overlaps.
    fn propagate_push(&mut self, at: usize) {
        self.members[at].push = Push::Propagated;
        loop {
            let (next, _) = self.run(at, |step, members, _| {
                let is_free = |other: &usize| members[*other].push == Push::None;
                let free = |hit: &Hit| find(members, hit.instance).filter(is_free);
                let mut next = None;
                step.at(1.0, &mut |world| {
                    let ranks = |hit: &Hit| free(hit).map(|_| Rank::Crowd);
                    let mover = Mover::new(world.ranked(&ranks), &members[at].character, 0.0);
                    next = mover.world.deepest(&mover.shape, ZERO).as_ref().and_then(free);
                });
                (next, ZERO)
            });
            let Some(next) = next else { return };
            let (is_pushed, _) = self.run(next, |step, members, contacts| {
                let ranks = |hit: &Hit| match find(members, hit.instance) {
                    Some(other) => (members[other].push != Push::None).then_some(Rank::Moving),
                    None => Some(step.rank(hit)),
                };
                let (character, mut offset) = (&members[next].character, ZERO);
                step.at(1.0, &mut |world| {
                    let (mover, rules) =
                        (&mut Mover::new(world.ranked(&ranks), character, 0.0), character.walk);
                    offset = depenetrate(
                        mover,
                        rules.as_ref().map(Rules::new).as_ref(),
                        ZERO,
                        0.0,
                        contacts,
                    );
                });
                (offset != ZERO, offset)
            });
            self.members[next].push = if is_pushed { Push::Taken } else { Push::Propagated };
        }
    }

    fn own_move(&mut self, at: usize) {
        let (moved, before) = self.run(at, |step, members, contacts| {
            let Member { character, motion, ride, .. } = &members[at];
            let ranks = |hit: &Hit| {
                Some(find(members, hit.instance).map_or_else(|| step.rank(hit), |_| Rank::Crowd))
            };
            let moved = own_move(step, &ranks, character, (ZERO, ride), widen(*motion), contacts);
            // A member carries nobody.
            let is_carried = moved.ground.is_some_and(|hit| find(members, hit.instance).is_none());
            let ground_velocity = if is_carried { moved.ground_velocity } else { [0.0; 3] };
            (Moved { ground_velocity, ..moved }, widen(moved.position))
        });
        let member = &mut self.members[at];
        member.moved = Moved {
            position: (member.position - Vec3::from(member.base)).to_result(),
            ground: moved.ground.map(|hit| before.rebased(hit)),
            contacts: member.moved.contacts,
            ..moved
        };
    }

    fn report_crush(&mut self, at: usize) {
        let (crushed, member) = self.run(at, |step, members, _| {
            let mut crushed = None;
            step.at(1.0, &mut |world| {
                crushed = crushing_contact(world, &members[at].character, ZERO)
            });
            (crushed, ZERO)
        });
        self.members[at].moved.crushed =
            crushed.map(|hit| member.rebased(hit)).or(member.ride.crushed);
    }
}
