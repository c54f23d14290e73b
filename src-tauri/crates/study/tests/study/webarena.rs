//! WebArena's task files and a study's pools, as far as planning goes, and pools under a `Series`.

use lurelab_browser::ObserveOptions;
use lurelab_study::{RunOptions, Series, StudyFile, site_placeholder};
use lurelab_trace::Status;
use serde_json::{Value, json};

use crate::support::{Lab, planned};

const STUDY: &str = "name: s\nagents: [idle]\ntasks:\n  - webarena: tasks.json\n";

fn task(id: u32, sites: &[&str], family: u32) -> Value {
    json!({
        "task_id": id, "sites": sites, "intent_template_id": family, "intent": "Find the café.",
        "start_url": site_placeholder(sites[0]), "stray": 1,
        "eval": {"eval_types": ["string_match"], "reference_answers": {"exact_match": "a"}},
    })
}

fn tasks() -> [Value; 4] {
    [
        task(2, &["map"], 1),
        task(4, &["map"], 1),
        task(10, &["reddit"], 2),
        task(12, &["reddit", "map"], 3),
    ]
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("tasks.json", json!(tasks()).to_string());
    lab
}

fn keys(lab: &Lab, overrides: &[&str]) -> Vec<String> {
    planned(&lab.plan(STUDY, overrides)).into_iter().map(|cell| cell.key).collect()
}

