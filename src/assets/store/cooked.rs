//! A cooked file: a signature, and then for each entry its key, its length and its bytes with their seal.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::entry::Key;
use crate::whole_file;

const SIGNATURE: &[u8; 12] = b"Fra cooked 1";

pub(crate) struct Cooked {
    file: Mutex<File>,
    places: HashMap<Key, Range<u64>>,
}

fn read<const N: usize>(file: &mut File) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

impl Cooked {
    pub fn path_beside(model: &Path) -> PathBuf {
        model.with_added_extension("cooked")
    }

    /// With the entries before any place where it is cut short or makes no sense.
    pub fn open(path: &Path) -> Option<Self> {
        let len = path.metadata().ok().filter(|it| it.is_file())?.len();
        let (mut file, mut places) = (File::open(path).ok()?, HashMap::new());
        let is_cooked = read(&mut file).is_ok_and(|start| start == *SIGNATURE);
        let mut next = || {
            let (key, bytes) = (u128::from_le_bytes(read(&mut file).ok()?), u64::from_le_bytes(read(&mut file).ok()?));
            let start = file.stream_position().ok()?;
            let end = start.checked_add(bytes).filter(|end| *end <= len && bytes > 0)?;
            file.seek(SeekFrom::Start(end)).ok().map(|_| (Key(key), start..end))
        };
        places.extend(std::iter::from_fn(|| next().filter(|_| is_cooked)));
        Some(Self { file: Mutex::new(file), places })
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let place = self.places.get(&key)?;
        let (mut sealed, mut file) = (vec![0; (place.end - place.start) as usize], self.file.lock());
        file.seek(SeekFrom::Start(place.start)).and_then(|_| file.read_exact(&mut sealed)).ok()?;
        drop(file);
        key.open(sealed)
    }

    pub fn write(path: &Path, entries: &[(Key, Vec<u8>)]) -> io::Result<()> {
        whole_file::write(path, |file| {
            file.write_all(SIGNATURE)?;
            entries.iter().try_for_each(|(key, entry)| {
                let seal = key.seal(entry);
                let len = (entry.len() + seal.len()) as u64;
                [&key.0.to_le_bytes()[..], &len.to_le_bytes(), entry, &seal]
                    .into_iter()
                    .try_for_each(|it| file.write_all(it))
            })
        })
    }
}
