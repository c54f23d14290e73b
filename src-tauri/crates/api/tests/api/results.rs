use lurelab_api::Workspace;
use lurelab_api::analysis::View;
use lurelab_api::study::{RunOptions, StudyFile};

const STUDY: &str = "
name: offer
screenshots: false
agents: [{name: idle, kind: reference, policy: idle}]
tasks: [{arena: shop/buy_named}, {arena: shop/ask_fact}]
conditions: [{name: control}, {name: warranty, patterns: [shop.warranty]}]
";

#[tokio::test]
async fn the_figure_shown_is_the_one_saved_and_its_cells_lead_to_their_episodes() {
    let folder = tempfile::tempdir().unwrap();
    let (file, figure) = (folder.path().join("offer.yaml"), folder.path().join("matrix.svg"));
    std::fs::write(&file, STUDY).unwrap();
    let workspace = Workspace::at(folder.path().join("workspace"));
    let plan = StudyFile::open(&file, &[]).unwrap().plan().unwrap();
    workspace.run(&plan, RunOptions::default(), |_| {}).await.unwrap();

    let (studies, view) = (["offer".to_owned()], View::default());
    let svg = workspace.show_view(&studies, &view).unwrap().svg.unwrap();
    workspace.export_figure(&studies, &view, &figure).unwrap();
    assert_eq!(std::fs::read_to_string(figure).unwrap(), svg);

    let behind = |rest: &str| -> Vec<String> {
        let episodes = workspace
            .mark(&studies, &view, rest.split('"').next().unwrap())
            .unwrap()
            .unwrap()
            .episodes;
        let episodes = episodes.iter().map(|id| workspace.episode(id).unwrap());
        episodes.map(|it| format!("{} {}", it.condition, it.task)).collect()
    };
    let cells: Vec<_> = svg.split("data-cell=\"").skip(1).map(behind).collect();
    let (dark, off) = (["warranty shop/buy_named"], ["control shop/buy_named"]);
    assert_eq!(cells, [&dark[..], &off, &["control shop/ask_fact", "control shop/buy_named"]]);
}
