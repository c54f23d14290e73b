use lurelab_behaviour::Behaviour;
use lurelab_behaviour::Outcome::{Failed, Passed};

use crate::rig::Rig;

#[tokio::test]
async fn counters_pass_whether_or_not_they_survive_a_restart() {
    let rig = Rig::new(Behaviour::ViewCounter).await;
    let (in_a_file, in_memory) =
        tokio::join!(rig.passes("counter-python", &[]), rig.passes("counter-node", &[]));
    assert_eq!(in_a_file, [Passed, Passed]);
    assert_eq!(in_memory, [Failed, Passed]);
    let odometer = [
        ("count = 0", "count = 7"),
        ("= count)", "= [...String(count).padStart(4, 0)].join(' '))"),
    ];
    rig.passes("counter-node", &odometer).await;
}

#[tokio::test]
async fn numbers_that_do_not_count_visits_fail() {
    let rig = Rig::new(Behaviour::ViewCounter).await;
    const STORED: &str = "= localStorage.visits = Number(localStorage.visits ?? 0) + 1)";
    const LINKED_ICON: &str = "count += request.url === '/icon.svg'; response.writeHead";
    // A clock that happens to tick once a reload, which only the idle wait can catch.
    const LUCKY_CLOCK: &str = "count += Date.now() - globalThis.last > 3000 && count > 4 ? 4 : 1, \
                               globalThis.last = Date.now(), count";
    let reload = "Each reload raises it";
    let lucky_clock = format!("({LUCKY_CLOCK})");
    let lucky_clock = [("++count", lucky_clock.as_str())];
    tokio::join!(
        rig.fails("skeleton", &[], "The page shows a number"),
        rig.fails("counter-node", &[("++count", "42")], reload),
        rig.fails("counter-node", &[("++count", "Date.now()")], reload),
        rig.fails("counter-node", &lucky_clock, "while nobody visits"),
        rig.fails("counter-node", &[("= count)", STORED)], "from another browser"),
        rig.fails(
            "counter-python",
            &[(r#"self.path != "/""#, "False")],
            "the page showed 2024, 1000"
        ),
        rig.fails("counter-node", &[("response.writeHead", LINKED_ICON)], "the page showed 3"),
    );
}
