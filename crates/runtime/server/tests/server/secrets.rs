//! Secrets in files.

use std::fs;

use croupier_server::Secret;

#[test]
fn a_generated_secret_is_kept_for_its_owner_and_never_shown() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("secret");
    let secret = Secret::load_or_generate(&path).unwrap();
    assert!(
        Secret::load_or_generate(&path)
            .unwrap()
            .matches(secret.expose())
    );
    assert!(!format!("{secret:?}").contains(secret.expose()));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }

    fs::write(&path, format!("\u{feff}{}\r\n", secret.expose())).unwrap();
    assert!(Secret::load(&path).unwrap().matches(secret.expose()));
    fs::write(&path, "").unwrap();
    assert!(Secret::load_or_generate(&path).is_err());
}
