//! Opening files: ours, older ones, and those that must be left alone.

use super::SqliteFile;
use super::schema::{STEPS, migrate, version};
use rusqlite::Connection;

#[test]
fn a_file_that_is_not_ours_or_is_newer_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let [text, foreign, newer] = ["text", "foreign", "newer"].map(|name| folder.path().join(name));
    std::fs::write(&text, "Notes that somebody would be sorry to lose.").unwrap();
    Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE accounts (x)").unwrap();
    migrate(&mut Connection::open(&newer).unwrap(), &[STEPS, &[""]].concat()).unwrap();
    for (path, cause) in
        [(text, "not a database"), (foreign, "another program's"), (newer, "newer madang")]
    {
        let before = std::fs::read(&path).unwrap();
        let error =
            SqliteFile::open(&path, std::sync::mpsc::channel().0).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_migration_keeps_the_rows_and_is_taken_whole_or_not_at_all() {
    let mut db = Connection::open_in_memory().unwrap();
    migrate(&mut db, STEPS).unwrap();
    db.execute("INSERT INTO accounts (kind, name) VALUES (1, 'old')", []).unwrap();
    let add_gold = "ALTER TABLE accounts ADD gold INTEGER NOT NULL DEFAULT 7";

    assert!(migrate(&mut db, &[STEPS, &[add_gold, "nonsense"]].concat()).is_err());
    assert_eq!(version(&db, STEPS).unwrap(), STEPS.len());
    for _ in 0..2 {
        migrate(&mut db, &[STEPS, &[add_gold]].concat()).unwrap();
    }
    let row: (String, i32) =
        db.query_row("SELECT name, gold FROM accounts", [], |row| row.try_into()).unwrap();
    assert_eq!(row, ("old".into(), 7));
}
