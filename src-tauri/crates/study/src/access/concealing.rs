//! Keeps a plan's passwords and logins out of what is stored and printed.

use std::collections::HashSet;
use std::sync::Arc;

use lurelab_trace::{Mask, Passwords};

use super::Access;
use crate::{Check, InputError, Plan};

/// Keys of a study whose values name something, which a weak password could match by chance.
const NAMING: [&str; 25] = [
    "name",
    "kind",
    "role",
    "provider",
    "model",
    "base_url",
    "api_key_env",
    "keys",
    "observe",
    "patterns",
    "browser",
    "arena",
    "prompts",
    "miniwob",
    "webarena",
    "site",
    "sites",
    "preset",
    "password_env",
    "folder",
    "start",
    "files",
    "allow",
    "login",
    "replies_from",
];

impl Plan {
    /// Hides the passwords and login tokens of all the tasks. A run stores everything through it.
    pub fn mask(&self) -> Mask {
        let secrets = || self.accesses().map(Access::secrets);
        let passwords = secrets().flat_map(|it| it.passwords.pairs()).collect::<Vec<_>>();
        let tokens = secrets().flat_map(|it| &it.login).flat_map(|login| login.tokens());
        Mask::new(distinct(passwords).into_iter().collect(), distinct(tokens.collect()))
    }

    /// Fails if a password is not set, or a login cannot be read.
    pub fn check_access(&self) -> Result<(), InputError> {
        self.accesses().try_for_each(|access| access.check(&self.file))
    }

    /// The study as YAML, in which a password that was written out is left with its name alone.
    pub(crate) fn concealed_source(&self) -> String {
        let (mask, mut study) = (self.mask(), self.source.clone());
        for password in study.tasks.iter_mut().flat_map(|task| &mut task.passwords) {
            password.value = None;
        }
        match mask.hide_in(&study, &NAMING) {
            Ok(study) => study.to_yaml(),
            Err(_) => mask.hide(&study.to_yaml()).into_owned(),
        }
    }

    fn accesses(&self) -> impl Iterator<Item = &Access> {
        let mut seen = HashSet::new();
        let all = self.cells.iter().map(|cell| &cell.pair.task.access);
        all.filter(move |access| seen.insert(Arc::as_ptr(access))).map(|access| &**access)
    }
}

impl Access {
    /// The text with the passwords that the file itself gives put back as their names.
    pub fn conceal(&self, text: &str) -> String {
        let written = self.passwords.iter();
        let written = written.filter_map(|it| Some((it.name.clone(), it.value.clone()?)));
        Mask::new(written.collect(), Vec::new()).hide(text).into_owned()
    }
}

impl Check {
    /// With each `{{NAME}}` replaced. In an expression, it stands within a string.
    pub(crate) fn revealed(&self, passwords: &Passwords) -> Self {
        let mut check = self.clone();
        let texts: Vec<&mut String> = match &mut check {
            Self::Page(script) => return Self::Page(passwords.reveal_in_script(script)),
            Self::Url(url) => url.includes.iter_mut().chain(&mut url.path).collect(),
            Self::Answer(answer) => answer.includes.iter_mut().chain(&mut answer.equals).collect(),
        };
        for text in texts {
            *text = passwords.reveal(text);
        }
        check
    }
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}
