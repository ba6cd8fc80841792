//! Images and buffers that are lent for as long as their handles are held, and otherwise share their memory.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::{Buffer, Commands, Gpu, Image, ImageDesc, Slab};

/// A slab keeps so many images and buffers bound to it, for the frames to come.
const MOST_RESIDENTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Image(ImageDesc),
    Buffer(usize),
}

#[derive(Clone)]
enum Resident {
    Image(Arc<Image>),
    Buffer(Arc<Buffer>),
    /// The device keeps this kind apart from what the slab was made for.
    Refused,
}

struct Entry {
    slab: Slab,
    /// About how large the first resident is, which decides the slab's size.
    bytes: usize,
    /// The last is the one whose contents the memory holds.
    residents: Vec<(Wanted, Resident)>,
    used_in: u64,
}

#[derive(Default)]
pub(super) struct Pool {
    entries: Vec<Entry>,
}

impl Wanted {
    fn bytes(self) -> usize {
        match self {
            Self::Image(desc) => desc.bytes(),
            Self::Buffer(bytes) => bytes,
        }
    }

    fn bind(self, gpu: &Gpu, name: &str, slab: &mut Slab) -> Result<Resident> {
        let resident = match self {
            Self::Image(desc) => slab.image(gpu, name, desc)?.map(|image| Resident::Image(Arc::new(image))),
            Self::Buffer(bytes) => slab.buffer(gpu, name, bytes)?.map(|buffer| Resident::Buffer(Arc::new(buffer))),
        };
        Ok(resident.unwrap_or(Resident::Refused))
    }
}

impl Entry {
    fn is_lent(&self) -> bool {
        self.residents.iter().any(|(_, resident)| match resident {
            Resident::Image(image) => Arc::strong_count(image) > 1,
            Resident::Buffer(buffer) => Arc::strong_count(buffer) > 1,
            Resident::Refused => false,
        })
    }

    /// The resident, unless the slab cannot hold it, and whether the memory last held another.
    fn lend(&mut self, gpu: &Gpu, name: &str, wanted: Wanted) -> Result<Option<(Resident, bool)>> {
        let place = self.residents.iter().position(|(kind, _)| *kind == wanted);
        let resident = match place {
            Some(place) => self.residents[place].1.clone(),
            None => wanted.bind(gpu, name, &mut self.slab)?,
        };
        let was_other = place.is_none_or(|place| place + 1 < self.residents.len());
        match place {
            Some(_) if matches!(resident, Resident::Refused) => {}
            Some(place) => self.residents[place..].rotate_left(1),
            None if matches!(resident, Resident::Refused) => self.residents.insert(0, (wanted, Resident::Refused)),
            None => self.residents.push((wanted, resident.clone())),
        }
        if self.residents.len() > MOST_RESIDENTS {
            self.residents.remove(0);
        }
        Ok((!matches!(resident, Resident::Refused)).then_some((resident, was_other)))
    }
}

impl Pool {
    /// Takes the first slab that fits, so that a frame like the last makes the same choices, and allocates nothing.
    fn lend(&mut self, gpu: &Gpu, name: &str, wanted: Wanted, frame: u64) -> Result<(Resident, bool)> {
        let bytes = wanted.bytes();
        for entry in self.entries.iter_mut().filter(|it| (bytes..=2 * bytes).contains(&it.bytes) && !it.is_lent()) {
            if let Some(lent) = entry.lend(gpu, name, wanted)? {
                entry.used_in = frame;
                return Ok(lent);
            }
        }
        let mut entry = Entry { slab: Slab::default(), bytes, residents: Vec::new(), used_in: frame };
        let lent = entry.lend(gpu, name, wanted)?.expect("a new slab is made to fit");
        self.entries.push(entry);
        Ok(lent)
    }

    pub fn image(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        name: &str,
        desc: ImageDesc,
        frame: u64,
    ) -> Result<Arc<Image>> {
        let (Resident::Image(image), was_other) = self.lend(gpu, name, Wanted::Image(desc), frame)? else {
            unreachable!("an image was asked for")
        };
        if was_other {
            commands.take_over(&image);
        }
        Ok(image)
    }

    pub fn buffer(&mut self, gpu: &Gpu, name: &str, bytes: usize, frame: u64) -> Result<Arc<Buffer>> {
        let (Resident::Buffer(buffer), _) = self.lend(gpu, name, Wanted::Buffer(bytes.max(4)), frame)? else {
            unreachable!("a buffer was asked for")
        };
        Ok(buffer)
    }

    /// Frees what no frame has used from this one on.
    pub fn trim(&mut self, frame: u64) {
        self.entries.retain(|entry| entry.used_in >= frame || entry.is_lent());
    }
}
