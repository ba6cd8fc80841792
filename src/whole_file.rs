//! Writes files whole or not at all: to a stand-in in the same folder, which then takes the file's place.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

const PREFIX: &str = ".fra-";

/// Replaces `path` with what `fill` writes. After a failure the old file is as it was.
///
/// A symbolic link stays and its file is replaced, with the same permissions. A device or a pipe has no contents to
/// lose, and is written directly.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    replace(path, true, fill)
}

/// The same without waiting for the disk, for a file that can be made again, and that its reader checks.
pub fn write_unsynced(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    replace(path, false, fill)
}

fn replace(path: &Path, syncs: bool, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    match StandIn::of(path)? {
        Some(stand_in) => fill(&stand_in.file).and_then(|()| stand_in.take_over(syncs)),
        None => fill(&File::create(path)?),
    }
}

/// Fails now, and not after long work, if [`write`] could not start.
pub fn check(path: &Path) -> io::Result<()> {
    StandIn::of(path).map(drop)
}

struct StandIn {
    file: File,
    /// None while the file has no name, so that not even a killed process leaves it behind.
    name: Option<TempPath>,
    target: PathBuf,
}

impl StandIn {
    /// None for what cannot be replaced by name.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        let old = match fs::metadata(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            old => Some(old?),
        };
        let target = link_target(path)?;
        match &old {
            Some(old) if old.is_dir() => return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
            // The second is a descriptor's link, such as /dev/stdout, to a file that is in no folder.
            Some(old) if !old.is_file() || !target.exists() => return Ok(None),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            _ => {}
        }
        let folder = folder_of(&target);
        if !folder.is_dir() {
            return Err(io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", folder.display())));
        }
        let (file, name) = match unnamed::create(folder) {
            Some(file) => (file, None),
            None => {
                // Not tempfile's own mode, which is private: the user's umask decides.
                let named = Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
                let (file, name) = named.into_parts();
                (file, Some(name))
            }
        };
        old.iter().try_for_each(|old| copy_rights(old, &file))?;
        Ok(Some(Self { file, name, target }))
    }

    fn take_over(self, syncs: bool) -> io::Result<()> {
        let sync = |file: &File| if syncs { file.sync_all() } else { Ok(()) };
        sync(&self.file)?;
        let folder = folder_of(&self.target);
        let name = self.name.map_or_else(|| unnamed::give_name(&self.file, folder), Ok)?;
        drop(self.file);
        name.persist(&self.target)?;
        // So that the new name outlasts a power cut. Not every system can open a folder.
        let _ = File::open(folder).and_then(|folder| sync(&folder));
        Ok(())
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Where a chain of links ends, also if no file is there yet. The caller has seen that it is no loop.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    while let Ok(next) = target.read_link() {
        target = folder_of(&target).join(next);
    }
    Ok(target)
}

fn copy_rights(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but any member may keep its group.
        let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    // Where all files have the same permissions, as on FAT, setting them can be refused.
    if new.metadata()?.permissions() == old.permissions() { Ok(()) } else { new.set_permissions(old.permissions()) }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use tempfile::{Builder, TempPath};

    use crate::whole_file::PREFIX;

    fn link_to(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// None if the file system has no such files, or if this one could never get a name.
    pub fn create(folder: &Path) -> Option<File> {
        let opened = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from_raw_mode(0o666));
        opened.ok().map(File::from).filter(|file| link_to(file).exists())
    }

    pub fn give_name(file: &File, folder: &Path) -> io::Result<TempPath> {
        let link = |name: &Path| Ok(linkat(CWD, link_to(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        Ok(Builder::new().prefix(PREFIX).make_in(folder, link)?.into_temp_path())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io::{self, ErrorKind};
    use std::path::Path;

    use tempfile::TempPath;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn give_name(_: &File, _: &Path) -> io::Result<TempPath> {
        Err(ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn put(path: &Path, text: &str) -> io::Result<()> {
        write(path, |file| file.write_all(text.as_bytes()))
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (path, count) = (folder.path().join("é".repeat(127)), || folder.path().read_dir().unwrap().count());
        put(&path, "old").unwrap();
        let failure = write(&path, |file| {
            file.write_all(&[0; 100_000])?;
            assert!(count() == 1 || !cfg!(target_os = "linux"), "a process that is killed now leaves nothing");
            Err(ErrorKind::StorageFull.into())
        });
        assert_eq!(failure.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!((fs::read_to_string(&path).unwrap().as_str(), count()), ("old", 1));
        assert_eq!(put(folder.path(), "").unwrap_err().to_string(), "it is a folder");
    }

    #[cfg(unix)]
    #[test]
    fn links_permissions_and_pipes_stay_what_they_are() {
        use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [link, file, circle, pipe] = ["link", "file", "circle", "pipe"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        put(&link, "first").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        put(&link, "second").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"second");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        symlink("circle", &circle).unwrap();
        assert!(put(&circle, "").is_err());

        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        std::thread::scope(|scope| {
            scope.spawn(|| put(&pipe, "piped").unwrap());
            assert_eq!(fs::read(&pipe).unwrap(), b"piped");
        });
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
    }
}
