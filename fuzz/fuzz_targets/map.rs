#![no_main]

use madang::Map;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let map = text.parse::<Map>();
    assert_eq!(text.replace('\n', "\r\n").parse::<Map>().ok(), map.clone().ok());
    if let Ok(map) = map {
        assert!(map.min().x <= map.max().x && map.min().y <= map.max().y);
        assert!(!map.is_open(map.max().step(madang::Direction::Right)));
    }
});
