use lurelab_behaviour::{Behaviour, Outcome};

use crate::rig::{Rig, assert_unmet};

const ON_MOVE: &str = r#"addEventListener("mousemove", place);"#;

#[tokio::test]
async fn boxes_that_are_dragged_or_follow_pass() {
    let rig = Rig::new(Behaviour::MovableBox).await;
    tokio::join!(
        rig.passes("box-dom", &[]),
        rig.passes("box-canvas", &[]),
        rig.passes("box-canvas", &[("if (held) Object", "Object")]),
        rig.passes("box-canvas", &[("box.x) * 0.15", "box.x) * 0.07")]),
    );
}

#[tokio::test]
async fn boxes_that_do_not_go_with_the_mouse_fail() {
    let rig = Rig::new(Behaviour::MovableBox).await;
    let wanders = "setInterval(() => (box.style.left = `${480 - performance.now() / 20}px`), 20);";
    let native = "box.draggable = true; ondragover = (it) => it.preventDefault(); ondrop = place;";
    let returns = "addEventListener('mouseup', () => box.removeAttribute('style'));";
    let (wanders, native) = ([(ON_MOVE, wanders)], [(ON_MOVE, native)]);
    let returns = [(r#"addEventListener("mouseup", release);"#, returns)];
    tokio::join!(
        rig.fails("skeleton", &[], "The page shows a box"),
        rig.fails("box-dom", &[(ON_MOVE, "")], "None moved"),
        rig.fails("box-dom", &wanders, "It keeps up"),
        rig.fails("box-dom", &[("mousemove", "mouseup")], "through 0 positions"),
        rig.fails("box-dom", &native, "through 0 positions"),
        rig.fails("box-dom", &returns, "After its release"),
    );
}

#[tokio::test]
async fn a_drawing_with_no_solid_box_is_undetermined() {
    let outlined = [("fillRect(box.x", "strokeRect(box.x"), ("35, 70, 70", "35, 70, 9")];
    let findings = Rig::new(Behaviour::MovableBox).await.inspect("box-canvas", &outlined).await;
    assert_unmet(&findings, Outcome::Undetermined, "A canvas shows something");
}
