//! The fields, packet ids and enum values of `proto/`. Names count too: JSON clients use them.

use super::assert_kept;
use crate::csharp::{in_repo, walk};
use prost_reflect::{DescriptorPool, FieldDescriptor};

fn describe(field: FieldDescriptor) -> String {
    let label = match field.containing_oneof() {
        Some(oneof) if oneof.is_synthetic() => " optional",
        Some(_) => " oneof",
        None if field.is_list() => " repeated",
        None => "",
    };
    format!("{} = {}:{label} {:?}", field.full_name(), field.number(), field.kind())
}

#[test]
fn every_field_and_enum_value_keeps_its_name_number_and_type() {
    let folder = in_repo("proto");
    let files = protox::compile(walk(&folder), [&folder]).unwrap();
    let schemas = DescriptorPool::from_file_descriptor_set(files).unwrap();
    let mut today = Vec::new();
    for message in schemas.all_messages() {
        today.push(message.full_name().to_owned());
        today.extend(message.fields().map(describe));
    }
    for choice in schemas.all_enums() {
        let name = choice.full_name();
        today.extend(choice.values().map(|it| format!("{name}.{} = {}", it.name(), it.number())));
    }
    assert_kept("protos/numbers.txt", today);
}
