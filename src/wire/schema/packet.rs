//! One packet of a schema, and what its id means.

use super::layout::{Field, Layout};
use super::tree::Tree;
use super::values::{Slot, Values};
use super::vocabulary::Role;

pub struct Packet {
    pub id: u16,
    pub layout: Layout,
    pub has_list: bool,
}

impl Packet {
    pub(super) fn new(id: u16, tree: &Tree) -> Packet {
        let layout = tree.compile();
        let has_list = layout.any(&|field| matches!(field, Field::Items(_) | Field::Ids { .. }));
        Packet { id, layout, has_list }
    }

    /// Tells of objects: as its list, or else in a frame for each.
    pub fn put(&self, items: &[Values], out: &mut Vec<u8>) {
        if self.has_list {
            self.layout.put(self.id, &Values::default().with(Slot::Ok, 1), items, out);
        } else {
            items.iter().for_each(|item| self.layout.put(self.id, item, &[], out));
        }
    }
}

pub enum Meaning {
    Bound(Role),
    Relayed {
        request: Layout,
        twin: Packet,
    },
    /// With what the log says of it.
    Ignored(String),
    /// Only a server sends it.
    Forbidden,
}
