//! Which files of a game's folder go with it, and whether it has all that it refers to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::game::{EXPORTED_DATA, Game, SETTINGS};
use crate::level::component::{COLOR_TABLES, ENVIRONMENT_MAPS, PICTURES, SOUNDS};
use crate::level::{Level, Source};
use crate::paths::{SCENES, has_extension, in_any_case, within};
use crate::player::actions_of;
use crate::script::{FONTS, references};

/// What a script can name. Drafts and sources of other kinds stay behind.
const LOADABLE: [&[&str]; 6] = [SCENES, PICTURES, SOUNDS, FONTS, ENVIRONMENT_MAPS, COLOR_TABLES];
const NOTICES: [&str; 5] = ["licen", "copying", "credits", "notice", "ofl"];
const MOST_FAULTS: usize = 20;

fn is_loadable(file: &Path) -> bool {
    LOADABLE.iter().any(|kinds| has_extension(file, kinds))
}

/// Hidden folders and earlier exports are left out, and so are links, unless something refers to them.
fn list(folder: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let (path, kind, name) = (entry.path(), entry.file_type()?, entry.file_name().to_string_lossy().to_lowercase());
        let is_wanted =
            is_loadable(&path) || name.ends_with(".lua") || NOTICES.iter().any(|start| name.starts_with(start));
        if kind.is_dir() && !name.starts_with('.') && !path.join(EXPORTED_DATA).is_dir() {
            list(&path, files)?;
        } else if is_wanted && !name.starts_with('.') && path.canonicalize().is_ok_and(|it| it.is_file()) {
            files.insert(path);
        }
    }
    Ok(())
}

/// Every file to copy. The error lists what is missing or broken.
pub fn gather(game: &Game) -> Result<BTreeSet<PathBuf>> {
    let (mut files, mut faults) = (BTreeSet::from_iter(in_any_case(&game.folder.join(SETTINGS))), Vec::new());
    list(&game.folder, &mut files)?;
    files.retain(|file| file.canonicalize().is_ok_and(|it| it.starts_with(&game.folder)));
    let short = |file: &Path| file.strip_prefix(&game.folder).unwrap_or(file).display().to_string();
    let mut referenced: Vec<_> = [Some(&game.level), game.script.as_ref(), game.icon.as_ref()]
        .into_iter()
        .flatten()
        .map(|it| game.file(it))
        .collect();
    referenced.extend(actions_of(&game.actions).context(SETTINGS).err().map(Err));

    let scenes: Vec<_> = files.iter().filter(|file| has_extension(file, SCENES)).collect();
    for scene in &scenes {
        let named = Source::open(scene).and_then(Level::new).map(|level| level.referenced_files());
        let Ok(named) = named.map_err(|error| referenced.push(Err(error))) else { continue };
        for file in named.into_iter().map(PathBuf::from) {
            let cause = if !file.is_file() { "does not exist" } else { "is outside the game's folder" };
            let fault = format!("{} refers to {}, which {cause}", short(scene), short(&file));
            referenced.push(Some(file).filter(|it| it.is_file() && it.starts_with(&game.folder)).context(fault));
        }
    }
    let folders: BTreeSet<_> = scenes.iter().filter_map(|scene| scene.parent()).chain([&*game.folder]).collect();
    let folders = Vec::from_iter(folders);
    for script in files.iter().filter(|file| has_extension(file, &["lua"])) {
        let Ok(literals) = references::literals(script).map_err(|error| referenced.push(Err(error))) else { continue };
        for it in literals {
            let found = if it.is_module {
                let above = script.ancestors().skip(1).take_while(|folder| folder.starts_with(&game.folder));
                above.map(|folder| references::module(folder, &it.text)).reduce(Result::or)
            } else {
                is_loadable(Path::new(&it.text)).then(|| within(&folders, &it.text))
            };
            referenced.extend(found.map(|found| found.with_context(|| format!("{}:{}", short(script), it.line))));
        }
    }
    for found in referenced {
        match found {
            Ok(file) => _ = files.insert(file),
            Err(error) => faults.push(format!("{error:#}")),
        }
    }
    faults.iter().skip(1).take(MOST_FAULTS).for_each(|fault| crate::terminal::report("error", fault));
    ensure!(faults.is_empty(), "nothing was exported: {}", faults[0]);
    Ok(files)
}
