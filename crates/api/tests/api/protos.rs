use prost::Message;
use prost_types::FileDescriptorSet;

#[test]
fn every_file_names_its_package_for_each_language() {
    let files = FileDescriptorSet::decode(croupier_api::DESCRIPTORS)
        .unwrap()
        .file;
    for file in files
        .iter()
        .filter(|file| file.package().starts_with("croupier."))
    {
        let options = file.options.clone().unwrap_or_default();
        let names = [
            options.csharp_namespace(),
            options.go_package(),
            options.java_package(),
            options.objc_class_prefix(),
            options.swift_prefix(),
        ];
        assert!(!names.contains(&""), "{}", file.name());
    }
}
