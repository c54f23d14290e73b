//! The flags with which other commands lend an agent a library.

use std::path::PathBuf;

use lurelab_api::skills::{Retrieval, SkillOptions};

/// With SkillWeaver's names for them too.
#[derive(clap::Args)]
#[command(next_help_heading = "Skills")]
pub struct Lending {
    /// Offer the agent the verified skills of this library
    #[arg(long, aliases = ["knowledge-base-path-prefix", "knowledge_base_path_prefix"], value_name = "DIR")]
    skills: Option<PathBuf>,
    /// Offer those that are unverified too
    #[arg(long, aliases = ["allow-unverified-apis", "allow_unverified_apis", "enable-unverified", "enable_unverified"], requires = "skills")]
    unverified: bool,
    #[arg(long, hide = true, overrides_with = "unverified")]
    no_allow_unverified_apis: bool,
    /// Let a model replace a skill's locator that fails, for that one call
    #[arg(long, aliases = ["allow-recovery", "allow_recovery"])]
    recovery: bool,
    #[arg(long, aliases = ["no-allow-recovery", "no_allow_recovery"], hide = true, overrides_with = "recovery")]
    no_recovery: bool,
    /// Show a model the skills' source, and do not let it call them
    #[arg(long, aliases = ["as-reference-only", "as_reference_only"], requires = "skills")]
    reference_only: bool,
    /// Offer every skill, and not only those that bear on the goal
    #[arg(long, aliases = ["disable-tool-filter", "disable_tool_filter"], requires = "skills")]
    all_skills: bool,
}

impl Lending {
    /// The folder, made absolute, and the options.
    pub fn read(&self, usually_recovers: bool) -> Option<(String, SkillOptions)> {
        let folder =
            self.skills.as_ref().map(|it| std::path::absolute(it).unwrap_or(it.clone()))?;
        let retrieval = if self.all_skills { Retrieval::All } else { Retrieval::Auto };
        let Self { unverified, reference_only, .. } = *self;
        let recovery = self.recovery || usually_recovers && !self.no_recovery;
        Some((
            folder.display().to_string(),
            SkillOptions { unverified, recovery, retrieval, reference_only },
        ))
    }
}