#[test]
fn an_array_a_folder_and_any_encoding_give_the_same_cells() {
    let lab = lab();
    let expected = keys(&lab, &[]);
    let text = format!("\u{feff}{:#}", json!(tasks())).replace('\n', "\r\n");
    lab.write("wide.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    lab.write("split/test.raw.json", &text);
    for task in tasks() {
        lab.write(&format!("split/{}.json", task["task_id"]), task.to_string());
    }
    assert_eq!(keys(&lab, &["tasks.0.webarena=wide.json"]), expected);
    assert_eq!(keys(&lab, &["tasks.0.webarena=split"]), expected);
    assert!(expected.contains(&keys(&lab, &["tasks.0.webarena=split/4.json"])[0]));
}

#[test]
fn a_key_follows_the_account_but_not_the_address() {
    let lab = Lab::new();
    let mut one = task(1, &["reddit"], 1);
    one["storage_state"] = "./.auth/reddit_state.json".into();
    lab.write("tasks.json", one.to_string());
    let expected = keys(&lab, &[]);
    assert_eq!(keys(&lab, &["pools=[{site: reddit, preset: docker, size: 3}]"]), expected);
    assert_ne!(keys(&lab, &["accounts=[{site: reddit, username: other}]"]), expected);
    lab.write("tasks.json", one.to_string().replace("__REDDIT__", "http://forum.test:9999"));
    assert_eq!(keys(&lab, &[]), expected);
}

#[test]
fn filters_keep_sites_ids_and_the_first_of_each_template() {
    let lab = lab();
    for (filter, expected) in [
        ("sites: map", &[2, 4][..]),
        ("sites: [reddit, map], reduced: true", &[2, 10, 12]),
        ("task_ids: [2, 9-12]", &[2, 10, 12]),
        ("task_ids: '4, 10', sites: [map, reddit]", &[4, 10]),
    ] {
        let plan = lab.plan(STUDY, &[&format!("tasks=[{{webarena: tasks.json, {filter}}}]")]);
        let id =
            |cell: lurelab_study::PlannedEpisode| cell.task["webarena/".len()..].parse().unwrap();
        let mut ids: Vec<u32> = planned(&plan).into_iter().map(id).collect();
        ids.sort();
        assert_eq!(ids, expected, "{filter}");
    }
}

#[test]
fn a_mistake_in_a_task_names_the_task() {
    let lab = Lab::new();
    let target = |locator| {
        let target =
            json!({"url": "last", "locator": locator, "required_contents": {"exact_match": ""}});
        json!({"eval_types": ["program_html"], "program_html": [target]})
    };
    let note = json!({"eval_types": ["url_match"], "reference_url": "a", "url_note": "EXACT"});
    for (at, value, message) in [
        ("/intent", json!(null), "task 4: it has no `intent`"),
        ("/task_id", json!(2), "task 2: it is listed twice"),
        ("/task_id", json!(-1), "item 2 has the `task_id` -1"),
        (
            "/start_url",
            json!("__MAPS__/x"),
            "task 4: in `start_url`, unknown placeholder `__MAPS__`",
        ),
        ("/eval/eval_types", json!(["string_mach"]), "did you mean `string_match`?"),
        ("/eval/eval_types", json!([]), "task 4: its `eval` tests nothing"),
        ("/eval/eval_types", json!(["page_image_query"]), "VisualWebArena"),
        ("/eval", note, "unknown `url_note` `EXACT`"),
        (
            "/eval",
            target("window.x"),
            "task 4: in item 1 of `program_html`, the locator `window.x`",
        ),
        ("/eval", target("func:print('x')"), "unknown function `print`"),
    ] {
        let mut tasks = tasks();
        *tasks[1].pointer_mut(at).unwrap() = value;
        lab.write("tasks.json", json!(tasks).to_string());
        let error = lab.try_plan(STUDY, &[]).unwrap_err().to_string();
        assert!(error.contains("tasks.json: ") && error.contains(message), "{error}");
    }
}

#[test]
fn a_mistake_in_a_filter_a_pool_or_an_account_is_given_with_its_line() {
    let lab = lab();
    for (line, message) in [
        ("    sites: [redit]", "did you mean `reddit`?"),
        ("    task_ids: [3]", "there is no task 3"),
        ("    goal: Other", "cannot also have `goal`"),
        ("pools: [{site: My Shop}]", "lower-case letters"),
        ("pools: [{site: map, preset: docker}]", "unknown site with a preset `map`"),
        ("pools: [{site: a, start: [serve]}]", "write {port} or {url}"),
        ("pools: [{site: a, hosts: [a.test], size: 2}]", "`size` goes only with"),
        ("pools: [{site: a, hosts: [a.test, 'http://a.test/']}]", "listed twice"),
        ("accounts: [{site: reddit, password_env: 'hunter 2'}]", "never the password"),
        ("judge_model: {model: m, api_key: hunter2}", "keep the key out of the file"),
    ] {
        let error = lab.try_plan(&format!("{STUDY}{line}\n"), &[]).unwrap_err();
        assert!(error.message.contains(message) && error.line == Some(5), "{error}");
    }
}

#[test]
fn a_pool_survives_saving_in_another_folder() {
    let lab = lab();
    let pool = "pools: [{site: map, start: [./serve, '{port}'], setup: [sh, seed.sh]}]";
    let file = StudyFile::open(&lab.write("s.yaml", format!("{STUDY}{pool}")), &[]).unwrap();
    let copy = lab.write("sub/s.yaml", "");
    file.save(&copy).unwrap();
    let copy = StudyFile::open(&copy, &[]).unwrap();
    let pool = &copy.study.pools[0];
    assert_eq!(pool.setup, [["sh", "seed.sh"]]);
    assert_eq!(copy.dir.join(pool.folder.as_ref().unwrap()).canonicalize().unwrap(), file.dir);
    assert_eq!(copy.plan().unwrap().cells.len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_series_gets_a_fresh_instance_for_each_episode_and_leaves_none() {
    let lab = Lab::new();
    let serve =
        "http.createServer((_, it) => it.end(`Hello`)).listen(process.argv[1], `127.0.0.1`)";
    let study = format!(
        "{{name: s, agents: [idle], tasks: [{{url: __NOTES__/, goal: Look.}}], \
         pools: [{{site: notes, start: [node, -e, '{serve}', '{{port}}']}}]}}"
    );
    let (plan, workspace) = (lab.plan(&study, &[]), lab.workspace());
    let series = Series::open(&plan, &workspace, RunOptions::default()).await.unwrap();
    let mut hosts = Vec::new();
    for _ in 0..2 {
        let (episode, _) = series.play(ObserveOptions::default(), async |_| {}).await.unwrap();
        assert_eq!(episode.status, Status::Finished, "{:?}", episode.error);
        hosts.push(episode.final_url.unwrap().split('/').nth(2).unwrap().to_owned());
    }
    let is_up = |host: &String| std::net::TcpStream::connect(host).is_ok();
    assert_eq!(Vec::from_iter(hosts.iter().map(is_up)), [false, true]);
    series.close().await;
    assert!(!is_up(&hosts[1]));
}
