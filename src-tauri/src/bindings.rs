//! The list of commands, from which `ui/src/bindings.ts` is generated.

use specta_typescript::semantic::Configuration;
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

use crate::{
    agents, building, choices, design, desktop, edits, episodes, live, maps, prompts, replay,
    results, secrets, settings, sites, skills, studies,
};

pub fn commands() -> Builder<tauri::Wry> {
    Builder::new()
        .error_handling(ErrorHandlingMode::Throw)
        // No command answers with NaN or infinity, so a float is never null.
        .semantic_types(Configuration::empty().enable_lossless_floats())
        .events(collect_events![desktop::RunEnded])
        .commands(collect_commands![
            agents::list_agents,
            agents::agent_offer,
            agents::read_agent,
            agents::review_agent,
            agents::save_agent,
            agents::delete_agent,
            agents::preview_prompt,
            agents::test_agent,
            agents::quick_run,
            design::catalogue,
            design::new_study,
            design::open_study,
            design::stored_study,
            design::read_study,
            design::review_study,
            design::review_webarena,
            design::power,
            design::read_ticks,
            design::choose_patterns,
            design::study_path,
            design::suggest_study_path,
            design::move_study,
            design::save_study,
            design::check_study,
            design::run_study,
            edits::list_edits,
            edits::save_edit,
            edits::delete_edit,
            edits::open_page,
            edits::work_page,
            edits::pick_element,
            edits::preview_edit,
            edits::close_page,
            maps::list_maps,
            maps::explore,
            maps::show_map,
            maps::map_brief,
            maps::thumbnail,
            maps::map_path,
            maps::edit_map,
            maps::map_task,
            maps::export_map,
            maps::suggest_tests,
            maps::compare_maps,
            maps::title_question,
            maps::answer_title,
            building::build_defaults,
            building::folder_has_files,
            building::start_build,
            building::build_history,
            building::files_at,
            building::file_text,
            building::save_app,
            building::try_app,
            building::app_study,
            building::cases_study,
            building::pending_approval,
            building::answer_approval,
            skills::libraries,
            skills::open_library,
            skills::forget_library,
            skills::view_library,
            skills::review_skill,
            skills::save_skill,
            skills::restore_skill,
            skills::remove_skill,
            skills::make_skill,
            skills::skill_defaults,
            skills::work_on_skills,
            skills::learning,
            skills::read_python_library,
            skills::comparison_study,
            choices::shipped_personas,
            choices::import_abxlab,
            choices::prepare_choices,
            choices::judge_reasons,
            prompts::review_prompts,
            prompts::confirm_bindings,
            prompts::preview_binding,
            live::list_studies,
            live::live_study,
            live::run_demo,
            live::resume_study,
            live::rerun_study,
            live::rerun_report,
            live::stop_study,
            live::pause_study,
            results::show_view,
            results::figure_fonts,
            results::mark,
            results::suggest_export_path,
            results::export_results,
            results::open_export,
            episodes::find_episodes,
            episodes::facets,
            episodes::episode,
            episodes::annotate,
            episodes::run_again,
            studies::rename_study,
            studies::duplicate_study,
            studies::delete_study,
            studies::rescore_study,
            replay::compare,
            replay::twins,
            replay::recording,
            replay::page_events,
            replay::start_export,
            replay::export_status,
            replay::dismiss_export,
            replay::blob_data,
            replay::exchange_text,
            sites::gallery,
            sites::cached_pictures,
            sites::take_pictures,
            sites::open_trial,
            sites::finish_trial,
            secrets::key_status,
            secrets::set_key,
            secrets::forget_key,
            secrets::list_logins,
            secrets::import_login,
            secrets::remove_login,
            secrets::sign_in,
            secrets::finish_sign_in,
            settings::workspace_folder,
            settings::open_workspace,
            settings::load_settings,
            settings::save_settings,
            settings::doctor,
            settings::check_workspace,
            settings::free_blobs,
            settings::export_study,
            settings::merge_from,
        ])
}

#[cfg(test)]
mod tests {
    use std::fs;

    use specta_typescript::Typescript;

    const BINDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/bindings.ts");

    fn generate() -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bindings.ts");
        super::commands().export(Typescript::default(), &path).unwrap();
        fs::read_to_string(path).unwrap().lines().map(|line| as_sent(line) + "\n").collect()
    }

    /// Makes a type's plain name mean what Rust sends, with every field present. Specta has it also
    /// cover what Rust accepts, where any field with a default may be missing.
    fn as_sent(line: &str) -> String {
        match line.split_once("_Serialize | ") {
            Some((sent, accepted)) if accepted.ends_with("_Deserialize;") => {
                format!("{sent}_Serialize;")
            }
            _ => line.into(),
        }
    }

    #[test]
    fn bindings_are_current() {
        let committed = fs::read_to_string(BINDINGS).unwrap().replace("\r\n", "\n");
        assert!(
            generate() == committed,
            "ui/src/bindings.ts is out of date: run `npm run bindings`"
        );
    }

    #[test]
    #[ignore = "writes ui/src/bindings.ts; `npm run bindings` runs it"]
    fn write_bindings() {
        fs::write(BINDINGS, generate()).unwrap();
    }
}
