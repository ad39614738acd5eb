//! Passing a request that has no meaning on to the room as its twin: `C_Chat` as `S_Chat`.

use super::binder::carried_keys;
use super::guess::is_id;
use super::names::Naming;
use super::tree::Tree;
use super::values::Slot;
use super::vocabulary::{IDS, NAMES, SENDER_IDS};
use crate::wire::catalog::{Catalog, plain};
use prost_reflect::MessageDescriptor;

const FIRST_KEY: u32 = 2;

pub fn twin_of<'a>(
    request: &MessageDescriptor,
    catalog: &'a Catalog,
) -> Option<(u16, &'a MessageDescriptor)> {
    let name = format!("s{}", plain(request.name()).strip_prefix('c')?);
    catalog.iter().find(|(_, message)| plain(message.name()) == name)
}

/// Same-named fields are copied, but for the sender's id, which a client could forge.
pub fn bind<'a>(messages: [&MessageDescriptor; 2], naming: &'a Naming) -> [Tree<'a>; 2] {
    let [mut request, mut twin] = messages.map(|message| {
        let mut tree = Tree::new(message.clone(), naming, false);
        while tree.bind(Slot::Id, SENDER_IDS, |node| is_id(node) && node.parent.is_none()) {}
        // Of several nested objects, only the first can be the sender: the next is its victim.
        if !tree.has(Slot::Id) {
            tree.bind(Slot::Id, SENDER_IDS, |node| {
                is_id(node) && !node.is_within(&["target", "enemy"])
            });
        }
        tree
    });
    twin.echo(&request, FIRST_KEY);
    if !twin.has(Slot::Id) {
        twin.bind(Slot::Id, IDS, is_id);
    }
    twin.bind_name(NAMES);
    let echoed = carried_keys(&twin);
    request.keep(FIRST_KEY, |key| echoed.contains(&key));
    [request, twin]
}
