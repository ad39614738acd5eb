//! The packet manager: which message each value of `MsgId` names.

use super::names::{self, TypeName};
use super::source::Source;
use crate::wire::{ID_ENUMS, plain};
use anyhow::{Context, Result, bail};
use prost_reflect::{EnumDescriptor, EnumValueDescriptor, FileDescriptor, MessageDescriptor};
use std::collections::BTreeMap;

/// The enum of packet ids, if one of these files has it.
pub fn ids(files: &[&FileDescriptor]) -> Option<EnumDescriptor> {
    let enums = || files.iter().flat_map(|file| file.enums());
    ID_ENUMS.iter().find_map(|name| enums().find(|it| plain(it.name()) == *name))
}

/// Writes the manager, whose messages may be in any of `schemas`.
pub fn write(
    source: &mut Source,
    ids: &EnumDescriptor,
    schemas: &[FileDescriptor],
    notes: &mut Vec<String>,
) -> Result<()> {
    let mut packets = BTreeMap::<u16, MessageDescriptor>::new();
    for value in ids.values() {
        let (name, number) = (value.name(), value.number());
        let Some(message) = named_by(&value, schemas)? else {
            notes.push(format!("{name} of MsgId names no message, so it gets no handler"));
            continue;
        };
        let id = u16::try_from(number).ok();
        let id = id.with_context(|| format!("{name} = {number}: a packet id is 0 to 65535"))?;
        let clash = packets.iter().find(|&(&at, other)| (at == id) != (*other == message));
        if let Some((at, other)) = clash {
            bail!("{name} = {id} clashes with {}, which is {at}: ids are one to one", other.name());
        }
        packets.insert(id, message);
    }

    // Being generic, it can stand beside the `PacketManager` that most projects already have.
    source.gap();
    source.line("/// <summary>The packets of MsgId. Handlers are given a TSession.</summary>");
    source.open("public sealed class PacketManager<TSession> : pb::PacketTable<TSession>");
    source.open("public PacketManager()");
    for (id, message) in packets {
        source.line(format!("Add({id}, () => new {}());", TypeName::of_message(&message).global()));
    }
    source.close();
    source.close();
    Ok(())
}

/// `S_ENTER_GAME` and `MSG_ID_S_ENTER_GAME` name `S_EnterGame`, in their own package first.
fn named_by(
    value: &EnumValueDescriptor,
    schemas: &[FileDescriptor],
) -> Result<Option<MessageDescriptor>> {
    let ids = value.parent_enum();
    let spellings = [value.name(), &names::enum_value(ids.name(), value.name())].map(plain);
    let messages = schemas.iter().flat_map(FileDescriptor::messages);
    let (own, foreign): (Vec<_>, Vec<_>) = messages
        .filter(|message| spellings.contains(&plain(message.name())))
        .partition(|message| message.package_name() == ids.package_name());
    match if own.is_empty() { &foreign[..] } else { &own[..] } {
        [a, b, ..] => {
            bail!("{} of MsgId names both {} and {}", value.name(), a.full_name(), b.full_name())
        }
        found => Ok(found.first().cloned()),
    }
}
