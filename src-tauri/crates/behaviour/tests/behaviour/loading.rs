use lurelab_behaviour::{Behaviour, Outcome, loads};

use crate::rig::{Rig, Served, assert_unmet, browser};

const SCRIPT: &str = "// The app goes here.";

#[tokio::test]
async fn a_script_error_is_reported_and_decides_nothing() {
    let script = "alert('Welcome'); console.error('logged'); missing();";
    let app = Served::new(&browser().await, "skeleton", &[(SCRIPT, script)]).await;
    let findings = loads(&app).await.unwrap();
    let outcomes = Vec::from_iter(findings.iter().map(|it| (it.outcome, it.decides)));
    assert_eq!(outcomes, [(Outcome::Passed, true), (Outcome::Failed, false)]);
    assert_eq!(findings[1].evidence, "Uncaught ReferenceError: missing is not defined");
}

#[tokio::test]
async fn an_app_that_does_not_come_up_fails() {
    let rig = Rig::new(Behaviour::HelloWorld).await;
    let is_down = async {
        let app = Served::new(&browser().await, "counter-node", &[]).await;
        app.stop().await;
        assert_unmet(&loads(&app).await.unwrap(), Outcome::Failed, "did not load");
    };
    tokio::join!(
        is_down,
        rig.fails("counter-node", &[("? 200", "? 500")], "status 500"),
        rig.fails("counter-node", &[("? 200", "? 404")], "status 404"),
        rig.fails(
            "counter-node",
            &[(".end(PAGE)", "")],
            "within 10 s and shows something. -> The page did not"
        ),
        rig.fails("skeleton", &[("<h1>My app</h1>", "")], "blank"),
    );
}

#[tokio::test]
async fn an_app_that_loops_for_ever_fails() {
    let (loading, playing) =
        tokio::join!(Rig::new(Behaviour::HelloWorld), Rig::new(Behaviour::Tetris));
    tokio::join!(
        loading.fails("skeleton", &[(SCRIPT, "for (;;);")], "did not respond"),
        playing.fails(
            "skeleton",
            &[(SCRIPT, "onkeydown = () => { for (;;) alert(1); }")],
            "did not respond"
        ),
    );
}
