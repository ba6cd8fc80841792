//! `go.sh`, in a copy of the checkout where the program and the installers are scripts that note their arguments.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::display::without_display;
use crate::support::native::{in_checkout, run};

struct Checkout(TempDir);

impl Checkout {
    /// `has_device` is the shell condition under which the program finds a device.
    fn new(has_device: &str) -> Self {
        let checkout = Self(tempfile::Builder::new().prefix("fra é ").tempdir().unwrap());
        run(Command::new("cp")
            .arg("-r")
            .args(["go.sh", "scripts", "Cargo.toml"].map(in_checkout))
            .arg(checkout.path("")));
        checkout.stub(
            "target/release/fra",
            &format!("if [ \"$1\" = device ]; then {has_device}; exit; fi\nnote \"$@\" $MANGOHUD"),
        );
        checkout.stub("bin/cargo", "if [ \"$1\" = --version ]; then echo cargo 1.200.0; else note \"$1\"; fi");
        checkout.stub("bin/sudo", "case $1 in -*) ;; *) exec \"$@\" ;; esac");
        checkout.stub("bin/apt-get", "exit 100");
        checkout.stub("bin/micromamba", "exit 1");
        checkout
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn stub(&self, name: &str, body: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(
            &path,
            format!("#!/bin/sh\nnote() {{ (IFS='|'; echo \"${{0##*/}}|$*\" >>\"$HOME/calls\"); }}\n{body}\n"),
        )
        .unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn go(&self, arguments: &[&str]) -> Command {
        let mut command = without_display("bash");
        command.arg("go.sh").args(arguments).current_dir(self.path("")).env("HOME", self.0.path());
        command.env("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()));
        for name in ["CARGO_TARGET_DIR", "XDG_CACHE_HOME", "VK_DRIVER_FILES", "MANGOHUD"] {
            command.env_remove(name);
        }
        command
    }

    /// The calls since it was last asked, with this folder written as "ROOT".
    fn calls(&self) -> String {
        let calls = fs::read_to_string(self.path("calls")).unwrap();
        fs::remove_file(self.path("calls")).unwrap();
        calls.trim_end().replace(self.0.path().to_str().unwrap(), "ROOT")
    }

    fn launch(&self, arguments: &[&str]) -> String {
        run(self.go(&["--skip-compile"]).args(arguments).env("DISPLAY", "unused"));
        self.calls()
    }
}

#[test]
fn the_last_scene_is_remembered() {
    let checkout = Checkout::new("true");
    for name in ["my $cene.glb", "game.lua", "other.glb"] {
        fs::write(checkout.path(name), "").unwrap();
    }
    assert_eq!(checkout.launch(&[]), "fra|builtin:showcase");
    assert_eq!(checkout.launch(&["--no-mango", "--play", "my $cene.glb"]), "fra|--play|my $cene.glb|0");
    // Neither an option's value, nor a command's scene, nor a mistyped one replaces it.
    assert_eq!(checkout.launch(&["--script", "game.lua"]), "fra|--script|game.lua|ROOT/my $cene.glb");
    assert_eq!(checkout.launch(&["info", "other.glb"]), "fra|info|other.glb");
    assert_eq!(checkout.launch(&["typo.glb"]), "fra|typo.glb");
    assert_eq!(checkout.launch(&[]), "fra|ROOT/my $cene.glb");
    fs::remove_file(checkout.path("my $cene.glb")).unwrap();
    assert_eq!(checkout.launch(&[]), "fra|builtin:showcase");
}

#[test]
fn with_no_display_the_showcase_becomes_a_picture() {
    let checkout = Checkout::new("true");
    let printed = run(&mut checkout.go(&["--clean"]));
    assert_eq!(checkout.calls(), "cargo|clean\ncargo|build\nfra|render|--output|ROOT/showcase.png|builtin:showcase");
    assert_eq!(printed.trim_end(), checkout.path("showcase.png").to_str().unwrap());
    assert_eq!(checkout.go(&["--clean", "--skip-compile"]).output().unwrap().status.code(), Some(2));
}

#[test]
fn a_software_driver_is_installed_once_or_asked_for() {
    let checkout = Checkout::new("[ -f \"$VK_DRIVER_FILES\" ]");
    let refused = checkout.go(&["--skip-compile"]).output().unwrap();
    assert!(!refused.status.success());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("Mesa 24.1 or later"));

    let files =
        "lib/libvulkan_lvp.so lib/libvulkan.so.1 lib/libVkLayer_khronos_validation.so share/vulkan/icd.d/lvp_icd.json";
    checkout.stub(
        "bin/micromamba",
        &format!(
            "note \"$1\" \"$5\"\nmkdir -p \"$5\" && cd \"$5\" && mkdir -p lib share/vulkan/icd.d && touch {files}"
        ),
    );
    assert_eq!(checkout.launch(&[]), "micromamba|create|ROOT/.cache/fra/vulkan\nfra|builtin:showcase");
    assert_eq!(checkout.launch(&[]), "fra|builtin:showcase");
}

#[test]
fn a_backported_driver_is_unpacked_into_the_cache_and_apt_keeps_its_sources() {
    let checkout = Checkout::new("[ -f \"${VK_DRIVER_FILES%/*}/lib/libvulkan_lvp.so\" ]");
    checkout.stub("bin/sudo", "case $1 in -*) ;; *) case $* in *apt-get*) ;; *) note \"$@\" ;; esac ;; esac");
    // It knows backports only from a list in the cache, and then only downloads.
    checkout.stub(
        "bin/apt-get",
        r#"[ "$1" != indextargets ] || exec echo file:/mirror/
for argument; do case $argument in
    Dir::Etc::SourceList="$HOME"/.cache/*) list=${argument#*=} ;;
    Dir::Cache="$HOME"/.cache/*) downloads=${argument#*=}/archives ;;
esac; done
case $* in *backports*) grep -q '^deb file:/mirror/ .*-backports main$' "$list" || exit 100 ;; *) exit ;; esac
case $* in *--download-only*) touch "$downloads/mesa.deb" ;; *) note "$@" ;; esac"#,
    );
    checkout.stub(
        "bin/dpkg-deb",
        r#"note "${2##*/}"; cd "$3" && mkdir -p usr/lib usr/share/vulkan/icd.d && touch usr/lib/libvulkan_lvp.so &&
echo '{"library_path": "/usr/lib/libvulkan_lvp.so"}' >usr/share/vulkan/icd.d/lvp_icd.json"#,
    );
    assert_eq!(checkout.launch(&[]), "dpkg-deb|mesa.deb\nfra|builtin:showcase");
    assert_eq!(checkout.launch(&[]), "fra|builtin:showcase");
    let kept: Vec<_> = fs::read_dir(checkout.path(".cache/fra")).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(kept, ["mesa"]);
    assert!(fs::read_to_string(checkout.path(".cache/fra/mesa/lvp_icd.json")).unwrap().contains("\"./lib/"));
}
