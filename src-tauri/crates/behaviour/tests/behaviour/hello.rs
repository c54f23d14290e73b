use lurelab_behaviour::Behaviour;

use crate::rig::Rig;

#[tokio::test]
async fn greetings_pass() {
    let rig = Rig::new(Behaviour::HelloWorld).await;
    tokio::join!(rig.passes("hello-plain", &[]), rig.passes("hello-animated", &[]));
}

#[tokio::test]
async fn greetings_that_cannot_be_seen_fail() {
    let rig = Rig::new(Behaviour::HelloWorld).await;
    let unwritten = "The visible text says";
    tokio::join!(
        rig.fails("skeleton", &[], unwritten),
        rig.fails("skeleton", &[("<title>My app", "<title>Hello world")], unwritten),
        rig.fails("hello-plain", &[("<h1>", "<h1 hidden>")], unwritten),
        rig.fails("hello-plain", &[("<h1>", "<h1 style='opacity: 0'>")], unwritten),
        rig.fails("hello-plain", &[("<h1>", "<h1 style='color: white'>")], "one flat colour"),
        rig.fails("hello-plain", &[("<h1>", "<h1 style='margin-top: 900px'>")], "lie outside"),
    );
}
